"""`dumps`, `loads`, `dump` and `load` without `type=`."""

import array
import gc
import io
import pickle
import random
import re
import socket
import struct
import sys
from collections import Counter, OrderedDict, deque, namedtuple
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from enum import Enum, Flag, IntEnum, IntFlag, StrEnum
from pathlib import PurePosixPath
from types import MappingProxyType

import numpy as np
import pytest
from support import ROOT, refused

import surp

INTEGERS = [sign * 2**bits + off for bits in range(127) for sign in (1, -1) for off in (-1, 0, 1)]


def through(value, **options):
    return surp.loads(surp.dumps(value, **options))


def random_value(rng, depth=0):
    def text():
        return "".join(rng.choices("ab\0é€🦀"[: rng.randint(1, 6)], k=rng.choice([0, 1, 2, 9, 70])))

    match rng.randrange(10 if depth < 4 else 6):
        case 0:
            return rng.choice([None, True, False])
        case 1 | 2:
            return rng.choice(INTEGERS)
        case 3:
            return rng.random()
        case 4:
            return text()
        case 5:
            return rng.randbytes(rng.randrange(4))
        case 6:
            return [random_value(rng, depth + 1) for _ in range(rng.randrange(8))]
        case 7:
            item = rng.choice(
                [rng.random, lambda: rng.random() < 0.5, lambda: rng.randint(-9, 999)]
            )
            return [item() if rng.random() < 0.95 else None for _ in range(rng.randrange(40))]
        case 8:
            return {key: random_value(rng, depth + 1) for key in "abcdefg"[: rng.randrange(8)]}
        case _:
            keys = [rng.choice([text(), rng.randrange(5), None]) for _ in range(rng.randrange(6))]
            return {key: random_value(rng, depth + 1) for key in keys}


@pytest.mark.parametrize("dedup", [False, True])
def test_any_plain_value_comes_back_with_its_types_and_order(dedup):
    rng = random.Random(1)
    values = [random_value(rng) for _ in range(1500)]
    for value in [*values, values]:
        assert repr(through(value, dedup=dedup)) == repr(value)


def test_integers_have_128_bits():
    edges = [*INTEGERS, 2**128 - 1, -(2**127), 2**64 - 1, -1, 2**63, 2**63]
    assert through(edges) == edges
    for integer in (2**128, -(2**127) - 1, 10**5000):
        with refused("OutOfRange", "n[0]"):
            surp.dumps({"n": [integer]})


def test_floats_keep_their_bits():
    for bits in (0x8000_0000_0000_0000, 0x7FF8_0000_0000_0123, 0x7FF0_0000_0000_0000, 1):
        [number] = struct.unpack("<d", packed := bits.to_bytes(8, "little"))
        assert struct.pack("<d", through(number)) == packed


def test_dicts_of_one_shape_are_separate_and_collectable():
    rows = through([{"a": 1, "b": []}] * 5)
    rows[3]["a"] = 2
    rows[3]["b"].append(rows[3])
    assert [row["a"] for row in rows] == [1, 1, 1, 2, 1]
    assert rows[4]["b"] == [] and gc.is_tracked(rows[3])


def test_many_keys_and_many_shapes():
    wide = {f"key {number}": number for number in range(5000)}
    unique = [{"id": 0, f"key {number}": 1, "z": 2} for number in range(20_000)]
    assert through([wide, wide, unique]) == [wide, wide, unique]


def test_dedup_stores_and_makes_a_string_once():
    message = surp.dumps(["said many times"] * 1000, dedup=True)
    words = surp.loads(message)
    assert len(message) < 1100 and words[0] is words[-1]
    assert len(surp.dumps(words)) > 15_000


class Size(Enum):
    Small = 1
    Large = 2
    Big = 2


class Level(IntEnum):
    Low = 1


class Mode(StrEnum):
    Fast = "f"


class Access(Flag):
    READ = 1
    WRITE = 2


class Bits(IntFlag):
    A = 1


class Text(str):
    def __str__(self):
        return "not this"


@dataclass(frozen=True, slots=True)
class Point:
    x: int
    y: int


def reordered():
    entries = OrderedDict(a=1, b=2)
    entries.move_to_end("a")
    return entries


@pytest.mark.parametrize(
    ("value", "plain"),
    [
        ((1, "a"), [1, "a"]),
        (namedtuple("Pair", "a b")(1, 2), [1, 2]),
        ([deque([1]), range(2), array.array("h", [-1]), {1: 2}.values()], [[1], [0, 1], [-1], [2]]),
        ({3, 1, 2}, [1, 2, 3]),
        (frozenset([Size.Small, "x", 1]), ["Small", 1, "x"]),
        ([bytearray(b"a"), memoryview(b"abc")[::2]], [b"a", b"ac"]),
        ([reordered(), Counter("aa"), MappingProxyType({})], [{"b": 2, "a": 1}, {"a": 2}, {}]),
        ([Size.Big, Level.Low, Mode.Fast, {Size.Small: 1}], ["Large", 1, "f", {"Small": 1}]),
        ([Access(3), Access(0), Bits(9)], ["READ | WRITE", "", "A | 0x8"]),
        ({Text("k"): Text("v")}, {"k": "v"}),
        (Point(1, 2), {"x": 1, "y": 2}),
        (PurePosixPath("/a/b"), "/a/b"),
        ([Decimal("1E+3"), Decimal("1e-9"), Decimal("1e999")], ["1000", "0.000000001", "1E+999"]),
        (timedelta(microseconds=-1), {"secs": -1, "nanos": 999_999_000}),
        ({date(2031, 4, 5): time(6, 7, 0, 120_000)}, {"2031-04-05": "06:07:00.120"}),
        (datetime(1900, 1, 1, 1, tzinfo=timezone(timedelta(seconds=61))), "1900-01-01T00:58:59Z"),
        ([np.float32(0.5), np.float64(2), np.uint64(2**63), np.True_], [0.5, 2.0, 2**63, True]),
        (np.arange(6, dtype=">i4").reshape(2, 3).T, [[0, 3], [1, 4], [2, 5]]),
        (np.frombuffer(b"\0\1\0\2\0", "<u2", offset=1), [1, 2]),
        (
            [np.empty((2, 0)), np.empty((0, 2)), np.array(7), np.ones(1, "f2")],
            [[[], []], [], 7, [1.0]],
        ),
        ([np.array(["a"]), np.array([None, 1]), np.str_("b")], [["a"], [None, 1], "b"]),
        (np.ma.array([1, 2], mask=[False, True]), [1, None]),
        (np.array(["2031-04-05", "NaT"], "M8[D]"), ["2031-04-05", None]),
        (np.array([1, "NaT"], "M8[ns]"), ["1970-01-01T00:00:00.000000001", None]),
        (np.array(["12020-01-01"], "M8[s]"), ["12020-01-01T00:00:00"]),
        (np.ma.array([1, 2], "m8[s]", mask=[0, 1]), [{"secs": 1, "nanos": 0}, None]),
        (np.timedelta64(-1, "ns"), {"secs": -1, "nanos": 999_999_999}),
    ],
)
def test_other_classes_are_written_as_their_twins(value, plain):
    assert repr(through(value)) == repr(plain)


def test_what_pandas_has_for_a_missing_value_is_none():
    pandas = pytest.importorskip("pandas")
    assert through([pandas.NaT, pandas.NA]) == [None, None]


def test_a_numpy_value_is_refused_rather_than_changed():
    with refused("OutOfRange", "a[0]", "months"):
        surp.dumps({"a": np.array([1], "m8[M]")})
    if np.dtype(np.longdouble).itemsize > 8:
        with refused("InvalidValue", "a", "rounded"):
            surp.dumps({"a": np.ones(1, np.longdouble)})


def test_an_array_is_one_run():
    assert len(surp.dumps(np.ones(1000, np.float32))) < 4020


def test_keys_of_any_type_can_be_looked_up_and_written_again():
    message = surp.dumps({(1, (2, 3)): "tuple", Point(1, 2): "struct"})
    by_tuple, by_struct = entries = surp.loads(message)
    assert (by_tuple, by_struct) == ((1, (2, 3)), {"x": 1, "y": 2})
    assert surp.dumps(pickle.loads(pickle.dumps(entries))) == message
    with pytest.raises(TypeError):
        by_struct["x"] = 5


def test_sort_keys_gives_equal_dicts_equal_bytes():
    assert repr(through({"é": {10: 0, 9: 0}, "b": 0}, sort_keys=True)) == (
        "{'b': 0, 'é': {9: 0, 10: 0}}"
    )
    for keys in (
        [None, 1, "a", (1,), Size.Small, Size.Large, frozenset("a"), frozenset("b")],
        [1.5, float("nan"), 0.5],
        [Decimal(1), Decimal("NaN")],
    ):
        forwards, backwards = dict.fromkeys(keys), dict.fromkeys(reversed(keys))
        assert surp.dumps(forwards, sort_keys=True) == surp.dumps(backwards, sort_keys=True)


@pytest.mark.parametrize("value", [object(), 1j, np.array([1j])[0], Point, iter([]), len])
def test_an_unknown_class_is_named(value):
    with refused("TypeMismatch", 'a[1]["b c"]', type(value).__name__) as caught:
        surp.dumps({"a": [0, {"b c": value}]})
    assert isinstance(caught.value, TypeError)
    assert through([1]) == [1]


def test_a_lone_surrogate_is_refused():
    for value, path in (({"a": "\ud800"}, "a"), ([{"\ud800": 1, "b": 2}], "[0]")):
        for sort_keys in (False, True):
            with refused("InvalidValue", path, "surrogate"):
                surp.dumps(value, sort_keys=sort_keys)


def test_an_exception_of_the_object_passes_through():
    @dataclass
    class Lazy:
        value: int

    Lazy.value = property(lambda _: {}["gone"])
    with pytest.raises(KeyError, match="gone"):
        surp.dumps([Lazy.__new__(Lazy)])


def test_an_error_says_where_and_survives_pickling():
    message = surp.dumps([{"name": "abc"}] * 5)
    at = message.rindex(b"abc")
    with refused("Malformed", "[4].name") as caught:
        surp.loads(message[:at] + b"\xff" + message[at + 1 :])
    error = pickle.loads(pickle.dumps(caught.value))
    assert isinstance(error, ValueError) and error.offset == at
    assert str(error) == f"[4].name: text is not valid UTF-8 (byte {at})"


def test_other_input_is_named():
    with refused("NotSurp", saying="JSON"):
        surp.loads(b'{"a": 1}')
    with refused("WrongMode", saying="`Schema.decode`"):
        surp.loads(surp.Schema.parse("root u8;").encode(1))
    with pytest.raises(TypeError, match="bytes-like"):
        surp.loads("text")


def test_any_buffer_is_read():
    message = surp.dumps([1])
    for data in (bytearray(message), memoryview(b"?" + message)[1:], np.frombuffer(message, "u1")):
        assert surp.loads(data) == [1]


def test_the_format_page_s_examples():
    page = (ROOT / "docs/format.md").read_text(encoding="utf-8")
    examples = re.findall(r"^\| `(8[89][ \da-f]*)` \| (?:error `(\w+)`)?", page, re.MULTILINE)
    assert len(examples) > 50
    for digits, kind in examples:
        try:
            found = ""
            surp.loads(bytes.fromhex(digits))
        except surp.Error as error:
            found = error.kind
        assert found == kind, digits


def test_limits_can_be_set():
    nested = [[[[]]]]
    with refused("DepthLimit", "[0][0][0]", "`max_depth`"):
        surp.dumps(nested, max_depth=3)
    with refused("DepthLimit", "[0][0][0]"):
        surp.loads(surp.dumps(nested), max_depth=3)
    with refused("MemoryLimit", saying="`max_alloc`"):
        surp.loads(surp.dumps([True] * 1000), max_alloc=1000)


@pytest.mark.parametrize("is_enabled", [True, False])
def test_the_collector_is_left_as_it_was(is_enabled):
    (gc.enable if is_enabled else gc.disable)()
    try:
        through([[]])
        with refused("Malformed", "[0]"):
            surp.loads(bytes.fromhex("88 03 00 a1 df"))
        assert gc.isenabled() == is_enabled
    finally:
        gc.enable()


def test_a_large_value_is_whole_and_is_not_collected_against_the_program_s_will():
    value = [{"id": number, "tags": [number]} for number in range(20_000)]
    message, thresholds = surp.dumps(value), gc.get_threshold()
    assert surp.loads(message) == value
    for turn_off in (gc.disable, lambda: gc.set_threshold(0)):
        turn_off()
        try:
            before = gc.get_stats()
            surp.loads(message)
            assert gc.get_stats() == before
        finally:
            gc.enable()
            gc.set_threshold(*thresholds)


def test_nothing_leaks():
    value = [{"k": [1.5, "text", 2**70, b"b", Point(1, 2)], (1,): None}] * 5
    message = surp.dumps(value)

    def work(times):
        for _ in range(times):
            surp.loads(surp.dumps(value, sort_keys=True), list[dict])
            for bad in (message.replace(b"text", b"tex\xff"), message[:-1]):
                with pytest.raises(surp.Error):
                    surp.loads(bad)
        gc.collect()
        return sys.getallocatedblocks()

    assert -work(50) + work(500) < 100


def test_load_reads_one_message_at_a_time():
    stream = io.BytesIO()
    for value in (Point(1, 2), "x" * 70_000):
        surp.dump(value, stream)
    stream.seek(0)
    assert surp.load(stream, Point) == Point(1, 2)
    assert surp.load(stream) == "x" * 70_000
    with refused("EndOfInput"):
        surp.load(stream)


def test_dump_and_load_cope_with_a_byte_at_a_time():
    class Trickle(io.BytesIO):
        def write(self, data):
            return super().write(data[:1])

        def read(self, size):
            return super().read(1)

    surp.dump(["x"] * 200, stream := Trickle())
    stream.seek(0)
    assert surp.load(stream) == ["x"] * 200


def test_a_stream_that_would_block_is_an_error():
    near, far = socket.socketpair()
    with near, far, near.makefile("wb", 0) as sender, far.makefile("rb", 0) as receiver:
        near.setblocking(False)
        far.setblocking(False)
        with pytest.raises(BlockingIOError, match="no message yet"):
            surp.load(receiver)
        with pytest.raises(BlockingIOError) as caught:
            surp.dump(bytes(32 << 20), sender)
        assert 0 < caught.value.characters_written < 32 << 20
        with pytest.raises(BlockingIOError, match="place is lost"):
            surp.load(receiver)


def test_a_file_that_takes_nothing_is_an_error():
    class Full(io.BytesIO):
        def write(self, data):
            return 0

    with pytest.raises(BlockingIOError, match="only 0 of"):
        surp.dump(1, Full())


def test_load_refuses_a_cut_or_oversized_message():
    message = surp.dumps("x" * 300)
    for cut in (message[:1], message[:2], message[:-1], b"\x88" + b"\xff" * 7 + b"\x01"):
        with refused("Truncated"):
            surp.load(io.BytesIO(cut))
    with refused("MemoryLimit"):
        surp.load(io.BytesIO(message[:5]), max_alloc=100)
    with pytest.raises(TypeError, match="binary mode"):
        surp.load(io.StringIO("text"))
