import orjson
import pytest

import bench_surp
import datasets
import object_cases
from cases import Case, Figure
from results import Result, Run, compare


def test_the_datasets_have_the_json_sizes_of_their_origin():
    values = [object_cases.with_base64(make()) for make in datasets.generators("ci").values()]
    lengths = [len(orjson.dumps(value)) for value in values]
    assert lengths == [108_379, 55_377, 1_257_725, 235_176, 85_132, 250_317]


def run(surp, peer=200, size=100):
    samples = {"surp": surp, "peer": [peer] * 3}
    return Run(
        "v", "ci", {}, [Result(Figure("f", 1), "d", 1, "", ["peer"], samples, {"surp": size})]
    )


@pytest.mark.parametrize(
    ("current", "verdicts"),
    [
        (run([104] * 3), []),
        (run([106] * 3), ["warn"]),
        (run([111] * 3), ["fail"]),
        (run([300] * 3, peer=600), []),
        (run([100, 112, 124]), []),
        (run([135, 150, 165]), ["fail"]),
        (run([100] * 3, size=101), ["fail"]),
        (run([100] * 3, size=99), ["warn"]),
    ],
)
def test_the_gate(current, verdicts):
    assert [finding.verdict for finding in compare(run([100] * 3), current)] == verdicts


def test_a_failing_run_is_reported_and_does_not_become_the_baseline(tmp_path, monkeypatch):
    def measure(size, *flags):
        case = Case(Figure("f", 1), "d", {"surp": list, "peer": list}, ("peer",), {"surp": size})
        monkeypatch.setattr(bench_surp, "all_cases", lambda *_: [case])
        return bench_surp.main(["--output", str(tmp_path), "--save-baseline", *flags])

    baseline = tmp_path / "python_baseline.json"
    assert measure(100) == 0
    saved = baseline.read_text()
    assert saved == (tmp_path / "python_raw.json").read_text()

    assert measure(101, "--baseline", str(baseline), "--version", "<b>|") == 1
    page = (tmp_path / "python_report.md").read_text(encoding="utf-8")
    assert "| fail | f | d | size went from 100 to 101 bytes |" in page and r"\<b\>\|" in page
    assert baseline.read_text() == saved

    with pytest.raises(ValueError, match="not from full mode"):
        measure(100, "--baseline", str(baseline), "--mode", "full")
    with pytest.raises(ValueError, match="not a baseline"):
        measure(100, "--baseline", str(tmp_path / "python_report.md"))
