"""What a run measured, and the gate that compares it with a baseline."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

from cases import Figure

# Slowdowns, beyond the measured noise, that warn and that fail. The Rust report has the same.
WARN_AT = 0.05
FAIL_AT = 0.10
_PASSES = 3


@dataclass
class Result:
    """A case with its samples, or a gauge with its ``unit``."""

    figure: Figure
    dataset: str
    value: float
    unit: str = ""
    peers: list[str] = field(default_factory=list)
    samples_ns: dict[str, list[float]] = field(default_factory=dict)
    sizes: dict[str, int] = field(default_factory=dict)

    def rounds(self) -> list[float]:
        """Surp's time over the peers' in each round, from which the machine's speed cancels out."""
        if not self.samples_ns:
            return [self.value] * _PASSES
        peers = zip(*(self.samples_ns[peer] for peer in self.peers), strict=True)
        pairs = zip(self.samples_ns["surp"], peers, strict=True)
        return [time / geometric_mean(times) for time, times in pairs]


@dataclass
class Run:
    version: str
    mode: str
    system: dict[str, str]
    results: list[Result]

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @staticmethod
    def load(path: Path) -> "Run":
        def result(fields: dict[str, Any]) -> Result:
            return Result(**fields | {"figure": Figure(**fields["figure"])})

        try:
            fields = json.loads(path.read_bytes())
            return Run(**fields | {"results": [result(it) for it in fields["results"]]})
        except (ValueError, TypeError, KeyError) as error:
            raise ValueError(f"{path} is not a baseline of this harness") from error


@dataclass
class Finding:
    verdict: str
    result: Result
    change: str


def compare(baseline: Run, run: Run) -> list[Finding]:
    """What changed for the worse, and any size that the baseline no longer holds Surp to."""

    def measured(run: Run) -> list[object]:
        return [(it.figure.name, it.dataset, it.peers) for it in run.results]

    if measured(baseline) != measured(run):
        raise ValueError("the baseline has other cases; save a new one")
    findings = []
    for old, new in zip(baseline.results, run.results, strict=True):
        was, now = old.sizes.get("surp", 0), new.sizes.get("surp", 0)
        if now != was:
            verdict = "fail" if now > was else "warn"
            findings.append(Finding(verdict, new, f"size went from {was} to {now} bytes"))

        before, after = old.rounds(), new.rounds()
        change, noise = median(after) / median(before) - 1, _noise(before) + _noise(after)
        if change - noise >= WARN_AT:
            # A gauge is one sample, so its noise is not known. Only its own limit fails it.
            is_clear = change - noise >= FAIL_AT if new.samples_ns else new.value > new.figure.must
            text = f"{change:+.1%} against the baseline, with {noise:.1%} of noise"
            findings.append(Finding("fail" if is_clear else "warn", new, text))
    return findings


def _noise(rounds: list[float]) -> float:
    """Half the range of the passes' medians, as a fraction of the overall median."""
    size = len(rounds) // _PASSES
    passes = [median(rounds[start : start + size]) for start in range(0, size * _PASSES, size)]
    return (max(passes) - min(passes)) / 2 / median(rounds)
