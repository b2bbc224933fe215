"""What the harness measures."""

from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Figure:
    """A headline number, the geometric mean of its cases. Lower is better."""

    name: str
    must: float
    aim: float | None = None


@dataclass(frozen=True)
class Case:
    """One job, done by Surp and by other libraries in alternating rounds.

    Its ratio is the time of ``runs["surp"]`` over that of the fastest of ``peers``.
    Any other run is only reported.
    """

    figure: Figure
    dataset: str
    runs: dict[str, Callable[[], object]]
    peers: tuple[str, ...]
    sizes: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Gauge:
    """A quantity other than a time."""

    figure: Figure
    dataset: str
    value: float
    unit: str
