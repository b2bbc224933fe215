"""Values as text: exactly, for the golden files, or as the format page shows them."""

from __future__ import annotations

import struct
from collections.abc import Callable

from .values import Float, Map, Some, Value

Leaf = Float | str | bytes


def exact(value: Value) -> str:
    """The notation that conformance/README.md defines. Different values never print alike."""
    return _show(value, _exact_leaf)


def as_on_the_page(value: Value) -> str:
    """Enough of how `surp::Value` prints for the examples in docs/format.md."""
    return _show(value, _page_leaf)


def _show(value: Value, leaf: Callable[[Leaf], str]) -> str:
    match value:
        case None:
            return "null"
        case bool():
            return "true" if value else "false"
        case int():
            return str(value)
        case Some(inner):
            return f"Some({_show(inner, leaf)})"
        case list():
            return "[" + ", ".join(_show(item, leaf) for item in value) + "]"
        case Map(entries):
            return "{" + ", ".join(f"{_show(k, leaf)}: {_show(v, leaf)}" for k, v in entries) + "}"
    return leaf(value)


def _is_plain(code: int) -> bool:
    return 0x20 <= code <= 0x7E and chr(code) not in '"\\'


def _exact_leaf(leaf: Leaf) -> str:
    if isinstance(leaf, Float):
        return f"f{leaf.size * 8}({leaf.bits:0{leaf.size * 2}x})"
    if isinstance(leaf, bytes):
        return f"bytes({leaf.hex()})"
    return '"' + "".join(c if _is_plain(ord(c)) else f"\\u{{{ord(c):x}}}" for c in leaf) + '"'


def _page_leaf(leaf: Leaf) -> str:
    if isinstance(leaf, Float):
        stored = leaf.bits.to_bytes(leaf.size, "little")
        return repr(struct.unpack("<f" if leaf.size == 4 else "<d", stored)[0])
    if isinstance(leaf, bytes):
        return 'b"' + "".join(chr(b) if _is_plain(b) else f"\\x{b:02x}" for b in leaf) + '"'
    return f'"{leaf}"'
