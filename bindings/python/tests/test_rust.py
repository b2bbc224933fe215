"""Each side reads what the other wrote. `twin/` holds the same values as Rust types."""

from dataclasses import dataclass, fields
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from enum import Enum
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Literal
from uuid import UUID

import numpy as np
import pytest
from numpy.typing import NDArray
from support import twin

import surp

RECORDS = 300


class Colour(Enum):
    Red = 10
    Green = 20


@dataclass
class Child:
    children: list["Child"]


@dataclass
class Everything:
    flag: bool
    small: int
    huge: int
    tiny: int
    ratio: float
    name: str
    note: str | None
    blob: bytes
    pair: tuple[int, str]
    colours: list[Colour]
    tags: set[str]
    by_id: dict[UUID, Decimal]
    moments: list[datetime]
    local: datetime
    naive: datetime
    day: date
    clock: time
    wait: timedelta | None
    peers: list[IPv4Address | IPv6Address]
    samples: NDArray[np.float32]
    grid: NDArray[np.int16]
    mask: np.ndarray
    pixels: NDArray[np.uint8]
    child: Child


@dataclass
class Circle:
    radius: int


@dataclass
class Stamp:
    at: date


EVERYTHING = Everything(
    flag=True,
    small=-128,
    huge=2**128 - 1,
    tiny=-(2**127),
    ratio=0.1,
    name="naïve 🦀",
    note=None,
    blob=b"\0\xff",
    pair=(7, "seven"),
    colours=[Colour.Green, Colour.Red, Colour.Green],
    tags={"b", "a", "c"},
    by_id={UUID(int=0xABCD << 100 | 1): Decimal("-19.90")},
    moments=[
        datetime(1969, 12, 31, 23, 59, 59, tzinfo=UTC),
        datetime(2031, 4, 5, 6, 7, 8, 250_000, UTC),
        datetime(2031, 4, 5, 6, 7, 8, 9, UTC),
    ],
    local=datetime(2031, 4, 5, 6, 7, 8, tzinfo=timezone(timedelta(hours=5, minutes=45))),
    naive=datetime(987, 4, 5, 6, 7, 8, 500_000),
    day=date(1815, 12, 10),
    clock=time(23, 59, 1, 125_000),
    wait=timedelta(seconds=90_061, microseconds=5),
    peers=[ip_address("192.0.2.1"), ip_address("2001:db8::1")],
    samples=np.array([0.5, -2.25, 3.0], np.float32),
    grid=np.array([[1, -2, 300, 4], [5, 6, 7, 8]], np.int16),
    mask=np.arange(10) % 3 == 0,
    pixels=np.array([1, 2, 250], np.uint8),
    child=Child([Child([])]),
)
SHAPES = [Circle(2), "Dot", Stamp(date(2031, 4, 5))]
Shapes = list[Literal["Dot"] | Circle | Stamp]


def schema_in(folder, name="everything"):
    return surp.Schema.parse((folder / f"{name}.schema").read_text())


def exactly(value):
    """A `repr` shows types, dtypes, scales and offsets, which `==` does not compare."""
    return [(it.name, repr(getattr(value, it.name))) for it in fields(value) if it.name != "tags"]


def assert_is_everything(value):
    assert (exactly(value), value.tags) == (exactly(EVERYTHING), EVERYTHING.tags)


def test_dumps_gives_the_very_bytes_that_serde_does(rust):
    assert surp.dumps(EVERYTHING) == (rust / "serde.message").read_bytes()


def test_rust_messages_are_restored_in_both_modes(rust):
    assert_is_everything(surp.loads((rust / "serde.message").read_bytes(), Everything))
    assert_is_everything(schema_in(rust).decode((rust / "schema.message").read_bytes(), Everything))


def test_a_schema_restores_times_and_ids_without_a_type(rust):
    plain = schema_in(rust).decode((rust / "schema.message").read_bytes())
    for name in ("by_id", "moments", "local", "naive", "day", "clock", "wait", "peers"):
        assert repr(plain[name]) == repr(getattr(EVERYTHING, name))
    assert (plain["colours"], plain["pixels"]) == (["Green", "Red", "Green"], b"\1\2\xfa")


def test_variants_with_fields_are_read_as_a_union(rust):
    assert surp.loads((rust / "serde-shapes.message").read_bytes(), Shapes) == SHAPES
    message = (rust / "schema-shapes.message").read_bytes()
    assert schema_in(rust, "shapes").decode(message, Shapes) == SHAPES


@pytest.mark.parametrize("name", ["serde.surp", "schema.surp"])
def test_rust_files_are_read(rust, name):
    records = list(surp.read(rust / name, Everything))
    assert len(records) == RECORDS
    assert_is_everything(records[-1])
    assert [record["name"] for record in surp.read(rust / name)] == ["naïve 🦀"] * RECORDS


def test_rust_reads_what_python_wrote(rust, tmp_path):
    schema = schema_in(rust)
    shapes = [{"Circle": SHAPES[0]}, "Dot", {"Stamp": SHAPES[2]}]
    (tmp_path / "serde.message").write_bytes(surp.dumps(EVERYTHING, dedup=True))
    (tmp_path / "schema.message").write_bytes(schema.encode(EVERYTHING))
    (tmp_path / "serde-shapes.message").write_bytes(surp.dumps(shapes))
    (tmp_path / "schema-shapes.message").write_bytes(schema_in(rust, "shapes").encode(shapes))
    for name, mode in (("serde.surp", None), ("schema.surp", schema)):
        with surp.Writer(tmp_path / name, mode, block_size=10_000) as writer:
            for _ in range(RECORDS):
                writer.write(EVERYTHING)
    twin("check", tmp_path)
