#!/usr/bin/env bash
# Runs each fuzz target for a while: scripts/fuzz.sh [TIME [NAME-PATTERN]], 2m and all by default.
# A failing input is saved under testdata/fuzz/ in the target's package, where it becomes a test.
set -euo pipefail
cd "$(dirname "$0")/.."

found=0
failed=()
while IFS=: read -r file declaration; do
  target=${declaration#func }
  [[ $target =~ ${2:-.} ]] || continue
  found=1
  echo "== $target"
  go test -run '^$' -fuzz "^$target\$" -fuzztime "${1:-2m}" -fuzzminimizetime 2s "$(dirname "$file")" </dev/null |
    tail -n 20 | grep -v '^fuzz: elapsed' || failed+=("$target")
done < <(grep -rEo --include='*_test.go' --exclude-dir=testdata '^func Fuzz[A-Za-z0-9]+' . | sort)
((found)) || { echo "no fuzz target matches" >&2; exit 1; }
if ((${#failed[@]})); then
  echo "failed: ${failed[*]}" >&2
  exit 1
fi
