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
from typing import Any, Literal, TypeVar, Union, get_args, get_origin
from uuid import UUID

from surp import _hints, _restore, _times
from surp._models import Model, model_of
from surp._nodes import Convert, Entries, Field, Items, Node, Record, Scalar, Step, Wrapper
from surp._some import Some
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
    compile_plan: abc.Callable[..., Any] = _plan_of
    try:
        hash(annotation)
    except TypeError:
        # The metadata of `Annotated` can be anything.
        compile_plan = _plan_of.__wrapped__
    identity = _identity(annotation)
    plan: Plan = compile_plan(*identity) or compile_plan(*identity, _hints.home_of(annotation))
    return plan


def _identity(annotation: Any) -> tuple[Any, str]:
    """Unions are equal in any order, but the first member that fits a value reads it."""
    return annotation, "" if isinstance(annotation, type) else repr(annotation)


@lru_cache(maxsize=256)
def _plan_of(annotation: Any, _spelling: str, module: str | None = None) -> Plan | None:
    """``None`` if it takes a ``module`` to tell what the annotation's strings stand for."""
    if module is None and _hints.has_text(annotation):
        return None
    compiler = _Compiler()
    compiler.index(annotation, _Scope((module,) if module else ()))
    return Plan(compiler.nodes)


class _Scope(typing.NamedTuple):
    """Where an annotation stands."""

    # Those whose globals its strings may name.
    modules: tuple[str, ...]
    # In a pydantic model, which reads the classes that Surp does not know.
    takes_any_class: bool = False

    @classmethod
    def within(cls, owner: type, takes_any_class: bool = False) -> "_Scope":
        return cls(tuple(base.__module__ for base in owner.__mro__), takes_any_class)


class _Compiler:
    def __init__(self) -> None:
        self.annotations: list[tuple[Any, str, _Scope]] = []
        self.nodes: list[Node] = []

    def index(self, annotation: Any, scope: _Scope) -> int:
        """The node for ``annotation``. It is listed before it is filled in, so it can recur."""
        if (identity := (*_identity(annotation), scope)) in self.annotations:
            return self.annotations.index(identity)
        index, node = len(self.nodes), Node(_name(annotation))
        self.annotations.append(identity)
        self.nodes.append(node)
        union = _Union(self, node, scope)
        union.add(annotation)
        union.finish()
        return index


class _Union:
    """Fills in one node. Any annotation is a union, if only of one member."""

    def __init__(self, compiler: _Compiler, node: Node, scope: _Scope) -> None:
        self.compiler, self.node, self.scope = compiler, node, scope
        # An alias can be a member of itself.
        self.members: list[Any] = []
        self.scalars: dict[Scalar, list[Convert | None]] = defaultdict(list)
        # What a member also accepts, unless that is another member's own form.
        self.spare_scalars: dict[Scalar, Convert] = {}
        self.spare_items: Items | None = None

    def index(self, annotation: Any) -> int:
        return self.compiler.index(annotation, self.scope)

    def finish(self) -> None:
        for kind, convert in self.spare_scalars.items():
            self.scalars.setdefault(kind, [convert])
        for kind, members in self.scalars.items():
            setattr(self.node, kind, Step(_restore.first_of(members)))
        self.node.items = self.node.items or self.spare_items

    def add(self, annotation: Any) -> None:
        if annotation in self.members:
            return
        self.members.append(annotation)
        origin, arguments = get_origin(annotation) or annotation, get_args(annotation)
        if (text := _hints.text_of(annotation)) is not None:
            self.add(_hints.evaluate(text, self.scope.modules))
        elif annotation is Some:
            self.node.keeps_some = True
        elif annotation is Any or annotation is object or isinstance(annotation, TypeVar):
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
            self.add(_hints.substitute(origin.__value__, origin.__type_params__, arguments))
        elif origin is tuple and getattr(annotation, "__args__", None) == ():
            self.claim_lists()
            self.node.items = Items([], None, 0, Step(tuple))
        elif annotation is None:
            self.add(NoneType)
        elif not isinstance(origin, type) or not self.add_class(origin, arguments):
            if not self.scope.takes_any_class:
                raise TypeError(f"cannot read a value as {annotation!r}")
            self.add(Any)

    def add_literal(self, values: tuple[Any, ...]) -> None:
        by_kind: dict[Scalar, dict[Any, object]] = defaultdict(dict)
        for value in values:
            for stored in _restore.stored_forms(value):
                by_kind[_PLAIN[type(stored)]].setdefault(stored, value)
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
            if _restore.has_values(cls) and not issubclass(cls, str):
                kind: Scalar = "integer" if issubclass(cls, int) else "real"
                self.scalars[kind].append(_restore.member(cls))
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
            self.scalars["text"].append(date.fromisoformat if cls is date else _times.parse_time)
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
        outer, self.scope = self.scope, _Scope.within(cls)
        try:
            if dataclasses.is_dataclass(cls):
                self.add_dataclass(cls, _hints.hints_of(cls, arguments))
            elif issubclass(cls, dict) and hasattr(cls, "__required_keys__"):
                hints = _hints.hints_of(cls, arguments)
                self.add_fields(cls.__name__, hints, _hints.optional_keys(cls), dict)
            elif issubclass(cls, tuple) and hasattr(cls, "_fields"):
                self.add_named_tuple(cls, _hints.hints_of(cls, arguments))
            elif model := model_of(cls):
                self.scope = _Scope.within(cls, model.converts)
                self.add_model(cls, model, arguments)
            else:
                return False
            return True
        finally:
            self.scope = outer

    def add_dataclass(self, cls: Any, hints: dict[str, Any]) -> None:
        declared = cls.__dataclass_fields__
        stored = {field.name for field in dataclasses.fields(cls)}
        fields = {
            name: hints[name]
            for name in declared
            if name in stored or isinstance(hints[name], dataclasses.InitVar)
        }
        optional = {name for name in fields if _has_default(declared[name])}
        later = [field.name for field in dataclasses.fields(cls) if not field.init]
        self.add_fields(cls.__name__, fields, optional, _restore.with_later_fields(cls, later))

    def add_named_tuple(self, cls: Any, hints: dict[str, Any]) -> None:
        fields = {name: hints.get(name, Any) for name in cls._fields}
        least = len(fields) - len(cls._field_defaults)
        self.add_items([*fields.values()], Any, least, lambda items: cls(*items))
        self.add_fields(cls.__name__, fields, set(cls._field_defaults), cls)

    def add_model(self, cls: Any, model: Model, arguments: tuple[Any, ...]) -> None:
        if getattr(cls, "__pydantic_root_model__", False):
            if self.node.wrapper:
                raise TypeError(f"the root models of {self.node.name} cannot be told apart")
            content = self.index(model.members[0].annotation)
            self.node.wrapper = Wrapper(content, Step(lambda root: model.build(root=root)))
            return
        are_annotated = all(member.annotation for member in model.members)
        hints = {} if are_annotated else _hints.hints_of(cls, arguments)
        fields: dict[str, Any] = {name: Literal[tag] for name, tag in model.tag.items()}
        fields |= {it.name: it.annotation or hints.get(it.attribute, Any) for it in model.members}
        optional = {*model.tag, *(member.name for member in model.members if member.has_default)}
        self.add_fields(cls.__name__, fields, optional, model.build, model.keeps_unknown)

    def add_fields(
        self,
        name: str,
        hints: dict[str, Any],
        optional: set[str],
        build: abc.Callable[..., Any],
        keeps_unknown: bool = False,
    ) -> None:
        fields = {
            key: Field(sys.intern(key), position, self.index(hint), key in optional, _tags(hint))
            for position, (key, hint) in enumerate(hints.items())
        }
        self.node.records.append(Record(name, fields, build, keeps_unknown))


def _has_default(field: dataclasses.Field[Any]) -> bool:
    defaults = (field.default, field.default_factory)
    return not field.init or any(default is not dataclasses.MISSING for default in defaults)


def _tags(hint: Any) -> list[str]:
    values = get_args(hint) if get_origin(hint) is Literal else ()
    forms = [form for value in values for form in _restore.stored_forms(value)]
    return [*map(str, forms)] if all(type(form) in (str, int) for form in forms) else []


def _name(annotation: Any) -> str:
    """As it was written, more or less."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Union or origin is UnionType:
        return " | ".join(map(_name, arguments))
    if origin is not None and arguments:
        return f"{_name(origin)}[{', '.join(map(_name, arguments))}]"
    if text := _hints.text_of(annotation):
        return text
    if annotation is NoneType or annotation is ...:
        return "None" if annotation is NoneType else "..."
    return str(getattr(annotation, "__name__", repr(annotation)))
