"""Compiles the annotation that is given as ``type=``."""

import dataclasses
import sys
import typing
from collections import Counter, OrderedDict, abc, defaultdict, deque
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from functools import lru_cache, partial
from ipaddress import IPv4Address, IPv6Address
from pathlib import PurePath
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints
from uuid import UUID

from surp import _restore, _times
from surp._nodes import Convert, Entries, Field, Items, Node, Record, Scalar, Step
from surp._surp import Plan

_PLAIN: dict[type, Scalar] = {
    NoneType: "null",
    bool: "boolean",
    int: "integer",
    float: "real",
    str: "text",
    bytes: "binary",
}
_QUALIFIERS = (typing.Annotated, typing.Final, typing.Required, typing.NotRequired)
# A `defaultdict`'s factory is not stored, but with values of these classes it is the class.
_FACTORIES = (int, float, str, list, set, dict, deque, Counter)


def plan_of(annotation: Any) -> Plan:
    try:
        hash(annotation)
    except TypeError:
        # The metadata of `Annotated` can be anything.
        return _plan_of.__wrapped__(*_identity(annotation))
    return _plan_of(*_identity(annotation))


def _identity(annotation: Any) -> tuple[Any, str]:
    """Unions are equal in any order, but the first member that fits a value reads it."""
    return annotation, "" if isinstance(annotation, type) else repr(annotation)


@lru_cache(maxsize=256)
def _plan_of(annotation: Any, _spelling: str) -> Plan:
    compiler = _Compiler()
    compiler.index(annotation)
    return Plan(compiler.nodes)


class _Compiler:
    def __init__(self) -> None:
        self.annotations: list[tuple[Any, str]] = []
        self.nodes: list[Node] = []

    def index(self, annotation: Any) -> int:
        """The node for ``annotation``. It is listed before it is filled in, so it can recur."""
        if (identity := _identity(annotation)) in self.annotations:
            return self.annotations.index(identity)
        index, node = len(self.nodes), Node(_name(annotation))
        self.annotations.append(identity)
        self.nodes.append(node)
        union = _Union(self, node)
        union.add(annotation)
        union.finish()
        return index


class _Union:
    """Fills in one node. Any annotation is a union, if only of one member."""

    def __init__(self, compiler: _Compiler, node: Node) -> None:
        self.index, self.node = compiler.index, node
        self.scalars: dict[Scalar, list[Convert | None]] = defaultdict(list)
        # What a member also accepts, unless that is another member's own form.
        self.spare_scalars: dict[Scalar, Convert] = {}
        self.spare_items: Items | None = None

    def finish(self) -> None:
        for kind, convert in self.spare_scalars.items():
            self.scalars.setdefault(kind, [convert])
        for kind, members in self.scalars.items():
            converts = [convert for convert in members if convert is not None]
            is_alone = len(members) == 1
            step = Step(members[0] if is_alone else _restore.first_of(converts, None in members))
            setattr(self.node, kind, step)
        self.node.items = self.node.items or self.spare_items

    def add(self, annotation: Any) -> None:
        origin, arguments = get_origin(annotation) or annotation, get_args(annotation)
        if annotation is Any or annotation is object or isinstance(annotation, TypeVar):
            self.node.is_any, self.node.null = True, Step()
        elif origin in _QUALIFIERS:
            self.add(arguments[0] if arguments else Any)
        elif origin is Union or origin is UnionType:
            for member in arguments:
                self.add(member)
        elif origin is Literal:
            self.add_literal(arguments)
        elif isinstance(annotation, typing.NewType):
            self.add(annotation.__supertype__)
        elif isinstance(annotation, dataclasses.InitVar):
            self.add(annotation.type)
        elif type(origin).__name__ == "TypeAliasType":
            self.add(_substitute(origin.__value__, origin.__type_params__, arguments))
        elif origin is tuple and getattr(annotation, "__args__", None) == ():
            self.claim_lists()
            self.node.items = Items([], None, 0, Step(tuple))
        elif annotation is None:
            self.add(NoneType)
        elif not isinstance(origin, type) or not self.add_class(origin, arguments):
            raise TypeError(f"cannot read a value as {annotation!r}")

    def add_literal(self, values: tuple[Any, ...]) -> None:
        by_kind: dict[Scalar, dict[Any, object]] = defaultdict(dict)
        for value in values:
            stored = value.name if isinstance(value, Enum) else value
            by_kind[_PLAIN[type(stored)]][stored] = value
        for kind, allowed in by_kind.items():
            self.scalars[kind].append(_restore.one_of(allowed, "InvalidValue"))

    def add_class(self, cls: Any, arguments: tuple[Any, ...]) -> bool:
        return (
            self.add_record(cls, arguments)
            or self.add_numpy(cls, arguments)
            or self.add_scalar(cls)
            or self.add_time(cls)
            or self.add_collection(cls, arguments)
        )

    def add_scalar(self, cls: Any) -> bool:
        if issubclass(cls, Enum):
            self.scalars["text"].append(_restore.member(cls))
            return True
        if issubclass(cls, Decimal):
            self.scalars["text"].append(_restore.decimal)
            self.spare_scalars |= {"integer": _restore.decimal, "real": _restore.decimal}
        elif issubclass(cls, UUID):
            self.scalars["text"].append(cls)
            self.spare_scalars["binary"] = lambda data: cls(bytes=data)
        elif issubclass(cls, IPv4Address | IPv6Address | PurePath):
            self.scalars["text"].append(cls)
        elif cls is bytearray or cls is memoryview:
            self.scalars["binary"].append(cls)
        elif base := next((base for base in _PLAIN if issubclass(cls, base)), None):
            self.scalars[_PLAIN[base]].append(None if cls is base else cls)
        else:
            return False
        if issubclass(cls, float):
            self.spare_scalars["integer"] = cls
        elif issubclass(cls, bytes | bytearray | memoryview):
            # serde writes a `Vec<u8>` as a list.
            self.spare_items = Items([], self.index(int), 0, Step(lambda it: cls(bytes(it))))
        return True

    def add_time(self, cls: Any) -> bool:
        if cls is datetime:
            self.scalars["text"].append(_times.parse_datetime)
            fields = {"secs_since_epoch": int, "nanos_since_epoch": int}
            self.add_fields("datetime", fields, set(), _times.from_system_time)
        elif cls is date or cls is time:
            self.scalars["text"].append(cls.fromisoformat)
        elif cls is timedelta:
            self.add_fields("timedelta", {"secs": int, "nanos": int}, set(), _times.join)
            # chrono's `TimeDelta` is a pair.
            pair = [self.index(int)] * 2
            self.spare_items = Items(pair, None, 2, Step(lambda it: _times.join(*it)))
        else:
            return False
        return True

    def add_numpy(self, cls: Any, arguments: tuple[Any, ...]) -> bool:
        if (numpy := sys.modules.get("numpy")) is None:
            return False
        if cls is numpy.ndarray:
            [dtype] = get_args(arguments[1]) or [Any] if arguments else [Any]
            dtype = get_origin(dtype) or dtype
            self.claim_lists()
            is_given = isinstance(dtype, type) and issubclass(dtype, numpy.generic)
            self.node.numbers = _restore.array(dtype if is_given else None)
        elif issubclass(cls, numpy.floating):
            self.scalars["real"].append(_restore.number(cls))
            self.spare_scalars["integer"] = _restore.number(cls)
        elif issubclass(cls, numpy.integer):
            self.scalars["integer"].append(_restore.number(cls))
        elif cls is numpy.bool_:
            self.scalars["boolean"].append(cls)
        else:
            return False
        return True

    def add_collection(self, cls: Any, arguments: tuple[Any, ...]) -> bool:
        first, second, *_ = (*arguments, Any, Any)
        if issubclass(dict, cls) and issubclass(cls, abc.Mapping):
            self.add_entries(first, second, None)
        elif cls is OrderedDict:
            self.add_entries(first, second, cls)
        elif cls is Counter:
            self.add_entries(first, int, cls)
        elif cls is defaultdict:
            values = get_origin(second) or second
            self.add_entries(first, second, partial(cls, values if values in _FACTORIES else None))
        elif cls is tuple and arguments and ... not in arguments:
            self.add_items([*arguments], None, len(arguments), tuple)
        elif cls is tuple or cls is deque:
            self.add_items([], first, 0, cls)
        elif issubclass(list, cls) and issubclass(cls, abc.Iterable):
            self.add_items([], first, 0, None)
        elif cls in (set, frozenset, abc.Set, abc.MutableSet):
            self.add_items([], first, 0, cls if cls is frozenset else set)
        else:
            return False
        return True

    def add_entries(self, key: Any, value: Any, then: Convert | None) -> None:
        if self.node.entries:
            raise TypeError(f"the dicts of {self.node.name} cannot be told apart")
        self.node.entries = Entries(self.index(key), self.index(value), Step(then))

    def add_items(self, first: list[Any], rest: Any, least: int, then: Convert | None) -> None:
        self.claim_lists()
        rest = None if first else self.index(rest)
        are_keys = then in (set, frozenset)
        self.node.items = Items([*map(self.index, first)], rest, least, Step(then), are_keys)

    def claim_lists(self) -> None:
        if self.node.items or self.node.numbers:
            raise TypeError(f"the lists of {self.node.name} cannot be told apart")

    def add_record(self, cls: Any, arguments: tuple[Any, ...]) -> bool:
        if dataclasses.is_dataclass(cls):
            self.add_dataclass(cls, _hints(cls, arguments))
        elif issubclass(cls, dict) and hasattr(cls, "__required_keys__"):
            self.add_fields(cls.__name__, _hints(cls, arguments), _optional_keys(cls), dict)
        elif issubclass(cls, tuple) and hasattr(cls, "_fields"):
            self.add_named_tuple(cls, _hints(cls, arguments))
        else:
            return False
        return True

    def add_dataclass(self, cls: Any, hints: dict[str, Any]) -> None:
        declared = cls.__dataclass_fields__
        stored = {field.name for field in dataclasses.fields(cls)}
        fields = {
            name: hints[name]
            for name in declared
            if name in stored or isinstance(hints[name], dataclasses.InitVar)
        }
        optional = {name for name in fields if _has_default(declared[name])}
        self.add_fields(cls.__name__, fields, optional, _restore.instance(cls))

    def add_named_tuple(self, cls: Any, hints: dict[str, Any]) -> None:
        fields = {name: hints.get(name, Any) for name in cls._fields}
        least = len(fields) - len(cls._field_defaults)
        self.add_items([*fields.values()], Any, least, lambda items: cls(*items))
        self.add_fields(cls.__name__, fields, set(cls._field_defaults), cls)

    def add_fields(
        self, name: str, hints: dict[str, Any], optional: set[str], build: abc.Callable[..., Any]
    ) -> None:
        fields = {
            key: Field(sys.intern(key), position, self.index(hint), key in optional, _tags(hint))
            for position, (key, hint) in enumerate(hints.items())
        }
        self.node.records.append(Record(name, fields, build))


def _has_default(field: dataclasses.Field[Any]) -> bool:
    defaults = (field.default, field.default_factory)
    return not field.init or any(default is not dataclasses.MISSING for default in defaults)


def _optional_keys(cls: Any) -> set[str]:
    """``__optional_keys__`` alone cannot see into annotations that are strings."""
    marks = {key: get_origin(it) for key, it in _resolved(cls, include_extras=True).items()}
    return {
        key
        for key, mark in marks.items()
        if mark is typing.NotRequired
        or (key in cls.__optional_keys__ and mark is not typing.Required)
    }


def _resolved(cls: Any, include_extras: bool = False) -> dict[str, Any]:
    """Strings may name what no module has: a class in a function, and the classes within one."""
    names: dict[str, Any] = {}
    for base in reversed(cls.__mro__):
        names |= {name: it for name, it in vars(base).items() if _is_defined_in(it, base)}
    names |= {it.__name__: it for it in (cls, *getattr(cls, "__type_params__", ()))}
    try:
        return get_type_hints(cls, localns=names, include_extras=include_extras)
    except NameError as error:
        raise TypeError(f"cannot read a value as {cls.__name__}: {error}") from error


def _is_defined_in(member: object, cls: type) -> bool:
    return isinstance(member, type) and member.__qualname__.startswith(f"{cls.__qualname__}.")


def _hints(cls: Any, arguments: tuple[Any, ...]) -> dict[str, Any]:
    """The annotations of a class, with the arguments of it and of its generic bases filled in."""
    hints = _resolved(cls)
    for base in vars(cls).get("__orig_bases__", ()):
        if dataclasses.is_dataclass(origin := get_origin(base)):
            inherited = _hints(origin, get_args(base))
            hints |= {key: it for key, it in inherited.items() if key not in cls.__annotations__}
    parameters = getattr(cls, "__parameters__", ())
    return {name: _substitute(hint, parameters, arguments) for name, hint in hints.items()}


def _substitute(hint: Any, parameters: tuple[Any, ...], arguments: tuple[Any, ...]) -> Any:
    given = dict(zip(parameters, arguments, strict=False))
    if isinstance(hint, TypeVar):
        return given.get(hint, hint)
    if given and get_origin(hint) and (free := getattr(hint, "__parameters__", ())):
        return hint[tuple(given.get(parameter, parameter) for parameter in free)]
    return hint


def _tags(hint: Any) -> list[str]:
    values = get_args(hint) if get_origin(hint) is Literal else ()
    names = [value.name if isinstance(value, Enum) else value for value in values]
    return names if all(isinstance(name, str) for name in names) else []


def _name(annotation: Any) -> str:
    """As it was written, more or less."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Union or origin is UnionType:
        return " | ".join(map(_name, arguments))
    if origin is not None and arguments:
        return f"{_name(origin)}[{', '.join(map(_name, arguments))}]"
    if annotation is NoneType or annotation is ...:
        return "None" if annotation is NoneType else "..."
    return str(getattr(annotation, "__name__", repr(annotation)))
