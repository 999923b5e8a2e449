#!/bin/sh
# Starts the bundle's build for this computer. A manifest can choose by system, but not by processor.
set -eu
case $(uname -s) in Darwin) system=macos ;; *) system=linux ;; esac
case $(uname -m) in arm64 | aarch64) processor=arm64 ;; *) processor=amd64 ;; esac
program=$(dirname "$0")/$system-$processor/architect-tool
# Claude Desktop may unpack a bundle without its files' modes.
[ -x "$program" ] || chmod u+x "$program"
exec "$program" "$@"
