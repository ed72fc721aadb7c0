#!/usr/bin/env bash
# Prints each speed ratio beside its target. Both sides of a ratio are timed in
# turns within one run. An argument picks benchmarks by name: scripts/bench.sh Hash
# It exits 1 if a target is missed or a benchmark fails.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/install-packages.sh

mapfile -t packages < <(grep -rl --include='*_test.go' '^func BenchmarkRatio' . | xargs -n1 dirname | sort -u)
xvfb-run -a go test -p 1 -run '^$' -bench "^BenchmarkRatio.*${1:-}" -benchtime "${BENCHTIME:-1s}" "${packages[@]}" | awk '
  BEGIN { row = "%-40s %9s %16s %12s %12s %7s  %s\n"; printf row, "benchmark", "ratio", "target", "ns", "baseline ns", "allocs", "" }
  /^(--- )?FAIL|^panic/ { print; next }
  /^BenchmarkRatio/ && / ratio/ {
    split("", m)
    for (i = 3; i < NF; i += 2) m[$(i + 1)] = $i
    name = $1; sub(/^BenchmarkRatio/, "", name); sub(/-[0-9]+$/, "", name)
    if ("at-most" in m) { target = "at most " m["at-most"] + 0 "x"; missed = m["ratio"] > m["at-most"] + 0 }
    else if ("at-least" in m) { target = m["at-least"] + 0 "x faster"; missed = m["ratio"] < m["at-least"] + 0 }
    # Targets are set for 10,000 entities; the other sizes show how the cost scales.
    if (name ~ /\/(100|100000)$/ || !("at-most" in m || "at-least" in m)) { target = "-"; missed = 0 }
    unit = "x"
    if (name ~ /Bytes/) { unit = ""; sub(/x$/, "", target) }
    printf row, name, sprintf("%.2f%s", m["ratio"], unit), target, sprintf("%.0f", m["ns/op"]), sprintf("%.0f", m["baseline-ns"]), m["allocs"] + 0, missed ? "MISSED" : ""
    if ("worst-ns" in m) {
      printf row, name "/worst", sprintf("%.2fx", m["worst-ns"] / m["baseline-worst-ns"]), "-", sprintf("%.0f", m["worst-ns"]), sprintf("%.0f", m["baseline-worst-ns"]), "", ""
    }
    fflush()
    rows++; misses += missed
  }
  END { if (!rows) print "no benchmark matches" > "/dev/stderr"; exit !rows || misses }'
