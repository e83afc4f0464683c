#!/usr/bin/env bash
# Generates the stubs, and builds and runs Example.java with Debian's gRPC: run.sh [PROTO_FOLDER]
# `deploy/install-packages.sh java` installs what it needs.
set -euo pipefail
here=$(dirname "$0")
proto=${1:-$here/../../proto}
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

classpath=$out$(printf ':/usr/share/java/%s.jar' grpc-{api,context,core,netty,protobuf-lite,stub} protobuf guava \
  netty-{buffer,codec,codec-http,codec-http2,common,handler,resolver,transport,transport-native-unix-common} \
  perfmark-api geronimo-annotation-1.3-spec)
brief=(-XX:TieredStopAtLevel=1 -XX:+UseSerialGC) # For a JVM that runs for seconds.

# The lite messages compile sooner. Leave "lite:" out for those with reflection and JSON.
protoc -I "$proto" --java_out="lite:$out" --grpc_out="lite:$out" \
  --plugin=protoc-gen-grpc="$(command -v grpc_java_plugin)" "$proto"/wayline/v1/*.proto
javac "${brief[@]/#/-J}" -proc:none -classpath "$classpath" -d "$out" "$here/Example.java"
java "${brief[@]}" -classpath "$classpath" Example
