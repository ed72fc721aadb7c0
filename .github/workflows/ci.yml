name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: bash .ci/run

  replays:
    name: replays on ${{ matrix.os }}, shard ${{ matrix.shard }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-latest, windows-latest]
        shard: [1/2, 2/2]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: >-
          go run ./cmd/replaycheck verify --rollback 8 --shard ${{ matrix.shard }}
          --junit reports/replays.xml --html reports/replays.html testdata/replays
      - if: failure()
        uses: actions/upload-artifact@v6
        with:
          name: replays-${{ matrix.os }}-${{ strategy.job-index }}
          path: reports
