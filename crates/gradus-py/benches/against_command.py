"""Times `gradus.grade` beside the command, on an invented class of 63,200 reviews.

    python against_command.py PROGRAM

PROGRAM is a release build of the command. The two take turns, so that a busy machine slows both alike.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import gradus

STUDENTS = 12_640
REVIEWS_EACH = 5
ROUNDS = 15


def seconds(work: Callable[[], object]) -> float:
    """The time on the clock."""
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def main(program: Path) -> None:
    """Print the median time of each way to the table of grades, and its ratio to the command's."""
    invented = gradus.simulate(STUDENTS, REVIEWS_EACH, known=STUDENTS // 10)
    with tempfile.TemporaryDirectory() as folder:
        reviews = Path(folder, "reviews.csv")
        teacher = Path(folder, "teacher.csv")
        invented.reviews.to_csv(reviews, index=False)
        invented.teacher.to_csv(teacher, index=False)
        flags = ["grade", str(reviews), "--teacher", str(teacher), "--scale", "0..10", "--format", "csv"]

        def run(*command: str) -> None:
            subprocess.run([*command, *flags], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)

        ways: dict[str, Callable[[], object]] = {
            "the command": lambda: run(str(program)),
            "gradus.grade, from frames": lambda: gradus.grade(invented.reviews, invented.teacher, (0, 10)).grades,
            "gradus.grade, from files": lambda: gradus.grade(reviews, teacher, (0, 10)).grades,
            "the wheel's command": lambda: run(sys.executable, "-m", "gradus"),
        }
        rounds = [{name: seconds(work) for name, work in ways.items()} for _ in range(ROUNDS)]

    medians = {name: statistics.median(times[name] for times in rounds) for name in ways}
    for name, median in medians.items():
        print(f"{name:28}{median:6.3f} s {median / medians['the command']:6.2f}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve())
