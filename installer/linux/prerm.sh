#!/bin/sh
# Before the package is removed, takes the program out of each user's AI apps, as that user.
# Nobody can be asked here, so their data stays. An upgrade needs none of this.
set -eu
[ "$1" = remove ] || exit 0

getent passwd | while IFS=: read -r user _ _ _ _ home _; do
	[ -d "$home/.architect-tool" ] || continue
	# Accounts can share a home, and the data is its owner's.
	[ "$(stat -L -c %U "$home/.architect-tool")" = "$user" ] || continue
	echo "For $user:"
	timeout 90 runuser -u "$user" -- env -i HOME="$home" PATH=/usr/bin:/bin DPKG_MAINTSCRIPT_PACKAGE=architect-tool \
		/usr/bin/architect-tool uninstall --keep-data --force </dev/null ||
		echo "That did not finish. Remove the entry named architect from their AI apps." >&2
done
