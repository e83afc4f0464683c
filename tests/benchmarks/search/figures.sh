#!/usr/bin/env bash
# The tables of docs/performance.md, in about five minutes on a quiet machine.
# Usage: figures.sh FOLDER, which holds the Moving AI maps at any depth.
set -euo pipefail

if (($# != 1)); then
  echo "usage: $0 FOLDER" >&2
  exit 2
fi
folder=$1
benchmarks=${WAYLINE_BIN:-$(dirname "$0")/../../../build/bin}/../benchmarks

map() {
  find -L "$folder" -name "$1.map" -print -quit | grep . || {
    echo "$folder holds no $1.map" >&2
    return 1
  }
}

# table TITLE PROGRAM ARGUMENT...
table() {
  printf '\n## %s\n\n' "$1"
  "$benchmarks/$2" "${@:3}"
}

games=() corridors=()
for name in battleground scorchedbasin stromguarde Caldera CrescentMoon; do games+=("$(map "$name")+flat"); done
for name in brc202d maze512-8-0 32room_000; do corridors+=("$(map "$name")+flat"); done
weighted=(outdoor:512 "$(map battleground)+mud" "$(map Caldera)+mud")
noise=$(map random512-10-0)

table "Plain game maps, jps" server_benchmark --algorithm jps "${games[@]}"
table "Plain game maps" server_benchmark "${games[@]}"
table "Corridors" server_benchmark "${corridors[@]}"
table "Plain, an edit before every 1,000 queries" server_benchmark --crates 50 --trips 1000 "${games[@]}"
table "Weighted" server_benchmark "${weighted[@]}"
table "Weighted, an edit before every 500 queries" server_benchmark --crates 50 --trips 500 "${weighted[@]}"
table "Noise and a large map" server_benchmark "$noise" outdoor:2048
table "In process" search_benchmark "${games[0]}" outdoor:512
table "Short trips, in process" search_benchmark --within 20 --trips 1000 "${games[0]}" "${weighted[1]}"
table "Edit to first answer" edit_benchmark --kind outdoor --only latency --large 2048
table "1,000 forks" edit_benchmark --kind outdoor --only forks --fork_edits 5
