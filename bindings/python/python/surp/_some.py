"""The one Rust value that ``None`` cannot stand for."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Some:
    """Rust's ``Some(None)``, which differs from ``None`` where options nest.

    Any other value within an option is read and written as itself.
    """

    __module__ = "surp"

    value: "Some | None"

    def __bool__(self) -> bool:
        return False

    def __repr__(self) -> str:
        return f"Some({self.value!r})"
