"""A dict that can be a key."""

from typing import Any, NoReturn


class FrozenDict(dict[Any, Any]):
    """What a struct is read as where it is the key of a Rust map."""

    def __init__(self, entries: dict[Any, Any]) -> None:
        super().__init__(entries)
        # Worked out once, so that hashing nested keys never recurses.
        self._hash = hash(sum(map(hash, entries.items())))

    def __hash__(self) -> int:  # type: ignore[override]
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenDict, (dict(self),)

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("a dict that is a key cannot be changed")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse
