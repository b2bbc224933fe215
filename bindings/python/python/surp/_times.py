"""Dates and times, in the forms that serde gives chrono's types and ``Duration``."""

import re
from datetime import UTC, datetime, time, timedelta

from surp._nanos import Nanos, with_nanos

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MINUTE = timedelta(minutes=1)
_DATE_LEN = len("1970-01-01")
_WHOLE_MILLISECONDS = re.compile(r"(\.\d{3})000(?!\d)")
_MICROSECONDS = re.compile(r"\.\d{6}")
_PAST_MICROSECONDS = re.compile(r"[.,]\d{6}(\d{1,3})")


def datetime_text(moment: datetime) -> str:
    """RFC 3339, with ``Z`` for UTC and no digits to spare. A naive time has no offset."""
    offset = moment.utcoffset() if moment.tzinfo else None
    # RFC 3339 has no offsets with seconds, which zones had before they were standardized.
    if offset and offset % _MINUTE:
        nanos = moment.nanoseconds if isinstance(moment, Nanos) else 0
        moment, offset = with_nanos(moment.astimezone(UTC), nanos), None
    text = time_text(moment)
    return text if offset else text.replace("+00:00", "Z")


def time_text(moment: time | datetime) -> str:
    if isinstance(moment, Nanos) and moment.nanoseconds:
        text = moment.isoformat(timespec="microseconds")
        return _MICROSECONDS.sub(rf"\g<0>{moment.nanoseconds:03}", text)
    text = moment.isoformat()
    return text if moment.microsecond % 1000 else _WHOLE_MILLISECONDS.sub(r"\1", text)


def parse_datetime(text: str) -> datetime:
    if len(text) <= _DATE_LEN:
        raise ValueError(f"expected a date and a time, found {text!r}")
    return with_nanos(datetime.fromisoformat(text), last_digits(text))


def parse_time(text: str) -> time:
    return with_nanos(time.fromisoformat(text), last_digits(text))


def last_digits(text: str) -> int:
    """The nanoseconds of a time past its last microsecond."""
    digits = _PAST_MICROSECONDS.search(text)
    return int(digits[1].ljust(3, "0")) if digits else 0


def split(span: timedelta) -> tuple[int, int]:
    """Whole seconds, rounded down, and the nanoseconds after them."""
    nanos = span.microseconds * 1000 + getattr(span, "nanoseconds", 0)
    return span.days * 86_400 + span.seconds, nanos


def join(secs: int, nanos: int) -> timedelta:
    if not 0 <= nanos < 10**9:
        raise ValueError(f"{nanos} nanoseconds are not within a second")
    return with_nanos(timedelta(seconds=secs, microseconds=nanos // 1000), nanos)


def duration_fields(span: timedelta) -> dict[str, int]:
    secs, nanos = split(span)
    return {"secs": secs, "nanos": nanos}


def after(epoch: datetime, secs: int, nanos: int) -> datetime:
    return with_nanos(epoch + join(secs, nanos), nanos)


def from_system_time(secs_since_epoch: int, nanos_since_epoch: int) -> datetime:
    return after(EPOCH, secs_since_epoch, nanos_since_epoch)
