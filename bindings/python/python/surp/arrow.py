"""Files as Arrow tables, for pyarrow, Polars, DuckDB and pandas."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeAlias

from surp._paths import StrPath, find_files
from surp._surp import ArrowStream, ArrowTable, Schema, open_parts, write_table

if TYPE_CHECKING:
    import polars as pl

__all__ = ["ArrowStream", "ArrowTable", "read_arrow", "scan_polars", "write_arrow"]

TimeUnit: TypeAlias = Literal["s", "ms", "us", "ns"]

_END_OF_FILE = 2**64 - 1


class HasArrowSchema(Protocol):
    def __arrow_c_schema__(self) -> object: ...


class HasArrowStream(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


def read_arrow(
    path: StrPath | Iterable[StrPath],
    columns: Sequence[str] | None = None,
    *,
    schema: HasArrowSchema | None = None,
    threads: int | None = None,
    time_unit: TimeUnit | None = None,
    allow_unfinished: bool = False,
) -> ArrowStream:
    """Opens files as one Arrow stream. Their records are read when it is consumed.

    Args:
        path: A file, a glob, a folder of ``*.surp`` files, or a list of those.
        columns: The columns to read. The others are not decoded.
        schema: The columns to give, found by name and cast, such as a ``pyarrow.Schema``.
            It saves the pass that infers those of a self-describing file. One that no file has
            is an error.
        threads: How many threads read. The default is one for each core, up to 8.
        time_unit: The unit of times and durations. By default a table keeps those that it was
            written with, and Rust's times get nanoseconds, which reach only from 1678 to 2261.
        allow_unfinished: Whether to read the whole blocks of a file whose writer crashed.
            A file that is still being appended to is read without it.
    """
    parts = [(os.path.realpath(file), 0, _END_OF_FILE, None) for file in find_files(path)]
    stream = open_parts(parts, schema, threads, time_unit, allow_unfinished)
    return stream if columns is None else stream.select(columns)


def scan_polars(
    path: StrPath | Iterable[StrPath],
    *,
    schema: HasArrowSchema | None = None,
    threads: int | None = None,
    time_unit: TimeUnit | None = None,
    allow_unfinished: bool = False,
) -> pl.LazyFrame:
    """Opens files as a lazy frame, which reads only the columns and rows that a query needs.

    The arguments are those of `read_arrow`.
    """
    import polars as pl
    from polars.io.plugins import register_io_source

    stream = read_arrow(
        path, schema=schema, threads=threads, time_unit=time_unit, allow_unfinished=allow_unfinished
    )

    def frames(
        columns: list[str] | None, predicate: pl.Expr | None, rows: int | None, _hint: int | None
    ) -> Iterator[pl.DataFrame]:
        chosen = stream if columns is None else stream.select(columns)
        for table in chosen if rows is None else chosen.head(rows):
            frame = pl.DataFrame(table)
            yield frame if predicate is None else frame.filter(predicate)

    empty = pl.DataFrame(stream.head(0).read_all())
    return register_io_source(frames, schema=empty.schema)


def write_arrow(
    path: StrPath,
    table: HasArrowStream,
    *,
    schema: Schema | str | None = None,
    compression: Literal["none", "lz4", "zstd"] | None = None,
    dedup: bool = False,
) -> None:
    """Writes a table as a schema-mode file, which replaces an old one whole or not at all.

    Args:
        path: The file to write.
        table: A table or a stream of pyarrow, Polars, DuckDB, pandas or Surp.
        schema: That of the Rust type which is to read the records. Columns are then found by
            name and cast. Without it, they become the fields of a struct, in order, and
            `read_arrow` gives the table back as it was.
        compression: How to compress each block.
        dedup: Whether to store repeated text once.
    """
    write_table(path, table, None if schema is None else str(schema), compression, dedup)
