"""Enums with values, other libraries' models, aliases and `default`."""

import enum
import io
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction
from http import HTTPStatus
from typing import Literal

import attrs
import msgspec
import pydantic
import pytest
from support import refused

import surp


class Level(enum.StrEnum):
    LOW = "low"
    HIGH = "high"


def again(value, annotation):
    return surp.loads(surp.dumps(value), annotation)


def test_enums_of_numbers_and_text_are_their_values_and_their_names_still_read():
    assert surp.dumps([HTTPStatus.NOT_FOUND, Level.LOW]) == surp.dumps([404, "low"])
    assert again([404, "NOT_FOUND"], list[HTTPStatus]) == [HTTPStatus.NOT_FOUND] * 2
    assert again(["low", "LOW"], list[Literal[Level.LOW]]) == [Level.LOW] * 2
    with refused("UnknownVariant"):
        again(1, HTTPStatus)


def test_a_schema_takes_the_name_for_an_enum_and_the_value_for_anything_else():
    class State(enum.IntEnum):
        Idle = 1
        Busy = 0
        Gone = 2

    schema = surp.Schema.parse(
        "root (State, u8, Level, Map<String, Serde>); enum State { Idle, Busy, Done }"
        "enum Level { low, high }"
    )
    record = [State.Idle, State.Idle, Level.HIGH, {Level.LOW: [State.Busy]}]
    assert schema.decode(schema.encode(record)) == ["Idle", 1, "high", {"low": [0]}]
    with pytest.raises(surp.Error, match="Gone"):
        schema.encode([State.Gone, *record[1:]])


def test_a_number_tells_records_apart():
    @dataclass
    class Found:
        status: Literal[HTTPStatus.OK]

    @dataclass
    class Missing:
        status: Literal[HTTPStatus.NOT_FOUND]

    assert again(Missing(HTTPStatus.NOT_FOUND), Found | Missing) == Missing(HTTPStatus.NOT_FOUND)


def test_missing_takes_a_name_that_a_newer_program_wrote():
    class State(enum.Enum):
        Unknown = 0
        Idle = 1

        @classmethod
        def _missing_(cls, value):
            return cls.Unknown

    assert again(["Idle", "Draining"], list[State]) == [State.Idle, State.Unknown]


def test_a_union_takes_the_first_member_that_fits():
    assert again("00123", str | Decimal) == "00123"
    assert again("00123", Decimal | str) == Decimal(123)
    assert again(["2031-01-01", "1"], list[date | str | Decimal]) == [date(2031, 1, 1), "1"]


Setting = date | list["Setting"] | dict[str, "Setting"]


@dataclass
class Profile:
    settings: Setting


def test_an_alias_may_name_itself():
    settings = {"a": [[{"b": [date(2031, 1, 1)]}]]}
    assert again(settings, Setting) == settings
    assert again(Profile(settings), Profile) == Profile(settings)
    assert again([Profile([])], list["Profile"]) == [Profile([])]
    with pytest.raises(TypeError, match="Nowhere"):
        again([], list["Nowhere"])  # noqa: F821


@dataclass
class Job:
    name: str
    wait: timedelta
    tries: int = 3


@attrs.define
class AttrsJob:
    name: str = attrs.field(alias="title")
    wait: timedelta
    tries: int = 3


class MsgspecJob(msgspec.Struct):
    name: str
    wait: timedelta
    tries: int = 3


class PydanticJob(pydantic.BaseModel):
    name: str = pydantic.Field(alias="title")
    wait: timedelta
    tries: int = 3
    password: str = pydantic.Field("secret", exclude=True)


@pytest.mark.parametrize("cls", [AttrsJob, MsgspecJob, PydanticJob])
def test_a_model_is_a_struct(cls):
    job = again({"name": "a", "wait": timedelta(1)}, cls)
    assert (type(job), job.name, job.wait, job.tries) == (cls, "a", timedelta(1), 3)
    assert surp.dumps(job) == surp.dumps(Job("a", timedelta(1)))
    with refused("MissingField"):
        again({"name": "a"}, cls)


def test_msgspec_keeps_its_tags_and_its_names():
    class Get(msgspec.Struct, tag=True, rename="camel"):
        user_id: int

    class Delete(Get):
        pass

    assert again(Delete(1), None) == {"type": "Delete", "userId": 1}
    assert again([Get(1), Delete(1)], list[Get | Delete]) == [Get(1), Delete(1)]


def test_pydantic_keeps_extra_fields_and_roots_and_validates():
    class Days(pydantic.RootModel[list[date]]):
        pass

    class Site(pydantic.BaseModel, extra="allow"):
        url: pydantic.HttpUrl
        closed: Days
        visits: pydantic.PositiveInt = 1

    site = Site(url="https://example.org/", closed=[date(2031, 1, 1)], note="new")
    assert surp.loads(surp.dumps(site, default=str), Site) == site
    with refused("InvalidValue"):
        again({"url": "https://example.org/", "closed": [], "visits": 0}, Site)


def test_default_gives_what_to_write_for_any_other_object(tmp_path):
    record, plain = [Fraction(1, 3), date(2031, 1, 1)], ["1/3", "2031-01-01"]
    surp.dump(record, file := io.BytesIO(), default=str)
    assert file.getvalue() == surp.dumps(record, default=str) == surp.dumps(plain)

    schema = surp.Schema.parse("root Vec<String>;")
    assert schema.encode(record, default=str) == schema.encode(plain)
    with surp.Writer(tmp_path / "log", default=str) as log:
        log.write(record)
    assert list(surp.read(tmp_path / "log")) == [plain]

    with refused("DepthLimit"):
        surp.dumps(object(), default=lambda it: it)
