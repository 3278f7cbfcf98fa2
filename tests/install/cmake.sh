#!/usr/bin/env bash
# cmake --install, then find_package from another project. Call it through ./dev run.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

cmake --install "$root/build/dev" --prefix "$work/first place" >/dev/null
mv "first place" "second place"
cmake -S "$root/tests/install/consumer" -B build -G Ninja -DCMAKE_PREFIX_PATH="$work/second place"
cmake --build build
build/consumer
