#!/usr/bin/env bash
# For scripts to source: a scratch folder and a server, both gone at exit.
# The programs come from $WAYLINE_BIN, by default build/bin.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
export PATH=${WAYLINE_BIN:-$root/build/bin}:$PATH
scratch=$(mktemp -d)
trap 'jobs -p | xargs -r kill 2>/dev/null; wait; rm -rf "$scratch"' EXIT

# start_server FLAG...: sets server_pid and WAYLINE_SERVER. The store outlives a restart.
start_server() {
  : >"$scratch/server.out"
  wayline-server --listen 127.0.0.1:0 --data "$scratch/store" "$@" >"$scratch/server.out" \
    2>"$scratch/server.log" &
  server_pid=$!
  until read -r _ _ WAYLINE_SERVER <"$scratch/server.out"; do
    if ! kill -0 "$server_pid" 2>/dev/null; then
      cat "$scratch/server.log" >&2
      exit 1
    fi
    sleep 0.1
  done
  export WAYLINE_SERVER
}

stop_server() {
  kill "$server_pid"
  wait "$server_pid"
}

server_resident_mb() { awk '/VmRSS/ {print int($2 / 1000)}' "/proc/$server_pid/status"; }

await_index() {
  while [[ $(wayline map info "$1" --json | jq -r .index) == building ]]; do sleep 0.1; done
}
