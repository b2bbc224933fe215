"""Times jobs in alternating rounds, so that a slow moment cancels out of their ratios."""

import gc
import random
from collections.abc import Callable
from time import perf_counter_ns
from typing import NamedTuple


class Plan(NamedTuple):
    rounds: int
    # A sample repeats its job for about this long, to rise above the cost of the clock.
    sample_ns: int


PLANS = {"ci": Plan(rounds=9, sample_ns=2_000_000), "full": Plan(rounds=15, sample_ns=10_000_000)}


def alternate(jobs: dict[str, Callable[[], object]], plan: Plan) -> dict[str, list[float]]:
    """Each job's nanoseconds in each round. Freeing its result is part of a job."""
    # The collector stays on, as users have it, but does not search the harness's own data.
    gc.collect()
    gc.freeze()
    try:
        once = {name: min(_time(job, 1), _time(job, 1)) for name, job in jobs.items()}
        samples: dict[str, list[float]] = {name: [] for name in jobs}
        rng = random.Random(0)
        for _ in range(plan.rounds):
            # A job inherits the caches and the heap of the one before it, so that must vary.
            for name in rng.sample(list(jobs), len(jobs)):
                samples[name].append(_sample(jobs[name], once[name], plan))
        return samples
    finally:
        gc.unfreeze()


def _sample(job: Callable[[], object], once_ns: float, plan: Plan) -> float:
    # A short job's first run finds the caches cold, which weighs more the fewer repeats it has.
    if once_ns < 3 * plan.sample_ns:
        job()
    return _time(job, max(1, round(plan.sample_ns / once_ns)))


def _time(job: Callable[[], object], repeats: int) -> float:
    start = perf_counter_ns()
    for _ in range(repeats):
        job()
    return max(perf_counter_ns() - start, 1) / repeats
