"""Files, read from start to end. Compressed blocks are checked but cannot be opened."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from xxhash import xxh3_64_intdigest as checksum

from .messages import read_message
from .values import Value
from .wire import SCHEMA, Cursor, Refused, Seen, frame, require

MAGIC = b"\xf7SURP\n"
SYNC = b"\xf7\xc1sync\xf5\xfe"
RECORDS, SCHEMA_TEXT, END_MARK = 1, 2, 3
FIRST_SKIPPABLE = 128
ESCAPED = 1
MAX_CONTENT = 256 << 20
LIST_VALUES = {*range(0xA0, 0xB0), 0xD9, 0xDA}
LIST_COLUMNS = {0xAF, 0xB8, 0xB9, 0xBA}


class Compressed(Exception):
    """The file is sound so far, but needs LZ4 or Zstandard, which this reader lacks."""


class Header(NamedTuple):
    sync: bytes
    kind: int
    compression: int
    flags: int
    payload_length: int
    content_length: int
    records: int
    schema_id: int
    earlier_records: int
    previous_checksum: int
    payload_checksum: int
    checksum: int


HEADER = struct.Struct("<8sBBHIIIQQQQQ")


@dataclass(frozen=True)
class Record:
    value: Value
    schema_id: int
    schema: str | None  # None in self-describing mode, or where the file has not given the text


def read_file(data: bytes, seen: Seen | None = None) -> list[Record]:
    seen = seen or Seen()
    schemas: dict[int, str] = {}
    records = []
    for header, payload in blocks(data, seen):
        if header.kind >= FIRST_SKIPPABLE:
            continue
        content = _content(header, payload)
        if header.kind == SCHEMA_TEXT:
            require(checksum(content) | 1 == header.schema_id, "a schema that is not its id's")
            schemas[header.schema_id] = Cursor(content).text(len(content))
        elif header.kind == RECORDS:
            schema = schemas.get(header.schema_id)
            values = _values(header, content, seen)
            records += [Record(value, header.schema_id, schema) for value in values]
    return records


def blocks(data: bytes, seen: Seen) -> Iterator[tuple[Header, bytes]]:
    """Each block with its stored payload, once its checksums and its link have passed."""
    file = Cursor(data, short="Truncated")
    link = (0, _file_header(file))
    while True:
        require(file.left > 0, "no end mark", "Unfinished")
        header = _block_header(file)
        linked = (header.earlier_records, header.previous_checksum) == link
        require(linked, "a wrong link", "Corrupt")
        link = (header.earlier_records + header.records, header.checksum)
        payload = file.take(header.payload_length)
        require(checksum(payload) == header.payload_checksum, "a damaged payload", "Corrupt")
        require(SYNC not in payload, "a sync mark in a payload", "Corrupt")
        seen.block_kinds.add(header.kind)
        if header.kind < FIRST_SKIPPABLE:
            known = header.kind in (RECORDS, SCHEMA_TEXT, END_MARK)
            known &= header.flags <= ESCAPED and header.compression <= 2
            require(known, "an unassigned kind, flag or compression", "UnsupportedVersion")
            seen.block_flags.add(header.flags)
            seen.compressions.add(header.compression)
        yield header, payload
        if header.kind == END_MARK:
            require(file.left == 0, "bytes after the end mark", "TrailingBytes")
            return


def _file_header(file: Cursor) -> int:
    require(MAGIC.startswith(file.data[:6]), "not a file", "NotSurp")
    start, stored = file.take(8), file.integer(8)
    require(checksum(start) == stored, "a damaged file header", "Corrupt")
    require(start[6:] == b"\x01\x00", "another version", "UnsupportedVersion")
    return stored


def _block_header(file: Cursor) -> Header:
    stored = file.take(HEADER.size)
    header = Header(*HEADER.unpack(stored))
    sound = header.sync == SYNC and checksum(stored[:56]) == header.checksum
    require(sound, "a damaged block header", "Corrupt")
    possible = (
        header.payload_length <= header.content_length + header.content_length // 7
        and (header.kind == RECORDS or header.records == 0)
        and (header.kind != END_MARK or header.content_length == 0)
        and header.earlier_records + header.records < 2**64
    )
    require(possible, "a block header that contradicts itself", "Corrupt")
    require(header.content_length <= MAX_CONTENT, "a block that is too long", "MemoryLimit")
    return header


def _content(header: Header, payload: bytes) -> bytes:
    if header.flags & ESCAPED:
        prefix, escaped = SYNC[:7], SYNC[:7] + b"\x00"
        require(payload.count(prefix) == payload.count(escaped), "an escape is missing")
        payload = payload.replace(escaped, prefix)
    if header.compression:
        raise Compressed
    require(len(payload) == header.content_length, "content of another length than stated")
    return payload


def _values(header: Header, content: bytes, seen: Seen) -> list[Value]:
    value = read_message(content, seen)
    mode, message = frame(Cursor(content), seen)
    require((mode == SCHEMA) == (header.schema_id != 0), "records in the other mode", "WrongMode")
    if not (isinstance(value, list | bytes) and _starts_a_list(mode, message)):
        raise Refused("TypeMismatch", "records that are not a list")
    require(len(value) == header.records, "more or fewer records than the header counts")
    return list(value)


def _starts_a_list(mode: int, content: Cursor) -> bool:
    """The head decides, because a packed record, for one, also shows as a list."""
    if mode != SCHEMA:
        content.varint()  # the table's length
        return content.byte() in LIST_VALUES
    while (head := content.byte()) in (0xB3, 0xB4):
        # Steps over the presence of the option's one row: a byte, after 0xaa if that is there.
        if content.byte() == 0xAA and head == 0xB4:
            content.byte()
    return head in LIST_COLUMNS
