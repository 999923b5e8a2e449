#!/bin/sh
# Runs the given command, and fails if that changed a file: the generated files were out of date.
# It compares contents, not commits, so it works with uncommitted changes too.
set -eu
cd "$(dirname "$0")/.."

checksums() {
	find . \( -name '.?*' -o -name node_modules -o -path ./bin -o -path ./dist \) -prune -o -type f -exec cksum {} +
}

before=$(checksums)
"$@"
changed=$({ echo "$before" && checksums; } | sort | uniq -u | cut -d ' ' -f 3- | sort -u)
if [ -n "$changed" ]; then
	printf 'These generated files were out of date. They are now rewritten; commit them:\n%s\n' "$changed" >&2
	exit 1
fi
