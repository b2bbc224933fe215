"""Holds the Python reader to docs/format.md and to the golden files. Run it as a script."""

import hashlib
import re
import unittest
from pathlib import Path

from surp_reader.display import as_on_the_page, exact
from surp_reader.files import Compressed, Record, blocks, read_file
from surp_reader.messages import read_message, read_stream
from surp_reader.values import Value
from surp_reader.wire import Refused, Seen

HERE = Path(__file__).resolve().parent
GOLDEN = HERE / "golden"
PAGE = (HERE.parent / "docs" / "format.md").read_text(encoding="utf-8")


def example_rows() -> list[str]:
    tables = re.findall(r"^\| Message \| Reads as \|\n\|---\|---\|\n((?:\|.*\n)+)", PAGE, re.M)
    return [row for table in tables for row in table.splitlines()]


def example_file() -> bytes:
    listing = PAGE.split("### Example\n")[1].split("```")[1]
    return bytes.fromhex("".join(re.findall(r"\b[0-9A-F]{2}\b", listing)))


def assigned_heads(table_header: str) -> set[int]:
    """The heads that a table of the page gives a meaning."""
    heads: set[int] = set()
    for row in PAGE.split(table_header)[1].split("\n\n")[0].splitlines()[2:]:
        ends = [int(end, 16) for end in re.findall(r"0x(\w\w)", row.split("|")[1])]
        if "unassigned" not in row:
            heads.update(range(ends[0], ends[-1] + 1))
    return heads


def is_compressed(path: Path) -> bool:
    return path.stem.endswith(("-lz4", "-zstd"))


def golden_paths() -> list[Path]:
    return sorted([*GOLDEN.glob("*.messages"), *GOLDEN.glob("*.surp")])


def golden_values(path: Path, seen: Seen) -> list[Value]:
    if path.suffix == ".messages":
        return read_stream(path.read_bytes(), seen)
    return [record.value for record in read_file(path.read_bytes(), seen)]


class Page(unittest.TestCase):
    def test_every_example_message(self) -> None:
        rows = example_rows()
        self.assertGreater(len(rows), 100)
        for row in rows:
            with self.subTest(row):
                message, expected = re.findall(r"`([^`]*)`", row)[:2]
                if "| error `" in row:
                    with self.assertRaises(Refused) as refusal:
                        read_message(bytes.fromhex(message))
                    self.assertEqual(refusal.exception.kind, expected)
                else:
                    value = read_message(bytes.fromhex(message))
                    self.assertEqual(as_on_the_page(value), expected)

    def test_the_example_file(self) -> None:
        self.assertEqual(read_file(example_file()), [Record("hi", 0, None)])

    def test_the_example_file_is_refused_when_cut_extended_or_damaged(self) -> None:
        file = example_file()
        block_starts = (16, len(file) - 64)
        cases = [(file + b"\x00", "TrailingBytes")]
        for at in range(len(file)):
            cases.append((file[:at], "Unfinished" if at in block_starts else "Truncated"))
            damaged = file[:at] + bytes([file[at] ^ 1]) + file[at + 1 :]
            cases.append((damaged, "NotSurp" if at < 6 else "Corrupt"))
        for data, kind in cases:
            with self.subTest(data.hex()):
                with self.assertRaises(Refused) as refusal:
                    read_file(data)
                self.assertEqual(refusal.exception.kind, kind)


class Golden(unittest.TestCase):
    def test_no_file_has_changed_or_gone_or_is_unlisted(self) -> None:
        lines = (GOLDEN / "SHA256SUMS").read_text(encoding="ascii").splitlines()
        listed = {name: digest for digest, name in map(str.split, lines)}
        found = {
            path.name: hashlib.sha256(path.read_bytes()).hexdigest()
            for path in GOLDEN.iterdir()
            if path.name != "SHA256SUMS" and not path.name.startswith(".")
        }
        self.assertEqual(found, listed)

    def test_every_file_has_its_values(self) -> None:
        for path in golden_paths():
            with self.subTest(path.name):
                if is_compressed(path):
                    self.assertRaises(Compressed, golden_values, path, Seen())
                    self.skipTest("this reader has no LZ4 or Zstandard")
                expected = path.with_suffix(".txt").read_text(encoding="ascii").splitlines()
                self.assertEqual(list(map(exact, golden_values(path, Seen()))), expected)

    def test_the_files_cover_all_that_the_page_assigns(self) -> None:
        seen = Seen()
        for path in golden_paths():
            if is_compressed(path):
                list(blocks(path.read_bytes(), seen))
            else:
                golden_values(path, seen)
        self.assertEqual(seen.headers, assigned_heads("| Header | Mode | Flags |"))
        self.assertEqual(seen.value_heads, assigned_heads("| Head | Value | What follows |"))
        self.assertEqual(seen.column_heads, assigned_heads("| Head | Column | What follows |"))
        self.assertEqual(seen.table_forms, {"text", "shape", "key in place", "key by number"})
        self.assertLessEqual({1, 2, 3, 128, 255}, seen.block_kinds)
        self.assertEqual(seen.block_flags, {0, 1})
        self.assertEqual(seen.compressions, {0, 1, 2})


if __name__ == "__main__":
    unittest.main()
