"""Files as Arrow streams, and back."""

import datetime as dt
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from decimal import Decimal

import pyarrow as pa
import pytest
from support import ROOT, run_alone

import surp

GOLDEN = ROOT / "conformance" / "golden"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "table.surp"


def read(*arguments, **options):
    table = pa.table(surp.read_arrow(*arguments, **options))
    table.validate(full=True)
    return table


def test_a_log_that_two_rust_types_appended_to_is_one_table():
    post = [{"tag": "Post", "Post": {"zip": zip}} for zip in (90001, 90002)]
    assert read(GOLDEN / "file-appended.surp").to_pydict() == {
        "id": [1000, 1001, 1002],
        "customer": ["Ada", "Alan", "Grace"],
        "delivery": [{"tag": "Pickup", "Post": None}, *post],
        "items": [[], [1], None],
        "note": [None, None, "fragile"],
    }


@pytest.mark.parametrize("file", sorted(GOLDEN.glob("*.surp")), ids=lambda file: file.stem)
def test_every_golden_file_has_a_row_for_each_record(file):
    assert read(file).num_rows == file.with_suffix(".txt").read_bytes().count(b"\n")


def test_both_modes_and_every_codec_agree():
    names = [
        f"file-{mode}-{codec}.surp" for mode in ("schema", "serde") for codec in ("lz4", "zstd")
    ]
    expected = read(GOLDEN / "file-schema-plain.surp", ["items", "id"]).to_pydict()
    assert expected["items"][:3] == [[], [1], [2, 3]]
    for name in names:
        assert read(GOLDEN / name, ["items", "id"]).to_pydict() == expected


@pytest.mark.parametrize(
    ("values", "written"),
    [
        ([True, False], pa.bool_()),
        ([2**64 - 1, 0], pa.uint64()),
        ([-0.5, 1e300], pa.float64()),
        ([0.5, 2.0], pa.float16()),
        (["é", "longer than twelve bytes"], pa.string_view()),
        (["a", "a"], pa.dictionary(pa.int8(), pa.string())),
        (["a", "a"], pa.run_end_encoded(pa.int32(), pa.string())),
        ([b"\xff", b""], pa.large_binary()),
        ([b"ab", b"cd"], pa.binary(2)),
        ([[1, None], []], pa.large_list(pa.int8())),
        ([[1], [2, 3]], pa.list_view(pa.int8())),
        ([[1.0, 2.0], [3.0, None]], pa.list_(pa.float32(), 2)),
        ([[("a", 1)], []], pa.map_(pa.string(), pa.int8())),
        ([{"a": {"b": 1}}, {"a": None}], pa.struct({"a": pa.struct({"b": pa.int8()})})),
        ([dt.datetime(1969, 1, 1, 0, 0, 0, 1), dt.datetime(2031, 4, 5)], pa.timestamp("us")),
        ([dt.datetime(2031, 4, 5, tzinfo=dt.UTC)] * 2, pa.timestamp("s", "Asia/Tokyo")),
        ([dt.date(1, 1, 1), dt.date(9999, 12, 31)], pa.date64()),
        ([dt.time(23, 59, 59), dt.time()], pa.time32("s")),
        ([dt.timedelta(microseconds=-1), dt.timedelta(days=9)], pa.duration("us")),
        ([None, None], pa.null()),
    ],
    ids=lambda value: str(value) if isinstance(value, pa.DataType) else "",
)
def test_a_slice_of_each_type_reads_back(path, values, written):
    table = pa.table({"v": pa.array([values[1], values[0], None, values[1]], written)}).slice(1)
    surp.write_arrow(path, table)
    assert read(path, time_unit="us")["v"].to_pylist() == [values[0], None, values[1]]


def test_decimals_read_as_numbers_or_as_the_type_that_is_asked_for(path):
    table = pa.table({"price": [Decimal("1.50"), Decimal("-0.05")]})
    surp.write_arrow(path, table)
    assert read(path) == table
    as_text = read(path, schema=pa.schema({"price": pa.string()}))
    assert as_text["price"].to_pylist() == ["1.50", "-0.05"]


def test_a_table_takes_the_schema_of_a_rust_type(path):
    schema = "root Job; struct Job { state @2: State, id @5: u8 } enum State { Idle, Busy }"
    surp.write_arrow(
        path, pa.table({"id": [7], "state": ["Busy"]}), schema=surp.Schema.parse(schema)
    )
    assert list(surp.read(path)) == [{"state": "Busy", "id": 7}]


def test_a_failed_write_keeps_the_old_file(path):
    surp.write_arrow(path, pa.table({"id": [1]}))
    with pytest.raises(surp.Error) as caught:
        surp.write_arrow(path, pa.table({"id": [2, None]}), schema="root R; struct R { id: u8 }")
    assert (caught.value.kind, caught.value.path) == ("TypeMismatch", "[1].id")
    with pytest.raises(TypeError, match="__arrow_c_stream__"):
        surp.write_arrow(path, [1, 2])
    assert read(path).to_pydict() == {"id": [1]}
    assert os.listdir(path.parent) == [path.name]


def test_a_file_can_be_rewritten_from_itself(path):
    table = pa.table({"text": ["again"] * 1000})
    surp.write_arrow(path, table)
    plain = path.stat().st_size
    surp.write_arrow(path, surp.read_arrow(path), compression="zstd", dedup=True)
    assert read(path) == table
    assert path.stat().st_size < plain / 4


@pytest.mark.skipif(sys.platform == "win32", reason="the appender's lock keeps readers out")
def test_a_live_log_is_read_and_never_replaced(path):
    with surp.Writer(path, append=True) as log:
        log.write({"n": 1})
        log.flush()
        assert read(path).to_pydict() == {"n": [1]}
        with pytest.raises(surp.Error, match="appending"):
            surp.write_arrow(path, pa.table({"n": [2]}))


@pytest.mark.skipif(sys.platform == "win32", reason="the appender's lock keeps readers out")
def test_a_log_that_starts_during_a_write_is_not_replaced(path):
    batch, logs = pa.record_batch({"n": [2]}), []

    def batches():
        logs.append(surp.Writer(path, append=True))
        yield batch

    with pytest.raises(surp.Error, match="appending"):
        surp.write_arrow(path, pa.RecordBatchReader.from_batches(batch.schema, batches()))
    with logs[0] as log:
        log.write({"n": 1})
    assert list(surp.read(path)) == [{"n": 1}]


@pytest.mark.skipif(sys.platform == "win32", reason="it makes links")
def test_what_must_not_be_replaced_is_kept(path):
    table, link = pa.table({"n": [1]}), path.with_name("link")
    with path.open("a") as log:
        log.write("earlier")
        link.symlink_to(f"/dev/fd/{log.fileno()}")
        with pytest.raises(OSError, match="only a plain file"):
            surp.write_arrow(link, table)
    path.chmod(0o444)
    with pytest.raises(PermissionError):
        surp.write_arrow(path, table)
    assert path.read_text() == "earlier"

    with pytest.raises(FileNotFoundError) as caught:
        surp.write_arrow(path.parent / "none" / "a.surp", table)
    assert caught.value.filename == str(path.parent / "none" / "a.surp")


@pytest.mark.skipif(sys.platform == "win32", reason="it makes links")
def test_a_link_is_written_through_and_not_read_twice(path):
    link = path.with_name("current.surp")
    link.symlink_to(path.name)
    surp.write_arrow(link, pa.table({"n": [1]}))
    assert link.is_symlink()
    assert read(path.parent).to_pydict() == {"n": [1]}


def test_lists_globs_and_folders(tmp_path):
    (tmp_path / "deeper").mkdir()
    for number, name in enumerate(["a", "b[1]", "deeper/c"]):
        surp.write_arrow(tmp_path / f"{name}.surp", pa.table({"n": [number]}))
    (tmp_path / "a.surp.torn-16").write_text("no table")

    def numbers(paths):
        return read(paths)["n"].to_pylist()

    assert numbers(tmp_path) == [0, 1, 2]
    assert numbers(f"{tmp_path}/*.surp") == [0, 1]
    assert numbers([tmp_path / "b[1].surp", tmp_path / "a.surp"]) == [1, 0]
    with pytest.raises(FileNotFoundError):
        surp.read_arrow(tmp_path / "*.none")


def test_bad_data_is_named_and_never_ends_a_table_quietly(path):
    surp.write_arrow(path, pa.table({"n": range(100_000)}))
    data = bytearray(path.read_bytes())
    data[-100] ^= 1
    path.write_bytes(data)
    stream = surp.read_arrow(path)

    with pytest.raises(surp.Error, match=path.name) as caught:
        stream.read_all()
    assert caught.value.kind == "Corrupt"
    assert 0 < pickle.loads(pickle.dumps(caught.value)).offset < len(data)
    with pytest.raises(ValueError, match="checksum"):
        pa.table(stream)
    assert pa.table(stream.head(3)).to_pydict() == {"n": [0, 1, 2]}


def test_mistakes_are_refused_on_opening(path):
    path.write_text('{"this is": "JSON text"}')
    with pytest.raises(surp.Error, match="not a Surp file"):
        surp.read_arrow(path)
    with pytest.raises(surp.Error, match="no column"):
        surp.read_arrow(GOLDEN / "file-appended.surp", ["di"])


def test_a_crashed_writers_file_needs_leave(path):
    surp.write_arrow(path, pa.table({"n": [1]}))
    path.write_bytes(path.read_bytes()[:-10])
    with pytest.raises(surp.Error, match="allow_unfinished"):
        surp.read_arrow(path).read_all()
    assert read(path, allow_unfinished=True).num_rows == 1


def test_other_threads_run_during_a_read(path):
    surp.write_arrow(path, pa.table({"text": ["x" * 100] * 50_000}))
    stream, ticks, is_done = surp.read_arrow([path] * 10, threads=1), [], threading.Event()

    def tick():
        while not is_done.is_set():
            ticks.append(None)
            time.sleep(0.0001)

    interval, thread = sys.getswitchinterval(), threading.Thread(target=tick)
    # So that the GIL changes hands only where it is released.
    sys.setswitchinterval(1000)
    try:
        thread.start()
        before = len(ticks)
        stream.read_all()
        assert len(ticks) > before
    finally:
        is_done.set()
        sys.setswitchinterval(interval)
        thread.join()


ENDLESS_READ = """
import sys, time, pyarrow, surp
files = [sys.argv[1]] * 5000
stream = surp.read_arrow(files, [], schema=pyarrow.schema({"a": pyarrow.int8()}))
print(flush=True)
try:
    try:
        %s
    finally:
        time.sleep(0.01)
except KeyboardInterrupt:
    sys.exit(42)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
@pytest.mark.parametrize(
    "job", ["stream.read_all()", "pyarrow.table(stream)", "surp.read_arrow(files)"]
)
def test_ctrl_c_stops_a_read_that_would_take_minutes(path, job):
    with surp.Writer(path) as log:
        for _ in range(300_000):
            log.write({"a": 1, "b": "two"})
    with subprocess.Popen(
        [sys.executable, "-c", ENDLESS_READ % job, path], stdout=subprocess.PIPE
    ) as child:
        try:
            child.stdout.readline()
            time.sleep(0.3)
            child.send_signal(signal.SIGINT)
            assert child.wait(20) == 42
        finally:
            child.kill()


@pytest.mark.parametrize("raised", ["KeyboardInterrupt", "SystemExit", "TimeoutError"])
def test_what_a_signal_handler_raises_outlives_the_consumers_own_error(path, raised):
    surp.write_arrow(path, pa.table({"n": [1]}))
    program = f"""
        import _thread, operator, signal, sys, pyarrow, surp
        from contextlib import suppress
        calls = []

        def handle(*_):
            calls.append(None)
            raise {raised}("why")

        signal.signal(signal.SIGINT, handle)
        batches = pyarrow.RecordBatchReader.from_stream(surp.read_arrow(sys.argv[1]))
        try:
            with suppress(pyarrow.ArrowInvalid):
                # No bytecode runs between these two, so it is Surp that finds the signal.
                list(map(operator.call, [_thread.interrupt_main, batches.read_next_batch]))
        except {raised} as error:
            print(error, len(calls), error.__traceback__.tb_next is not None)
    """
    assert run_alone(program, path) == "why 1 True\n"
