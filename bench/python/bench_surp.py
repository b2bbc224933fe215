"""Measures Surp's Python package beside other libraries, and writes a report.

Install the package first, optimized and with its peers: pip install './bindings/python[bench]'
"""

import argparse
import platform
import sys
import tempfile
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from statistics import median
from typing import Any

import object_cases
import report
import surp
import timing
from cases import Case, Gauge
from results import Result, Run, compare


def parse_arguments(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--mode", choices=timing.PLANS, default="ci", help="how much data to measure")
    add(
        "--output",
        type=Path,
        default="target/python-bench",
        metavar="DIR",
        help="where to write the report",
    )
    add("--baseline", type=Path, metavar="FILE", help="fail on a regression since this run")
    add(
        "--save-baseline",
        action="store_true",
        help="also save DIR/python_baseline.json, unless the run fails",
    )
    add("--version", default=surp.__version__, metavar="TAG", help="a label for this run")
    add(
        "--json",
        type=Path,
        nargs="+",
        default=[],
        metavar="FILE",
        help="also measure these JSON documents, which may be gzipped",
    )
    add("--only", choices=["objects", "arrow"], help="measure dumps and loads alone, or Arrow")
    return parser.parse_args(arguments)


def all_cases(options: argparse.Namespace, documents: dict[str, Any]) -> Iterator[Case | Gauge]:
    if options.only != "arrow":
        yield from object_cases.cases(options.mode, documents)
    if options.only != "objects":
        import arrow_cases

        with tempfile.TemporaryDirectory() as scratch:
            yield from arrow_cases.cases(options.mode, Path(scratch))


def measure(case: Case | Gauge, plan: timing.Plan) -> Result:
    print(f"{case.figure.name}: {case.dataset!a}", file=sys.stderr)
    if isinstance(case, Gauge):
        return Result(case.figure, case.dataset, case.value, case.unit)
    samples = timing.alternate(case.runs, plan)
    ratio = median(samples["surp"]) / min(median(samples[peer]) for peer in case.peers)
    return Result(case.figure, case.dataset, ratio, "", [*case.peers], samples, case.sizes)


def system() -> dict[str, str]:
    peers = ("msgspec", "ormsgpack", "orjson", "msgpack", "cbor2", "pyarrow")
    versions = {name: metadata.version(name) for name in peers if name in sys.modules}
    return {platform.system(): platform.machine(), "Python": platform.python_version(), **versions}


def main(arguments: list[str] | None = None) -> int:
    options = parse_arguments(arguments)
    # Whatever can be refused at once is refused before minutes of measuring.
    baseline = options.baseline and Run.load(options.baseline)
    if baseline and baseline.mode != options.mode:
        raise ValueError(f"the baseline is not from {options.mode} mode")
    # Numbered, since two files may share a name.
    documents = {
        f"json {number} ({path.name})": object_cases.read_json(path)
        for number, path in enumerate(options.json, 1)
    }
    options.output.mkdir(parents=True, exist_ok=True)

    def save(name: str, text: str) -> None:
        (options.output / name).write_text(text, encoding="utf-8")

    results = [measure(case, timing.PLANS[options.mode]) for case in all_cases(options, documents)]
    run = Run(options.version, options.mode, system(), results)
    save("python_raw.json", run.to_json())
    # First without the gate, which may refuse the baseline.
    save("python_report.md", report.markdown(run, None))
    findings = compare(baseline, run) if baseline else None
    save("python_report.md", page := report.markdown(run, findings))
    print(page)
    if any(finding.verdict == "fail" for finding in findings or []):
        print("error: results are worse than the baseline", file=sys.stderr)
        return 1
    if options.save_baseline:
        save("python_baseline.json", run.to_json())
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")
