#!/usr/bin/env bash
# Runs each fuzz target from a few seeds. Needs cargo-fuzz; a stable toolchain will do.
#
#   scripts/fuzz.sh [SECONDS [TARGET...]]
set -euo pipefail
cd "$(dirname "$0")/.."

seconds=${1:-300}
targets=("${@:2}")
[ ${#targets[@]} -gt 0 ] || targets=(keys diffs framing outlines)

mkdir -p fuzz/corpus/{keys,diffs,framing,outlines}
# shellcheck disable=SC2016 # The backticks are the key's.
printf 'sb . r . src/`a``b.rs`/Bag#[`From<u8>`]add(9f2c41ab).(x)m!impl:' >fuzz/corpus/keys/seed
printf 'diff --git "a/\\303" b/a\nrename from a\n--- a/a\n+++ b/a\n@@ -1,2 +1,2 @@\n k\n-x\n\\ No newline\n+y\n\0k\ny\n' >fuzz/corpus/diffs/seed
printf '\7Content-Length: 27\r\n\r\n{"id":1,"result":["\\ud800"]}Content-Length: 14\r\n\r\n{"method":"a"}' >fuzz/corpus/framing/seed
language=0
for name in typescript tsx javascript rust python go csharp; do
  # The first byte picks the language, and the snapshot's source is what is left without its drawing.
  {
    printf '%b' "\\0$language"
    grep -vE '^(source|expression):|^ *[-=^]+( |$)' "src/syntax/snapshots/symbroker__syntax__tests__$name.snap"
  } >"fuzz/corpus/outlines/$name"
  language=$((language + 1))
done

for target in "${targets[@]}"; do
  cargo fuzz run --sanitizer none "$target" -- -max_total_time="$seconds" -timeout=60
done
