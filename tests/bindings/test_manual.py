"""Runs the Python blocks of each page in order, as one program in an empty folder."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"^```python\n(.*?)^```$", re.DOTALL | re.MULTILINE)
PAGES = [
    page
    for page in (*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md")))
    if BLOCK.search(page.read_text("utf-8"))
]

# Nobody is here to close a window, so `view()` runs for a moment without one.
RUNNER = """
import sys, drivetwin
drivetwin.Simulation.view = lambda sim, **options: sim.run(0.01)
exec(compile(sys.stdin.read(), sys.argv[1], "exec"))
"""


def program_of(text):
    """The blocks on their own lines, so that a traceback points into the page."""
    program = ""
    for block in BLOCK.finditer(text):
        program += "\n" * (text.count("\n", 0, block.start(1)) - program.count("\n")) + block[1]
    return program


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_code_runs_as_written(page, tmp_path):
    done = subprocess.run(
        [sys.executable, "-c", RUNNER, page],
        input=program_of(page.read_text("utf-8")),
        cwd=tmp_path,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
