#!/usr/bin/env bash
# Installs the Debian 12 packages that are missing from the named sets.
set -euo pipefail

declare -A sets=(
  [build]="g++ cmake ninja-build ccache mold pkg-config libgrpc++-dev protobuf-compiler-grpc
    libprotobuf-dev protobuf-compiler libabsl-dev libspdlog-dev libfmt-dev libcli11-dev libssl-dev
    libtomlplusplus-dev librecast-dev libtinyobjloader-dev libtinygltf-dev
    libsqlite3-dev libsqlitecpp-dev libpq-dev libpugixml-dev nlohmann-json3-dev
    libyaml-cpp-dev zlib1g-dev libzstd-dev libpng-dev prometheus-cpp-dev libcivetweb-dev"
  [viewer]="libimgui-dev libglfw3-dev libstb-dev libgl-dev libgl1-mesa-dri fonts-dejavu-core"
  [cluster]="postgresql haproxy"
  [package]="dpkg-dev file"
  [test]="libgtest-dev libgmock-dev libboost-graph-dev openssl curl jq pgbouncer
    xvfb xauth xdotool imagemagick python3 python3-grpcio python3-protobuf"
  [lint]="git clang clang-tidy clang-format libclang-rt-14-dev shellcheck mypy flake8 python3-pip
    python3-venv python3-setuptools python3-wheel"
  [clients]="git openssl clang-tidy mypy python3-grpc-tools python3-grpcio python3-protobuf python3-pip python3-venv
    python3-setuptools python3-wheel"
  [node]="nodejs npm"
  [go]="golang-go golang-google-grpc-dev golang-google-protobuf-dev protoc-gen-go protoc-gen-go-grpc
    golang-github-golang-protobuf-1-5-dev"
  [java]="default-jdk-headless libgrpc-java protobuf-compiler-grpc-java-plugin libprotobuf-java
    libnetty-java libperfmark-java libguava-java libgeronimo-annotation-1.3-spec-java"
)

usage() {
  echo "usage: $0 SET...   (the sets are ${!sets[*]})" >&2
  exit 2
}
(($# > 0)) || usage

if ! command -v apt-get >/dev/null; then
  echo "This is not Debian. Install what $0 lists by hand; trying to go on." >&2
  exit 0
fi

missing=()
for set in "$@"; do
  [[ -v sets[$set] ]] || usage
  for package in ${sets[$set]}; do
    status=$(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null || true)
    [[ $status == installed* ]] || missing+=("$package")
  done
done
((${#missing[@]} > 0)) || exit 0

echo "Installing ${missing[*]}" >&2
as_root=()
if ((EUID != 0)); then
  command -v sudo >/dev/null || {
    echo "That needs root, and there is no sudo. Run as root: $0 $*" >&2
    exit 1
  }
  as_root=(sudo)
fi
apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o Acquire::Retries=3)
"${apt[@]}" update
"${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >/dev/null
