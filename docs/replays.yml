# Copy this to .github/workflows/replays.yml, and set the game's package and the
# replays' folder in both jobs. Pin replaycheck in go.mod first:
#
#   go get -tool github.com/sameframe/sameframe/cmd/replaycheck
name: Replays

on: [push, pull_request]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  verify:
    name: ${{ matrix.os }}, shard ${{ matrix.shard }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-latest, windows-latest]
        # A shard with no replay fails, so use no more shards than replays.
        shard: [1/2, 2/2]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          # --against needs the commit before this one.
          fetch-depth: 2
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: verify
        # On a repository's first commit, --against is empty, and so is off.
        run: >-
          go tool replaycheck verify --game . --rollback 8 --against "$(git rev-parse --verify --quiet --short HEAD~1)"
          --shard ${{ matrix.shard }} --junit reports/replays.xml --html reports/replays.html testdata
      - if: failure()
        uses: actions/upload-artifact@v6
        with:
          name: replays-${{ matrix.os }}-${{ strategy.job-index }}
          path: reports

  explore:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: sudo apt-get update && sudo apt-get install -y qemu-user
      - name: explore
        # A new seed for each run, so that the search goes further over time.
        run: >-
          go tool replaycheck explore --game . --time 60s --targets auto
          --seed ${{ github.run_number }} --junit reports/explore.xml --html reports/explore.html testdata/explored
      - if: always()
        uses: actions/upload-artifact@v6
        with:
          # Commit the new replays to keep them, findings above all.
          name: explored
          path: |
            reports
            testdata/explored
