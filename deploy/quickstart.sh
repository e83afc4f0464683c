#!/usr/bin/env bash
# Installs what is missing, builds the server and the command line into build/, starts a server with
# the sample maps and shows a path. Then it builds the other programs.
set -euo pipefail
cd "$(dirname "$0")/.."

state=build/quickstart

# Only the server that this script started, even if its process id has been reused since.
stop_server() {
  local pid
  pid=$(cat "$state/pid" 2>/dev/null) || return 0
  if grep -qaF "$PWD/$state/store" "/proc/$pid/cmdline" 2>/dev/null; then
    kill "$pid"
    while grep -qa wayline-server "/proc/$pid/cmdline" 2>/dev/null; do sleep 0.1; done
  fi
  rm -f "$state/pid"
}

# Sets `address`, or fails if the server exits.
start_server() {
  : >"$state/out"
  setsid build/bin/wayline-server --listen "$1" --data "$PWD/$state/store" --maps maps/samples \
    </dev/null >"$state/out" 2>"$state/log" &
  echo $! >"$state/pid"
  until read -r _ _ address <"$state/out"; do
    kill -0 $! 2>/dev/null || return 1
    sleep 0.1
  done
}

# build VIEWER TARGET...
build() {
  cmake -S . -B build -G Ninja -DCMAKE_BUILD_TYPE=Release -DWAYLINE_VIEWER="$1" --log-level=WARNING
  cmake --build build --parallel "$(nproc)" --target "${@:2}"
}

viewer=ON
case "$*" in
  "") ;;
  --no-viewer) viewer=OFF ;;
  --stop)
    stop_server
    exit
    ;;
  *)
    echo "usage: $0 [--no-viewer | --stop]" >&2
    [[ $* == --help ]] && exit 0
    exit 2
    ;;
esac

deploy/install-packages.sh build
build OFF wayline-server wayline

stop_server
mkdir -p "$state"
if ! start_server 127.0.0.1:7450 && ! start_server 127.0.0.1:0; then
  cat "$state/log" >&2
  exit 1
fi

echo
echo '$ build/bin/wayline path maze 1,1 39,19'
build/bin/wayline --server "$address" path maze 1,1 39,19
echo
echo "The server is running on $address, with its log in $state/log. Building the other programs."
[[ $viewer == OFF ]] || deploy/install-packages.sh viewer
build "$viewer" programs

echo
echo "Next:"
[[ $address == *:7450 ]] || echo "  export WAYLINE_SERVER=$address   # port 7450 was taken"
echo "  build/bin/wayline map list"
[[ $viewer == OFF ]] || echo "  build/bin/wayline-viewer outdoor"
echo "  build/bin/wayline-bench outdoor --seconds 5"
echo "  deploy/quickstart.sh --stop"
