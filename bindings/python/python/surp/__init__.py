"""Surp: a small, fast binary format whose stored data survives changes to your types."""

from surp._error import Error
from surp._surp import __version__

__all__ = [
    "Error",
    "__version__",
]
