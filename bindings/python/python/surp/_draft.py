"""Replaces a file whole or not at all."""

import errno
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress


@contextmanager
def draft_of(path: str) -> Iterator[str]:
    """Names a file to write, which takes the place of `path` unless the block raises."""
    with suppress(FileNotFoundError):
        mode = os.stat(path).st_mode
        if not stat.S_ISREG(mode) or _is_descriptor(path):
            raise OSError(errno.EINVAL, "only a plain file can be replaced", path)
        if not mode & 0o222:
            raise PermissionError(errno.EACCES, "the file is read-only", path)

    target = os.path.realpath(path)
    try:
        scratch = tempfile.TemporaryDirectory(prefix=".surp-", dir=os.path.dirname(target))
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from None
    with scratch as folder:
        draft = os.path.join(folder, "draft")
        yield draft
        with suppress(FileNotFoundError):
            shutil.copymode(target, draft)
        os.replace(draft, target)
    _sync_folder(os.path.dirname(target))


def _sync_folder(folder: str) -> None:
    """Makes a rename durable. Windows, some file systems and unlistable folders refuse."""
    try:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
    except OSError as error:
        if error.errno not in (errno.EACCES, errno.EPERM, errno.EINVAL, errno.ENOTSUP):
            raise


def _is_descriptor(path: str) -> bool:
    """Whether it leads to an open file, as `/dev/stdout` does. That may be a log to add to."""
    folder = os.path.realpath(os.path.dirname(path))
    if folder == "/dev/fd" or folder.startswith("/proc/"):
        return True
    return os.path.islink(path) and _is_descriptor(os.path.join(folder, os.readlink(path)))
