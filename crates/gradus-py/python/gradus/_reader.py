"""A process that reads one PDF, workbook or web page, so that a heavy file cannot end the user's interpreter."""

import importlib
import sys
from pathlib import Path


def can_be_started() -> bool:
    """Whether there is an interpreter to run this file. In a frozen application there is only the application."""
    return bool(sys.executable) and not getattr(sys, "frozen", False)


def command() -> tuple[str, list[str]]:
    """The program and its arguments. They import nothing from the working folder, which may hold students' code."""
    return sys.executable, ["-I", "-S", __file__]


if __name__ == "__main__":
    sys.path.append(str(Path(__file__).parent))
    importlib.import_module("_native").answer_as_reader()
