#!/usr/bin/env bash
# Packages the Python, Node and Go clients with their generated code.
#
# npm and Go want a package at the root of a repository. So for each of those two it also adds a commit
# to the branch node-client or go-client, which holds that package alone. Push the branches to publish.
set -euo pipefail

usage() {
  cat >&2 <<USAGE
usage: $0 FOLDER [python] [node] [go]
  FOLDER gets the packages. By default it makes all three.
  WAYLINE_GO_MODULE   the path by which Go finds the repository, such as git.example.com/wayline.git
  WAYLINE_REPOSITORY  the repository that gets the branches; by default this one
USAGE
  exit 2
}
[[ ${1:--} != -* ]] || usage
root=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "$1"
out=$(cd "$1" && pwd)
shift
version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$root/client/python/pyproject.toml")
repository=$(git -C "${WAYLINE_REPOSITORY:-$root}" rev-parse --absolute-git-dir)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

# commit_to BRANCH FOLDER: makes the folder the branch's content, and touches no checkout.
commit_to() {
  local -x GIT_DIR=$repository GIT_WORK_TREE=$2 GIT_INDEX_FILE=$stage/$1.index
  local parent tree
  git -C "$2" add --all --force
  tree=$(git write-tree)
  parent=$(git rev-parse --quiet --verify "refs/heads/$1" || git rev-parse --quiet --verify "origin/$1" || true)
  if [[ -n $parent && $(git rev-parse "$parent^{tree}") == "$tree" ]]; then
    git update-ref "refs/heads/$1" "$parent"
  else
    git update-ref "refs/heads/$1" "$(git commit-tree ${parent:+-p "$parent"} -m "Release $version" "$tree")"
  fi
}

# The wheel is built from the source distribution, which shows that that is whole.
release_python() {
  local python=${PYTHON:-python3}
  env -C "$root/client/python" "$python" setup.py --quiet sdist --dist-dir "$out"
  "$python" -m pip wheel --quiet --no-build-isolation --no-index --no-deps --wheel-dir "$out" \
    "$out/wayline-$version.tar.gz"
}

# The branch has the package as it is built, so installing from it runs no script and fetches no tool.
release_node() {
  env -C "$root/client/node" npm ci --prefer-offline --no-audit --no-fund # This builds it too.
  mkdir "$stage/node"
  cp -r "$root/client/node"/{dist,package.json} "$stage/node"
  env -C "$stage/node" npm pkg delete scripts devDependencies
  env -C "$stage/node" npm pack --silent --pack-destination "$out"
  commit_to node-client "$stage/node"
}

# FOLDER/go is a module proxy with this one module, for GOPROXY=file://FOLDER/go.
release_go() {
  local module=${WAYLINE_GO_MODULE:?give the module a path, such as git.example.com/wayline.git}
  local folder=$stage/go/$module@v$version proxy
  env -C "$root/client/go" go generate doc.go
  mkdir -p "$folder"
  cp -r "$root/client/go"/* "$folder"
  sed -i "/go:generate/d" "$folder/doc.go"
  find "$folder" -name '*.go' -not -name '*.pb.go' -exec \
    sed -i -E "s|^((import)?\s*(v1 )?)\"wayline(/v1)?\"$|\1\"$module\4\"|" {} +
  gofmt -w "$folder"
  env -C "$folder" go mod edit -module "$module"
  commit_to go-client "$folder"

  proxy=$out/go/$(sed -E 's/[A-Z]/!\L&/g' <<<"$module")/@v
  mkdir -p "$proxy"
  cp "$folder/go.mod" "$proxy/v$version.mod"
  echo "{\"Version\": \"v$version\"}" >"$proxy/v$version.info"
  echo "v$version" >"$proxy/list"
  git --git-dir "$repository" archive --prefix "$module@v$version/" -o "$proxy/v$version.zip" go-client
}

(($# > 0)) || set -- python node go
for client in "$@"; do declare -F "release_$client" >/dev/null || usage; done
for client in "$@"; do "release_$client"; done
