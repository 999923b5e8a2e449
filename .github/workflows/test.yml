name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    # Debian, because Ubuntu packages Chromium only as a Snap.
    container:
      image: golang:1.26-bookworm
      options: --init --shm-size=2g
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      # The checkout belongs to another user than the container's, and Go asks git for the version.
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: make test
