"""Grades for essays, from their text."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from . import _native
from ._messages import Message, warn_of, wrong_call
from ._tables import Columns, FilePath, Inputs, Scale, Source, Table, Tables, column_pairs, scale_ends, to_frame

if TYPE_CHECKING:
    import pandas as pd


class EssayResults:
    """Suggested grades, from `grade_essays`.

    Attributes:
        verdict: How well the scorer agrees with the teacher on essays that it was not shown, in words.
        messages: The notes, skipped rows and warnings.
    """

    def __init__(self, essays: _native.Essays, messages: tuple[Message, ...]) -> None:
        self._essays = essays
        self.verdict = essays.verdict()
        self.messages = messages

    @cached_property
    def grades(self) -> pd.DataFrame:
        """`id, grade, low, high, flags` and the other columns of `gradus essays grade`. Read each flagged essay."""
        return to_frame(self._essays.grades())

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """`id, teacher, grade`: each scored essay, with the grade of a scorer that was not shown the teacher's."""
        return to_frame(self._essays.predictions())

    def next(self, count: int = 10) -> pd.DataFrame:
        """`id, reason, grade`: the essays to score next. With `grade` filled in, it can be given as `scored`."""
        with Inputs().raising():
            return to_frame(self._essays.next(count))

    def save_scorer(self, path: FilePath) -> None:
        """Write the scorer as JSON, for `scorer=` or the command's `--scorer`. The file is whole or untouched."""
        self._essays.save_scorer(path)

    def __repr__(self) -> str:
        return f"<gradus.EssayResults: {len(self.grades)} essays>\n{self.verdict}"


def grade_essays(
    essays: Tables,
    scored: Tables | None = None,
    scale: Scale | None = None,
    method: Literal["auto", "lsa", "plsa", "plsa-c"] = "auto",
    seed: int = 1,
    *,
    material: FilePath | Sequence[FilePath] | pd.Series[str] | None = None,
    model_answer: FilePath | pd.Series[str] | None = None,
    opinion: Table | None = None,
    encoder: FilePath | None = None,
    language: str | None = None,
    dimension: int | None = None,
    step: float | None = None,
    labels: str | None = None,
    columns: Columns | None = None,
    scorer: FilePath | None = None,
) -> EssayResults:
    """Suggest a grade for each essay, from a few dozen that the teacher has scored.

    Args:
        essays: `id, text`; a folder or zip of documents; or a list of those.
        scored: `id, text, grade`, or `id, grade` for some of `essays`; or a list of such tables.
        scale: The lowest and the highest grade. By default those that the teacher gave.
        method: `auto` agrees best with teachers. The others are the paper's, and need `material`.
        seed: Of every random choice.
        material: What the essays are about: paths of documents, or a series of texts.
        model_answer: A model answer, or the points that earn marks: a document's path, or a series of lines.
        opinion: `id, grade`: someone else's marks, on any scale, as further evidence.
        encoder: A pretrained model's folder or name, such as `intfloat/e5-small-v2`. It is downloaded once.
        language: A code such as `en` or `fi`. By default that of the scored essays.
        dimension: Of `lsa` and `plsa`. By default the one that agrees best with the teacher.
        step: Give its multiples. By default as the teacher did.
        labels: Grades that are words: `"bad,good,excellent"` or `"A=90,B=80,F=0"`.
        columns: Which header is `id`, `text`, `grade` or `opinion`, as in `{"text": "Answer"}`.
        scorer: The file of `EssayResults.save_scorer`. It grades the essays, and nothing is fitted.

    Raises:
        InputError: It names each faulty row, and the remedy.
        GradusError: The encoder cannot be downloaded.
    """
    if scorer is None and scored is None:
        raise wrong_call("nothing shows how you grade: give scored= or scorer=")
    for_fitting = [material, model_answer, language, dimension, step]
    if scorer is not None and (method != "auto" or any(choice is not None for choice in for_fitting)):
        raise wrong_call("a saved scorer has its own method, material, model answer, language, dimension and step")
    inputs = Inputs()
    files = {
        "essays": inputs.several("essays", essays),
        "scored": inputs.several("scored", scored),
        "material": [] if material is None else _documents("material", material),
        "model_answer": None if model_answer is None else _document("model_answer", model_answer, "\n"),
        "opinion": inputs.one("opinion", opinion),
        "scale": scale_ends("scale", scale),
        "labels": labels,
        "columns": column_pairs(columns),
    }
    options = {
        "method": method,
        "language": language,
        "dimension": dimension,
        "step": step,
        "encoder": None if encoder is None else os.fspath(encoder),
        "scorer": scorer,
    }
    with inputs.raising():
        graded = _native.Essays(files, options, seed)
    messages = inputs.messages(graded.messages())
    warn_of(messages)
    return EssayResults(graded, messages)


def _documents(argument: str, given: FilePath | Sequence[FilePath] | pd.Series[str]) -> list[Source]:
    if isinstance(given, str) or not isinstance(given, Sequence):
        return [_document(argument, given, "\n\n")]
    return [os.fspath(path) for path in given]


def _document(argument: str, given: FilePath | pd.Series[str], separator: str) -> Source:
    if isinstance(given, str | os.PathLike):
        return os.fspath(given)
    return _native.HeldFile.of_text(f"<{argument}>.txt", separator.join(given.dropna()))
