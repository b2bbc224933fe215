"""A log that Rust types wrote, in each engine that takes an Arrow stream."""

import datetime as dt
import shutil
from decimal import Decimal

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from polars.testing import assert_frame_equal
from support import ORDERS, twin

import surp


def test_polars():
    orders = pl.DataFrame(surp.read_arrow(ORDERS))
    zips = pl.col("delivery").struct["Post"].struct["zip"]
    assert orders.select("id", zips).rows() == [(1000, None), (1001, 90001), (1002, 90002)]
    assert_frame_equal(surp.scan_polars(ORDERS).collect(), orders)


def test_duckdb_may_read_a_stream_twice():
    orders = surp.read_arrow(ORDERS)  # noqa: F841 (DuckDB finds it by name)
    query = "select count(*), max(a.delivery.Post.zip) from orders a, orders b"
    assert duckdb.sql(query).fetchall() == [(9, 90002)]


def test_pandas():
    orders = pd.DataFrame.from_arrow(surp.read_arrow(ORDERS, ["customer", "id"]))
    assert orders.to_dict("list") == {
        "customer": ["Ada", "Alan", "Grace"],
        "id": [1000, 1001, 1002],
    }


def test_a_lazy_query():
    orders = surp.scan_polars(ORDERS)
    assert orders.filter(pl.col("id") > 1000).select("customer").head(1).collect().item() == "Alan"
    assert orders.head(2).filter(pl.col("id") > 1000).select(pl.len()).collect().item() == 1
    assert orders.select(pl.len()).collect().item() == 3
    assert orders.filter(pl.col("id") < 0).collect().shape == (0, 5)


def test_a_lazy_query_reads_only_its_columns_and_rows(tmp_path):
    # The last time is out of range for nanoseconds, so whatever reads it fails.
    times = [dt.datetime(2031, 4, 5)] * 199_999 + [dt.datetime(9999, 1, 1)]
    surp.write_arrow(tmp_path / "log.surp", pa.table({"n": range(200_000), "at": times}))
    log = surp.scan_polars(tmp_path / "log.surp", time_unit="ns")

    assert log.select(pl.col("n").max()).collect().item() == 199_999
    assert log.head(5).collect().height == 5
    with pytest.raises((surp.Error, pl.exceptions.ComputeError), match=r"\[199999\]\.at"):
        log.collect()


ROWS = {"n": [1, None], "text": ["a", None], "list": [[1.5], None], "none": [None, None]}


@pytest.mark.parametrize(
    "make",
    [
        pl.DataFrame,
        lambda rows: pl.DataFrame(rows).cast({"text": pl.Categorical}),
        pd.DataFrame,
        lambda rows: duckdb.from_arrow(pa.table(rows)),
    ],
)
def test_each_engines_table_is_written(tmp_path, make):
    surp.write_arrow(tmp_path / "out.surp", make(ROWS))
    assert pa.table(surp.read_arrow(tmp_path / "out.surp")).to_pydict() == ROWS


def test_polars_columns_of_nothing_but_nulls_are_written_at_any_depth(tmp_path):
    frame = pl.DataFrame(
        {"list": [[None], [], None], "struct": [{"a": None, "b": n} for n in range(3)]}
    ).with_columns(pair=pl.Series([[None, None]] * 3, dtype=pl.Array(pl.Null, 2)))[1:]
    surp.write_arrow(tmp_path / "out.surp", frame)
    assert pl.DataFrame(surp.read_arrow(tmp_path / "out.surp")).rows() == frame.rows()


def test_one_column_is_no_table(tmp_path):
    with pytest.raises(surp.Error, match="expected a table"):
        surp.write_arrow(tmp_path / "out.surp", pl.Series([1]))


ENGINES = {
    "pyarrow": pa.table,
    "polars": pl.DataFrame,
    "duckdb": lambda stream: duckdb.from_arrow(stream).to_arrow_table(),
    "pandas": pd.DataFrame.from_arrow,
}


@pytest.mark.parametrize("name", ["schema.surp", "serde.surp"])
@pytest.mark.parametrize("engine", ENGINES)
def test_each_engine_takes_every_rust_type(rust, engine, name):
    table = ENGINES[engine](surp.read_arrow(rust / name, time_unit="us"))
    assert table.shape == (300, 24)
    assert pa.array(table["name"]).to_pylist() == ["naïve 🦀"] * 300


def test_rust_reads_its_own_type_from_a_table(rust, tmp_path):
    folder = shutil.copytree(rust, tmp_path / "copy")
    table = pa.table(surp.read_arrow(rust / "schema.surp", time_unit="us"))
    schema = (rust / "everything.schema").read_text()
    surp.write_arrow(folder / "schema.surp", table, schema=schema)
    twin("check", folder)


@pytest.mark.parametrize("engine", ENGINES)
def test_no_engine_takes_damage_for_the_end(tmp_path, engine):
    path = tmp_path / "log.surp"
    surp.write_arrow(path, pa.table({"n": range(100_000)}))
    data = bytearray(path.read_bytes())
    data[-100] ^= 1
    path.write_bytes(data)
    with pytest.raises(Exception, match="checksum"):
        ENGINES[engine](surp.read_arrow(path))


def test_a_pandas_frame_keeps_its_index_and_its_types(tmp_path):
    frame = pd.DataFrame(
        {
            "year": [1880, 1881],
            "id (big)": pd.array([2**60 + 1, None], "Int64"),
            "at": pd.to_datetime(["2019-03-23 20:21", None]).tz_localize("America/New_York"),
            "month": pd.period_range("2031-01", periods=2, freq="M"),
            "size": pd.Categorical(["L", "S"], ["S", "M", "L"], ordered=True),
            "half": pd.array([0.5, 1], "float16"),
        }
    ).set_index("year")
    surp.write_arrow(tmp_path / "a.surp", frame)
    again = pd.DataFrame.from_arrow(surp.read_arrow(tmp_path / "a.surp"))
    pd.testing.assert_frame_equal(again, frame)


def test_a_polars_frame_keeps_its_types_even_with_no_rows(tmp_path):
    level = pl.Series(["high"], dtype=pl.Enum(["low", "high"]))
    frame = pl.DataFrame(
        {"level": level, "until": [dt.datetime(9999, 12, 31)], "": [Decimal("9.50")]}
    )
    for written in frame, frame.clear():
        surp.write_arrow(tmp_path / "a.surp", written)
        again = surp.scan_polars(tmp_path / "a.surp").collect()
        assert (again.schema, again.rows()) == (written.schema, written.rows())
