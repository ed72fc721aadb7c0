#!/usr/bin/env bash
# Installs the system packages that are missing, then runs every test: once in
# full, and once more with the race detector.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/install-packages.sh

# A test that lacks an emulator, browser or display server fails instead of skipping.
export SAMEFRAME_REQUIRE_TOOLS=1
# The same random cases on every run; scripts/fuzz.sh looks for new ones.
export RAPID_SEED=${RAPID_SEED:-1}

xvfb-run -a go test -timeout 30m ./... ./testdata/brawl
xvfb-run -a go test -timeout 30m -race -short ./...
