"""A Spark data source: ``surp.spark.register(spark)``, then ``spark.read.format("surp")``.

Every executor needs this package, and must see the files under the same paths.
"""

import inspect
import json
import re
from collections.abc import Iterator
from functools import cached_property

import pyarrow as pa
from pyspark.sql import SparkSession
from pyspark.sql.datasource import DataSource, DataSourceReader, InputPartition
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema
from pyspark.sql.types import StructType

from surp._surp import ArrowStream, open_parts
from surp.arrow import TimeUnit, read_arrow

__all__ = ["register"]

_PARTITION_BYTES = 64 << 20

# The only unit that Spark has.
_TIME_UNIT: TimeUnit = "us"

# Spark itself spells a local path `file:/x`.
_FILE_SCHEME = re.compile(r"^file:(//(localhost)?)?(?=/)")

_MAX_DECIMAL_DIGITS = 38

_STAND_INS = {
    pa.float16(): pa.float32(),
    pa.date64(): pa.date32(),
    pa.large_string(): pa.string(),
    pa.string_view(): pa.string(),
    pa.large_binary(): pa.binary(),
    pa.binary_view(): pa.binary(),
    pa.uint8(): pa.int16(),
    pa.uint16(): pa.int32(),
    pa.uint32(): pa.int64(),
    pa.uint64(): pa.decimal128(20, 0),
}


def register(spark: SparkSession) -> None:
    """Adds the format ``surp`` to a session.

    ``load`` takes a file, a glob, a folder or a list of those. The options are ``columns``, with
    commas between the names, ``partitionBytes`` and ``allowUnfinished``.
    """
    spark.dataSource.register(SurpSource)


class SurpSource(DataSource):
    """Learns the columns and cuts the files into byte ranges, on the driver."""

    @classmethod
    def name(cls) -> str:
        return "surp"

    def schema(self) -> StructType:
        fields = self._own_schema
        if names := self.options.get("columns"):
            chosen = self._open(fields).select([name.strip() for name in names.split(",")])
            fields = pa.schema(chosen)
        return from_arrow_schema(fields, prefer_timestamp_ntz=True)

    def reader(self, schema: StructType) -> "SurpReader":
        # Spark 4.1 takes no zone here, and 4.2 requires one.
        takes_zone = "timezone" in inspect.signature(to_arrow_schema).parameters
        wanted = to_arrow_schema(schema, timezone="UTC") if takes_zone else to_arrow_schema(schema)
        # With a schema of the user's, nothing was inferred and nothing needs to be.
        stored = self._own_schema if "_own_schema" in vars(self) else wanted
        max_bytes = int(self.options.get("partitionBytes", _PARTITION_BYTES))
        if max_bytes < 1:
            raise ValueError(f"partitionBytes must be positive, not {max_bytes}")
        parts = [InputPartition(part) for part in self._open(stored)._parts(max_bytes)]
        return SurpReader(parts, stored, wanted, self._allows_unfinished)

    @cached_property
    def _own_schema(self) -> pa.Schema:
        return pa.schema(map(_for_spark, pa.schema(self._open(None))))

    @property
    def _allows_unfinished(self) -> bool:
        return self.options.get("allowUnfinished", "false").lower() == "true"

    def _open(self, schema: pa.Schema | None) -> ArrowStream:
        paths = json.loads(self.options.get("paths", "[]"))
        if "path" in self.options:
            paths.append(self.options["path"])
        return read_arrow(
            [_FILE_SCHEME.sub("", path) for path in paths],
            schema=schema,
            time_unit=_TIME_UNIT,
            allow_unfinished=self._allows_unfinished,
        )


class SurpReader(DataSourceReader):
    """Reads one byte range on an executor."""

    def __init__(
        self,
        parts: list[InputPartition],
        stored: pa.Schema,
        wanted: pa.Schema,
        allows_unfinished: bool,
    ) -> None:
        self._parts = parts
        self._stored = stored
        self._wanted = wanted
        self._allows_unfinished = allows_unfinished

    def partitions(self) -> list[InputPartition]:
        return self._parts

    def read(self, partition: InputPartition | None) -> Iterator[pa.RecordBatch]:
        # Spark makes up a partition if the files are empty.
        if partition is None or partition.value is None:
            return
        # Spark runs a task on each core already.
        stream = open_parts([partition.value], self._stored, 1, _TIME_UNIT, self._allows_unfinished)
        for table in stream.select(self._wanted.names):
            yield from pa.table(table).cast(self._wanted).to_batches()


def _for_spark(field: pa.Field) -> pa.Field:
    return pa.field(field.name, _type_for_spark(field.type), metadata=field.metadata)


def _type_for_spark(own: pa.DataType) -> pa.DataType:
    if pa.types.is_struct(own):
        return pa.struct(map(_for_spark, own))
    if pa.types.is_map(own):
        return pa.map_(_for_spark(own.key_field).with_nullable(False), _for_spark(own.item_field))
    if isinstance(own, pa.BaseExtensionType):
        return _type_for_spark(own.storage_type)
    if pa.types.is_dictionary(own) or pa.types.is_run_end_encoded(own):
        return _type_for_spark(own.value_type)
    if pa.types.is_nested(own):
        return pa.list_(_for_spark(own.value_field))
    if pa.types.is_interval(own):
        return pa.struct({"months": pa.int32(), "days": pa.int32(), "nanos": pa.int64()})
    if pa.types.is_decimal(own):
        fits = 0 <= own.scale <= own.precision <= _MAX_DECIMAL_DIGITS
        return pa.decimal128(own.precision, own.scale) if fits else pa.string()
    if pa.types.is_time(own):
        return pa.string()
    if pa.types.is_fixed_size_binary(own):
        return pa.binary()
    return _STAND_INS.get(own, own)
