"""The content of a schema-mode message. Each column is read into a list of its rows."""

from __future__ import annotations

from collections.abc import Container, Sequence
from typing import cast

from . import self_describing
from .values import Map, Value, present
from .wire import COMPACT_TYPES, SELF_DESCRIBING, Cursor, Refused, Seen, frame, require

BLOCK_ROWS = 256
MAX_ID = 2**32 - 1
GAP = 0xB1

# The heads that may stand where the page asks for one kind of column.
ANY = range(0x100)
INTEGERS = {*range(0x00, 0x20), *range(0x80, 0xA8)}
BASES = {*range(0x00, 0x20), *range(0x80, 0x88), *range(0x90, 0x98)}
BOOLEANS = {0xA8, 0xA9, 0xAA}
PLAIN_TEXT = {*range(0x40, 0x80), 0xAD}
RECORDS = {*range(0x20, 0x40), 0xB0, *range(0xC0, 0xE1)}
NUMBERS = {*range(0x80, 0xA0), 0xAB, 0xAC}
RUNS = INTEGERS | BOOLEANS | NUMBERS | {0xBB}

Rows = Sequence[Value]


def decode(content: Cursor, seen: Seen) -> Value:
    [value] = Columns(content, seen).column(1)
    content.finish()
    return value


class Columns:
    def __init__(self, data: Cursor, seen: Seen) -> None:
        self.data = data
        self.seen = seen

    def column(self, n: int, allowed: Container[int] = ANY) -> Rows:
        data = self.data
        head = data.byte()
        require(head in allowed, f"{head:#x} is a column of the wrong kind")
        self.seen.column_heads.add(head)
        if head <= 0x1F:
            return [head] * n
        if head <= 0x3F:
            return self.records(n, head - 0x20)
        if head <= 0x7F:
            return [data.text(head - 0x40) for _ in range(n)]
        if head in NUMBERS:
            return [self.number(head) for _ in range(n)]
        if 0xA1 <= head <= 0xA7:
            return data.bits(n, head - 0xA0)
        if 0xC0 <= head <= 0xE0:
            checks = data.take(head - 0xC0 if 0xC0 < head < 0xE0 else data.varint())
            return self.records(n, data.varint() if head == 0xE0 else len(checks))
        match head:
            case 0xA0:
                width = data.byte()
                require(width <= 64, "a width above 64")
                [base] = self.integers(1, BASES)
                return [base + bits for bits in data.bits(n, width)]
            case 0xA8 | 0xA9:
                return [head == 0xA9] * n
            case 0xAA:
                return data.booleans(n)
            case 0xAD:
                return [data.text(length) for length in self.lengths(n)]
            case 0xAE:
                return self.dictionary(n)
            case 0xAF:
                return [data.take(length) for length in self.lengths(n)]
            case 0xB0:
                return self.records(n, data.varint())
            case 0xB2:
                return [None] * n
            case 0xB3:
                return self.options(data.booleans(n), marked=False)
            case 0xB4:
                return self.options(cast(list[bool], self.column(n, BOOLEANS)), marked=True)
            case 0xB5:
                return [variant(id, Map([])) for id in self.integers(n)]
            case 0xB6:
                return self.one_variant(data.varint(), n)
            case 0xB7 | 0xE1:
                return self.variants(n, checked=head == 0xE1)
            case 0xB8 | 0xB9 | 0xBA:
                return self.lists(head, n)
            case 0xBB:
                return self.packed(n)
            case 0xBC:
                return [self.message(length) for length in self.lengths(n)]
            case 0xBD | 0xBE:
                id, _check = data.varint(), data.byte()
                return [variant(id, Map([]))] * n if head == 0xBD else self.one_variant(id, n)
            case 0xBF:
                bitmap = data.take(data.varint())
                data.take(sum(byte.bit_count() for byte in bitmap))
                return [variant(id, Map([])) for id in self.integers(n)]
        raise Refused("Malformed", f"{head:#x} starts no column")

    def integers(self, n: int, allowed: Container[int] = INTEGERS) -> list[int]:
        return cast(list[int], self.column(n, allowed))

    def number(self, head: int) -> Value:
        if head <= 0x8F:
            return self.data.integer(head - 0x7F)
        if head <= 0x9F:
            return self.data.integer(head - 0x8F, signed=True)
        return self.data.float(4 if head == 0xAB else 8)

    def lengths(self, n: int) -> list[int]:
        start = self.data.data[self.data.at : self.data.at + 2]
        lengths = self.integers(n)
        require(min(lengths) >= 0, "a negative length")
        has_bits = start[0] > 0x1F and start != b"\xa0\x00"
        if n > 1 and has_bits:
            require(self.data.varint() == sum(lengths), "lengths that miss their total")
        return lengths

    def dictionary(self, n: int) -> Rows:
        size = self.data.varint()
        require(1 <= size <= n, "a dictionary that is empty or has more entries than rows")
        entries = self.column(size, PLAIN_TEXT)
        picks = self.integers(n)
        require(all(0 <= pick < size for pick in picks), "no such entry")
        return [entries[pick] for pick in picks]

    def message(self, length: int) -> Value:
        row = Cursor(self.data.take(length))
        require(row.peek() in (SELF_DESCRIBING, COMPACT_TYPES), "not a self-describing message")
        _, content = frame(row, self.seen)
        row.finish()
        return self_describing.decode(content, self.seen)

    def records(self, n: int, entries: int) -> Rows:
        fields: list[tuple[int, Rows]] = []
        id = 0
        for _ in range(entries):
            require(id <= MAX_ID, "a field id above 32 bits")
            if self.data.peek() == GAP:
                self.seen.column_heads.add(self.data.byte())
                id += self.data.varint()
            else:
                fields.append((id, self.column(n)))
                id += 1
        return [Map([(id, rows[row]) for id, rows in fields]) for row in range(n)]

    def options(self, flags: list[bool], marked: bool) -> Rows:
        rows = self.column(sum(flags)) if any(flags) else []
        values = map(present, rows) if marked else iter(rows)
        return [next(values) if flag else None for flag in flags]

    def one_variant(self, id: int, n: int) -> Rows:
        return [variant(id, payload) for payload in self.column(n, RECORDS)]

    def checked_count(self) -> int:
        count, has_check = divmod(self.data.varint(), 2)
        self.data.take(has_check)
        return count

    def variants(self, n: int, checked: bool) -> Rows:
        data = self.data
        read_count = self.checked_count if checked else data.varint
        listed = [(data.varint(), read_count()) for _ in range(data.varint())]
        ids = [id for id, _ in listed]
        counts = [count for _, count in listed]
        require(ids == sorted(set(ids)), "ids that do not rise")
        require(0 not in counts and sum(counts) == n, "counts that do not share out the rows")
        positions = self.integers(n)
        found = [positions.count(position) for position in range(len(listed))]
        require(found == counts, "positions that do not agree with the counts")
        rows = [iter(self.one_variant(id, count)) for id, count in listed]
        return [next(rows[position]) for position in positions]

    def lists(self, head: int, n: int) -> Rows:
        lengths = self.lengths(n)
        total = sum(lengths)
        form = {0xB8: self.run, 0xB9: self.blocks, 0xBA: self.item_by_item}[head]
        items = iter(form(total) if total else [])
        return [[next(items) for _ in range(length)] for length in lengths]

    def run(self, total: int) -> Rows:
        # Checked first too, so that a huge total is refused before its rows are made.
        require(total // 8 < self.data.left, "more items than the bytes can hold")
        after_head = self.data.at + 1
        items = self.column(total, RUNS)
        require(self.data.at - after_head >= total // 8, "a run of less than a bit an item")
        return items

    def blocks(self, total: int) -> Rows:
        blocks = Cursor(self.data.take(self.data.varint()))
        items: list[Value] = []
        while len(items) < total:
            n = min(total - len(items), BLOCK_ROWS)
            block = Cursor(blocks.take(blocks.varint() if n == BLOCK_ROWS else blocks.left))
            require(block.left >= n // 8, "a block of less than a bit an item")
            items += Columns(block, self.seen).column(n)
            require(not any(block.take(block.left)), "padding that is not zero")
        blocks.finish()
        return items

    def item_by_item(self, total: int) -> Rows:
        columns = Columns(Cursor(self.data.take(self.data.varint())), self.seen)
        items = [columns.column(1)[0] for _ in range(total)]
        columns.data.finish()
        return items

    def packed(self, n: int) -> Rows:
        data = self.data
        layout = [(data.byte(), data.varint()) for _ in range(data.varint())]
        require(len(layout) > 0, "no stretches")
        require(all(head in NUMBERS and count for head, count in layout), "a bad stretch")
        return [
            [self.number(head) for head, count in layout for _ in range(count)] for _ in range(n)
        ]


def variant(id: int, payload: Value) -> Value:
    require(0 <= id <= MAX_ID, "a variant id outside 32 bits")
    return id if payload == Map([]) else Map([(id, payload)])
