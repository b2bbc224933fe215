"""The examples in the manual run."""

import re

import pytest
from support import ORDERS, ROOT


def examples(page):
    text = (ROOT / page).read_text(encoding="utf-8")
    found = re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert len(found) == text.count("```python") > 0
    return found


EXAMPLES = examples("docs/guide.md") + examples("docs/python.md")


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_an_example_runs(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "orders.surp").write_bytes(ORDERS.read_bytes())
    exec(example, {"__name__": __name__})


def test_the_examples_on_tables_run_in_order(spark, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(examples("docs/arrow.md")), {"path": str(ORDERS), "spark": spark})


def test_the_example_in_the_readme_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "orders.surp").write_bytes(ORDERS.read_bytes())
    names = {}
    exec(*examples("README.md"), names)
    assert names["orders"]["customer"][0] == "Ada"
