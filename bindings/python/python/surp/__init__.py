"""Surp: a small, fast binary format whose stored data survives changes to your types."""

# The native module calls these. It may do so deep in a value, where no stack is left for an import.
from surp import _forms, _frozen, _plans, _stored  # noqa: F401
from surp._error import Error
from surp._streams import dump, load
from surp._surp import Reader, Schema, Writer, __version__, dumps, loads, read

__all__ = [
    "Error",
    "Reader",
    "Schema",
    "Writer",
    "__version__",
    "dump",
    "dumps",
    "load",
    "loads",
    "read",
]
