"""The fields of attrs classes, msgspec structs and pydantic models, without importing those."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from surp._restore import with_later_fields


@dataclass
class Member:
    """A field that is stored as ``name``. Without an ``annotation``, the class's own counts."""

    name: str
    attribute: str
    has_default: bool
    annotation: Any = None


@dataclass
class Model:
    """``build`` takes the stored fields as keyword arguments."""

    members: list[Member]
    build: Callable[..., Any]
    # A field that names the class, and its value.
    tag: dict[str, str | int] = field(default_factory=dict)
    keeps_unknown: bool = False
    # Whether `build` converts the values of classes that Surp does not know.
    converts: bool = False

    def entries(self, instance: Any) -> dict[str, Any]:
        """All that is stored of ``instance``."""
        own = {member.name: getattr(instance, member.attribute) for member in self.members}
        return {**self.tag, **own, **(instance.model_extra if self.keeps_unknown else {})}


def model_of(cls: Any) -> Model | None:
    if hasattr(cls, "__attrs_attrs__"):
        return _of_attrs(cls)
    if hasattr(cls, "__struct_encode_fields__"):
        return _of_msgspec(cls)
    if hasattr(cls, "__pydantic_root_model__"):
        return _of_pydantic(cls)
    return None


def _of_attrs(cls: Any) -> Model:
    own, nothing = cls.__attrs_attrs__, sys.modules["attr"].NOTHING
    members = [
        Member(it.name, it.name, it.default is not nothing or not it.init, _attrs_type(it))
        for it in own
    ]
    keywords = {it.name: it.alias for it in own}

    def build(**fields: object) -> object:
        return cls(**{keywords[name]: value for name, value in fields.items()})

    return Model(members, with_later_fields(build, [it.name for it in own if not it.init]))


def _attrs_type(attribute: Any) -> Any:
    """``attr.ib(type=int)`` leaves no annotation on the class."""
    return attribute.type if isinstance(attribute.type, type) else None


def _of_msgspec(cls: Any) -> Model:
    attributes = dict(zip(cls.__struct_encode_fields__, cls.__struct_fields__, strict=True))
    # The defaults are those of the last fields.
    defaults = dict(zip(reversed(attributes), reversed(cls.__struct_defaults__), strict=False))
    nothing = sys.modules["msgspec"].NODEFAULT
    members = [
        Member(name, attribute, defaults.get(name, nothing) is not nothing)
        for name, attribute in attributes.items()
    ]

    def build(**fields: object) -> object:
        return cls(**{attributes[name]: it for name, it in fields.items() if name in attributes})

    config = cls.__struct_config__
    return Model(members, build, {config.tag_field: config.tag} if config.tag_field else {})


def _of_pydantic(cls: Any) -> Model:
    # A model that names a later class is not complete until it is first used.
    cls.model_rebuild(raise_errors=False)
    own = cls.model_fields
    members = [
        Member(name, name, not it.is_required(), it.annotation)
        for name, it in own.items()
        if not it.exclude
    ]
    has_aliases = any(it.validation_alias or it.alias for it in own.values())
    settings = {"by_alias": False, "by_name": True} if has_aliases else {}

    def build(**fields: object) -> object:
        stored = fields["root"] if cls.__pydantic_root_model__ else fields
        return cls.model_validate(stored, **settings)

    keeps_unknown = cls.model_config.get("extra") == "allow"
    return Model(members, build, keeps_unknown=keeps_unknown, converts=True)
