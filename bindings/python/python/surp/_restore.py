"""Makes instances of classes from plain values, and raises ``ValueError`` where none fits."""

import dataclasses
import math
import sys
from collections.abc import Callable
from decimal import Decimal, InvalidOperation
from enum import Enum, Flag
from typing import Any

from surp._error import Error
from surp._nodes import Convert


def first_of(converts: list[Convert], or_plain: bool) -> Convert:
    """For the members of a union that are stored alike, such as ``UUID | date | str``."""

    def convert(plain: object) -> object:
        for attempt in converts if or_plain else converts[:-1]:
            try:
                return attempt(plain)
            except (ValueError, ArithmeticError):
                pass
        return plain if or_plain else converts[-1](plain)

    return convert


def one_of(values: dict[Any, object], kind: str) -> Convert:
    def convert(plain: object) -> object:
        if plain not in values:
            expected = ", ".join(map(repr, values))
            raise Error(f"expected one of {expected}, found {plain!r:.80}", kind)
        return values[plain]

    return convert


def member(cls: type[Enum]) -> Convert:
    by_name = one_of(dict(cls.__members__), "UnknownVariant")
    if not issubclass(cls, Flag):
        return by_name

    def flags(text: str) -> Flag:
        bits = 0
        for name in filter(None, map(str.strip, text.split("|"))):
            bits |= int(name, 16) if name.startswith("0x") else by_name(name).value
        return cls(bits)

    return flags


def decimal(plain: str | float) -> Decimal:
    try:
        return Decimal(str(plain))
    except InvalidOperation:
        raise ValueError(f"expected a decimal number, found {plain!r:.80}") from None


def instance(cls: Any) -> Callable[..., Any]:
    """Calls a dataclass, and then sets the fields that its ``__init__`` does not take."""
    later = [field.name for field in dataclasses.fields(cls) if not field.init]

    def build(**fields: object) -> object:
        rest = {name: fields.pop(name) for name in later if name in fields}
        made = cls(**fields)
        for name, value in rest.items():
            object.__setattr__(made, name, value)
        return made

    return build if later else cls


def number(cls: Any) -> Convert:
    """numpy's own constructors make an infinity of a number that is too large, or wrap it."""
    numpy = sys.modules["numpy"]

    def convert(plain: float) -> object:
        if issubclass(cls, numpy.integer):
            fits = numpy.iinfo(cls).min <= plain <= numpy.iinfo(cls).max
        else:
            with numpy.errstate(over="ignore"):
                fits = math.isinf(plain) or not math.isinf(cls(plain))
        if not fits:
            raise OverflowError(f"{plain} is out of range for {cls.__name__}")
        return cls(plain)

    return convert


def array(dtype: Any) -> Callable[[bytearray, str, list[int]], Any]:
    """``dtype`` may be ``None``, or a class of them such as ``numpy.floating``."""
    numpy = sys.modules["numpy"]
    widest = {numpy.floating: "f8", numpy.unsignedinteger: "u8", numpy.signedinteger: "i8"}
    widest |= {numpy.integer: "i8", numpy.inexact: "f8", numpy.number: "f8"}

    def build(memory: bytearray, stored: str, shape: list[int]) -> Any:
        found = numpy.frombuffer(memory, stored).reshape(shape)
        if dtype is None or numpy.issubdtype(found.dtype, dtype):
            return found
        wanted = numpy.dtype(widest.get(dtype, dtype))
        accepted = {"f": "fiu", "i": "iu", "u": "iu"}.get(wanted.kind, "")
        if found.size and found.dtype.kind not in accepted:
            raise Error(f"expected an array of {wanted}, found {found.dtype}", "TypeMismatch")
        with numpy.errstate(over="ignore"):
            cast = found.astype(wanted)
        lost = numpy.isinf(cast) > numpy.isinf(found) if wanted.kind == "f" else cast != found
        if lost.any():
            raise Error(f"{found[lost][0]} is out of range for {wanted}", "OutOfRange")
        return cast

    return build
