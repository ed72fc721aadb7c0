#!/usr/bin/env bash
# Builds a game's web page into DIR, for `meet serve --web DIR` or any static host.
#
#   scripts/web.sh DIR [PACKAGE [TITLE]]
#
# PACKAGE is a main package, named from the current folder, which may be in any module.
# Without one it is the duel.
set -euo pipefail

if (($# < 1 || $# > 3)) || [[ -z $1 || $1 == -* ]]; then
  echo "usage: web.sh DIR [PACKAGE [TITLE]]" >&2
  exit 2
fi
scripts=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")" && pwd)
dir=$1 package=${2:-./cmd/game} title=${3:-}
from=.
(($# > 1)) || from=$scripts/.. title='sameframe duel'
export GOOS=js GOARCH=wasm

if [[ $(go list -C "$from" -f '{{.Name}}' -- "$package") != main ]]; then
  echo "web.sh: $package is not one main package; name the one that opens the game's window" >&2
  exit 1
fi
[[ -n $title ]] || title=$(basename -- "$(go list -C "$from" -f '{{with .Module}}{{.Path}}{{end}}' -- "$package")")
title=$(printf %s "$title" | sed 's/&/\&amp;/g; s/</\&lt;/g; s/>/\&gt;/g')

# The page is made aside, so that a failed build leaves the old one whole.
work=$(mktemp -d)
trap 'rm -rf -- "$work"' EXIT
go build -C "$from" -trimpath -ldflags='-s -w' -o "$work/game.wasm" -- "$package"
size=$(($(wc -c <"$work/game.wasm")))
gzip -n "$work/game.wasm"
cat "$(go env GOROOT)/lib/wasm/wasm_exec.js" "$scripts/web/loader.js" >"$work/game.js"
while IFS= read -r line; do
  line=${line/@SIZE@/$size}
  [[ $line != *@TITLE@* ]] || line=${line%%@TITLE@*}$title${line#*@TITLE@}
  printf '%s\n' "$line"
done <"$scripts/web/index.html" >"$work/index.html"

mkdir -p -- "$dir"
mv -f -- "$work/game.wasm.gz" "$work/game.js" "$work/index.html" "$dir/"
echo "built $dir, a download of $(($(wc -c <"$dir/game.wasm.gz") / 1000)) kB; serve it with: meet serve --web $(printf %q "$dir")"
