name: Review

on: pull_request

permissions:
  contents: read
  pull-requests: write
  security-events: write

jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 21
      # In your project, name Mendel's repository and a commit here.
      - uses: ./
        with:
          fail-on: new-exception,equals-hashcode
