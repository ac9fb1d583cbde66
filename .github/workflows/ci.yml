name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      # The last version is the default; .ci/run finds the others.
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: |
            8
            25
            17
          cache: maven
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/mendel-ci
            ~/.cargo/registry
          key: tools-${{ hashFiles('Cargo.lock', '.ci/run') }}
      - uses: mamba-org/setup-micromamba@v2
      - run: bash .ci/run
