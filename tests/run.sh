#!/usr/bin/env bash
# Installs what is missing, builds into build/ and runs the tests. Arguments go to ctest.
set -euo pipefail
cd "$(dirname "$0")/.."

deploy/install-packages.sh build viewer cluster test
cmake -S . -B build -G Ninja -DWAYLINE_TESTS=ON -DWAYLINE_VIEWER=ON \
  -DWAYLINE_WERROR="${WAYLINE_WERROR:-OFF}" --log-level=WARNING
cmake --build build --parallel "$(nproc)"
ctest --test-dir build --parallel "$(nproc)" --output-on-failure --no-tests=error "$@"
