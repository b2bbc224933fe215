"""Dates and times, in the forms that serde gives chrono's types and ``Duration``."""

import re
from datetime import UTC, datetime, time, timedelta

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MINUTE = timedelta(minutes=1)
_DATE_LEN = len("1970-01-01")
_WHOLE_MILLISECONDS = re.compile(r"(\.\d{3})000(?!\d)")


def datetime_text(moment: datetime) -> str:
    """RFC 3339, with ``Z`` for UTC and no digits to spare. A naive time has no offset."""
    offset = moment.utcoffset() if moment.tzinfo else None
    # RFC 3339 has no offsets with seconds, which zones had before they were standardized.
    if offset and offset % _MINUTE:
        moment, offset = moment.astimezone(UTC), None
    text = time_text(moment)
    return text if offset else text.replace("+00:00", "Z")


def time_text(moment: time | datetime) -> str:
    text = moment.isoformat()
    return text if moment.microsecond % 1000 else _WHOLE_MILLISECONDS.sub(r"\1", text)


def parse_datetime(text: str) -> datetime:
    if len(text) <= _DATE_LEN:
        raise ValueError(f"expected a date and a time, found {text!r}")
    return datetime.fromisoformat(text)


def split(span: timedelta) -> tuple[int, int]:
    """Whole seconds, rounded down, and the nanoseconds after them. Only pandas has all of those."""
    nanos = span.microseconds * 1000 + getattr(span, "nanoseconds", 0)
    return span.days * 86_400 + span.seconds, nanos


def join(secs: int, nanos: int) -> timedelta:
    if not 0 <= nanos < 10**9:
        raise ValueError(f"{nanos} nanoseconds are not within a second")
    return timedelta(seconds=secs, microseconds=nanos // 1000)


def duration_fields(span: timedelta) -> dict[str, int]:
    secs, nanos = split(span)
    return {"secs": secs, "nanos": nanos}


def from_system_time(secs_since_epoch: int, nanos_since_epoch: int) -> datetime:
    return EPOCH + join(secs_since_epoch, nanos_since_epoch)
