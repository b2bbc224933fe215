"""A service's log into Arrow, against pyarrow reading the same rows from Parquet."""

import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

import surp
from cases import Case, Figure, Gauge

ALL_COLUMNS = Figure("A log into Arrow ÷ Parquet", must=0.7, aim=0.4)
ONE_COLUMN = Figure("One column of it ÷ Parquet", must=2, aim=1)
# Parquet stores repeated text once by default, and Surp when it is asked to.
ALL_DEDUPED = Figure("A log with dedup into Arrow ÷ Parquet", must=0.7, aim=0.4)
ONE_DEDUPED_COLUMN = Figure("One column of it with dedup ÷ Parquet", must=2, aim=1)
MEMORY = Figure("Peak memory while streaming a file, in MB", must=200)

# The words of the Rust benchmark's `log`.
USERS = ["-", "ada", "omar", "priya", "jonas", "keiko", "mateo", "astrid", "thandi"]
MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
METHODS = ["GET", "PUT", "POST", "DELETE", "SEARCH"]
PATHS = [
    "/feed.atom",
    "/robots.txt",
    "/sitemap.xml",
    "/static/app.js",
    "/api/v2/account",
    "/images/banner.png",
    "/docs/guide/install.html",
]
PROTOCOLS = ["HTTP/2", "HTTP/3", "HTTP/1.0", "HTTP/1.1"]
STATUSES = [
    *range(100, 104),
    *[*range(200, 209), 226],
    *range(300, 309),
    *[*range(400, 419), *range(421, 427), 428, 429, 431, 451],
    *[*range(500, 509), 510, 511],
]

# Prints the rows and the peak kilobytes. `ru_maxrss` would count the parent's memory too.
STREAM = """
import pathlib, re, sys
import pyarrow, surp
stream = pyarrow.RecordBatchReader.from_stream(surp.read_arrow(sys.argv[1]))
rows = sum(batch.num_rows for batch in stream)
print(rows, re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1])
"""


def cases(mode: str, scratch: Path) -> Iterator[Case | Gauge]:
    is_full = mode == "full"
    table = log(1_000_000 if is_full else 20_000)
    for dedup in (False, True):
        yield from comparisons(table, "none", dedup, scratch)
        yield from comparisons(table, "zstd", dedup, scratch)
    if sys.platform == "linux":
        yield peak_memory(table, 2 * 10**9 if is_full else 10**7, scratch)


def comparisons(
    table: pa.Table, compression: Literal["none", "zstd"], dedup: bool, scratch: Path
) -> Iterator[Case]:
    ours, theirs = scratch / f"{compression}.surp", scratch / f"{compression}.parquet"
    surp.write_arrow(ours, table, compression=compression, dedup=dedup)
    pq.write_table(table, theirs, compression=compression)
    sizes = {"surp": ours.stat().st_size, "parquet": theirs.stat().st_size}

    def case(figure: Figure, columns: list[str] | None, threads: int) -> Case:
        pa.set_cpu_count(threads)
        runs = {
            "surp": lambda: pa.table(surp.read_arrow(ours, columns, threads=threads)),
            "parquet": lambda: pq.ParquetFile(theirs).read(columns, use_threads=threads > 1),
        }
        expected = table.select(columns or table.column_names)
        for name, run in runs.items():
            if not run().cast(expected.schema).equals(expected):
                raise AssertionError(f"{name} read other rows than were written")
        dataset = f"log, {compression}, {threads} thread{'s' * (threads > 1)}"
        return Case(figure, dataset, dict(runs), peers=("parquet",), sizes=sizes)

    for threads in sorted({1, min(os.cpu_count() or 1, 8)}):
        yield case(ALL_DEDUPED if dedup else ALL_COLUMNS, None, threads)
        yield case(ONE_DEDUPED_COLUMN if dedup else ONE_COLUMN, ["size"], threads)


def peak_memory(table: pa.Table, least_bytes: int, scratch: Path) -> Gauge:
    """Of a whole new process, with Python and pyarrow in it."""
    path = scratch / "large.surp"
    surp.write_arrow(path, table)
    copies = -(-least_bytes // path.stat().st_size)
    surp.write_arrow(path, pa.concat_tables([table] * copies))
    size = path.stat().st_size
    output = subprocess.check_output([sys.executable, "-c", STREAM, path], text=True)
    path.unlink()
    rows, kilobytes = map(int, output.split())
    if rows != copies * len(table):
        raise AssertionError("the stream lost rows")
    return Gauge(MEMORY, f"log, {size / 1e9:.2f} GB", kilobytes * 1024 / 1e6, "MB")


def log(rows: int) -> pa.Table:
    """Requests like those of the Rust benchmark's `log`, drawn by numpy."""
    random = np.random.default_rng(1)

    def pick(words: list[str]) -> pa.Array:
        return pa.array(words).take(random.integers(len(words), size=rows))

    def number(start: int, stop: int) -> pa.Array:
        return pick([str(value) for value in range(start, stop)])

    join = pc.binary_join_element_wise
    day = join(number(1, 29), pick(MONTHS), number(1970, 2022), "/")
    time = join(day, number(0, 24), number(0, 60), number(0, 60), ":")
    octets = [pa.field(f"x{index}", pa.uint8(), nullable=False) for index in range(4)]
    columns = {
        "address": pa.StructArray.from_arrays(
            [random.integers(256, size=rows, dtype=np.uint8) for _ in octets], fields=octets
        ),
        "identity": pick(["-"]),
        "userid": pick(USERS),
        "date": join(time, pick([f"{hours:+03}00" for hours in range(-12, 13)]), " "),
        "request": join(pick(METHODS), pick(PATHS), pick(PROTOCOLS), " "),
        "code": pa.array(random.choice(np.array(STATUSES, np.uint16), rows)),
        "size": pa.array(random.integers(100_000_000, size=rows, dtype=np.uint64)),
    }
    fields = [pa.field(name, column.type, nullable=False) for name, column in columns.items()]
    return pa.table(columns, schema=pa.schema(fields))
