"""`type=` restores and checks."""

from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import InitVar, dataclass, field
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from enum import Enum, Flag, IntFlag
from pathlib import PurePosixPath
from typing import (
    Annotated,
    Any,
    ClassVar,
    Generic,
    Literal,
    NamedTuple,
    NewType,
    NotRequired,
    TypedDict,
    TypeVar,
)
from uuid import UUID

import numpy as np
import pytest
from numpy.typing import NDArray
from support import refused

import surp

T = TypeVar("T")


class Size(Enum):
    Small = 1
    Large = 2


class Access(IntFlag):
    READ = 1
    WRITE = 2


@dataclass(frozen=True)
class Line:
    sku: str
    count: int = 1

    def __post_init__(self):
        if self.count < 0:
            raise ValueError("a count cannot be negative")


@dataclass(kw_only=True)
class Order:
    limit: ClassVar[int] = 5
    id: int
    note: str | None
    lines: list[Line] = field(default_factory=list)
    total: float = field(init=False, default=0.0)


@dataclass
class Box(Generic[T]):
    first: T
    rest: list[T]


@dataclass
class DateBox(Box[date]):
    pass


@dataclass
class Scaled:
    size: int
    factor: InitVar[int] = 1

    def __post_init__(self, factor):
        self.size *= factor


class Pair(NamedTuple):
    size: Size
    rank: int = 0


class Options(TypedDict):
    size: Size
    seed: "NotRequired[int]"


@dataclass
class Sum:
    terms: list["Sum | Line"]


@dataclass
class Start:
    at: int
    kind: Literal["start"] = "start"


@dataclass
class Stop:
    at: int
    kind: Literal["stop"] = "stop"


@dataclass
class Outer:
    class Kind(Enum):
        Only = 1

    kind: "Kind"


@dataclass
class Heir(Outer):
    pass


@dataclass
class Orphan:
    parent: "Missing"  # noqa: F821


class Layers(Flag):
    TOP = 1
    REST = 6


def restore(value, annotation):
    return surp.loads(surp.dumps(value), annotation)


@pytest.mark.parametrize(
    ("annotation", "value"),
    [
        (list[int | float | str | bool | bytes | None], [1, 1.0, "1", True, b"1", None]),
        (list[UUID | date | datetime | str], ["a", UUID(int=1), date.max, datetime.max]),
        (tuple[Size, Decimal, PurePosixPath], (Size.Large, Decimal("1.50"), PurePosixPath("a"))),
        (tuple[timedelta, ...], (timedelta.min, timedelta.max, timedelta(microseconds=-1))),
        (list[Access], [Access(0), Access(3), Access(9)]),
        (list[Literal[1, True, "a", Size.Small, None]], [1, True, "a", Size.Small, None]),
        (dict[Line, frozenset[Size]], {Line("a"): frozenset([Size.Small])}),
        (dict[tuple[int, int], set], {(1, 2): {(3, 4)}}),
        (Mapping[str, Sequence[Any]], {"a": [{"b": [1]}]}),
        (OrderedDict[Size, deque[bytearray]], OrderedDict({Size.Small: deque([bytearray(b"a")])})),
        (Counter[Size], Counter([Size.Small, Size.Small])),
        (defaultdict[str, list[Size]], defaultdict(list, a=[Size.Large])),
        (Annotated[NewType("Id", UUID), ["unhashable"]], UUID(int=2)),
        (Order, Order(id=1, note="n", lines=[Line("a", 2)])),
        (Box[Size], Box(Size.Small, [Size.Large])),
        (DateBox, DateBox(date.min, [date.max])),
        (tuple[Outer, Heir], (Outer(Outer.Kind.Only), Heir(Outer.Kind.Only))),
        (list[Layers], [Layers.REST, Layers.TOP | Layers.REST]),
        (tuple[tuple[()], tuple], ((), (1,))),
        (Pair, Pair(Size.Small, 3)),
        (list[Options], [{"size": Size.Small}, {"size": Size.Large, "seed": 1}]),
        (Sum, Sum([Line("a"), Sum([Sum([]), Line("b")])])),
        (list[Start | Stop], [Stop(1), Start(2)]),
        (list[Line | dict[str, str]], [Line("a"), {"sku": "a", "other": "b"}]),
        (tuple[np.float32, np.uint8, np.bool_], (np.float32(0.1), np.uint8(7), np.True_)),
        (np.ndarray, np.arange(24, dtype="f4").reshape(2, 3, 4)),
        (list[np.ndarray], [np.array([1, 2**63], "u8"), np.array([-1]), np.array([True])]),
        (NDArray[np.int8], np.array([[-128], [127]], np.int8)),
        (NDArray[np.bool_] | None, np.empty((2, 0), bool)),
    ],
)
def test_a_value_comes_back_as_it_was(annotation, value):
    assert repr(restore(value, annotation)) == repr(value)


def test_the_first_member_of_a_union_that_fits_reads_the_value():
    number, day = Decimal(20200101), date(2020, 1, 1)
    assert (restore("20200101", Decimal | date), restore("20200101", date | Decimal)) == (
        number,
        day,
    )
    assert restore(["20200101"] * 2, tuple[Decimal | date, date | Decimal]) == (number, day)


@pytest.mark.parametrize(
    ("annotation", "stored", "value"),
    [
        (float, 1, 1.0),
        (list[Decimal], [1, 0.1], [Decimal(1), Decimal("0.1")]),
        (bytes, [1, 255], b"\1\xff"),
        (list[int], b"\1\xff", [1, 255]),
        (UUID, bytes(16), UUID(int=0)),
        (datetime, "2031-04-05T06:07:08.123456000Z", datetime(2031, 4, 5, 6, 7, 8, 123456, UTC)),
        (
            datetime,
            {"secs_since_epoch": 60, "nanos_since_epoch": 1000},
            datetime(1970, 1, 1, 0, 1, 0, 1, UTC),
        ),
        (timedelta, [-1, 500_000_000], timedelta(seconds=-0.5)),
        (Order, {"new": [{"a": 1}], 7: [], "id": 1}, Order(id=1, note=None)),
        (Scaled, {"size": 2, "factor": 3}, Scaled(6)),
        (Pair, ["Small"], Pair(Size.Small)),
        (Pair, {"size": "Small"}, Pair(Size.Small)),
        (np.ndarray, [1, 2.5], np.array([1, 2.5])),
        (NDArray[np.floating], [1], np.array([1.0])),
    ],
)
def test_other_forms_of_a_value_are_read(annotation, stored, value):
    assert repr(restore(stored, annotation)) == repr(value)


def test_a_field_that_init_does_not_take_is_set():
    assert restore({"id": 1, "total": 2.5}, Order).total == 2.5


@pytest.mark.parametrize(
    ("annotation", "stored", "kind", "path", "saying"),
    [
        (int, True, "TypeMismatch", "", "expected int, found a boolean"),
        (list[int], [1, 2.0], "TypeMismatch", "[1]", "found a float"),
        (dict[str, int | None], {"a": "b"}, "TypeMismatch", "a", "expected int | None"),
        (dict[int, int], {1: 1, -5: []}, "TypeMismatch", "[-5]", "found a list"),
        (dict[str, int], {1: 1}, "TypeMismatch", "", "expected str"),
        (list[int], {}, "TypeMismatch", "", "expected list[int], found a map"),
        (tuple[int, int], [1], "InvalidLength", "", "length of 1"),
        (tuple[int, int], [1, 2, 3], "InvalidLength", "", "more than 2"),
        (tuple[()], [1], "InvalidLength", "", "more than 0"),
        (np.float32, 1e300, "OutOfRange", "", "float32"),
        (np.uint8, 256, "OutOfRange", "", "uint8"),
        (list[Size], ["Huge"], "UnknownVariant", "[0]", "'Small', 'Large', found 'Huge'"),
        (Literal["a"], "b", "InvalidValue", "", "found 'b'"),
        (Order, {"id": 1, "lines": [{}]}, "MissingField", "lines[0]", "`sku`"),
        (Order, {"lines": [{"sku": 5}]}, "TypeMismatch", "lines[0].sku", "expected str"),
        (list[Line], [{"sku": "a", "count": -1}], "InvalidValue", "[0]", "cannot be negative"),
        (Line | Sum, {"Line": {"sku": 1}}, "TypeMismatch", "Line.sku", "expected str"),
        (Line | Sum, {"other": 1}, "TypeMismatch", "", "none of Line | Sum"),
        (Start | Stop, {"at": 1}, "TypeMismatch", "", "both Start and Stop"),
        (datetime, "2031-04-05", "InvalidValue", "", "a date and a time"),
        (Decimal, "1,5", "InvalidValue", "", "'1,5'"),
        (UUID, "1234", "InvalidValue", "", "UUID"),
        (timedelta, {"secs": 2**64 - 1, "nanos": 0}, "OutOfRange", "", ""),
        (bytes, [256], "InvalidValue", "", "range"),
        (np.ndarray, [[1, 2], [3]], "InvalidLength", "[1]", "a row of 2"),
        (np.ndarray, [[1], 2], "TypeMismatch", "[1]", "expected a list"),
        (np.ndarray, [1, [2]], "TypeMismatch", "[1]", "expected a number"),
        (np.ndarray, [1, True], "TypeMismatch", "[1]", "expected a number"),
        (np.ndarray, [-1, 2**63], "OutOfRange", "[1]", "no integer type"),
        (NDArray[np.uint8], [1, -1], "OutOfRange", "", "-1 is out of range for uint8"),
        (NDArray[np.float32], [1e300], "OutOfRange", "", "float32"),
        (NDArray[np.int64], [1.5], "TypeMismatch", "", "found float64"),
    ],
)
def test_a_value_that_does_not_fit_is_refused(annotation, stored, kind, path, saying):
    with refused(kind, path, saying) as caught:
        restore(stored, annotation)
    assert caught.value.offset is not None


def test_the_offset_is_that_of_the_value():
    message = surp.dumps({"id": 1, "lines": [{"sku": "a", "count": "many"}]})
    with refused("TypeMismatch", "lines[0].count") as caught:
        surp.loads(message, Order)
    assert caught.value.offset == message.index(b"many") - 1


def test_a_repeated_field_is_refused():
    with refused("DuplicateKey", saying="`sku`"):
        surp.loads(surp.dumps({"sku": "a", "sky": "b"}).replace(b"sky", b"sku"), Line)


@pytest.mark.parametrize(
    "annotation",
    [complex, 5, "Nowhere", Orphan, Callable[[], int], list[int] | set[str], dict | Mapping],
)
def test_an_annotation_that_cannot_be_read_is_a_type_error(annotation):
    with pytest.raises(TypeError, match="cannot"):
        restore(None, annotation)
