#!/bin/sh
# Installs what a make target needs and this machine lacks, and says what it installs.
#   setup.sh run | test | lint | node | release                   install
#   setup.sh test-install | test-wine                             install
#   setup.sh bench-apps                                           install the apps of test/apps
#   setup.sh test-services NAME...                                install for those in test/services
#   setup.sh has-display | has-webview                            answer by exit status
set -eu
cd "$(dirname "$0")/.."

LINT_VERSION=2.12.2
ACTIONLINT_VERSION=1.7.12
POWERSHELL_VERSION=7.6.6
NODE_VERSION=22.21.1
WEBVIEW_PACKAGES="build-essential pkg-config libgtk-3-dev libwebkit2gtk-4.1-dev"
TEST_PACKAGES="chromium chromium-l10n xvfb xauth xdotool imagemagick openbox python3-doc curl fonts-dejavu-core"
INSTALL_TEST_PACKAGES="chromium xvfb xauth xdotool curl wget git 7zip unzip desktop-file-utils libglib2.0-bin icnsutils openssl osslsigncode"
WINE_TEST_PACKAGES="chromium wine wine64 gcc-mingw-w64-x86-64-win32 nsis"

tools=$PWD/.tools
PATH=$tools/bin:$PATH
system=$(go env GOHOSTOS)

say() { echo "setup: $*" >&2; }
has() { command -v "$1" >/dev/null 2>&1; }

has_display() { [ "$system" != linux ] || [ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]; }

has_webview() {
	case $system in
	linux) has cc && has pkg-config && pkg-config --exists gtk+-3.0 webkit2gtk-4.1 ;;
	darwin) xcode-select -p >/dev/null 2>&1 ;;
	*) [ "$system" = windows ] ;;
	esac
}

has_browser() {
	[ "$system" = windows ] && return # It comes with Edge.
	for name in google-chrome google-chrome-stable brave-browser microsoft-edge chromium chromium-browser; do
		has "$name" && return
	done
	for name in "Google Chrome" "Brave Browser" "Microsoft Edge" Chromium; do
		[ -d "/Applications/$name.app" ] && return
	done
	has flatpak && flatpak list --app | grep -Eq 'com.google.Chrome|com.brave.Browser|com.microsoft.Edge|org.chromium.Chromium'
}

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

apt_install() {
	missing=
	for package; do
		dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
	done
	[ -n "$missing" ] || return 0
	say "installing with apt:$missing"
	as_root apt-get update -qq || say "some package lists could not be refreshed"
	# shellcheck disable=SC2086 # one word for each package
	as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $missing >/dev/null
}

# apt_of SUITE ARGUMENT... is apt-get for another release of Debian, from the same mirror, with lists of its own.
apt_of() {
	state=$tools/apt-$1
	mkdir -p "$state/lists/partial"
	mirror=$(apt-get indextargets --format "\$(REPO_URI)" 'Label: Debian' | head -1)
	echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $1 main" >"$state/sources.list"
	shift
	apt-get -o Dir::Etc::sourcelist="$state/sources.list" -o Dir::Etc::sourceparts=- -o Dir::State::lists="$state/lists" \
		-o Dir::State::status=/dev/null -o Dir::Cache="$state" "$@"
}

# debian_unpack FOLDER[@SUITE] PACKAGE... is for packages whose installation would start a server on the machine,
# or that are of another release.
debian_unpack() {
	folder=$tools/$1
	shift
	[ -f "$folder/unpacked" ] && return
	say "unpacking into .tools: $*"
	rm -rf "$folder"
	mkdir -p "$folder"
	case $folder in
	*@*) apt_of "${folder##*@}" update -qq && (cd "$folder" && apt_of "${folder##*@}" download -qq "$@") ;;
	*)
		as_root apt-get update -qq || say "some package lists could not be refreshed"
		(cd "$folder" && apt-get download -qq "$@")
		;;
	esac
	for package in "$folder"/*.deb; do
		dpkg -x "$package" "$folder"
		rm "$package"
	done
	touch "$folder/unpacked"
}

# conda_install PACKAGE VERSION PROGRAM...
conda_install() {
	has micromamba || return 1
	package=$1
	say "installing $package $2 from conda-forge into .tools"
	rm -rf "${tools:?}/$package"
	micromamba create -q -y -p "$tools/$package" --override-channels -c conda-forge "$package=$2" >/dev/null || return 1
	shift 2
	mkdir -p "$tools/bin"
	for program; do ln -sf "../$package/bin/$program" "$tools/bin/$program"; done
}

need_browser() {
	has_browser && return
	if has apt-get; then
		apt_install chromium
	elif has brew; then
		say "installing Google Chrome with Homebrew"
		brew install --cask google-chrome
	else
		return 1
	fi
}

download_node() {
	name=node-v$NODE_VERSION-$system-$(go env GOHOSTARCH | sed s/amd64/x64/)
	say "installing Node.js $NODE_VERSION from nodejs.org into .tools"
	mkdir -p "$tools/bin"
	curl -fsSL "https://nodejs.org/dist/v$NODE_VERSION/$name.tar.gz" | tar -xz -C "$tools" || {
		say "that failed. Install Node.js 20.19 or later, and run this again."
		exit 1
	}
	for program in node npm npx; do ln -sf "../$name/bin/$program" "$tools/bin/$program"; done
}

need_node() {
	if ! has npm || ! node -e 'const [a, b] = process.versions.node.split("."); process.exit(a > 20 || a == 20 && b >= 19 ? 0 : 1)'; then
		conda_install nodejs "${NODE_VERSION%%.*}" node npm npx || download_node
		hash -r
	fi
	# npm notes each install in this file.
	if [ ! -f node_modules/.package-lock.json ] || [ -n "$(find package-lock.json -newer node_modules/.package-lock.json)" ]; then
		say "installing the npm packages"
		npm ci --ignore-scripts --no-audit --no-fund --no-update-notifier
	fi
}

need_real_apps() {
	apps=test/e2e/realapps
	[ -f $apps/node_modules/.package-lock.json ] && [ -z "$(find $apps/package.json -newer $apps/node_modules/.package-lock.json)" ] && return
	say "installing Claude Code and Codex from npm into $apps"
	npm install --prefix $apps --ignore-scripts --no-audit --no-fund --no-package-lock --no-update-notifier
	# This puts the program that npm fetched for this system in its place.
	node $apps/node_modules/@anthropic-ai/claude-code/install.cjs
}

need_linter() {
	# Not every build of it knows its own version.
	stamp=$tools/golangci-lint-$LINT_VERSION.installed
	[ -f "$stamp" ] && [ -x "$tools/bin/golangci-lint" ] && return
	if ! conda_install golangci-lint "$LINT_VERSION" golangci-lint; then
		say "building golangci-lint $LINT_VERSION into .tools, which takes a few minutes"
		rm -f "$tools/bin/golangci-lint"
		GOBIN=$tools/bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$LINT_VERSION"
	fi
	touch "$stamp"
}

# need_program PROGRAM PACKAGE BREW_FORMULA
need_program() {
	if has "$1"; then
		return
	elif has apt-get; then
		apt_install "$2"
	elif has brew; then
		say "installing $3 with Homebrew"
		brew install "$3"
	else
		say "$1 is missing, and there is neither apt nor Homebrew here. Install $2, and run this again."
		exit 1
	fi
}

need_script_linters() {
	need_program shellcheck shellcheck shellcheck
	has actionlint || conda_install actionlint "$ACTIONLINT_VERSION" actionlint || {
		say "building actionlint $ACTIONLINT_VERSION into .tools"
		GOBIN=$tools/bin go install "github.com/rhysd/actionlint/cmd/actionlint@v$ACTIONLINT_VERSION"
	}
}

need_release_tools() {
	need_node # The licences of Studio's libraries are in node_modules.
	case ${TARGETS:-windows} in *windows*) need_program makensis nsis makensis ;; esac
	if [ -n "${WINDOWS_SIGN_PFX:-}" ] && [ "$system" != windows ]; then need_program osslsigncode osslsigncode osslsigncode; fi
	has_webview && return
	# shellcheck disable=SC2086 # one word for each package
	has apt-get && apt_install $WEBVIEW_PACKAGES && return
	say "Studio's window cannot be linked. Install Xcode's command line tools on macOS, or the like of: $WEBVIEW_PACKAGES"
	exit 1
}

# PowerShell runs install.ps1, and the checker of .mcpb bundles is their makers'.
need_install_test_tools() {
	if ! has pwsh; then
		conda_install powershell "$POWERSHELL_VERSION" || {
			say "PowerShell is missing. Install it, or micromamba so that this script can, and run this again."
			exit 1
		}
		ln -sf ../powershell/powershell/pwsh "$tools/bin/pwsh" # The one in its bin does not work through a link.
	fi
	[ -x test/install/node_modules/.bin/mcpb ] && return
	say "installing the checker of .mcpb bundles from npm into test/install"
	npm install --prefix test/install --ignore-scripts --no-audit --no-fund --no-package-lock --no-update-notifier
}

# shellcheck disable=SC2086 # one word for each package
case ${1:-} in
has-display) has_display ;;
has-webview) has_webview ;;
node) need_node ;;
lint)
	need_node
	need_linter
	need_script_linters
	;;
release) need_release_tools ;;
test-install)
	apt_install $INSTALL_TEST_PACKAGES
	need_release_tools
	need_install_test_tools
	;;
test-wine) apt_install $WINE_TEST_PACKAGES ;;
test-services)
	apt_install chromium
	need_node
	shift
	# shellcheck source=/dev/null
	for service; do . "test/services/$service/setup.sh"; done
	;;
bench-apps)
	apt_install chromium
	need_node
	# shellcheck source=/dev/null
	. test/apps/setup.sh
	;;
run)
	need_browser || say "no browser could be installed. Install Chrome, Brave, Edge or Chromium."
	if has_display && ! has_webview; then
		{ has apt-get && apt_install $WEBVIEW_PACKAGES; } ||
			say "the system's web view cannot be linked, so Studio opens in a window of the browser."
	fi
	;;
test)
	if has apt-get; then
		apt_install $TEST_PACKAGES $WEBVIEW_PACKAGES
	else
		say "there is no apt here. The tests need these, or their like: $TEST_PACKAGES $WEBVIEW_PACKAGES"
		need_browser
	fi
	need_node
	need_linter
	need_real_apps
	;;
*)
	say "usage: setup.sh run|test|test-install|test-wine|test-services|bench-apps|lint|node|release|has-display|has-webview"
	exit 2
	;;
esac
