"""Finds the files that a path, a glob, a folder or a list of those stands for."""

import errno
import glob
import os
from collections.abc import Iterable
from typing import TypeAlias

StrPath: TypeAlias = str | os.PathLike[str]


def find_files(paths: StrPath | Iterable[StrPath]) -> list[str]:
    """The files in the order given. The matches of a glob or a folder are in order of name."""
    patterns = [paths] if isinstance(paths, str | bytes | os.PathLike) else list(paths)
    if not patterns:
        raise ValueError("there are no paths to read")
    return [file for pattern in patterns for file in _matches(os.fsdecode(pattern))]


def _matches(pattern: str) -> list[str]:
    """A name that exists is taken as it is, even if it looks like a glob."""
    name = pattern if os.path.exists(pattern) else os.path.expanduser(pattern)
    if os.path.isdir(name):
        matches = glob.glob(os.path.join(glob.escape(name), "**", "*.surp"), recursive=True)
    elif os.path.exists(name):
        return [name]
    else:
        matches = glob.glob(name, recursive=True)
    files = [os.path.realpath(match) for match in sorted(matches) if not os.path.isdir(match)]
    if not files:
        raise FileNotFoundError(errno.ENOENT, "no Surp file matches", pattern)
    # A link such as `current.surp` must not bring its file's records in twice.
    return list(dict.fromkeys(files))
