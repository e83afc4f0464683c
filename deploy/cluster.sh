#!/usr/bin/env bash
# Runs PostgreSQL, three replicas with the sample maps, and HAProxy on loopback, until Ctrl-C.
# The database is a throw-away one. The programs come from $WAYLINE_BIN, by default build/bin.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
bin=${WAYLINE_BIN:-$root/build/bin}
port=${1:-7450}
if (($# > 1)) || [[ ! $port =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: $0 [PORT]   (HAProxy's; by default 7450)" >&2
  exit 2
fi
if [[ ! -x $bin/wayline-server ]]; then
  echo "$bin/wayline-server is not built; run deploy/quickstart.sh first" >&2
  exit 1
fi
if [[ ! -v WAYLINE_IN_CLUSTER ]]; then
  "$root/deploy/install-packages.sh" cluster
  WAYLINE_IN_CLUSTER=1 exec pg_virtualenv -t "$0" "$port"
fi

logs=$(mktemp -d)
trap 'jobs -p | xargs -r kill; wait; rm -rf "$logs"' EXIT
trap 'exit 0' INT TERM

# await NAME COMMAND...: until the command succeeds, or the last job started has died.
await() {
  until "${@:2}" >/dev/null 2>&1; do
    if ! kill -0 $! 2>/dev/null; then
      cat "$logs/$1.log" >&2
      exit 1
    fi
    sleep 0.1
  done
}

for replica in 1 2 3; do
  "$bin/wayline-server" --store postgresql:// --listen 127.0.0.1:0 --http-listen 127.0.0.1:0 \
    --maps "$root/maps/samples" >"$logs/$replica.out" 2>"$logs/$replica.log" &
  await $replica grep listening "$logs/$replica.out"
  read -r _ _ address <"$logs/$replica.out"
  http_port=$(sed -n 's/.*HTTP on port //p' "$logs/$replica.log")
  export "WAYLINE_REPLICA_$replica=$address" "WAYLINE_HTTP_PORT_$replica=$http_port"
  echo "replica $replica: $address, process $!, metrics at http://127.0.0.1:$http_port/metrics"
done

# -dR keeps HAProxy from sharing a taken port.
WAYLINE_PROXY=127.0.0.1:$port PATH=$PATH:/usr/sbin haproxy -db -dR -f "$root/deploy/haproxy.cfg" \
  >"$logs/haproxy.log" 2>&1 &
await haproxy "$bin/wayline" --server "127.0.0.1:$port" status
echo "logs: $logs"
echo "ready on 127.0.0.1:$port, process $$"
if ! wait $!; then
  cat "$logs/haproxy.log" >&2
  exit 1
fi
