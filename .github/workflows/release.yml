# Makes each system's packages on that system, installs and uses them there, and merges them into one release.
# A tag such as v1.2.3 also gives a draft release. docs/install.md lists the secrets that turn signing on.
name: release

on:
  push:
    branches: [main]
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  VERSION: ${{ github.ref_type == 'tag' && github.ref_name || '' }}

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yml

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # In Debian 12, so that Studio runs with its C library or any later one.
          - { name: linux-amd64, targets: linux-amd64, runner: ubuntu-24.04, container: "golang:1.26-bookworm" }
          - { name: linux-arm64, targets: linux-arm64, runner: ubuntu-24.04-arm, container: "golang:1.26-bookworm" }
          - { name: macos, targets: "macos-amd64,macos-arm64", runner: macos-latest }
          - { name: windows, targets: "windows-amd64,windows-arm64", runner: windows-latest }
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 60
    env:
      TARGETS: ${{ matrix.targets }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
      - uses: actions/setup-node@v4
        with:
          node-version: 22

      - name: Install the tools
        run: |
          if [ "$RUNNER_OS" = Windows ]; then
            choco install nsis --yes --no-progress
            npm ci --ignore-scripts --no-audit --no-fund
            printf '%s\n' 'C:\Program Files (x86)\NSIS' >>"$GITHUB_PATH"
          else
            git config --global --add safe.directory "$GITHUB_WORKSPACE"
            sh build/setup.sh release
            sh build/setup.sh run
          fi

      - name: Take the Windows key, if there is one
        if: runner.os == 'Windows'
        env:
          KEY: ${{ secrets.WINDOWS_SIGN_PFX_BASE64 }}
        run: |
          [ -n "$KEY" ] || exit 0
          base64 --decode <<<"$KEY" >"$RUNNER_TEMP/key.pfx"
          printf '%s\n' "WINDOWS_SIGN_PFX=$RUNNER_TEMP/key.pfx" >>"$GITHUB_ENV"
          signtools=("/c/Program Files (x86)/Windows Kits/10/bin"/10.*/x64/signtool.exe)
          cygpath --windows "$(dirname "${signtools[-1]}")" >>"$GITHUB_PATH"

      - name: Take the macOS key, if there is one
        if: runner.os == 'macOS'
        env:
          KEY: ${{ secrets.MACOS_SIGN_P12_BASE64 }}
          KEY_PASSWORD: ${{ secrets.MACOS_SIGN_PASSWORD }}
          APPLE_ID: ${{ secrets.MACOS_NOTARY_APPLE_ID }}
          APPLE_PASSWORD: ${{ secrets.MACOS_NOTARY_PASSWORD }}
          APPLE_TEAM: ${{ secrets.MACOS_NOTARY_TEAM_ID }}
        run: |
          [ -n "$KEY" ] || exit 0
          keychain=$RUNNER_TEMP/signing.keychain-db
          password=$(uuidgen)
          base64 --decode <<<"$KEY" >"$RUNNER_TEMP/key.p12"
          security create-keychain -p "$password" "$keychain"
          security set-keychain-settings -t 7200 "$keychain"
          security unlock-keychain -p "$password" "$keychain"
          security import "$RUNNER_TEMP/key.p12" -P "$KEY_PASSWORD" -k "$keychain" -T /usr/bin/codesign
          security set-key-partition-list -S apple-tool:,apple: -k "$password" "$keychain" >/dev/null
          security list-keychains -d user -s "$keychain" login.keychain-db
          echo "MACOS_SIGN_IDENTITY=Developer ID Application" >>"$GITHUB_ENV"
          [ -n "$APPLE_ID" ] || exit 0
          xcrun notarytool store-credentials release --apple-id "$APPLE_ID" --password "$APPLE_PASSWORD" --team-id "$APPLE_TEAM"
          echo MACOS_NOTARY_PROFILE=release >>"$GITHUB_ENV"

      - name: Make the packages
        env:
          WINDOWS_SIGN_PASSWORD: ${{ secrets.WINDOWS_SIGN_PASSWORD }}
          WINDOWS_TIMESTAMP_URL: ${{ vars.WINDOWS_TIMESTAMP_URL }}
        run: go run -C build/release . -version "$VERSION" -targets "$TARGETS"

      - name: Install, use, upgrade and uninstall
        run: ARCHITECT_TOOL_RELEASE="$GITHUB_WORKSPACE/dist" go test -count 1 -tags native ./test/install/native

      - uses: actions/upload-artifact@v4
        with:
          name: part-${{ matrix.name }}
          path: dist
          retention-days: 1

  merge:
    needs: [test, build]
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
      - uses: actions/download-artifact@v4
        with:
          pattern: part-*
          merge-multiple: true
          path: dist
      - run: sh build/setup.sh node
      - run: go run -C build/release . -version "$VERSION" -merge
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: dist
      - if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$VERSION" dist/* --draft --verify-tag --generate-notes
