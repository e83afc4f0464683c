#!/usr/bin/env bash
# Measures the whole service over loopback: throughput, latency, fairness, scaling and memory.
set -euo pipefail
# shellcheck source=tests/support/server.sh
source "$(dirname "$0")/../../support/server.sh"

bench() { wayline-bench --seconds "${seconds:-5}" --warmup 1 --quiet --json --max-errors 1 "$@"; }
report() {
  jq --raw-output --arg name "$1" '"\($name): \(.paths_per_second | round) paths/s, "
    + "p50 \(.p50_us | round) us, p99 \(.p99_us | round) us, \(.errors) errors"'
}
put_generated() {
  wayline map generate "$2" --size "$3" --put "$1" >/dev/null
  await_index "$1"
}

start_server --maps "$root/maps/samples"
echo "resident with the samples: $(server_resident_mb) MB"
put_generated big dungeon 512
await_index outdoor
echo "resident with an indexed 512 x 512 dungeon too: $(server_resident_mb) MB"

bench big --batch 1024 | report "as fast as it answers"
bench big --rate 50000 --batch 100 | report "50,000 a second"
bench big --rate 1000 --batch 1 | report "1,000 a second, one by one"
seconds=20 bench big --rate 0.95 --batch 1 | report "one after each idle second"
bench outdoor | report "weighted terrain"

seconds=8 bench big --algorithm iddfs --in-flight 31 >/dev/null &
flood=$!
sleep 1
bench big --rate 5000 --batch 50 | report "5,000 a second beside a flood of iddfs"
wait "$flood" || true
stop_server

for threads in 1 2; do
  start_server --threads $threads
  bench big --algorithm astar | report "astar on $threads threads"
  stop_server
done
