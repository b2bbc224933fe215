"""The content of a self-describing message: one value, and a table of texts and shapes."""

from __future__ import annotations

from collections.abc import Sequence

from .values import Map, Value, present
from .wire import Cursor, Refused, Seen, require

COUNTED_RUN = 0xEC


def decode(content: Cursor, seen: Seen) -> Value:
    table_length = content.varint()
    require(table_length < content.left, "the table leaves no room for a body")
    body = Cursor(content.take(content.left - table_length))
    value = Body(body, Table(content, seen), seen).value()
    body.finish()
    return value


class Table:
    def __init__(self, entries: Cursor, seen: Seen) -> None:
        self.texts: list[str] = []
        self.shapes: list[list[str]] = []
        while entries.left:
            n, is_text = divmod(entries.varint(), 2)
            seen.table_forms.add("text" if is_text else "shape")
            if is_text:
                self.texts.append(entries.text(n))
            else:
                self.shapes.append([self._key(entries, seen) for _ in range(n)])

    def _key(self, entries: Cursor, seen: Seen) -> str:
        n, in_place = divmod(entries.varint(), 2)
        seen.table_forms.add("key in place" if in_place else "key by number")
        # Later texts are not read yet, so a key cannot reach them.
        return entries.text(n) if in_place else self.text(n)

    def text(self, number: int) -> str:
        require(number < len(self.texts), "no such text")
        return self.texts[number]

    def shape(self, number: int) -> list[str]:
        require(number < len(self.shapes), "no such shape")
        return self.shapes[number]


class Body:
    def __init__(self, data: Cursor, table: Table, seen: Seen) -> None:
        self.data = data
        self.table = table
        self.seen = seen

    def head(self) -> int:
        head = self.data.byte()
        self.seen.value_heads.add(head)
        return head

    def value(self) -> Value:
        data, head = self.data, self.head()
        if head <= 0x3F:
            return head
        if head <= 0x6F:
            return data.text(head - 0x40)
        if head <= 0x9F:
            return Map(self.shaped(head - 0x70))
        if head <= 0xAF:
            return self.items(head - 0xA0)
        if head <= 0xBF:
            return self.table.text(head - 0xB0)
        if head <= 0xC7:
            return data.integer(head - 0xBF)
        if head <= 0xCF:
            return -1 - data.integer(head - 0xC7)
        match head:
            case 0xD0:
                return None
            case 0xD1:
                return present(self.value())
            case 0xD2 | 0xD3:
                return head == 0xD3
            case 0xD4:
                return data.float(4)
            case 0xD5:
                return data.float(8)
            case 0xD6:
                return data.integer(16)
            case 0xD7:
                n = data.integer(16)
                require(n < 2**127, "an integer below -2^127")
                return -1 - n
            case 0xD8:
                return data.text(data.varint())
            case 0xD9:
                return data.take(data.varint())
            case 0xDA:
                return self.items(data.varint())
            case 0xDB:
                return Map(self.shaped(data.varint()))
            case 0xDC:
                return self.table.text(data.varint())
            case 0xDD:
                return Map(self.pairs())
            case 0xDE:
                return Map(self.shaped(data.varint()) + self.pairs())
        raise Refused("Malformed", f"{head:#x} starts no value")

    def shaped(self, number: int) -> list[tuple[Value, Value]]:
        return [(key, self.value()) for key in self.table.shape(number)]

    def pairs(self) -> list[tuple[Value, Value]]:
        return [(self.value(), self.value()) for _ in range(self.data.varint())]

    def items(self, count: int) -> list[Value]:
        items: list[Value] = []
        while len(items) < count:
            if self.data.peek() >= COUNTED_RUN:
                items += self.run(count - len(items))
            else:
                items.append(self.value())
        return items

    def run(self, left: int) -> Sequence[Value]:
        data, head, count = self.data, self.head(), left
        if head == COUNTED_RUN:
            count = data.varint()
            require(1 <= count <= left, "a run that is empty or longer than its list")
            head = self.head()
            require(head > COUNTED_RUN, "a count that no run follows")
        if head == 0xED:
            return data.booleans(count)
        if head <= 0xEF:
            return [data.float(4 if head == 0xEE else 8) for _ in range(count)]
        if head <= 0xF7:
            return [data.integer(head - 0xEF) for _ in range(count)]
        return [data.integer(head - 0xF7, signed=True) for _ in range(count)]
