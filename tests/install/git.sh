#!/usr/bin/env bash
# pip install of the last commit, with Debian's packages alone. Debian has no ImPlot.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

read -ra packages <"$root/packaging/debian-packages.txt"
"$root/.ci/debian-packages" "${packages[@]}"
enter_bare_environment
pip install --quiet "git+$(python -c 'import pathlib, sys; print(pathlib.Path(sys.argv[1]).as_uri())' "$root")"
use_as_a_newcomer
if drivetwin view two_link 2>advice; then exit 1; fi
grep ImPlot advice
