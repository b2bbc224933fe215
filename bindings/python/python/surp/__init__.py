"""Surp: a small, fast binary format whose stored data survives changes to your types."""

import gc as _gc  # noqa: F401 (for the native module, as below)
from importlib import import_module as _import_module
from typing import TYPE_CHECKING

# The native module calls these. It may do so deep in a value, where no stack is left for an import.
from surp import _forms, _frozen, _plans, _stored  # noqa: F401
from surp._error import Error
from surp._some import Some
from surp._streams import dump, load
from surp._surp import Reader, Schema, Writer, __version__, dumps, loads, read
from surp.arrow import ArrowStream, ArrowTable, read_arrow, scan_polars, write_arrow

__all__ = [
    "ArrowStream",
    "ArrowTable",
    "Error",
    "Reader",
    "Schema",
    "Some",
    "Writer",
    "__version__",
    "dump",
    "dumps",
    "load",
    "loads",
    "read",
    "read_arrow",
    "scan_polars",
    "write_arrow",
]

if TYPE_CHECKING:
    from surp import spark as spark
else:

    def __getattr__(name: str) -> object:
        # It needs PySpark, so it is imported on first use.
        if name == "spark":
            return _import_module("surp.spark")
        raise AttributeError(f"module 'surp' has no attribute {name!r}")
