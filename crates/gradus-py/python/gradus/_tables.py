"""Frames and paths on their way in, and frames on their way out.

pandas is imported where it is first used, so that the command starts without it.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _native
from ._messages import GradusError, InputError, Message, wrong_call

if TYPE_CHECKING:
    import pandas as pd

FilePath: TypeAlias = "str | os.PathLike[str]"
Table: TypeAlias = "pd.DataFrame | FilePath"
Tables: TypeAlias = "Table | Sequence[Table]"
Scale: TypeAlias = "tuple[float, float]"
Columns: TypeAlias = "Mapping[str, str | Sequence[str]]"
Source: TypeAlias = "_native.HeldFile | str"

# A spreadsheet's first row under the header.
FIRST_DATA_ROW = 2


class Inputs:
    """The tables of one call. It keeps each frame's index, so that a message can name a row by its label."""

    def __init__(self, earlier: Inputs | None = None) -> None:
        self._indexes: dict[str, pd.Index[Any]] = dict(earlier._indexes) if earlier else {}

    def one(self, argument: str, table: Table | None) -> Source | None:
        """What the native module takes for an argument of at most one table."""
        return None if table is None else self._source(argument, table)

    def several(self, argument: str, tables: Tables | None) -> list[Source]:
        """What the native module takes for an argument of any number of tables."""
        if tables is None:
            return []
        if isinstance(tables, str) or not isinstance(tables, Sequence):
            return [self._source(argument, tables)]
        return [self._source(f"{argument}[{position}]", table) for position, table in enumerate(tables)]

    def messages(self, found: Iterable[_native.Message]) -> tuple[Message, ...]:
        """The native module's messages, with the frames' labels."""
        return tuple(self._located(message) for message in found)

    @contextmanager
    def raising(self) -> Iterator[None]:
        """Turn the native module's exceptions into the package's."""
        try:
            yield
        except _native.Refused as refusal:
            found, omitted = refusal.args
            raise InputError(self.messages(found), omitted) from None
        except _native.Failed as failure:
            raise GradusError(*failure.args) from None
        except OverflowError:
            raise wrong_call("a count or a seed is out of range: give a whole number from 0 up") from None

    def _source(self, argument: str, table: Table) -> Source:
        import pandas as pd

        if isinstance(table, str | os.PathLike):
            return os.fspath(table)
        if not isinstance(table, pd.DataFrame):
            raise TypeError(f"{argument} must be a pandas DataFrame or a path, and not {type(table).__name__}")
        name = f"<{argument}>"
        self._indexes[name] = table.index
        # After `set_index` or `groupby`, the ids stand in the index.
        named_levels = [level for level in table.index.names if level is not None and level not in table.columns]
        whole = table.reset_index(named_levels) if named_levels else table
        header = [str(column) for column in whole.columns]
        return _native.HeldFile.of_columns(name, header, [_cells(column) for _, column in whole.items()])

    def _located(self, message: _native.Message) -> Message:
        labels = self._indexes.get(message.source or "")
        position = (message.row or 0) - FIRST_DATA_ROW
        label = labels[position] if labels is not None and 0 <= position < len(labels) else None
        return Message(message.severity, message.text, message.source, message.row, label)


def _cells(column: pd.Series[Any]) -> list[Any]:
    """A column's values, with `None` for every kind of missing one."""
    is_short_float = column.dtype.kind == "f" and getattr(column.dtype, "itemsize", 8) < 8
    # Widened as it is, a float32's 7.1 would become 7.0999999.
    values = column.astype(str).where(column.notna()).astype(float) if is_short_float else column
    cells = values.to_numpy(dtype=object, copy=True)
    cells[column.isna().to_numpy()] = None
    return list(cells)


def to_frame(columns: Mapping[str, Any]) -> pd.DataFrame:
    """A frame of the native module's columns."""
    import pandas as pd

    return pd.DataFrame(dict(columns))


def scale_ends(argument: str, scale: Scale | None) -> list[float] | None:
    """A scale as two floats."""
    if scale is None:
        return None
    try:
        if not isinstance(scale, str):
            lowest, highest = scale
            return [float(lowest), float(highest)]
    except (TypeError, ValueError):
        pass
    raise wrong_call(f"{argument} cannot be {scale!r}: give (min, max), as in (0, 10)")


def column_pairs(columns: Columns | None) -> list[tuple[str, str]]:
    """Each role with a header that has it."""
    pairs = []
    for role, headers in (columns or {}).items():
        for header in [headers] if isinstance(headers, str) else headers:
            pairs.append((role, header))
    return pairs
