#!/usr/bin/env bash
# Type-checks and lints the code for macOS and Windows, from Linux. Nothing is linked or run.
#
#   scripts/check-platforms.sh DIR    installs a toolchain into DIR, with micromamba
set -euo pipefail

mkdir -p "${1:?usage: check-platforms.sh DIR}"
toolchain=$(cd "$1" && pwd)/cross
cd "$(dirname "$0")/.."

targets=(aarch64-apple-darwin x86_64-pc-windows-msvc)
[ -d "$toolchain/conda-meta" ] || micromamba create -qy -c conda-forge -p "$toolchain" rust=1.96.0 "${targets[@]/#/rust-std-}"

# The grammars' C is not needed for a check, so this stands in for its compiler and archiver, and writes empty files.
cat >"$toolchain/no-compiler" <<'SCRIPT'
#!/bin/sh
for word; do
  case $previous/$word in
    */-out:*) : >"${word#-out:}" ;;
    */-Fo*) : >"${word#-Fo}" ;;
    -o/* | *.a) : >"$word" ;;
  esac
  previous=$word
done
SCRIPT
chmod +x "$toolchain/no-compiler"

export PATH="$toolchain/bin:$PATH" SDKROOT=/
export TARGET_CC="$toolchain/no-compiler" TARGET_CXX="$toolchain/no-compiler" TARGET_AR="$toolchain/no-compiler"
cargo clippy --locked --target-dir target/cross --all-targets "${targets[@]/#/--target=}" -- -D warnings
