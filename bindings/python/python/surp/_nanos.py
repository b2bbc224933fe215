"""Times with the three digits that Python's own lack, so that writing one back loses none.

They compare and calculate as Python's own do, to the microsecond.
"""

from datetime import datetime, time, timedelta
from typing import Any, SupportsIndex, TypeVar, cast

_Time = TypeVar("_Time", bound=datetime | time | timedelta)


class Nanos:
    """``nanoseconds`` are those past the last microsecond, from 0 to 999."""

    nanoseconds = 0

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        # The base classes copy and pickle only their own fields.
        return *super().__reduce_ex__(protocol)[:2], vars(self)


class NanoDatetime(Nanos, datetime):
    """A ``datetime`` with nanoseconds."""


class NanoTime(Nanos, time):
    """A ``time`` with nanoseconds."""


class NanoTimedelta(Nanos, timedelta):
    """A ``timedelta`` with nanoseconds."""


def with_nanos(plain: _Time, nanos: int) -> _Time:
    """``plain`` with the last three digits of ``nanos``. If they are 0, it keeps its class."""
    if not (rest := nanos % 1000):
        return plain
    precise: Nanos
    if isinstance(plain, datetime):
        precise = NanoDatetime.combine(plain, plain.timetz())
    elif isinstance(plain, time):
        precise = NanoTime(plain.hour, plain.minute, plain.second, plain.microsecond, plain.tzinfo)
    else:
        precise = NanoTimedelta(plain.days, plain.seconds, plain.microseconds)
    precise.nanoseconds = rest
    return cast(_Time, precise)
