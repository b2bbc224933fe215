"""Decides how the instances of a class are written: as serde writes their Rust twins."""

import dataclasses
import sys
from array import array
from collections import UserList, UserString, deque
from collections.abc import Callable, Mapping, Sequence, Set, ValuesView
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum, Flag
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address
from operator import attrgetter
from pathlib import PurePath
from typing import Any, NamedTuple
from uuid import UUID

from surp import _times
from surp._error import Error
from surp._models import model_of
from surp._restore import has_values
from surp._some import Some
from surp._surp import Form

# Far past what rust_decimal holds. Spelling out any exponent could take any amount of memory.
_MAX_PLAIN_EXPONENT = 100


class Numbers(NamedTuple):
    """A numpy array as the native module takes it."""

    dtype: str
    flat: Any
    shape: tuple[int, ...]


def in_order(keys: Sequence[Any]) -> list[int]:
    """The indices that sort ``keys``. Those that have no order get one that is always the same."""
    indices = range(len(keys))
    # Sets and NaNs compare without an error, but have no order.
    with suppress(TypeError, ArithmeticError):
        if not any(isinstance(key, Set) or key != key for key in keys):
            return sorted(indices, key=keys.__getitem__)
    return sorted(indices, key=lambda index: _stand_in(keys[index]))


def _stand_in(key: object) -> tuple[str, list[str]]:
    return type(key).__name__, sorted(map(repr, key)) if isinstance(key, Set) else [repr(key)]


def _set_items(items: Set[Any]) -> list[Any]:
    keys = list(items)
    return [keys[index] for index in in_order(keys)]


def _decimal_text(number: Decimal) -> str:
    return f"{number:f}" if abs(number.adjusted()) <= _MAX_PLAIN_EXPONENT else str(number)


def _flags_text(flags: Flag) -> str:
    """As bitflags writes them: names, and then any other bits in hexadecimal."""
    names, rest = [], flags.value
    for name, flag in type(flags).__members__.items():
        if flag in flags and flag.value & rest:
            names.append(name)
            rest &= ~flag.value
    return " | ".join([*names, hex(rest)] if rest else names)


def _numpy_value(value: Any) -> object:
    numpy = sys.modules["numpy"]
    kind, size = value.dtype.kind, value.dtype.itemsize
    if kind in "Mm":
        times = value.filled(numpy.array("NaT", value.dtype)) if hasattr(value, "mask") else value
        return list(times) if times.ndim > 0 else _numpy_time(times[()])
    if hasattr(value, "mask") or kind not in "biuf":
        return value.tolist()
    if size > 8:
        raise Error(f"a {value.dtype} would be rounded; convert it to float64", "InvalidValue")
    dtype = f"f{max(size, 4)}" if kind == "f" else f"{kind}{size}"
    flat = numpy.require(numpy.asarray(value).reshape(-1), dtype, ["C", "A"])
    return Numbers(dtype, flat.view("u1") if kind == "b" else flat, value.shape)


def _numpy_time(value: Any) -> object:
    """``item`` gives a bare integer for what Python's own times cannot hold."""
    if not isinstance(plain := value.item(), int):
        return plain
    unit, _ = sys.modules["numpy"].datetime_data(value.dtype)
    if unit in ("ns", "ps", "fs", "as"):
        value = value.astype(f"{value.dtype.kind}8[ns]")
    elif value.dtype.kind == "m":
        raise Error(f"{value} is not a duration that can be written", "OutOfRange")
    if value.dtype.kind == "M":
        return str(value)
    secs, nanos = divmod(value.item(), 10**9)
    return {"secs": secs, "nanos": nanos}


# In order, since a class can be several of these. The unbound methods ignore a subclass's own.
_CONVERSIONS: list[tuple[type | tuple[type, ...], Callable[[Any], object]]] = [
    (Flag, _flags_text),
    (datetime, _times.datetime_text),
    (date, date.isoformat),
    (time, _times.time_text),
    (timedelta, _times.duration_fields),
    (Decimal, _decimal_text),
    ((UUID, IPv4Address, IPv6Address, PurePath, UserString), str),
    (str, str.__str__),
    (int, int.__int__),
    (float, float.__float__),
    ((bytes, bytearray, memoryview), lambda data: memoryview(data).tobytes()),
    (Mapping, lambda entries: dict(entries.items())),
    (Set, _set_items),
    ((list, tuple, deque, range, array, UserList, ValuesView), list),
]


@lru_cache(maxsize=1024)
def form_of(cls: type) -> Form | None:
    """How to write an instance of ``cls``, or ``None`` if it has no twin."""
    if cls is Numbers:
        return Form.numbers()
    if cls is Some:
        return Form.some()
    if has_values(cls):
        return Form.valued()
    if issubclass(cls, Enum) and not issubclass(cls, Flag):
        return Form.variants([member.name for member in cls])
    if dataclasses.is_dataclass(cls):
        return Form.record([(field.name, field.name) for field in dataclasses.fields(cls)])
    if getattr(cls, "__pydantic_root_model__", False):
        return Form.converted(attrgetter("root"))
    if model := model_of(cls):
        if model.tag or model.keeps_unknown:
            return Form.converted(model.entries)
        return Form.record([(member.name, member.attribute) for member in model.members])
    # A program that has not imported numpy has no arrays.
    if (numpy := sys.modules.get("numpy")) and issubclass(cls, numpy.ndarray | numpy.generic):
        is_complex = issubclass(cls, numpy.complexfloating)
        return None if is_complex else Form.converted(_numpy_value)
    if (pandas := sys.modules.get("pandas")) and cls in (type(pandas.NaT), type(pandas.NA)):
        return Form.converted(lambda _: None)
    for base, convert in _CONVERSIONS:
        if issubclass(cls, base):
            return Form.converted(convert)
    return None
