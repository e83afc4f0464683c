#!/usr/bin/env bash
# Runs queries, edits, seekers, forks and vanishing clients against one server for MINUTES (10), and
# fails if its memory in the last third is more than a tenth above that in the middle third.
set -euo pipefail
# shellcheck source=tests/support/server.sh
source "$(dirname "$0")/../../support/server.sh"

minutes=${1:-10}
start_server --maps "$root/maps/samples" --seeker-idle-seconds 20 --lease-seconds 20
wayline map generate dungeon --size 512 --put big >/dev/null
end=$((SECONDS + 60 * minutes))

# Each run is a new client, and those with edits make and remove a fork.
repeat_bench() {
  while ((SECONDS < end)); do wayline-bench --seconds 5 --quiet --json --timeout 20 "$@"; done
}
vanish_again_and_again() {
  while ((SECONDS < end)); do
    timeout --foreground --signal KILL 1 wayline-bench outdoor --algorithm astar --rate 20 --quiet || true
    timeout --foreground --signal KILL 1 wayline watch >/dev/null || true
    sleep 3
  done
}
clients=()
repeat_bench big --rate 2000 >"$scratch/queries.json" &
clients+=($!)
repeat_bench big --rate 500 --workload trips --edits 50 --durable-edits >"$scratch/edits.json" &
clients+=($!)
repeat_bench big --rate 100 --workload chase --seekers 20 --algorithm aco >"$scratch/seekers.json" &
clients+=($!)
vanish_again_and_again &
clients+=($!)

while ((SECONDS < end)); do
  sleep 5
  server_resident_mb
done >"$scratch/resident"
for client in "${clients[@]}"; do wait "$client"; done

for load in queries edits seekers; do
  jq --slurp --raw-output "\"$load: \(length) clients, \(map(.answered) | add) answers, \(map(.errors) | add) errors\"" \
    "$scratch/$load.json"
done
jq --slurp '(length / 3 | floor) as $n | [.[:$n], .[$n:2 * $n], .[2 * $n:]] | map(add / length | round)' \
  --compact-output "$scratch/resident" | tee "$scratch/thirds" | sed 's/^/mean resident MB by third: /'
jq --exit-status '.[2] <= 1.1 * .[1]' "$scratch/thirds" >/dev/null
