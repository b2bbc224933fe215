"""The forms in which schema mode stores times, ids, decimals and the like, by their names."""

import math
import struct
from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Any
from uuid import UUID

from surp import _restore
from surp._nanos import with_nanos
from surp._times import EPOCH, after, join, last_digits, parse_datetime, split

_NAIVE_EPOCH = EPOCH.replace(tzinfo=None)
# What rust_decimal holds.
_MAX_SCALE = 28
_MANTISSA_BITS = 96
_LEAST_BF16_BIT = -133


def restore(name: str, stored: Any) -> object:
    """The object for a stored value. One that Python cannot hold, such as the year 10000, stays."""
    try:
        return _RESTORE[name](stored)
    except (ValueError, TypeError, ArithmeticError):
        return stored


def store(name: str, plain: Any) -> object:
    """The stored form of what ``dumps`` writes. Any other value is left for the schema to check."""
    match name, plain:
        case "Duration" | "TimeDelta", {"secs": secs, "nanos": nanos}:
            return secs, nanos
        case "Decimal", str() | int():
            return _store_decimal(plain)
        case "f16", float() | int() if not isinstance(plain, bool):
            return int.from_bytes(struct.pack(">e", plain))
        case "bf16", float() | int() if not isinstance(plain, bool):
            return _store_bf16(plain)
        case _, str() if name in _STORE_TEXT:
            return _STORE_TEXT[name](plain)
    return plain


def _since(epoch: datetime, moment: datetime, text: str) -> tuple[int, int]:
    if (moment.tzinfo is None) != (epoch.tzinfo is None):
        expected = "without" if moment.tzinfo else "with"
        raise ValueError(f"expected a time {expected} a time zone, found {text!r}")
    secs, nanos = split(moment - epoch)
    return secs, nanos + last_digits(text)


def _store_with_offset(text: str) -> tuple[int, int, int]:
    moment = parse_datetime(text)
    return *_since(EPOCH, moment, text), split(moment.utcoffset() or timedelta())[0]


def _store_time(text: str) -> tuple[int, int]:
    return _since(_NAIVE_EPOCH, datetime.combine(EPOCH, time.fromisoformat(text)), text)


def _store_decimal(plain: str | int) -> tuple[int, int]:
    number = _restore.decimal(plain)
    sign, digits, exponent = number.as_tuple()
    if isinstance(exponent, int) and exponent >= -_MAX_SCALE and number.adjusted() <= _MAX_SCALE:
        mantissa = int(Decimal((sign, digits, max(exponent, 0))))
        if mantissa.bit_length() <= _MANTISSA_BITS:
            return mantissa, max(-exponent, 0)
    raise OverflowError(f"{number!s:.80} is out of range for Decimal")


def _store_bf16(number: float) -> int:
    """It is the upper half of a 32-bit float, and so has 8 significant bits and the same range."""
    if math.isfinite(number):
        last_bit = max(math.frexp(number)[1] - 8, _LEAST_BF16_BIT)
        number = math.ldexp(round(math.ldexp(number, -last_bit), 0), last_bit)
    return int.from_bytes(struct.pack(">f", number)[:2])


def _store_address(text: str) -> dict[str, bytes]:
    address = ip_address(text)
    return {f"V{address.version}": address.packed}


def _restore_with_offset(stored: list[int]) -> datetime:
    secs, nanos, offset = stored
    zone = timezone(timedelta(seconds=offset)) if offset else UTC
    return with_nanos(after(EPOCH, secs, nanos).astimezone(zone), nanos)


def _restore_time(stored: list[int]) -> time:
    since_midnight = join(*stored)
    if since_midnight.days:
        raise ValueError("no time of day")
    return with_nanos((_NAIVE_EPOCH + since_midnight).time(), stored[1])


def _restore_decimal(stored: list[int]) -> Decimal:
    mantissa, scale = stored
    return Decimal(f"{mantissa}e-{scale}")


_RESTORE: dict[str, Callable[[Any], object]] = {
    "Timestamp": lambda stored: after(EPOCH, *stored),
    "OffsetTimestamp": _restore_with_offset,
    "NaiveDateTime": lambda stored: after(_NAIVE_EPOCH, *stored),
    "NaiveDate": lambda days: EPOCH.date() + timedelta(days),
    "NaiveTime": _restore_time,
    "Duration": lambda stored: join(*stored),
    "TimeDelta": lambda stored: join(*stored),
    "Decimal": _restore_decimal,
    "f16": lambda bits: struct.unpack(">e", bits.to_bytes(2))[0],
    "bf16": lambda bits: struct.unpack(">f", bits.to_bytes(2) + bytes(2))[0],
    "Uuid": lambda data: UUID(bytes=data),
    "Ipv4Addr": IPv4Address,
    "Ipv6Addr": IPv6Address,
    "IpAddr": lambda stored: ip_address(*dict(stored).values()),
}

_STORE_TEXT: dict[str, Callable[[str], object]] = {
    "Timestamp": lambda text: _since(EPOCH, parse_datetime(text), text),
    "OffsetTimestamp": _store_with_offset,
    "NaiveDateTime": lambda text: _since(_NAIVE_EPOCH, parse_datetime(text), text),
    "NaiveDate": lambda text: (date.fromisoformat(text) - EPOCH.date()).days,
    "NaiveTime": _store_time,
    "Uuid": lambda text: UUID(text).bytes,
    "Ipv4Addr": lambda text: IPv4Address(text).packed,
    "Ipv6Addr": lambda text: IPv6Address(text).packed,
    "IpAddr": _store_address,
}
