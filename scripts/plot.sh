#!/usr/bin/env bash
# Draws the output of bench.sh: scripts/bench.sh | scripts/plot.sh > docs/performance.svg
set -euo pipefail

awk '
  $3 == "at" { share[++n] = ($2 + 0) / ($5 + 0); name[n] = $1; note[n] = $2 " of at most " $5 }
  $4 == "faster" { share[++n] = ($3 + 0) / ($2 + 0); name[n] = $1; note[n] = $2 " faster, for " $3 }
  END {
    left = 240; width = 380; top = 44; bottom = top + 22 * n
    printf "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"820\" height=\"%d\" font-family=\"sans-serif\" font-size=\"13\">\n", bottom + 32
    print "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>"
    print "<text x=\"12\" y=\"24\" font-size=\"15\" font-weight=\"bold\">Cost as a share of what each target allows (shorter is better)</text>"
    for (quarter = 0; quarter <= 4; quarter++) {
      x = left + width * quarter / 4
      printf "<path d=\"M%d %dV%d\" stroke=\"%s\"/>", x, top - 4, bottom, quarter == 4 ? "#b22" : "#ddd"
      printf "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">%s</text>\n", x, bottom + 18, quarter == 4 ? "target" : 25 * quarter "%"
    }
    for (i = 1; i <= n; i++) {
      y = top + 22 * (i - 1)
      sub(/\/10000$/, "", name[i])
      printf "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%s</text>", left - 8, y + 13, name[i]
      printf "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"16\" fill=\"%s\"/>", left, y, width * share[i], (share[i] > 1 ? "#b22" : "#3a6ea5")
      printf "<text x=\"%d\" y=\"%d\">%s</text>\n", left + width + 12, y + 13, note[i]
    }
    print "</svg>"
  }'
