"""Decides how the instances of a class are written: as serde writes their Rust twins."""

import dataclasses
import sys
from array import array
from collections import UserList, UserString, deque
from collections.abc import Callable, Mapping, Sequence, Set, ValuesView
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum, Flag
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address
from pathlib import PurePath
from typing import Any, NamedTuple
from uuid import UUID

from surp import _times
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
    if not any(isinstance(key, Set) for key in keys):
        try:
            return sorted(indices, key=keys.__getitem__)
        except TypeError:
            pass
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
    for flag in flags:
        names.append(str(flag.name))
        rest &= ~flag.value
    return " | ".join([*names, hex(rest)] if rest else names)


def _numpy_value(value: Any) -> object:
    numpy = sys.modules["numpy"]
    kind, size = value.dtype.kind, value.dtype.itemsize
    if kind in "Mm" and numpy.datetime_data(value.dtype)[0] in ("ns", "ps", "fs", "as"):
        return _precise_times(numpy.asarray(value, f"{kind}8[ns]"))
    if hasattr(value, "mask") or kind not in "biuf":
        return value.tolist()
    dtype = f"f{min(max(size, 4), 8)}" if kind == "f" else f"{kind}{size}"
    flat = numpy.require(numpy.asarray(value).reshape(-1), dtype, "CA")
    return Numbers(dtype, flat.view("u1") if kind == "b" else flat, value.shape)


def _precise_times(times: Any) -> object:
    """``tolist`` would give bare integers, since Python's own times stop at microseconds."""
    if times.ndim > 0:
        return list(times)
    if (nanos := times.item()) is None:
        return None
    if times.dtype.kind == "M":
        return str(times)
    return {"secs": nanos // 10**9, "nanos": nanos % 10**9}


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
    if issubclass(cls, Enum) and not issubclass(cls, Flag):
        return Form.variants([member.name for member in cls])
    if dataclasses.is_dataclass(cls):
        return Form.record([field.name for field in dataclasses.fields(cls)])
    # A program that has not imported numpy has no arrays.
    if (numpy := sys.modules.get("numpy")) and issubclass(cls, numpy.ndarray | numpy.generic):
        is_complex = issubclass(cls, numpy.complexfloating)
        return None if is_complex else Form.converted(_numpy_value)
    for base, convert in _CONVERSIONS:
        if issubclass(cls, base):
            return Form.converted(convert)
    return None
