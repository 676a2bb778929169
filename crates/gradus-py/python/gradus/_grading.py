"""Grades from peer reviews, what to grade next, and why a grade is what it is."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from . import _native
from ._messages import Message, warn_of
from ._reading import Records, as_records, model_options
from ._tables import Inputs, Scale, Tables, to_frame

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False, eq=False)
class Explanation:
    """How a grade came about.

    Attributes:
        text: In words, as `gradus explain` prints it.
        parts: `assignment, submission, part, points`. A submission's points add up to its grade.
    """

    text: str
    parts: pd.DataFrame

    def __repr__(self) -> str:
        return self.text


class Results:
    """The grades of a class, from `grade`. Each table is worked out when it is first used.

    Attributes:
        messages: The notes, skipped rows and warnings of the reading and of the fit.
    """

    def __init__(self, results: _native.Results, messages: tuple[Message, ...]) -> None:
        self._results = results
        self.messages = messages

    @cached_property
    def grades(self) -> pd.DataFrame:
        """`assignment, submission, grade, low, high, source, reviews` and the other columns of `gradus grade`.

        `low` to `high` is the 90% interval for the grade that the teacher would give. Work with no grade has NaN.
        """
        return to_frame(self._results.grades())

    @cached_property
    def verdicts(self) -> pd.DataFrame:
        """`assignment, verdict, text`: whether each assignment's grades can be trusted, and what to do if not."""
        return to_frame(self._results.verdicts())

    @cached_property
    def graders(self) -> pd.DataFrame:
        """Each grader's `bias`, `agreement` and `reliability`, each with a 90% interval in `…_low` and `…_high`.

        The bias is in percent of the scale. The reliability is a precision: at 1 they have the class's mean noise, at
        0.25 twice that, and at 4 half. The other columns are those of `graders.csv`.
        """
        return to_frame(self._results.graders())

    @cached_property
    def agreement(self) -> pd.DataFrame:
        """`assignment, raters, measure, value, low_95, high_95, submissions, marks`: ICC and Krippendorff's alpha.

        `raters` is `peers`, `teacher-mean` for the teacher against the peers' mean, or `teacher-model` for the teacher
        against the model's held-out grades.
        """
        return to_frame(self._results.agreement())

    @cached_property
    def criteria(self) -> pd.DataFrame:
        """`assignment, submission, criterion, grade, low, high`. It is empty without a rubric."""
        return to_frame(self._results.criteria())

    @cached_property
    def staff(self) -> pd.DataFrame:
        """`grader, offset, low, high`, in percent of the scale. It is empty unless two or more of the staff graded."""
        return to_frame(self._results.staff())

    def next(self, count: int = 10, policy: str = "auto", assignment: str | None = None) -> pd.DataFrame:
        """`assignment, submission, reason`: the submissions for the teacher to grade next, most useful first.

        Args:
            count: How many to list.
            policy: How they are chosen, as by `gradus next --policy`.
            assignment: List only this assignment's work.
        """
        with Inputs().raising():
            return to_frame(self._results.next(count, policy, None if assignment is None else str(assignment)))

    def explain(self, submission: str | int, for_student: bool = False) -> Explanation:
        """Tell how a grade came about.

        Args:
            submission: A submission's id; an author's id, address or name; or `"assignment/id"`.
            for_student: Name no grader in the text. The parts may still name them.
        """
        with Inputs().raising():
            text, parts = self._results.explain(str(submission), for_student)
        return Explanation(text, to_frame(parts))

    def __repr__(self) -> str:
        lines = [f"<gradus.Results: {len(self.grades)} submissions>"]
        for assignment, text in zip(self.verdicts["assignment"], self.verdicts["text"], strict=True):
            lines.append(f"{assignment}: {text}" if assignment else text)
        return "\n".join(lines)


def grade(
    reviews: Tables | Records,
    teacher: Tables | None = None,
    scale: Scale | None = None,
    model: str = "auto",
    seed: int = 1,
    *,
    step: float | None = None,
    letters: str | None = None,
    author_history: bool = False,
    count_self_reviews: bool = False,
) -> Results:
    """Give every submission the grade that the teacher would give, with a 90% interval.

    The same input and seed give the grades of the command `gradus grade`, exactly.

    Args:
        reviews: A frame or a file of `assignment, submission, grader, grade`; any export; or what `read` returned,
            which takes rosters, rubrics and the other tables.
        teacher: `assignment, submission, grade`: the teacher's own grades, which are final. Beside what `read`
            returned, it replaces the `teacher` given there.
        scale: The lowest and the highest grade. By default the export's, or inferred with a warning.
        model: `auto`, `linked`, `pg1`, `bivariate`, `bivariate-pooled`, `paas`, `mean` or `median`.
        seed: Of every random choice.
        step: Round the model's grades to its multiples.
        letters: Also give letters, each from its lowest grade: `"A=90,B=80,F=0"`.
        author_history: Let an author's other assignments count, in `auto` and `linked`.
        count_self_reviews: Count self-reviews as peer reviews.

    Raises:
        InputError: It names each faulty row, and the remedy.
        GradusError: The fit broke down.
    """
    records = as_records(reviews, teacher, scale)
    with records._inputs.raising():
        results = records._class.grade(model_options(model, author_history, count_self_reviews, step, letters), seed)
    about_fit = records._inputs.messages(results.messages())
    warn_of(about_fit)
    return Results(results, records.messages + about_fit)


def next(
    reviews: Tables | Records,
    teacher: Tables | None = None,
    scale: Scale | None = None,
    model: str = "auto",
    seed: int = 1,
    *,
    count: int = 10,
    policy: str = "auto",
    assignment: str | None = None,
) -> pd.DataFrame:
    """List the submissions for the teacher to grade next: `grade`, and then `Results.next`."""
    return grade(reviews, teacher, scale, model, seed).next(count, policy, assignment)


def explain(
    submission: str | int,
    reviews: Tables | Records,
    teacher: Tables | None = None,
    scale: Scale | None = None,
    model: str = "auto",
    seed: int = 1,
    *,
    for_student: bool = False,
) -> Explanation:
    """Tell how one grade came about: `grade`, and then `Results.explain`."""
    return grade(reviews, teacher, scale, model, seed).explain(submission, for_student)
