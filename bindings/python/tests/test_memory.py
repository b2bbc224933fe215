"""Memory and time stay in bounds, and the interpreter's own settings stay as they are."""

import gc
import sys
import tracemalloc

import pytest
from support import refused, run_alone

import surp


@pytest.mark.parametrize("item", [{}, {"a": 1}, {1: 1}, [], [[1.5]]])
def test_objects_stay_near_max_alloc(item):
    message, limit = surp.dumps([item] * 10_000), 1 << 20
    tracemalloc.start()
    try:
        with pytest.raises(surp.Error, match="max_alloc"):
            surp.loads(message, max_alloc=limit // 2)
        assert tracemalloc.get_traced_memory()[1] < limit
    finally:
        tracemalloc.stop()


def test_schema_mode_counts_its_objects_too():
    schema = surp.Schema.parse("root Vec<A>; struct A { a: u8 }")
    message = schema.encode([{"a": 1}] * 10_000)
    with refused("MemoryLimit"):
        schema.decode(message, max_alloc=2 << 20)
    assert len(schema.decode(message, max_alloc=4 << 20)) == 10_000


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce the limit")
def test_running_out_of_memory_is_an_exception():
    program = """
        import pathlib, resource, surp
        schema = surp.Schema.parse("root Vec<Vec<A>>; struct A { a: u8 }")
        rows = [[{"a": 1}] * 1000] * 1000
        messages = schema.encode(rows), surp.dumps(rows)
        pages = int(pathlib.Path("/proc/self/statm").read_text().split()[0])
        used = pages * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + (30 << 20),) * 2)
        for read, message in zip([schema.decode, surp.loads], messages):
            try:
                read(message)
            except (surp.Error, MemoryError):
                print("refused")
    """
    assert run_alone(program).split() == ["refused"] * 2


def test_keys_that_share_a_hash_are_refused():
    keys = [number * sys.hash_info.modulus for number in range(1000)]
    schema = surp.Schema.parse("root Map<u128, u8>;")
    for read in (
        lambda: surp.loads(surp.dumps(dict.fromkeys(keys))),
        lambda: surp.loads(surp.dumps({(key,): 0 for key in keys})),
        lambda: surp.loads(surp.dumps(dict.fromkeys(keys)), dict[int, None]),
        lambda: surp.loads(surp.dumps(keys), set[int]),
        lambda: schema.decode(schema.encode(dict.fromkeys(keys, 0))),
    ):
        with refused("InvalidValue", saying="one hash"):
            read()
    assert surp.loads(surp.dumps([keys[-1]] * 1000), set[int]) == {keys[-1]}


@pytest.mark.skipif(sys.version_info >= (3, 14), reason="no collection runs within `loads`")
def test_turning_the_collector_off_during_loads_stays_in_force():
    def turn_off(phase, info):
        gc.disable()

    message = surp.dumps([[[]]] * 50_000)
    gc.collect()
    gc.callbacks.append(turn_off)
    try:
        surp.loads(message)
        assert not gc.isenabled()
    finally:
        gc.callbacks.remove(turn_off)
        gc.enable()


def test_a_second_interpreter_is_refused():
    pytest.importorskip("_testcapi")
    program = """
        import _testcapi, sys, surp
        _testcapi.run_in_subinterp(f'''if True:
            import sys
            sys.path[:] = {sys.path}
            try:
                import surp
            except ImportError:
                print("refused", flush=True)
        ''')
        assert surp.loads(surp.dumps({1})) == [1]
    """
    assert run_alone(program) == "refused\n"
