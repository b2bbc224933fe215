"""``dumps`` and ``loads`` beside other libraries."""

import base64
import gc
import gzip
import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import cbor2
import msgpack
import msgspec
import orjson
import ormsgpack

import datasets
import surp
from cases import Case, Figure

LOADS = Figure("loads ÷ the fastest peer", must=0.9, aim=0.7)
DUMPS = Figure("dumps ÷ the fastest peer", must=1.1, aim=0.9)
PEERS = ("msgspec", "ormsgpack", "orjson")


class Library(NamedTuple):
    dumps: Callable[[Any], Any]
    loads: Callable[[Any], Any]
    has_bytes: bool = True


# Each through its fastest calls, with a reused encoder or decoder where it has one.
LIBRARIES = {
    "surp": Library(surp.dumps, surp.loads),
    "msgspec": Library(msgspec.msgpack.Encoder().encode, msgspec.msgpack.Decoder().decode),
    "ormsgpack": Library(ormsgpack.packb, ormsgpack.unpackb),
    "orjson": Library(orjson.dumps, orjson.loads, has_bytes=False),
    "msgpack": Library(msgpack.Packer().pack, msgpack.unpackb),
    "cbor2": Library(cbor2.dumps, cbor2.loads),
    "json": Library(json.JSONEncoder(separators=(",", ":")).encode, json.loads, has_bytes=False),
}


def read_json(path: Path) -> Any:
    data = path.read_bytes()
    return json.loads(gzip.decompress(data) if path.suffix == ".gz" else data)


def cases(mode: str, documents: dict[str, Any]) -> Iterator[Case]:
    for name, generate in datasets.generators(mode).items():
        yield from _compare(name, generate())
    for name, document in documents.items():
        yield from _compare(name, document)


def with_base64(value: Any) -> Any:
    """JSON has no bytes. It is given them as text, and is not charged for the conversion."""
    return json.loads(json.dumps(value, default=lambda data: base64.b64encode(data).decode()))


def _compare(dataset: str, value: Any) -> Iterator[Case]:
    # Any other value is the same objects for all, so that none has them closer together in memory.
    as_json = with_base64(value) if dataset == "binary_blobs" else value
    writes, reads, sizes = {}, {}, {}
    for name, library in LIBRARIES.items():
        given = value if library.has_bytes else as_json
        message = library.dumps(given)
        if library.loads(message) != given:
            raise ValueError(f"{name} does not give {dataset} back")
        writes[name] = partial(library.dumps, given)
        reads[name] = partial(_load_and_collect, library.loads, message)
        sizes[name] = len(message)
    yield Case(DUMPS, dataset, writes, PEERS, sizes)
    yield Case(LOADS, dataset, reads, PEERS, sizes)


def _load_and_collect(loads: Callable[[Any], Any], message: Any) -> object:
    """Surp holds the cycle collector back, so the collection that is then due counts too."""
    value = loads(message)
    gc.collect(0)
    return value
