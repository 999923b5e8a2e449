#!/bin/sh
# Makes the given targets in turn, and prints how long each took. It stops at the first that fails.
set -eu
cd "$(dirname "$0")/.."

since() { seconds=$(($(date +%s) - $2)) && printf '%-16s %3d:%02d' "$1" $((seconds / 60)) $((seconds % 60)); }

began=$(date +%s)
times=
trap 'printf "\n%s%s\n" "$times" "$(since total "$began")"' EXIT
for stage; do
	echo "== $stage"
	start=$(date +%s)
	make --no-print-directory "$stage"
	times="$times$(since "$stage" "$start")
"
done
