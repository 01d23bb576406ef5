name: ci

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

env:
  WEDGE_SOURCES: official,module

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/cache@v5
        with:
          path: ~/.cache/wedge
          key: binaries-${{ runner.os }}-${{ runner.arch }}-${{ hashFiles('scenarios/**', 'clusters/subjects/*.go', 'clusters/binaries/*.go') }}
          restore-keys: binaries-${{ runner.os }}-${{ runner.arch }}-
      # The kubelet's sandbox needs them, and so does Chromium's.
      - name: Allow user namespaces
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
        env:
          GOTOOLCHAIN: auto

  # Scenarios that need Linux skip here, saying so.
  macos:
    runs-on: macos-15
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/cache@v5
        with:
          path: ~/Library/Caches/wedge
          key: binaries-${{ runner.os }}-${{ runner.arch }}-${{ hashFiles('scenarios/**', 'clusters/subjects/*.go', 'clusters/binaries/*.go') }}
          restore-keys: binaries-${{ runner.os }}-${{ runner.arch }}-
      - run: make test
        env:
          GOTOOLCHAIN: auto
