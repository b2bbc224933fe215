"""Whole messages of either mode."""

from __future__ import annotations

from . import schema_mode, self_describing
from .values import Value
from .wire import SCHEMA, Cursor, Refused, Seen, frame, require


def read_message(data: bytes, seen: Seen | None = None) -> Value:
    """The value of `data`, which must be exactly one message."""
    seen = seen or Seen()
    stream = Cursor(data, short="Truncated")
    header, content = frame(stream, seen)
    require(stream.left == 0, "bytes after the message", "TrailingBytes")
    return _decode(header, content, seen)


def read_stream(data: bytes, seen: Seen | None = None) -> list[Value]:
    """The values of messages that follow each other."""
    seen = seen or Seen()
    stream = Cursor(data, short="Truncated")
    values = []
    while stream.left:
        values.append(_decode(*frame(stream, seen), seen))
    return values


def _decode(header: int, content: Cursor, seen: Seen) -> Value:
    decode = schema_mode.decode if header == SCHEMA else self_describing.decode
    try:
        return decode(content, seen)
    except RecursionError:
        # The format leaves the limit on nesting to each reader. Here it is Python's own.
        raise Refused("DepthLimit", "nested too deeply") from None
