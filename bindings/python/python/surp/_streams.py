"""Messages on binary file objects."""

from collections.abc import Callable
from errno import EAGAIN
from io import RawIOBase
from typing import Any, Protocol, TypeVar, overload

from surp._error import Error
from surp._surp import dumps, loads, message_len

T = TypeVar("T")

# A message's length is only its sender's claim, so memory is taken as the bytes arrive.
_CHUNK = 1 << 20


class Readable(Protocol):
    def read(self, size: int, /) -> bytes | None: ...


class Writable(Protocol):
    def write(self, data: bytes, /) -> int | None: ...


def dump(
    obj: object,
    fp: Writable,
    dedup: bool = False,
    sort_keys: bool = False,
    *,
    default: Callable[[Any], object] | None = None,
    max_depth: int = 256,
) -> None:
    """Writes ``obj`` to a binary file object, as ``dumps`` does. Nothing is written if it fails."""
    message = dumps(obj, dedup, sort_keys, default=default, max_depth=max_depth)
    written = fp.write(message)
    # Only a raw file means "would block" by `None`. Other writers give it since they do not count.
    if written is None and not isinstance(fp, RawIOBase):
        return
    done = written or 0
    # An unbuffered file or socket may take only a part.
    while written and done < len(message):
        written = fp.write(message[done : done + _CHUNK])
        done += written or 0
    if done < len(message):
        text = f"the file took only {done} of the message's {len(message)} bytes"
        raise BlockingIOError(EAGAIN, text, done)


@overload
def load(
    fp: Readable, type: type[T], *, max_depth: int = ..., max_alloc: int | None = ...
) -> T: ...
@overload
def load(
    fp: Readable, type: Any = ..., *, max_depth: int = ..., max_alloc: int | None = ...
) -> Any: ...
def load(
    fp: Readable, type: Any = None, *, max_depth: int = 256, max_alloc: int | None = None
) -> Any:
    """Reads one message from a binary file object, and not a byte more, as ``loads`` does.

    A file that is already at its end raises an ``Error`` of the kind ``"EndOfInput"``.
    """
    prefix = _read(fp, 1, is_first=True)
    if not prefix:
        raise Error("there is no message left to read", "EndOfInput", "", 0)
    while (length := message_len(prefix)) is None and (byte := _read(fp, 1)):
        prefix += byte
    if length is not None and max_alloc is not None and length > max_alloc:
        raise Error(f"a message of {length} bytes is past `max_alloc`", "MemoryLimit", "", 0)

    parts, left = [prefix], (length or 0) - len(prefix)
    while left > 0 and (part := _read(fp, min(left, _CHUNK))):
        parts.append(part)
        left -= len(part)
    return loads(b"".join(parts), type, max_depth=max_depth, max_alloc=max_alloc)


def _read(fp: Readable, size: int, is_first: bool = False) -> bytes:
    part = fp.read(size)
    if part is None:
        lost = "the file stalled within a message, so its place is lost"
        raise BlockingIOError(EAGAIN, "the file has no message yet" if is_first else lost)
    if isinstance(part, str):
        raise TypeError("the file must be opened in binary mode")
    return bytes(part)
