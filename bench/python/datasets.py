"""The six datasets of the Rust report, value for value, as Python's built-in types."""

import struct
from collections.abc import Callable
from typing import Any

_MASK = 2**64 - 1
# Clears the sign and one bit of the exponent, which rules out infinities and NaN.
_FINITE = 0x7FEF_FFFF_FFFF_FFFF
_EVENT_TYPES = [
    *("push", "pull_request", "issue", "comment", "review"),
    *("deployment", "release", "fork", "star", "watch"),
]
_REPOS = [
    *("rust-lang/rust", "tokio-rs/tokio", "serde-rs/serde", "tubox-labs/surp"),
    *("hyperium/hyper", "actix/actix-web", "diesel-rs/diesel"),
]


class _Rng:
    """xorshift64, draw for draw as in ``surp-bench``."""

    def __init__(self, seed: int) -> None:
        self.state = seed

    def u64(self) -> int:
        state = self.state
        state ^= state << 13 & _MASK
        state ^= state >> 7
        self.state = state ^ (state << 17 & _MASK)
        return self.state

    def u32(self) -> int:
        return self.u64() >> 16 & 0xFFFF_FFFF

    def below(self, bound: int) -> int:
        return self.u64() % bound

    def flag(self) -> bool:
        return self.u32() % 2 == 0

    def pick(self, words: list[str]) -> str:
        return words[self.below(len(words))]

    def letters(self, length: int) -> str:
        return bytes(ord("a") + self.u32() % 26 for _ in range(length)).decode()


def small_objects(records: int) -> list[Any]:
    rng = _Rng(0xC005_0001)
    return [
        {
            "id": index,
            "name": rng.letters(8 + index % 12),
            "email": rng.letters(6) + "@example.com",
            "active": rng.flag(),
            "score": rng.u32() / 100,
            "level": rng.below(100),
        }
        for index in range(records)
    ]


def string_heavy(records: int) -> list[Any]:
    rng = _Rng(0xC005_0002)
    pool = [rng.letters(20) for _ in range(50)]
    return [
        {
            "key": f"item-{index:06}",
            "value": rng.pick(pool) if rng.below(100) < 60 else rng.letters(15 + index % 25),
            "tags": [rng.pick(pool), rng.pick(pool)],
        }
        for index in range(records)
    ]


def nested_deep() -> dict[str, Any]:
    rng = _Rng(0xC005_0003)
    keys = [f"d{depth}" for depth in range(10)]
    leaves = [lambda: rng.below(10_000), lambda: rng.letters(10), rng.flag]

    def node(depth: int) -> object:
        if depth == len(keys):
            return leaves[rng.below(3)]()
        return {keys[depth]: [node(depth + 1) for _ in range(3)], "meta": rng.letters(8)}

    chain: object = 42
    for level in range(50):
        chain = {f"l{level}": chain}
    return {"tree": node(0), "linear_50": chain}


def binary_blobs(records: int, mean_size: int) -> list[Any]:
    rng = _Rng(0xC005_0004)

    def blob(index: int) -> dict[str, Any]:
        size = mean_size // 2 + rng.below(mean_size)
        data = bytes(rng.u64() & 0xFF for _ in range(size))
        return {"id": index, "mime": "application/octet-stream", "size": size, "data": data}

    return [blob(index) for index in range(records)]


def mixed_api_events(records: int) -> list[Any]:
    rng = _Rng(0xC005_0005)
    return [
        {
            "id": 1_000_000 + index,
            "type": rng.pick(_EVENT_TYPES),
            "repo": (repo := rng.pick(_REPOS)),
            "actor": {"login": rng.letters(10), "id": rng.below(100_000)},
            "payload": {
                "action": "created",
                "number": rng.below(10_000),
                "title": f"Fix {rng.letters(12)} in {repo}",
                "body": rng.letters(50 + rng.below(200)),
                "labels": [rng.letters(8) for _ in range(rng.below(4))],
            },
            "public": True,
            "created_at": f"2026-02-{1 + rng.below(28):02}"
            f"T{rng.below(24):02}:{rng.below(60):02}:{rng.below(60):02}Z",
        }
        for index in range(records)
    ]


def numeric_heavy(records: int) -> list[Any]:
    rng = _Rng(0xC005_0006)

    def reinterpret(bits: int, code: str) -> Any:
        return struct.unpack(code, struct.pack("Q", bits))[0]

    return [
        {
            "i64_val": reinterpret(rng.u64(), "q"),
            "u64_val": rng.u64(),
            "f64_val": reinterpret(rng.u64() & _FINITE, "d"),
            "small": rng.below(256),
            "negative": -rng.below(100_000),
        }
        for _ in range(records)
    ]


def generators(mode: str) -> dict[str, Callable[[], Any]]:
    is_full = mode == "full"
    return {
        "small_objects": lambda: small_objects(100_000 if is_full else 1000),
        "string_heavy": lambda: string_heavy(10_000 if is_full else 500),
        "nested_deep": nested_deep,
        "binary_blobs": lambda: binary_blobs(*((100, 65_536) if is_full else (10, 16_384))),
        "mixed_api_events": lambda: mixed_api_events(5000 if is_full else 200),
        "numeric_heavy": lambda: numeric_heavy(50_000 if is_full else 2000),
    }
