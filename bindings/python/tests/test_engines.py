"""A log that Rust types wrote, in each engine that takes an Arrow stream."""

import datetime as dt
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from polars.testing import assert_frame_equal

import surp

ORDERS = Path(__file__).parents[3] / "conformance" / "golden" / "file-appended.surp"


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
    log = surp.scan_polars(tmp_path / "log.surp")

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
