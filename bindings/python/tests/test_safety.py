"""Nothing that is read or written takes the interpreter down."""

import sys

import pytest
from support import run_alone


@pytest.mark.parametrize("stack_kib", [32, 64, 128, 512, 8192])
def test_cycles_and_deep_nesting_are_errors_on_any_stack(stack_kib, tmp_path):
    if stack_kib == 32 and sys.version_info >= (3, 14):
        pytest.skip("CPython keeps a stack this small for itself")
    program = """
        import dataclasses, datetime, sys, threading, numpy, surp

        @dataclasses.dataclass
        class Link:
            next: "Link | Other | None"

        @dataclasses.dataclass
        class Other:
            other: int

        def varint(number):
            return bytes([number & 127 | 128, number >> 7 & 127 | 128, number >> 14])

        def message(body, table=b""):
            return b"\\x88" + varint(1 + len(body + table)) + bytes([len(table)]) + body + table

        in_list, in_dict, in_link, in_array = [], {}, Link(None), numpy.empty((), object)
        in_list += [datetime.date.max, in_list]
        in_dict["next"], in_link.next, in_array[()] = in_dict, in_link, in_array
        lists = message(b"\\xa1" * 100_000 + b"\\xa0")
        links = message(b"\\x70" * 100_000 + b"\\xd0", b"\\x02\\x09next")
        keys = message(b"\\xdd\\x01" * 100_000 + b"\\x00" * 100_001)
        columns = b"\\x8c" + varint(100_001) + b"\\x21" * 100_000 + b"\\xb2"
        schema = surp.Schema.parse("root Link; struct Link { next: Option<Link> }")
        results = []

        def attempt(work, *arguments, **options):
            try:
                work(*arguments, **options)
            except surp.Error as error:
                return error.kind

        def work():
            for depth in (256, 10**6):
                for cycle in (in_list, in_dict, in_link, in_array):
                    results.append(attempt(surp.dumps, cycle, max_depth=depth))
                    results.append(attempt(schema.encode, cycle, max_depth=depth))
                    with surp.Writer(sys.argv[1], max_depth=depth) as writer:
                        results.append(attempt(writer.write, cycle))
                for data, type in ((lists, None), (lists, numpy.ndarray), (links, None),
                                   (links, Link), (links, Other), (keys, None)):
                    results.append(attempt(surp.loads, data, type, max_depth=depth))
                results.append(attempt(schema.decode, columns, max_depth=depth))

            # Just within the guard is where unguarded steps after it would overflow.
            value = None
            for depth in range(1, 256):
                value = {"next": value}
                attempt(lambda: schema.decode(schema.encode(value), Link))
                attempt(surp.loads, message(b"\\xdd\\x01" + b"\\xa1" * depth + b"\\x00\\x00"))
                attempt(surp.loads, message(b"\\xdd\\x01" * depth + b"\\x00" * (depth + 1)))
            results.append(surp.loads(surp.dumps([1])))

        # An unoptimized build cannot so much as compile an annotation on the smallest stack.
        for type in (Link, Other, numpy.ndarray):
            attempt(surp.loads, b"", type)
        threading.stack_size(int(sys.argv[2]) << 10)
        thread = threading.Thread(target=work)
        thread.start()
        thread.join()
        print(results.pop(), set(results))
    """
    assert run_alone(program, tmp_path / "log.surp", stack_kib) == "[1] {'DepthLimit'}\n"


def test_containers_that_change_while_they_are_written():
    program = """
        import dataclasses, surp

        @dataclasses.dataclass(eq=False)
        class Meddler:
            first: int
            second: list

            def __getattribute__(self, name):
                if name == "first":
                    meddle()
                return object.__getattribute__(self, name)

        def fresh():
            return Meddler(1, ["x" * 100 + str(number) for number in range(3)])

        def outcome(value, **options):
            try:
                return len(surp.loads(surp.dumps(value, **options)))
            except surp.Error as error:
                return error.message.split()[2]

        for meddle in (lambda: items.clear(), lambda: items.extend([0] * 1000)):
            items = [[fresh(), fresh()], fresh()]
            print(outcome(items))
        for meddle in (lambda: entries.clear(), lambda: entries.update(dict.fromkeys(range(99)))):
            for make in (lambda: {"a": {"b": fresh()}, "c": []}, lambda: {fresh(): [1.5], 1: []}):
                for sort_keys in (False, True):
                    entries = make()
                    print(outcome(entries, sort_keys=sort_keys))
        meddle = lambda: print(surp.loads(surp.dumps({"inner": "call"})))
        print(outcome([{"outer": 1}, fresh()]))
    """
    expected = ["changed"] * 2 + ["changed", "2"] * 4 + ["{'inner': 'call'}", "2"]
    assert run_alone(program).splitlines() == expected


def test_an_error_handler_that_frees_what_is_written():
    program = """
        import codecs, surp

        def replace(error):
            entries.clear()
            return "?", error.end

        codecs.register_error("strict", replace)
        entries = {"\\ud800": [str(number) for number in range(100)]}
        try:
            surp.dumps(entries)
        except surp.Error as error:
            print(error.kind)
    """
    assert run_alone(program) == "InvalidValue\n"


def test_a_python_that_keeps_the_gil_off_cannot_import_the_package():
    program = """
        import sys, types
        flags = {name: getattr(sys.flags, name) for name in dir(sys.flags) if name[0] != "_"}
        sys.flags = types.SimpleNamespace(**flags | {"gil": 0})
        try:
            import surp
        except ImportError as error:
            print("needs the GIL" in str(error))
    """
    assert run_alone(program) == "True\n"


def test_another_thread_that_changes_what_is_written():
    program = """
        import datetime, sys, threading, surp
        sys.setswitchinterval(1e-6)
        shared, is_done = {}, False

        def churn():
            while not is_done:
                for key in range(20):
                    shared[f"key {key}"] = [datetime.datetime.now(), f"text {key}", [key / 2]]
                shared["key 3"].clear()
                shared.clear()

        thread = threading.Thread(target=churn)
        thread.start()
        try:
            for _ in range(3000):
                try:
                    assert isinstance(surp.loads(surp.dumps(shared)), dict)
                except surp.Error as error:
                    assert "changed" in error.message
        finally:
            is_done = True
    """
    run_alone(program)


def test_any_change_to_a_message_gives_a_value_or_an_error():
    program = """
        import dataclasses, datetime, decimal, uuid, numpy, surp

        @dataclasses.dataclass
        class Row:
            at: datetime.datetime
            id: uuid.UUID
            price: decimal.Decimal
            samples: numpy.ndarray
            more: dict[tuple[int, int], set[str]]

        @dataclasses.dataclass
        class Other:
            other: int

        schema = surp.Schema.parse('''
            root Vec<Row>;
            struct Row { at: NaiveDateTime, id: Uuid, price: Decimal, samples: Vec<f32>,
                         more: Map<(u8, u8), Set<String>> }
            checked NaiveDateTime = (i64, u32);
            checked Uuid = [u8; 16];
            checked Decimal = (i128, u8);
        ''')
        row = Row(datetime.datetime.min, uuid.UUID(int=7), decimal.Decimal("1.5"),
                  numpy.ones(3, "f4"), {(1, 2): {"é"}})
        outcomes = set()
        for read, message in ((surp.loads, surp.dumps([row] * 4, dedup=True)),
                              (schema.decode, schema.encode([row] * 2))):
            for at in range(len(message)):
                for byte in (0, 0x41, 0x70, 0x90, 0xA1, 0xB2, 0xD1, 0xDA, 0xDD, 0xEC, 0xFF):
                    for type in (None, list[Row | Other]):
                        try:
                            read(message[:at] + bytes([byte]) + message[at + 1 :], type)
                            outcomes.add("value")
                        except surp.Error:
                            outcomes.add("error")
        print(sorted(outcomes))
    """
    assert run_alone(program) == "['error', 'value']\n"
