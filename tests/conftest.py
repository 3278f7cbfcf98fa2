import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

os.environ["MPLBACKEND"] = "agg"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.fixture
def command_line(tmp_path):
    """Runs `drivetwin ARGUMENTS...` in an empty folder, which is the test's `tmp_path`."""

    def run(*arguments):
        command = [sys.executable, "-m", "drivetwin", *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)

    return run
