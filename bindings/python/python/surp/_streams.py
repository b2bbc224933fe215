"""Messages on binary file objects."""

from typing import Any, Protocol, TypeVar, overload

from surp._error import Error
from surp._surp import dumps, loads, message_len

T = TypeVar("T")

# A message's length is only its sender's claim, so memory is taken as the bytes arrive.
_CHUNK = 16 << 20


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


class Writable(Protocol):
    def write(self, data: bytes, /) -> int | None: ...


def dump(
    obj: object, fp: Writable, dedup: bool = False, sort_keys: bool = False, *, max_depth: int = 256
) -> None:
    """Writes ``obj`` to a binary file object, as ``dumps`` does. Nothing is written if it fails."""
    rest = dumps(obj, dedup, sort_keys, max_depth=max_depth)
    # An unbuffered file or socket may take only a part.
    while (written := fp.write(rest)) and written < len(rest):
        rest = rest[written:]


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
    prefix = fp.read(1)
    if not isinstance(prefix, bytes):
        raise TypeError("the file must be opened in binary mode")
    if not prefix:
        raise Error("there is no message left to read", "EndOfInput", "", 0)
    while (length := message_len(prefix)) is None and (byte := fp.read(1)):
        prefix += byte
    if length is not None and max_alloc is not None and length > max_alloc:
        raise Error(f"a message of {length} bytes is past `max_alloc`", "MemoryLimit", "", 0)

    parts, left = [prefix], (length or 0) - len(prefix)
    while left > 0 and (part := fp.read(min(left, _CHUNK))):
        parts.append(part)
        left -= len(part)
    return loads(b"".join(parts), type, max_depth=max_depth, max_alloc=max_alloc)
