name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95 && rustup component add clippy rustfmt
      - run: ci/test

  cargo-fuzz:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95
      - run: ci/fuzz 60
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: cargo-fuzz-reproducers
          path: |
            fuzz/artifacts
            passfuzz-out

  campaign:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95
      - run: >-
          cargo run --release --locked -- fuzz --time 5m --seed "$GITHUB_RUN_ID"
          --shard ${{ matrix.shard }}/${{ strategy.job-total }}
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: passfuzz-out
          overwrite: true

  report:
    needs: campaign
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - run: cargo run --locked -- report shards --out report
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: report
          path: report
          overwrite: true

  gate:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [test, cargo-fuzz, report]
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95
      - run: ci/gate
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: gate-reproducers
          path: passfuzz-out
