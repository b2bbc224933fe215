"""What is read and written back stays as it was. An old file stays until the new is whole."""

import copy
import pickle
from datetime import UTC, datetime, time, timedelta

import pytest
from support import refused

import surp


def write(path, records, schema=None, **options):
    with surp.Writer(path, schema, **options) as writer:
        for record in records:
            writer.write(record)


TIMES = surp.Schema.parse("""
    root (Timestamp, OffsetTimestamp, NaiveDateTime, NaiveTime, TimeDelta, Map<Timestamp, u8>);
    checked Timestamp = (i64, u32);
    checked OffsetTimestamp = (i64, u32, i32);
    checked NaiveDateTime = (i64, u32);
    checked NaiveTime = (u32, u32);
    checked TimeDelta = (i64, u32);
""")
PRECISE = tuple[datetime, datetime, datetime, time, timedelta, dict[datetime, int]]


@pytest.mark.parametrize("nanos", [0, 1, 999, 123_000_009, 999_999_999])
@pytest.mark.parametrize("annotation", [None, PRECISE])
def test_nanoseconds_survive(nanos, annotation):
    at = (1_700_000_000, nanos)
    message = TIMES.encode([at, (*at, 19_800), at, (5, nanos), (-5, nanos), {at: 1}])
    record = TIMES.decode(message, annotation)
    assert record[0] == datetime(2023, 11, 14, 22, 13, 20, nanos // 1000, UTC)
    for same in record, copy.deepcopy(record), pickle.loads(pickle.dumps(record)):
        assert TIMES.encode(same) == message


def test_keys_that_differ_only_in_nanoseconds_stay_apart():
    schema = surp.Schema.parse("root Map<Duration, u8>; checked Duration = (u64, u32);")
    message = schema.encode({(1, 0): 1, (1, 1): 2})
    assert schema.encode(schema.decode(message)) == message


def test_some_none_survives():
    record = [None, surp.Some(None), surp.Some(surp.Some(None)), 7, None]
    schema = surp.Schema.parse("root Vec<Option<Option<Option<u8>>>>;")
    assert schema.decode(schema.encode(record)) == record

    message = surp.dumps(record)
    assert surp.loads(message) == surp.loads(message, list[int | surp.Some | None]) == record
    assert surp.loads(message, list[int | None]) == [None, None, None, 7, None]


def test_a_file_can_be_rewritten_while_it_is_read(tmp_path):
    write(path := tmp_path / "log", range(50_000), block_size=1000)
    write(path, (number + 1 for number in surp.read(path)))
    assert list(surp.read(path)) == list(range(1, 50_001))


def test_an_exception_leaves_the_old_file_or_a_part_that_shows(tmp_path):
    def failing():
        yield from range(1000)
        raise KeyError

    write(old := tmp_path / "old", ["old"])
    for path in old, tmp_path / "new":
        with pytest.raises(KeyError):
            write(path, failing(), block_size=100)
    assert list(surp.read(old)) == ["old"]
    with pytest.raises(surp.Error, match="allow_unfinished"):
        list(surp.read(tmp_path / "new"))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["new", "old"]


def test_a_flush_puts_the_new_file_in_place(tmp_path):
    write(path := tmp_path / "log", ["old"])
    with surp.Writer(path) as writer:
        writer.write("new")
        assert list(surp.read(path)) == ["old"]
        writer.flush()
        assert list(surp.read(path)) == ["new"]


def test_a_renamed_field_has_its_newest_name_in_every_record(tmp_path):
    for name in "tip", "gratuity":
        schema = surp.Schema.parse(f"root Ride; struct Ride {{ {name} @0: u8 }}")
        write(tmp_path / "log", [{name: 5}], schema, append=True)
    reader = surp.read(tmp_path / "log")
    assert (reader.schema, list(reader)) == (schema, [{"gratuity": 5}] * 2)


def test_a_field_that_moved_is_an_error_without_ids():
    old, new = (surp.Schema.parse(f"root A; struct A {{ {it} }}") for it in ("b: u8", "a: u8"))
    with refused("MovedId"):
        new.decode(old.encode({"b": 1}))
