#!/bin/sh
# Installs or upgrades Architect Tool for you alone, on Linux or macOS, and connects Claude Code if it is there.
# ARCHITECT_TOOL_RELEASE is the address or the folder of a release; by default, the folder of this script.

# The braces keep a download of this script that is cut short from running at all.
{
	set -eu

	fail() {
		printf '%s\n' "$1" "Nothing was installed." >&2
		exit 1
	}

	has() { command -v "$1" >/dev/null 2>&1; }

	# fetch NAME puts a file of the release in the work folder.
	fetch() {
		case $release in
		http://* | https://*)
			if has curl; then
				curl --fail --silent --show-error --location --globoff --connect-timeout 30 --speed-limit 1 --speed-time 60 --output "$work/$1" "$release/$1"
			elif has wget; then
				wget --no-verbose --tries 1 --timeout 60 --output-document "$work/$1" "$release/$1"
			else
				fail "Downloading needs curl or wget. Install one, or set ARCHITECT_TOOL_RELEASE to a folder."
			fi || fail "$release/$1 could not be downloaded whole. Check the address and your connection, and try again."
			;;
		*)
			cat <"$release/$1" >"$work/$1" ||
				fail "$release/$1 could not be read. Set ARCHITECT_TOOL_RELEASE to the folder that holds the release, or to its https address."
			;;
		esac
	}

	verify() {
		listed=$(tr -d '\r' <"$work/SHA256SUMS" | awk -v name="$1" '$2 == name { print $1 }')
		[ -n "$listed" ] || fail "The release's SHA256SUMS does not list $1. Check that $release is a whole release."
		if has sha256sum; then actual=$(sha256sum <"$work/$1"); else actual=$(shasum -a 256 <"$work/$1"); fi
		[ "${actual%% *}" = "$listed" ] || fail "$1 does not match its checksum: it was cut short or altered. Download the release again."
	}

	[ $# = 0 ] || fail "This script takes no arguments. Set ARCHITECT_TOOL_RELEASE to the address or the folder of a release."
	release=${ARCHITECT_TOOL_RELEASE:-}
	if [ -z "$release" ] && [ -f "$0" ] && [ -f "$(dirname -- "$0")/SHA256SUMS" ]; then
		release=$(dirname -- "$0")
	fi
	[ -n "$release" ] || fail "Set ARCHITECT_TOOL_RELEASE to the address or the folder of a release, and run this again."
	release=${release%/}
	release=${release#file://}
	if [ "$(id -u)" = 0 ] && [ "${SUDO_USER:-root}" != root ]; then
		fail "This installs for one user and needs no administrator. Run it again without sudo."
	fi

	case $(uname -m) in
	x86_64 | amd64) processor=amd64 ;;
	arm64 | aarch64) processor=arm64 ;;
	*) fail "There is no build for the processor $(uname -m). With Go, \`go install .\` in the source makes one." ;;
	esac
	case $(uname -s) in
	Linux) package=architect-tool-linux-$processor.tar.gz program=architect-tool/architect-tool ;;
	Darwin) package=architect-tool-macos-$processor.app.zip program="Architect Tool.app/Contents/MacOS/architect-tool" ;;
	*) fail "This script is for Linux and macOS. On Windows, use install.ps1 or the installer." ;;
	esac

	# In the home folder, because some systems run no program from /tmp.
	work=$(mktemp -d "${HOME:-/nonexistent}/.architect-tool-download.XXXXXX") ||
		fail "Nothing can be saved in your home folder. Check that HOME is set, and that the disk has room."
	trap 'rm -rf "$work"' EXIT
	trap 'exit 1' HUP INT TERM

	fetch SHA256SUMS
	fetch "$package"
	verify "$package"
	(cd "$work" && case $package in *.zip) unzip -q "$package" ;; *) tar -xzf "$package" ;; esac) ||
		fail "$package could not be unpacked. Check that the disk has room."
	"$work/$program" install </dev/null

	installed=$HOME/.local/bin/architect-tool
	"$installed" connect claude-code --if-found </dev/null ||
		echo "Claude Code is not connected. Once that is mended, run: architect-tool connect claude-code" >&2
	printf '%s\n' "Open Architect Tool from your applications, or run $installed"
}
