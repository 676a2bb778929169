"""Reading a class."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Literal

from . import _native
from ._messages import Message, warn_of, wrong_call
from ._tables import Columns, Inputs, Scale, Table, Tables, column_pairs, scale_ends, to_frame

if TYPE_CHECKING:
    import pandas as pd


class Records:
    """A class as `read` found it, with its scales, names and rubric. Give it in place of the reviews.

    Attributes:
        messages: How the input was understood, each row that was not used, and the warnings.
    """

    def __init__(self, inputs: Inputs, options: dict[str, object]) -> None:
        self._inputs = inputs
        self._options = options
        with inputs.raising():
            self._class = _native.Class(options)
        self.messages: tuple[Message, ...] = inputs.messages(self._class.messages())
        warn_of(self.messages)

    @cached_property
    def reviews(self) -> pd.DataFrame:
        """Each grade that counts, the teacher's too, with the columns of `gradus import`."""
        return to_frame(self._class.reviews())

    @cached_property
    def scales(self) -> pd.DataFrame:
        """`assignment, min, max, teacher_min, teacher_max`."""
        return to_frame(self._class.scales())

    def __repr__(self) -> str:
        skipped = sum(message.severity == "skipped" for message in self.messages)
        return f"<gradus.Records: rows used: {self._class.used}, skipped: {skipped}>"


def read(
    reviews: Tables,
    teacher: Tables | None = None,
    scale: Scale | None = None,
    *,
    teacher_scale: Scale | None = None,
    scales: Table | None = None,
    roster: Table | None = None,
    rubric: Table | None = None,
    allocation: Table | None = None,
    adjustments: Table | None = None,
    published: Table | None = None,
    moderate: str | None = None,
    labels: str | None = None,
    columns: Columns | None = None,
    rows: Literal["graders", "authors"] | None = None,
    sheet: str | None = None,
    name_by_file: bool = False,
) -> Records:
    """Read a class from frames, plain tables, a platform's exports or a course's folder.

    Each table is a frame or a path. The arguments are the command's flags of the same names.

    Args:
        reviews: `assignment, submission, grader, grade`; an export of Moodle, Canvas, Open edX, TEAMMATES or a form; a
            matrix; a list of those; or the folder of a course.
        teacher: `assignment, submission, grade`, or a list of such tables. These grades are final.
        scale: The lowest and the highest grade. By default the export's, or inferred with a warning.
        teacher_scale: The scale of the teacher's grades and of the result, where the peers use another.
        scales: `assignment, min, max, teacher_min, teacher_max`, for scales that differ.
        roster: Everyone in the course. With a `group` column, each group has one submission.
        rubric: `criterion, min, max`, and optionally `assignment, weight`.
        allocation: The table of `gradus assign`, for reviews that name the work by its code.
        adjustments: `assignment, submission, change`: penalties and bonuses, which no model learns from.
        published: Earlier `Results.grades` that students have seen. They stay, unless the teacher has since graded.
        moderate: The marker whose standard the other staff's grades are moved to.
        labels: Grades that are words: `"bad,good,excellent"` or `"A=90,B=80,F=0"`.
        columns: What headers hold, as in `{"grader": "Reviewer", "points": ["Style", "Logic"]}`.
        rows: Who is down the side of a matrix.
        sheet: The sheet with the reviews, in a workbook that has several.
        name_by_file: Take each file that names no assignment for one of its own.

    Raises:
        InputError: It names each faulty row, and the remedy.
    """
    inputs = Inputs()
    options: dict[str, object] = {
        "reviews": inputs.several("reviews", reviews),
        "teacher": inputs.several("teacher", teacher),
        "scale": scale_ends("scale", scale),
        "teacher_scale": scale_ends("teacher_scale", teacher_scale),
        "scales": inputs.one("scales", scales),
        "roster": inputs.one("roster", roster),
        "rubric": inputs.one("rubric", rubric),
        "allocation": inputs.one("allocation", allocation),
        "adjustments": inputs.one("adjustments", adjustments),
        "published": inputs.one("published", published),
        "moderate": moderate,
        "labels": labels,
        "columns": column_pairs(columns),
        "rows": rows,
        "sheet": sheet,
        "name_by_file": name_by_file,
    }
    if not options["reviews"]:
        raise wrong_call("there are no reviews: give a frame or a path")
    return Records(inputs, options)


def as_records(reviews: Tables | Records, teacher: Tables | None, scale: Scale | None) -> Records:
    """The class of a call's first three arguments. A teacher or a scale replaces that of any records."""
    if not isinstance(reviews, Records):
        return read(reviews, teacher, scale)
    if teacher is None and scale is None:
        return reviews
    inputs = Inputs(reviews._inputs)
    options = dict(reviews._options)
    if teacher is not None:
        options["teacher"] = inputs.several("teacher", teacher)
    if scale is not None:
        options["scale"] = scale_ends("scale", scale)
    return Records(inputs, options)


def model_options(
    model: str, author_history: bool, count_self_reviews: bool, step: float | None = None, letters: str | None = None
) -> dict[str, object]:
    """The settings of a model, as the native module takes them."""
    return {
        "model": model,
        "author_history": author_history,
        "count_self_reviews": count_self_reviews,
        "step": step,
        "letters": letters,
    }
