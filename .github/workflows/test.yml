name: test

on:
  pull_request:
  schedule:
    - cron: "17 2 * * *"
  workflow_call: # release.yml runs this for main and for tags.

permissions:
  contents: read

jobs:
  test:
    name: ${{ matrix.targets }}
    strategy:
      fail-fast: false
      matrix:
        # Each night and before a release: all of `make test-all`, in parts that run side by side.
        targets: ${{ fromJSON((github.event_name == 'schedule' || github.ref_type == 'tag') && '["test", "test-race", "test-extension test-upgrade", "test-install", "test-services"]' || '["test"]') }}
    runs-on: ubuntu-latest
    timeout-minutes: 60
    # Debian, because Ubuntu packages Chromium only as a Snap.
    container:
      image: golang:1.26-bookworm
      # Privileged, so that the .deb can be installed on a throwaway mount.
      options: --init --shm-size=2g --privileged
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The upgrade test and the linters for new code read the history.
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      # It installs PowerShell, for the test of install.ps1.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      # The install tests run Chromium as a user who is not root, and Ubuntu's kernel gives those no namespaces.
      - run: apt-get update -qq && apt-get install -qq -y --no-install-recommends chromium-sandbox
      # The checkout belongs to another user than the container's, and Go asks git for the version.
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: make ${{ matrix.targets }}
