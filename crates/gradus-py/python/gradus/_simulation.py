"""Invented classes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from . import _native
from ._messages import wrong_call
from ._tables import Inputs, to_frame

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False, eq=False)
class Simulation:
    """An invented class on 0 to 10.

    Attributes:
        reviews: `assignment, submission, grader, grade`.
        teacher: `assignment, submission, grade`: the true grades that the teacher knows.
        truth: The same columns, for every submission.
        graders: `grader, bias, spread, correlation`: how far above the teacher each marks and how widely, in points,
            and how their marks correlate with the teacher's.
    """

    reviews: pd.DataFrame
    teacher: pd.DataFrame
    truth: pd.DataFrame
    graders: pd.DataFrame

    def __repr__(self) -> str:
        return (
            f"<gradus.Simulation: {len(self.truth)} students, {len(self.reviews)} reviews, {len(self.teacher)} known>"
        )


def simulate(
    students: int,
    reviews: int,
    known: int | None = None,
    population: Literal["pg1", "bivariate", "paas"] = "pg1",
    seed: int = 1,
) -> Simulation:
    """Invent the class that `gradus simulate` does.

    Args:
        students: The size of the class.
        reviews: The reviews that each student gives and gets.
        known: How many true grades the teacher knows, as a random sample. By default all.
        population: The model that the class is drawn from.
        seed: The same seed gives the same class.
    """
    if known is not None and known < 0:
        raise wrong_call(f"known cannot be {known}: give a number from 0 up")
    with Inputs().raising():
        invented = _native.simulate(students, reviews, population, seed)
    truth = to_frame(invented["truth"])
    # Students are drawn independently, so the first few are a random sample.
    teacher = truth.iloc[:known].copy()
    return Simulation(to_frame(invented["reviews"]), teacher, truth, to_frame(invented["graders"]))
