"""Holds the Python reader to the examples in docs/format.md. Run it as a script."""

import re
import unittest
from pathlib import Path

from surp_reader.display import as_on_the_page
from surp_reader.files import Record, read_file
from surp_reader.messages import read_message
from surp_reader.wire import Refused

HERE = Path(__file__).resolve().parent
PAGE = (HERE.parent / "docs" / "format.md").read_text(encoding="utf-8")


def example_rows() -> list[str]:
    tables = re.findall(r"^\| Message \| Reads as \|\n\|---\|---\|\n((?:\|.*\n)+)", PAGE, re.M)
    return [row for table in tables for row in table.splitlines()]


def example_file() -> bytes:
    listing = PAGE.split("### Example\n")[1].split("```")[1]
    return bytes.fromhex("".join(re.findall(r"\b[0-9A-F]{2}\b", listing)))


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


if __name__ == "__main__":
    unittest.main()
