"""`Writer` and `read`."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pytest
from support import ROOT, refused, run_alone

import surp

SCHEMA = surp.Schema.parse("root Event; struct Event { id: u32, name: String }")
EVENTS = [{"id": number, "name": f"event {number}"} for number in range(2000)]
both_modes = pytest.mark.parametrize("schema", [None, SCHEMA], ids=["self-describing", "schema"])
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs pipes and signals")


@dataclass
class Event:
    id: int
    name: str


@pytest.fixture
def path(tmp_path):
    return tmp_path / "events.surp"


def save(path, records, schema=None, **options):
    with surp.Writer(path, schema, **options) as writer:
        for record in records:
            writer.write(record)


def read_until(path, kind, where="", **options):
    records = []
    with refused(kind, where) as caught:
        records.extend(surp.read(path, **options))
    return records, caught.value


@both_modes
@pytest.mark.parametrize("compression", [None, "lz4", "zstd"])
def test_records_come_back(path, schema, compression):
    save(path, EVENTS, schema, compression=compression, block_size=4000)
    assert list(surp.read(str(path))) == EVENTS
    assert list(surp.read(path, Event)) == [Event(**event) for event in EVENTS]
    assert surp.read(path).schema == schema
    assert (b"event 1998" in path.read_bytes()) == (compression is None)


@both_modes
def test_a_file_is_replaced_unless_it_is_appended_to(path, schema):
    save(path, EVENTS, schema)
    save(path, [], schema)
    assert (list(surp.read(path)), surp.read(path).schema) == ([], schema)
    for event in EVENTS[:2]:
        save(path, [event], schema, append=True)
    assert list(surp.read(path)) == EVENTS[:2]


def test_a_field_that_was_renamed_without_ids_is_not_appended(path):
    save(path, [{"a": 1}], surp.Schema.parse("root R; struct R { a: u8 }"))
    with pytest.raises(surp.Error, match="renamed from `a`"):
        save(path, [{"b": 2}], surp.Schema.parse("root R; struct R { b: u16 }"), append=True)
    assert list(surp.read(path)) == [{"a": 1}]


@both_modes
@pytest.mark.parametrize("method", ["flush", "sync"])
def test_flushed_records_are_read_before_the_file_is_finished(path, schema, method):
    with surp.Writer(path, schema) as writer:
        writer.write(EVENTS[0])
        getattr(writer, method)()
        assert list(surp.read(path)) == EVENTS[:1]


@both_modes
@pytest.mark.parametrize(("cut", "kind", "whole"), [(64, "Unfinished", 2), (70, "Truncated", 1)])
def test_a_file_whose_writer_crashed_is_an_error_unless_allowed(path, schema, cut, kind, whole):
    save(path, EVENTS[:1], schema)
    save(path, EVENTS[1:2], schema, append=True)
    path.write_bytes(path.read_bytes()[:-cut])
    records, error = read_until(path, kind)
    assert records == EVENTS[:whole] and "allow_unfinished" in error.message
    assert list(surp.read(path, allow_unfinished=True)) == EVENTS[:whole]


def test_a_file_whose_writer_finishes_during_the_read_is_no_error(path):
    with surp.Writer(path) as writer:
        writer.write(1)
        writer.flush()
        reader = surp.read(path)
        assert next(reader) == 1
        writer.write(2)
    assert list(reader) in ([], [2])


@posix_only
def test_a_reader_that_looks_for_a_writer_keeps_none_out(path):
    import fcntl

    save(path, [1])
    with path.open("rb") as probe:
        fcntl.flock(probe, fcntl.LOCK_SH)
        threading.Timer(0.01, fcntl.flock, (probe, fcntl.LOCK_UN)).start()
        save(path, [2])
    assert list(surp.read(path)) == [2]


@both_modes
def test_a_refused_record_is_left_out(path, schema):
    with surp.Writer(path, schema) as writer:
        writer.write(EVENTS[0])
        with refused("TypeMismatch", "name"):
            writer.write({"id": 1, "name": object()})
        writer.write(Event(**EVENTS[1]))
    assert list(surp.read(path)) == EVENTS[:2]


def test_an_exception_closes_a_log_with_what_was_written(path):
    with pytest.raises(ZeroDivisionError):
        save(path, (1 // number for number in (1, 0)), append=True)
    assert list(surp.read(path)) == [1]


@pytest.mark.parametrize("append", [False, True])
def test_a_second_writer_changes_nothing(path, append):
    with surp.Writer(path) as first:
        first.write(1)
        first.flush()
        with refused("Locked"):
            surp.Writer(path, append=append)
    assert list(surp.read(path)) == [1]


def test_a_wrong_argument_leaves_the_file_alone(path):
    save(path, [1])
    with pytest.raises(ValueError, match="gzip"):
        surp.Writer(path, compression="gzip")
    with refused("MemoryLimit"):
        surp.Writer(path, surp.Schema.parse("root u32;"), max_block_size=4)
    assert list(surp.read(path)) == [1]


@pytest.mark.parametrize(("old", "new", "advice"), [(None, SCHEMA, "out a"), (SCHEMA, None, " a")])
def test_appending_in_the_other_mode_is_refused(path, old, new, advice):
    save(path, EVENTS[:1], old)
    with refused("WrongMode", saying=f"with{advice} schema"):
        surp.Writer(path, new, append=True)
    assert list(surp.read(path)) == EVENTS[:1]


@both_modes
def test_ctrl_c_within_a_class_is_raised_at_once_and_loses_no_record(path, schema):
    presses = [KeyboardInterrupt]

    @dataclass
    class Slow(Event):
        def __post_init__(self):
            if self.id == 5 and presses:
                raise presses.pop()

    save(path, EVENTS[:10], schema)
    reader = surp.read(path, Slow)
    with pytest.raises(KeyboardInterrupt):
        next(reader)
    assert [event.id for event in reader] == list(range(10))


def test_append_sets_a_torn_end_aside(path):
    save(path, [1])
    path.write_bytes(path.read_bytes() + b"torn")
    with surp.Writer(path, append=True) as writer:
        assert writer.side_file.read_bytes() == b"torn"
        writer.write(2)
    assert list(surp.read(path)) == [1, 2]


@both_modes
def test_damage_is_an_error_unless_it_is_salvaged(path, schema):
    save(path, EVENTS, schema, block_size=4000)
    path.write_bytes(path.read_bytes().replace(b"event 1000", b"event 1O00"))
    before, error = read_until(path, "Corrupt")
    assert before == EVENTS[: len(before)] and 0 < len(before) <= 1000 and error.offset > 0

    reader = surp.read(path, salvage=True)
    records = list(reader)
    assert EVENTS[1000] not in records and records[-1] == EVENTS[-1]
    assert len(reader.damage) == 1 and f"records {len(before)}.." in reader.damage[0]


def test_a_record_of_the_wrong_type_is_placed_in_the_file(path):
    save(path, [*EVENTS, {"id": "wrong"}], block_size=4000)
    records, error = read_until(path, "TypeMismatch", "[2000].id", type=Event)
    assert (len(records), error.offset) == (2000, path.read_bytes().index(b"wrong") - 1)


def test_other_files_are_named(path):
    for opener in (surp.read, surp.Writer):
        with pytest.raises(FileNotFoundError) as caught:
            opener(path / "missing")
        assert caught.value.filename == str(path / "missing")
    path.write_text('{"id": 1}')
    read_until(path, "NotSurp")
    with refused("NotSurp"):
        surp.Writer(path, append=True)


def test_closed_files_say_so(path):
    writer = surp.Writer(path)
    writer.close()
    writer.close()
    with surp.read(path) as reader:
        pass
    for use in (lambda: writer.write(1), writer.flush, lambda: next(reader)):
        with pytest.raises(ValueError, match="closed"):
            use()


@pytest.mark.parametrize(
    "golden", sorted(ROOT.glob("conformance/golden/*.surp")), ids=lambda it: it.stem
)
def test_golden_files_have_all_their_records(golden):
    assert len(list(surp.read(golden))) == golden.with_suffix(".txt").read_bytes().count(b"\n")


def test_threads_share_a_writer_and_a_reader(path):
    with surp.Writer(path, block_size=500) as writer, ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: (writer.write(number), writer.flush()), range(1000)))
        writer.close()
        reader = surp.read(path)
        parts = pool.map(list, [reader] * 4)
    assert sorted(number for part in parts for number in part) == list(range(1000))


def test_a_record_that_uses_its_own_writer_does_not_deadlock(path):
    class Meddler(dict):
        def items(self):
            writer.close()

    with surp.Writer(path) as writer, pytest.raises(RuntimeError, match="in use"):
        writer.write(Meddler())


@posix_only
def test_a_waiting_read_frees_the_gil_and_stops_on_ctrl_c(path, tmp_path):
    save(path, [1, 2])
    os.mkfifo(tmp_path / "pipe")
    program = """
        import signal, sys, threading, time, surp
        signal.signal(signal.SIGINT, signal.default_int_handler)
        interrupted = threading.Event()

        def feed():
            with open(sys.argv[1], "rb") as file, open(sys.argv[2], "wb") as pipe:
                time.sleep(0.5)
                signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
                assert interrupted.wait(60)
                pipe.write(file.read())

        threading.Thread(target=feed).start()
        records = surp.read(sys.argv[2])
        try:
            list(records)
        except KeyboardInterrupt:
            interrupted.set()
            print(list(records))
    """
    assert run_alone(program, path, tmp_path / "pipe") == "[1, 2]\n"


@posix_only
def test_a_loop_in_c_over_a_long_file_stops_on_a_signal(path):
    save(path, range(300_000), block_size=1000)
    program = """
        import signal, sys, surp
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        records, seen = surp.read(sys.argv[1]), []
        try:
            signal.setitimer(signal.ITIMER_REAL, 0.001)
            seen.extend(records)
        except KeyboardInterrupt:
            print(len(seen) < 300_000, [*seen, *records] == list(range(300_000)))
    """
    assert run_alone(program, path) == "True True\n"


def test_several_files_are_read_in_turn(tmp_path):
    paths = [tmp_path / f"{name}.surp" for name in "abc"]
    for path, records in zip(paths, [[1, 2], [], [3]], strict=True):
        with surp.Writer(path) as writer:
            for record in records:
                writer.write(record)
            writer.flush()
            assert writer.file_len == path.stat().st_size

    assert list(surp.read(reversed(paths))) == [3, 1, 2]
    assert list(surp.read(tmp_path / "*.surp")) == list(surp.read(tmp_path, int)) == [1, 2, 3]
    with pytest.raises(ValueError, match="no paths"):
        surp.read([])

    paths[2].write_bytes(paths[2].read_bytes()[:-70])
    reader = surp.read(paths)
    assert [next(reader), next(reader)] == [1, 2]
    with pytest.raises(surp.Error, match=r"c\.surp"):
        next(reader)
    reader = surp.read(paths[::-1], salvage=True)
    assert list(reader) == [1, 2]
    assert len(reader.damage) == 1 and "c.surp" in reader.damage[0]


def test_a_long_path_is_printed_by_its_two_ends():
    cycle = {}
    cycle["child"] = cycle
    with pytest.raises(surp.Error) as caught:
        surp.dumps(cycle)
    assert len(caught.value.path) > 1000 > 300 > len(str(caught.value))
