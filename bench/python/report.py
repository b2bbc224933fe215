"""Writes a run as Markdown."""

import re
from collections.abc import Iterable
from statistics import geometric_mean, median

from cases import Figure
from results import Finding, Result, Run


def markdown(run: Run, findings: list[Finding] | None) -> str:
    by_figure: dict[Figure, list[Result]] = {}
    for result in run.results:
        by_figure.setdefault(result.figure, []).append(result)

    parts = [
        f"# Surp in Python: {_text(run.version)}, {run.mode} mode",
        _text(", ".join(f"{name} {version}" for name, version in run.system.items())),
        "Each figure is a geometric mean over its datasets. Lower is better.",
        _table(
            ["Figure", "Measured", "Must reach", "Aim", "Met"], map(_summary, by_figure.values())
        ),
    ]
    for figure, results in by_figure.items():
        parts += [f"## {_text(figure.name)}", *_details(results)]
    if findings is not None:
        rows = [
            [it.verdict, it.result.figure.name, it.result.dataset, it.change] for it in findings
        ]
        table = _table(["Verdict", "Figure", "Dataset", "Change"], rows)
        parts += ["## Against the baseline", table if rows else "Nothing changed for the worse."]
    return "\n\n".join(parts) + "\n"


def _summary(results: list[Result]) -> list[str]:
    figure, mean = results[0].figure, geometric_mean(result.value for result in results)
    measured, aim = f"{mean:.2f} {results[0].unit}".strip(), f"{figure.aim or ''}"
    return [figure.name, measured, f"{figure.must}", aim, "yes" if mean <= figure.must else "no"]


def _details(results: list[Result]) -> list[str]:
    if not results[0].samples_ns:
        rows = [[it.dataset, f"{it.value:.1f} {it.unit}"] for it in results]
        return [_table(["Dataset", "Measured"], rows)]
    times = [
        {"Dataset": it.dataset, "Ratio": f"{it.value:.2f}"}
        | {name: f"{median(samples) / 1e6:.3f}" for name, samples in it.samples_ns.items()}
        for it in results
    ]
    sizes = [
        {"Dataset": it.dataset} | {name: f"{size:,}" for name, size in it.sizes.items()}
        for it in results
        if it.sizes
    ]
    parts = ["Median milliseconds:", _table_of(times)]
    return [*parts, "Bytes:", _table_of(sizes)] if sizes else parts


def _table_of(rows: list[dict[str, str]]) -> str:
    header = list(dict.fromkeys(name for row in rows for name in row))
    return _table(header, ([row.get(name, "") for name in header] for row in rows))


def _table(header: list[str], rows: Iterable[list[str]]) -> str:
    head, *body = ("| " + " | ".join(map(_text, row)) + " |" for row in [header, *rows])
    return "\n".join([head, "|---" + "|--:" * (len(header) - 1) + "|", *body])


def _text(text: str) -> str:
    """Labels and file names are the user's, and must not become markup or control a terminal."""
    printable = "".join(it if it.isprintable() else "?" for it in text)
    return re.sub(r"[\\`*|<>\[\]&]|(?<!\w)_|_(?!\w)", r"\\\g<0>", printable)
