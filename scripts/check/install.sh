#!/usr/bin/env bash
# Installs the package globally in both ways that users do, each into an empty prefix, and runs it.
set -euo pipefail
cd "$(dirname "$0")/../.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

check() {
  local prefix="$scratch/$1"
  npm install --global --prefix "$prefix" --no-audit --no-fund --loglevel=error "$2"
  local package="$prefix/lib/node_modules/weft-agent"
  test "$(HOME="$scratch" "$prefix/bin/weft" --version)" = "$(node -p 'require("./package.json").version')"
  test ! -L "$package"
  test -z "$(find "$package" -mindepth 1 \( -name "*.node" -o -name node_modules \))"
  local size
  size=$(du -sk "$package" | cut -f1)
  # The package may take 8 MB, here in KiB.
  test "$size" -le 7812
  WEFT_UNDER_TEST="$prefix/bin/weft" npx vitest run test/core/task.test.ts
  echo "$1: installed, $size KiB"
}

check tarball "$scratch/$(npm pack --silent --pack-destination "$scratch" | tail -n 1)"
check git "git+file://$PWD#$(git rev-parse HEAD)"
