"""The parts of a plan, which tells the native module how to read a value as an annotation.

Nodes refer to each other by their index in the plan, so that a type can hold itself.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

Convert = Callable[[Any], Any]
Scalar = Literal["null", "boolean", "integer", "real", "text", "binary"]


@dataclass
class Step:
    """What becomes of a plain value. Without ``convert`` it stays as it is."""

    convert: Convert | None = None


@dataclass
class Items:
    """A list of at least ``least`` items. The first have a node each, and any others share one."""

    first: list[int]
    rest: int | None
    least: int
    then: Step
    # In a set, untyped items must be hashable.
    are_keys: bool = False


@dataclass
class Entries:
    """A map with any keys."""

    key: int
    value: int
    then: Step


@dataclass
class Field:
    """``tags`` are the values of a ``Literal`` as text. They tell the records of a union apart."""

    name: str
    position: int
    node: int
    has_default: bool
    tags: list[str]


@dataclass
class Record:
    """A map whose fields are the keyword arguments of ``build``."""

    name: str
    fields: dict[str, Field]
    build: Callable[..., Any]
    keeps_unknown: bool = False


@dataclass
class Wrapper:
    """A class that is stored as what it holds. It reads what no other member of a union takes."""

    content: int
    then: Step


@dataclass
class Node:
    """What to do with each kind of stored value. A union fills in several, and ``None`` refuses."""

    name: str
    is_any: bool = False
    # Otherwise `Some(None)` reads as `None` does.
    keeps_some: bool = False
    null: Step | None = None
    boolean: Step | None = None
    integer: Step | None = None
    real: Step | None = None
    text: Step | None = None
    binary: Step | None = None
    items: Items | None = None
    # Makes a numpy array of its memory, its dtype and its shape.
    numbers: Callable[[bytearray, str, list[int]], Any] | None = None
    entries: Entries | None = None
    records: list[Record] = field(default_factory=list)
    wrapper: Wrapper | None = None
