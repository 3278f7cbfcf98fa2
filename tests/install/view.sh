#!/usr/bin/env bash
# ./dev view must open its window with environment.yml alone, and stop on Ctrl-C.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

"$root/dev" run true
[[ -z $("$root/dev" run true 2>&1) ]]
"$root/.ci/debian-packages" xvfb xauth libgl1-mesa-dri libglx-mesa0
status=0
xvfb-run --auto-servernum timeout --preserve-status --signal INT --kill-after 30 10 \
  "$root/dev" view || status=$?
((status == 130))
