"""The `gradus` command."""

import sys

from . import _native


def main() -> int:
    """Run the command on this program's arguments, and return its exit status."""
    return _native.run_command(["gradus", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
