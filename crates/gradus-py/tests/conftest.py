import csv
import io
import subprocess
import sys

import pytest

import gradus

IDS = ["assignment", "submission", "grader", "id", "fold"]


def cells(table):
    """A CSV table's cells, where 7.0 is 7 unless it is an id."""

    def value(column, cell):
        try:
            return cell if column in IDS else float(cell)
        except ValueError:
            return cell

    rows = csv.DictReader(io.StringIO(table))
    return [[(column, value(column, cell)) for column, cell in row.items()] for row in rows]


@pytest.fixture(scope="session")
def invented():
    return gradus.simulate(students=40, reviews=4, known=14, seed=5)


@pytest.fixture
def files(invented, tmp_path):
    """The command's flags for the invented class, which is in the test's folder."""
    invented.reviews.to_csv(tmp_path / "reviews.csv", index=False)
    invented.teacher.to_csv(tmp_path / "teacher.csv", index=False)
    return "reviews.csv --teacher teacher.csv --scale 0..10"


@pytest.fixture
def command(tmp_path):
    """Runs the package's command in the test's folder."""

    def run(line):
        arguments = [sys.executable, "-m", "gradus", *line.split()]
        return subprocess.run(arguments, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False)

    return run


@pytest.fixture
def assert_as_command(command, tmp_path):
    """Checks that a frame has exactly what the command prints, or writes to a file."""

    def check(frame, line, file=None):
        done = command(f"{line} --format csv")
        assert done.returncode == 0, done.stderr
        printed = (tmp_path / file).read_text(encoding="utf-8") if file else done.stdout
        assert len(frame) > 0
        assert cells(frame.to_csv(index=False)) == cells(printed)

    return check
