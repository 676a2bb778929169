"""Exceptions, warnings and notes."""

from __future__ import annotations

import inspect
import warnings
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Literal

# How many skipped rows a warning names. Chosen by hand, so that it fits on a screen.
MAX_NAMED_ROWS = 5


@dataclass(frozen=True)
class Message:
    """One thing that gradus has to say about the input or the result.

    Attributes:
        severity: `skipped` is for a row that was not used.
        text: What happened, and what to do.
        source: The file, or the argument that the frame was given as, such as `<reviews>`.
        row: The row as a spreadsheet would show it, where the header is row 1.
        index: That row's label in the frame's index.
    """

    severity: Literal["note", "skipped", "warning", "error"]
    text: str
    source: str | None = None
    row: int | None = None
    index: Hashable | None = None

    def __str__(self) -> str:
        place = self.source or ""
        if self.row is not None:
            place += f", row {self.row}"
        if self.index is not None:
            place += f" (index {self.index})"
        return f"{place}: {self.text}" if place else self.text


class GradusError(Exception):
    """gradus has no result."""


class InputError(GradusError, ValueError):
    """The input or the call is wrong.

    Attributes:
        messages: Each fault with its place and its remedy, up to twenty.
        omitted: How many more faults there are.
    """

    def __init__(self, messages: Sequence[Message], omitted: int = 0) -> None:
        super().__init__(messages, omitted)
        self.messages = tuple(messages)
        self.omitted = omitted

    def __str__(self) -> str:
        lines = [str(message) for message in self.messages]
        if self.omitted:
            lines.append(f"and {self.omitted} more")
        return "\n".join(lines)


class GradusWarning(UserWarning):
    """Rows were not used, something was assumed, or a result is doubtful."""


def wrong_call(text: str) -> InputError:
    """The error for an argument that cannot be used."""
    return InputError([Message("error", text)])


def warn_of(messages: Sequence[Message]) -> None:
    """Give one warning for all skipped rows, and one for each message that is a warning."""
    skipped = [str(message) for message in messages if message.severity == "skipped"]
    if skipped:
        lines = [f"rows that were not used: {len(skipped)}", *skipped[:MAX_NAMED_ROWS]]
        if len(skipped) > MAX_NAMED_ROWS:
            lines.append("The result's `messages` has them all.")
        _warn("\n".join(lines))
    for message in messages:
        if message.severity == "warning":
            _warn(str(message))


def _warn(text: str) -> None:
    """Warn at the user's own line, however deep in the package this is."""
    level = 1
    frame = inspect.currentframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        level += 1
    warnings.warn(text, GradusWarning, stacklevel=level)
