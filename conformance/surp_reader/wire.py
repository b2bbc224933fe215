"""What both modes share: errors, numbers and the header of a message."""

from __future__ import annotations

from dataclasses import dataclass, field

from .values import Float

SELF_DESCRIBING = 0x88
COMPACT_TYPES = 0x89
SCHEMA = 0x8C


class Refused(Exception):
    """Input that the format does not allow. `kind` is named as in `surp::ErrorKind`."""

    def __init__(self, kind: str, reason: str) -> None:
        super().__init__(f"{kind}: {reason}")
        self.kind = kind


def require(condition: bool, reason: str, kind: str = "Malformed") -> None:
    if not condition:
        raise Refused(kind, reason)


@dataclass
class Seen:
    """The forms that a reader has met, by which a set of files can prove its coverage."""

    headers: set[int] = field(default_factory=set)
    value_heads: set[int] = field(default_factory=set)
    column_heads: set[int] = field(default_factory=set)
    table_forms: set[str] = field(default_factory=set)
    block_kinds: set[int] = field(default_factory=set)
    block_flags: set[int] = field(default_factory=set)
    compressions: set[int] = field(default_factory=set)


class Cursor:
    """Bytes read from the front. Reading past their end is an error of the kind `short`."""

    def __init__(self, data: bytes, short: str = "Malformed") -> None:
        self.data = data
        self.at = 0
        self.short = short

    @property
    def left(self) -> int:
        return len(self.data) - self.at

    def take(self, size: int) -> bytes:
        require(size <= self.left, "the bytes end too soon", self.short)
        self.at += size
        return self.data[self.at - size : self.at]

    def byte(self) -> int:
        return self.take(1)[0]

    def peek(self) -> int:
        byte = self.byte()
        self.at -= 1
        return byte

    def finish(self) -> None:
        require(self.left == 0, "bytes are left over")

    def varint(self) -> int:
        number = 0
        for shift in range(0, 63, 7):
            byte = self.byte()
            number |= (byte & 0x7F) << shift
            if byte < 0x80:
                return number
        tenth = self.byte()
        require(tenth <= 1, "a varint of more than 64 bits")
        return number | tenth << 63

    def integer(self, size: int, signed: bool = False) -> int:
        return int.from_bytes(self.take(size), "little", signed=signed)

    def float(self, size: int) -> Float:
        return Float(size, self.integer(size))

    def text(self, size: int) -> str:
        try:
            return self.take(size).decode("utf-8")
        except UnicodeDecodeError:
            raise Refused("Malformed", "text is not UTF-8") from None

    def bits(self, rows: int, width: int) -> list[int]:
        """Unsigned rows of `width` bits each, end to end, lowest bit first."""
        data = self.take((rows * width + 7) // 8)
        numbers = []
        for row in range(rows):
            byte, bit = divmod(row * width, 8)
            window = int.from_bytes(data[byte : byte + 9], "little")
            numbers.append(window >> bit & (1 << width) - 1)
        return numbers

    def booleans(self, rows: int) -> list[bool]:
        return [bit == 1 for bit in self.bits(rows, 1)]


def frame(stream: Cursor, seen: Seen) -> tuple[int, Cursor]:
    """The header and content of the next message."""
    header = stream.byte()
    require(0x88 <= header <= 0xBF, "not a message", "NotSurp")
    assigned = header in (SELF_DESCRIBING, COMPACT_TYPES, SCHEMA)
    require(assigned, "an unassigned header", "UnsupportedVersion")
    seen.headers.add(header)
    return header, Cursor(stream.take(stream.varint()))
