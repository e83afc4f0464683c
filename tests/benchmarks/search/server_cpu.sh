#!/usr/bin/env bash
# The whole server's CPU time for a path, gRPC included, against Boost.Graph's A* in process.
# Usage: server_cpu.sh MAP_FILE...
set -euo pipefail
# shellcheck source=tests/support/server.sh
source "$(dirname "$0")/../../support/server.sh"

if (($# == 0)); then
  echo "usage: $0 MAP_FILE..." >&2
  exit 2
fi

server_cpu_ticks() { awk '{print $14 + $15}' "/proc/$server_pid/stat"; }

micros_per_path() {
  local before answered
  before=$(server_cpu_ticks)
  answered=$(wayline-bench "$name" --algorithm "$1" --seconds 3 --quiet --json | jq .answered)
  jq --null-input "($(server_cpu_ticks) - $before) / $(getconf CLK_TCK) * 1e6 / $answered"
}

# shellcheck disable=SC2119
start_server
echo "| Map | Boost, µs | \`jps\`, µs | × | \`auto\`, µs | × |"
echo "|---|---|---|---|---|---|"
count=0
for file in "$@"; do
  boost=$("$root/build/benchmarks/search_benchmark" --index_mib 0 "$file" | awk -F'|' 'END {print $4}')
  name=map$((++count))
  wayline map put "$name" "$file" >/dev/null
  await_index "$name"
  echo "$boost $(micros_per_path jps) $(micros_per_path auto) $(basename "${file%.*}")"
done | awk '
  { printf "| %s | %d | %.1f | %d | %.1f | %d |\n", $4, $1, $2, $1 / $2, $3, $1 / $3
    jps += log($1 / $2); auto += log($1 / $3) }
  END { printf "| Geometric mean | | | %d | | %d |\n", exp(jps / NR), exp(auto / NR) }'
echo "resident with all of these maps: $(server_resident_mb) MB"
