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
        targets: ${{ fromJSON((github.event_name == 'schedule' || github.ref_type == 'tag') && '["test", "test-race", "test-extension test-upgrade", "test-install", "test-wine", "test-services"]' || '["test"]') }}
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

  # The main job, a replay and the guards, in a window of each system's own browsers.
  desktop:
    name: ${{ matrix.runner }}, ${{ matrix.name }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # With no path, the program must find Chrome by itself.
          - { runner: windows-latest, name: Chrome, path: "" }
          - { runner: windows-latest, name: Edge, path: 'C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe' }
          - { runner: macos-latest, name: Chrome, path: "", app: Google Chrome, cask: google-chrome }
          - { runner: macos-latest, name: Edge, path: /Applications/Microsoft Edge.app, app: Microsoft Edge, cask: microsoft-edge }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    env:
      ARCHITECT_TOOL_CHROME_PATH: ${{ matrix.path }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
      - name: Install the browser, if the image lacks it
        if: runner.os == 'macOS'
        env:
          APP: ${{ matrix.app }}
          CASK: ${{ matrix.cask }}
          HOMEBREW_NO_ANALYTICS: 1
        run: |
          [ -d "/Applications/$APP.app" ] && exit 0
          brew install --cask "$CASK"
          # Nobody is there to confirm its first start.
          xattr -dr com.apple.quarantine "/Applications/$APP.app"
      - run: go build -o bin/ .
      - run: bin/architect-tool doctor
      - name: Self-test, with a window
        if: ${{ !cancelled() }}
        run: bin/architect-tool doctor --self-test --output reports/visible.txt
      - name: Self-test, with none
        if: ${{ !cancelled() }}
        run: bin/architect-tool doctor --self-test --headless --output reports/headless.txt
      - name: The platform packages' tests
        if: ${{ !cancelled() && matrix.name == 'Chrome' }}
        run: xargs go test -short <build/platform-packages.txt
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: self-test-${{ matrix.runner }}-${{ matrix.name }}
          path: reports
