#!/usr/bin/env bash
# Runs each fuzz target for a while: scripts/fuzz.sh [TIME [NAME-PATTERN]], 2m and all by default.
# A failing input is saved under fuzz/testdata/fuzz/, where it becomes a test.
set -euo pipefail
cd "$(dirname "$0")/.."

targets=$(go test -list '^Fuzz' ./fuzz | grep '^Fuzz' | grep -E "${2:-.}") || { echo "no fuzz target matches" >&2; exit 1; }
failed=()
for target in $targets; do
  echo "== $target"
  go test -run '^$' -fuzz "^$target\$" -fuzztime "${1:-2m}" -fuzzminimizetime 2s ./fuzz | tail -n 20 | grep -v '^fuzz: elapsed' || failed+=("$target")
done
if ((${#failed[@]})); then
  echo "failed: ${failed[*]}" >&2
  exit 1
fi
