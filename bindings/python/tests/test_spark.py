"""The data source, on a real Spark."""

import datetime as dt
from decimal import Decimal

import pyarrow as pa
import pytest
from support import ORDERS

import surp


@pytest.fixture(scope="module")
def read(spark):
    surp.spark.register(spark)
    return lambda **options: spark.read.format("surp").options(**options)


def test_a_log_that_rust_types_wrote(read):
    # Its type changed, and most of these ranges hold no schema and no record.
    orders = read(partitionBytes=400).load(str(ORDERS))
    assert orders.selectExpr(
        "id", "delivery.tag", "delivery.Post.zip", "items", "note"
    ).collect() == [
        (Decimal(1000), "Pickup", None, [], None),
        (Decimal(1001), "Post", 90001, [1], None),
        (Decimal(1002), "Post", 90002, None, "fragile"),
    ]


def test_a_folder_is_split_with_each_record_exactly_once(read, tmp_path):
    for name, numbers in [("a", range(20_000)), ("b", range(20_000, 20_010))]:
        surp.write_arrow(
            tmp_path / f"{name}.surp", pa.table({"pad": ["x" * 30] * len(numbers), "n": numbers})
        )
    frame = read(partitionBytes=200_000, columns="n").load(str(tmp_path))
    assert frame.columns == ["n"]

    rows = frame.selectExpr("n", "spark_partition_id()").collect()
    assert [row[0] for row in rows] == list(range(20_010))
    assert len({row[1] for row in rows}) >= 4


def test_types_that_spark_lacks(read, tmp_path):
    at = dt.datetime(9999, 1, 2, 3, 4, 5, 6)
    columns = {
        "big": pa.array([2**64 - 1], pa.uint64()),
        "at": [at],
        "instant": [at.replace(tzinfo=dt.UTC)],
        "clock": [dt.time(12)],
        "wait": [dt.timedelta(seconds=90)],
        "id": pa.array([b"ab"], pa.binary(2)),
        "pair": pa.array([[1, 255]], pa.list_(pa.uint8(), 2)),
        "counts": pa.array([[(1, 2)]], pa.map_(pa.uint16(), pa.uint32())),
        "none": [None],
    }
    surp.write_arrow(tmp_path / "types.surp", pa.table(columns))
    frame = read().load(str(tmp_path / "types.surp"))
    [row] = frame.withColumn("instant", frame.instant.cast("long")).collect()
    seconds = int(at.replace(tzinfo=dt.UTC, microsecond=0).timestamp())
    wait = dt.timedelta(seconds=90)
    assert row == (2**64 - 1, at, seconds, "12:00:00", wait, b"ab", [1, 255], {1: 2}, None)


def test_self_describing_files_with_an_inferred_or_a_given_schema(read, tmp_path):
    paths = [str(tmp_path / name) for name in "ab"]
    for path, record in zip(paths, [{"n": 1, "any": "a"}, {"any": [2]}], strict=True):
        with surp.Writer(path) as log:
            log.write(record)
    assert read().load(paths).collect() == [(1, '"a"'), (None, "[2]")]
    assert read().schema("n double").load(paths).collect() == [(1.0,), (None,)]


def test_a_log_whose_writer_crashed_at_once_has_no_rows(read, tmp_path):
    (tmp_path / "log.surp").touch()
    assert read(allowUnfinished=True).schema("n long").load(str(tmp_path)).collect() == []


def test_types_that_tables_bring_under_a_path_as_spark_spells_it(read, tmp_path):
    columns = {
        "unit price": pa.array([Decimal("1.5")], pa.decimal256(5, 1)),
        "size": pa.array([7]).dictionary_encode(),
        "names": pa.array([["a"]], pa.large_list(pa.string_view())),
        "day": pa.array([dt.date(2031, 1, 1)], pa.date64()),
        "half": pa.array([0.5], pa.float32()).cast(pa.float16()),
    }
    surp.write_arrow(tmp_path / "a.surp", pa.table(columns))
    rows = read().load(f"file:{tmp_path}").collect()
    assert rows == [(Decimal("1.5"), 7, ["a"], dt.date(2031, 1, 1), 0.5)]
