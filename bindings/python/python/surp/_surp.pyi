from collections.abc import Callable, Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from types import GenericAlias
from typing import Any, Generic, Literal, Self, TypeAlias, TypeVar, final, overload

from _typeshed import ReadableBuffer

from surp._nodes import Node

_T = TypeVar("_T")
_Path: TypeAlias = str | PathLike[str]
_Default: TypeAlias = Callable[[Any], object] | None

__version__: str

def dumps(
    obj: object,
    dedup: bool = False,
    sort_keys: bool = False,
    *,
    default: _Default = None,
    max_depth: int = ...,
) -> bytes: ...
@overload
def loads(
    data: ReadableBuffer, type: type[_T], *, max_depth: int = ..., max_alloc: int | None = None
) -> _T: ...
@overload
def loads(
    data: ReadableBuffer, type: Any = None, *, max_depth: int = ..., max_alloc: int | None = None
) -> Any: ...
@overload
def read(
    path: _Path | Iterable[_Path],
    type: type[_T],
    *,
    salvage: bool = False,
    allow_unfinished: bool = False,
    max_depth: int = ...,
    max_alloc: int | None = None,
    max_block_size: int = ...,
) -> Reader[_T]: ...
@overload
def read(
    path: _Path | Iterable[_Path],
    type: Any = None,
    *,
    salvage: bool = False,
    allow_unfinished: bool = False,
    max_depth: int = ...,
    max_alloc: int | None = None,
    max_block_size: int = ...,
) -> Reader[Any]: ...

@final
class Schema:
    @staticmethod
    def parse(text: str) -> Schema: ...
    @property
    def fingerprint(self) -> int: ...
    def encode(
        self,
        obj: object,
        dedup: bool = False,
        sort_keys: bool = False,
        *,
        default: _Default = None,
        max_depth: int = ...,
    ) -> bytes: ...
    @overload
    def decode(
        self,
        data: ReadableBuffer,
        type: type[_T],
        *,
        max_depth: int = ...,
        max_alloc: int | None = None,
    ) -> _T: ...
    @overload
    def decode(
        self,
        data: ReadableBuffer,
        type: Any = None,
        *,
        max_depth: int = ...,
        max_alloc: int | None = None,
    ) -> Any: ...

@final
class Reader(Generic[_T]):
    @property
    def schema(self) -> Schema | None: ...
    @property
    def damage(self) -> list[str]: ...
    def close(self) -> None: ...
    def __iter__(self) -> Self: ...
    def __next__(self) -> _T: ...
    def __enter__(self) -> Self: ...
    def __exit__(self, *_exception: object) -> None: ...
    @classmethod
    def __class_getitem__(cls, key: Any) -> GenericAlias: ...

@final
class Writer:
    def __new__(
        cls,
        path: _Path,
        schema: Schema | None = None,
        *,
        append: bool = False,
        compression: Literal["none", "lz4", "zstd"] | None = None,
        dedup: bool = False,
        sort_keys: bool = False,
        default: _Default = None,
        block_size: int | None = None,
        repair: bool = False,
        max_depth: int = ...,
        max_block_size: int = ...,
    ) -> Self: ...
    @property
    def side_file(self) -> Path | None: ...
    @property
    def file_len(self) -> int: ...
    def write(self, record: object) -> None: ...
    def flush(self) -> None: ...
    def sync(self) -> None: ...
    def close(self) -> None: ...
    def __enter__(self) -> Self: ...
    def __exit__(self, *exception: object) -> None: ...

@final
class ArrowStream:
    @property
    def column_names(self) -> list[str]: ...
    def select(self, columns: Sequence[str]) -> ArrowStream: ...
    def head(self, rows: int) -> ArrowStream: ...
    def read_all(self) -> ArrowTable: ...
    def _parts(self, max_bytes: int) -> list[_Part]: ...
    def __iter__(self) -> Iterator[ArrowTable]: ...
    def __arrow_c_schema__(self) -> object: ...
    def __arrow_c_stream__(self, requested_schema: object = None) -> object: ...

@final
class ArrowTable:
    @property
    def num_rows(self) -> int: ...
    def __arrow_c_schema__(self) -> object: ...
    def __arrow_c_stream__(self, requested_schema: object = None) -> object: ...

# The rest is for the package's own use.

_Part: TypeAlias = tuple[_Path, int, int, list[str] | None]

def open_parts(
    parts: Sequence[_Part],
    schema: object,
    threads: int | None,
    time_unit: str | None,
    allow_unfinished: bool,
) -> ArrowStream: ...
def write_table(
    path: _Path,
    table: object,
    schema: str | None,
    compression: str | None,
    dedup: bool,
) -> None: ...
def message_len(prefix: bytes) -> int | None: ...

@final
class Form:
    @staticmethod
    def record(fields: list[tuple[str, str]]) -> Form: ...
    @staticmethod
    def valued() -> Form: ...
    @staticmethod
    def some() -> Form: ...
    @staticmethod
    def variants(names: list[str]) -> Form: ...
    @staticmethod
    def converted(convert: Callable[[Any], object]) -> Form: ...
    @staticmethod
    def numbers() -> Form: ...

@final
class Plan:
    def __new__(cls, nodes: list[Node]) -> Self: ...
