"""The models against grades of the teacher's that they were not shown."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ._messages import Message, warn_of
from ._reading import Records, as_records, model_options
from ._tables import Inputs, Scale, Table, Tables, to_frame

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False, eq=False)
class Evaluation:
    """Models, cross-validated on the same folds.

    Attributes:
        scores: `model, rmse, mae, coverage, n` and the other columns of `gradus evaluate`.
        predictions: `model, assignment, submission, fold, teacher, grade, low, high, out_of`: each of the teacher's
            grades, and what each model gave when the grades of that fold were hidden.
        verdicts: `assignment, verdict, text`: whether the main model beats one grade for everyone.
        summary: How the main model compares with the peers' mean, in a sentence.
        messages: The notes, skipped rows and warnings. A model or a grade that was left out has a note.
    """

    scores: pd.DataFrame
    predictions: pd.DataFrame
    verdicts: pd.DataFrame
    summary: str
    messages: tuple[Message, ...]

    def __repr__(self) -> str:
        notes = [f"note: {message}" for message in self.messages if message.severity == "note" and not message.source]
        return "\n".join([self.scores.to_string(index=False), *notes, self.summary])


def evaluate(
    reviews: Tables | Records,
    teacher: Tables | None = None,
    scale: Scale | None = None,
    model: str = "auto",
    seed: int = 1,
    *,
    models: Sequence[str] | None = None,
    folds: Table | None = None,
    author_history: bool = False,
    count_self_reviews: bool = False,
) -> Evaluation:
    """Test the models on the teacher's grades, by hiding one fold of them at a time. Every fit sees all reviews.

    Args:
        reviews: As for `grade`.
        teacher: As for `grade`.
        scale: As for `grade`.
        model: The main model, which the verdicts and the summary are about.
        seed: Of the default folds, and of the samplers.
        models: The models to test beside the main one and `mean`. By default all that are quick on this class.
        folds: `assignment, submission, fold`, with up to 1,000 folds. A grade that is in none is shown to every fit.
            By default there are ten. The `predictions` of an earlier evaluation can be given as they are.
        author_history: As for `grade`.
        count_self_reviews: As for `grade`.

    Raises:
        InputError: It names each faulty row, and the remedy.
        GradusError: A fit broke down.
    """
    records = as_records(reviews, teacher, scale)
    inputs = Inputs(records._inputs)
    options = model_options(model, author_history, count_self_reviews)
    chosen = [models] if isinstance(models, str) else models
    with inputs.raising():
        found = records._class.evaluate(options, seed, chosen, inputs.one("folds", folds))
    about_folds = inputs.messages(found["messages"])
    warn_of(about_folds)
    return Evaluation(
        scores=to_frame(found["scores"]),
        predictions=to_frame(found["predictions"]),
        verdicts=to_frame(found["verdicts"]),
        summary=found["summary"],
        messages=records.messages + about_folds,
    )
