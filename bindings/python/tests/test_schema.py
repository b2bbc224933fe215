"""Schema-mode messages."""

import pickle
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from support import refused

import surp

ORDER = surp.Schema.parse("""
    root Order;
    struct Order { id: u16, state: State, price: Option<Decimal>, at: Option<Timestamp> }
    enum State { Open, Sent { 0: Timestamp } }
    checked Decimal = (i128, u8);
    checked Timestamp = (i64, u32);
""")
OPEN = {"id": 1, "state": "Open", "price": None, "at": None}


def test_a_value_comes_back_with_names():
    sent = {"id": 2, "state": {"Sent": datetime(2031, 4, 5, tzinfo=UTC)}, "price": Decimal("1.50")}
    assert repr(ORDER.decode(ORDER.encode(sent))) == repr({**sent, "at": None})
    assert ORDER.decode(bytearray(ORDER.encode(OPEN))) == OPEN


def test_old_and_new_schemas_read_each_other():
    old = surp.Schema.parse("root User; struct User { age: u8 }")
    new = surp.Schema.parse("root User; struct User { years @0: u64, phone @1: Option<String> }")
    assert old.decode(new.encode({"years": 3, "phone": "1"})) == {"age": 3, 1: "1"}

    @dataclass
    class User:
        years: int
        phone: str | None

    assert new.decode(old.encode({"age": 3}), User) == User(3, None)


def test_fields_that_a_schema_lacks_are_written_back_whole(tmp_path):
    old = surp.Schema.parse("root Save; struct Save { gold: u8 }")
    new = surp.Schema.parse("""
        root Save;
        struct Save { gold: u8, pets: Vec<Pet>, speed: f32, photo: Vec<u8> }
        enum Pet { Cat, Dog { age: u8 } }
    """)
    save = {"gold": 1, "pets": ["Cat", {"Dog": {"age": 2}}], "speed": 0.5, "photo": b"hi"}
    kept = old.decode(new.encode(save))
    assert new.decode(old.encode(kept)) == save

    with surp.Writer(tmp_path / "save.surp", old) as writer:
        writer.write(kept)
    [record] = surp.read(tmp_path / "save.surp")
    assert new.decode(old.encode(record)) == save


@pytest.mark.parametrize(
    ("name", "number", "bits", "near"),
    [
        ("f16", 1.5, 0x3E00, 1.5),
        ("f16", 2, 0x4000, 2.0),
        ("bf16", -0.0, 0x8000, -0.0),
        ("bf16", 1 + 2**-8, 0x3F80, 1.0),
        ("bf16", 1 + 2**-8 + 2**-40, 0x3F81, 1 + 2**-7),
        ("bf16", 1.5 * 2**-133, 2, 2.0**-132),
        ("bf16", float("inf"), 0x7F80, float("inf")),
    ],
)
def test_a_16_bit_float_is_a_number(name, number, bits, near):
    schema = surp.Schema.parse(f"root {name}; checked {name} = u16;")
    assert surp.Schema.parse("root u16;").decode(schema.encode(number)) == bits
    assert repr(schema.decode(schema.encode(number))) == repr(near)
    with refused("OutOfRange"):
        schema.encode(3.4e38)


def test_keys_of_any_type():
    schema = surp.Schema.parse("root Map<(u8, u8), Map<Key, bool>>; struct Key { id: u8 }")
    message = schema.encode({(1, 2): [[{"id": 3}, True]]})
    [(pair, inner)] = (value := schema.decode(message)).items()
    assert (pair, list(inner.items())) == ((1, 2), [({"id": 3}, True)])
    assert schema.encode(value) == message


@pytest.mark.parametrize(
    ("change", "kind", "path"),
    [
        ({"id": 70_000}, "OutOfRange", "id"),
        ({"state": "Lost"}, "UnknownVariant", "state"),
        ({"idd": 1}, "UnknownField", "idd"),
        ({"price": Decimal("1e-29")}, "OutOfRange", "price"),
        ({"price": Decimal("NaN")}, "OutOfRange", "price"),
        ({"price": Decimal("1e999999999")}, "OutOfRange", "price"),
        ({"state": {"Sent": datetime(2031, 4, 5)}}, "InvalidValue", "state.Sent"),
        ({"at": object()}, "TypeMismatch", "at"),
    ],
)
def test_a_value_that_does_not_fit_is_refused(change, kind, path):
    with refused(kind, path):
        ORDER.encode(OPEN | change)


def test_a_time_that_python_cannot_hold_stays_as_it_is_stored():
    far = OPEN | {"at": [2**40, 5]}
    assert ORDER.decode(ORDER.encode(far)) == far


def test_nanoseconds_in_text_are_stored():
    message = ORDER.encode(OPEN | {"at": "1970-01-01T00:00:01.000000005Z"})
    assert message == ORDER.encode(OPEN | {"at": [1, 5]})


def test_a_type_that_only_shares_a_name_is_left_alone():
    schema = surp.Schema.parse("root Uuid; checked Uuid = String;")
    assert schema.decode(schema.encode("mine")) == "mine"


def test_bad_input_is_refused():
    with refused("InvalidSchema", saying="line 2"):
        surp.Schema.parse("root A;\nstruct A { a: Nothing }")
    with refused("WrongMode", saying="`surp.loads`"):
        ORDER.decode(surp.dumps(OPEN))
    with refused("Truncated"):
        ORDER.decode(ORDER.encode(OPEN)[:-1])


def test_a_schema_is_a_value():
    copy = pickle.loads(pickle.dumps(ORDER))
    assert copy == ORDER == surp.Schema.parse(str(ORDER)) and hash(copy) == hash(ORDER)
    assert surp.Schema.parse("root u8;").fingerprint == 0x3621C965B8E48B13
