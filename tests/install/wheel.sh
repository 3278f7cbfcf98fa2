#!/usr/bin/env bash
# The wheel, viewer included, in a bare virtual environment with the newest MuJoCo from PyPI.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

"$root/packaging/build-wheel" "$work/dist"
enter_bare_environment
pip install --quiet dist/*.whl
use_as_a_newcomer
timeout 120 xvfb-run --auto-servernum python "$root/tests/install/use_viewer.py"
