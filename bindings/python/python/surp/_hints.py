"""Finds what annotations stand for: their strings, their type variables and their aliases."""

import dataclasses
import sys
import typing
from collections.abc import Iterator
from typing import Any, ForwardRef, TypeVar, get_args, get_origin, get_type_hints

from surp._models import model_of


def optional_keys(cls: Any) -> set[str]:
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


def hints_of(cls: Any, arguments: tuple[Any, ...]) -> dict[str, Any]:
    """The annotations of a class, with the arguments of it and of its generic bases filled in."""
    hints = _resolved(cls)
    for base in vars(cls).get("__orig_bases__", ()):
        if (origin := get_origin(base)) and (dataclasses.is_dataclass(origin) or model_of(origin)):
            inherited = hints_of(origin, get_args(base))
            hints |= {key: it for key, it in inherited.items() if key not in cls.__annotations__}
    parameters = getattr(cls, "__parameters__", ())
    return {name: substitute(hint, parameters, arguments) for name, hint in hints.items()}


def substitute(hint: Any, parameters: tuple[Any, ...], arguments: tuple[Any, ...]) -> Any:
    given = dict(zip(parameters, arguments, strict=False))
    if isinstance(hint, TypeVar):
        return given.get(hint, hint)
    if given and get_origin(hint) and (free := getattr(hint, "__parameters__", ())):
        return hint[tuple(given.get(parameter, parameter) for parameter in free)]
    return hint


def text_of(annotation: Any) -> str | None:
    """The source of an annotation that was written as a string."""
    if isinstance(annotation, ForwardRef):
        return annotation.__forward_arg__
    return annotation if isinstance(annotation, str) else None


def has_text(annotation: Any) -> bool:
    return any(text_of(part) is not None for part in _parts(annotation))


def evaluate(text: str, modules: tuple[str, ...]) -> Any:
    """What ``text`` stands for, given the globals of ``modules``. The first of them counts most."""
    names: dict[str, Any] = {}
    for module in reversed(modules):
        names |= getattr(sys.modules.get(module), "__dict__", {})
    try:
        return eval(text, names)
    except (NameError, SyntaxError) as error:
        raise TypeError(f"cannot read a value as {text!r}: {error}") from error


def home_of(annotation: Any) -> str:
    """The module where an alias that names itself is defined, or else that of Surp's caller.

    A string within an alias does not know its module, as one within a class does.
    """
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    caller: str = frame.f_globals.get("__name__", "")
    parts = list(_parts(annotation))
    texts = {text for part in parts if (text := text_of(part))}
    for name in (caller, *sys.modules):
        own = getattr(sys.modules.get(name), "__dict__", {})
        if any(own.get(text) is part for text in texts & own.keys() for part in parts):
            return name
    return caller


def _parts(annotation: Any) -> Iterator[Any]:
    yield annotation
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is not typing.Literal:
        for argument in arguments[:1] if origin is typing.Annotated else arguments:
            yield from _parts(argument)
