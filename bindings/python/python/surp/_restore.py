"""Makes instances of classes from plain values, and raises ``ValueError`` where none fits."""

import math
import sys
from collections.abc import Callable
from decimal import Decimal, InvalidOperation
from enum import Enum, Flag
from typing import Any

from surp._error import Error
from surp._nodes import Convert


def first_of(converts: list[Convert | None]) -> Convert | None:
    """For the members of a union that are stored alike, such as ``UUID | date | str``.

    ``None`` leaves a value as it is, and so fits any.
    """
    first, *others = converts
    if first is None or not others:
        return first
    otherwise = first_of(others)

    def convert(plain: object) -> object:
        try:
            return first(plain)
        except (ValueError, ArithmeticError):
            pass
        return otherwise(plain) if otherwise else plain

    return convert


def one_of(values: dict[Any, object], kind: str) -> Convert:
    def convert(plain: object) -> object:
        if plain not in values:
            expected = ", ".join(map(repr, values))
            raise Error(f"expected one of {expected}, found {plain!r:.80}", kind)
        return values[plain]

    return convert


def has_values(cls: type) -> bool:
    """Whether it is an enum whose members are numbers or text, and are written as those."""
    return (
        issubclass(cls, Enum) and issubclass(cls, int | float | str) and not issubclass(cls, Flag)
    )


def stored_forms(value: object) -> list[Any]:
    """What a value of a ``Literal`` may have been written as."""
    if not isinstance(value, Enum):
        return [value]
    return [value.value, value.name] if has_values(type(value)) else [value.name]


def member(cls: type[Enum]) -> Convert:
    """Reads a value where members have one, a name, or what ``_missing_`` takes."""
    by_name = one_of(dict(cls.__members__), "UnknownVariant")
    known: dict[object, Enum] = dict(cls.__members__.items())
    known |= {it.value: it for it in cls} if has_values(cls) else {}
    by_form = one_of(dict(known), "UnknownVariant")

    def variant(plain: object) -> object:
        fallback = None if plain in known else cls._missing_(plain)
        return fallback if isinstance(fallback, cls) else by_form(plain)

    if not issubclass(cls, Flag):
        return variant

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


def with_later_fields(call: Callable[..., Any], later: list[str]) -> Callable[..., Any]:
    """Calls a class, and then sets the fields that its ``__init__`` does not take."""

    def build(**fields: object) -> object:
        rest = {name: fields.pop(name) for name in later if name in fields}
        made = call(**fields)
        for name, value in rest.items():
            object.__setattr__(made, name, value)
        return made

    return build if later else call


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
