#!/usr/bin/env bash
# Installs the committed code in three ways, and has each program answer outside the checkout.
set -euo pipefail
cd "$(dirname "$0")/.."

checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/project"
echo 'def installed(): ...' >"$scratch/project/a.py"

check() {
  local name=$1
  shift
  # Unoptimised and in the checkout's build folder, so that no dependency is built again.
  cargo install --quiet --locked --debug --target-dir "$checkout/target" --root "$scratch/$name" "$@"
  (cd "$scratch/project" && XDG_CACHE_HOME="$scratch/cache" "$scratch/$name/bin/symbroker" source installed) |
    grep -Fx 'def installed(): ...'
}

cargo package --quiet --locked --no-verify
tar -xzf target/package/symbroker-*.crate -C "$scratch"
check from-package --path "$scratch"/symbroker-*
check from-git --git "file://$checkout" --rev "$(git rev-parse HEAD)" symbroker
check from-clone --path .
