"""What messages decode to. Python's own types stand in wherever they lose nothing."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Union


@dataclass(frozen=True)
class Float:
    """Kept as bits, because Python's float has one width and may alter a NaN."""

    size: int
    bits: int


@dataclass(frozen=True)
class Map:
    """Not a dict: keys may repeat, and may be lists or maps."""

    entries: list[tuple[Value, Value]]


@dataclass(frozen=True)
class Some:
    value: Value


Value = Union[None, bool, int, Float, str, bytes, Some, Map, list["Value"]]


def present(value: Value) -> Value:
    """An optional value that is there. It is marked only where it could pass for absent."""
    return Some(value) if value is None or isinstance(value, Some) else value
