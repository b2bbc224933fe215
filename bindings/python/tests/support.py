import subprocess
import sys
import textwrap
from contextlib import contextmanager
from pathlib import Path

import pytest

import surp

ROOT = Path(__file__).parents[3]

# A log that two versions of a Rust type appended to.
ORDERS = ROOT / "conformance" / "golden" / "file-appended.surp"


@contextmanager
def refused(kind, path="", saying=""):
    with pytest.raises(surp.Error) as caught:
        yield caught
    assert (caught.value.kind, caught.value.path) == (kind, path)
    assert saying in caught.value.message


def run_alone(program, *arguments):
    """Runs what could crash an interpreter in one of its own, which checks its memory."""
    command = [sys.executable, "-X", "dev", "-c", textwrap.dedent(program), *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, ""), done.stderr or done.returncode
    return done.stdout


def twin(verb, folder):
    manifest = Path(__file__).with_name("twin") / "Cargo.toml"
    command = ["cargo", "run", "--quiet", "--locked", "--manifest-path", manifest, verb, folder]
    subprocess.run(command, check=True)
