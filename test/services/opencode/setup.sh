# shellcheck shell=sh
apt_install xvfb xauth xdotool openbox imagemagick fonts-dejavu-core

opencode=test/services/opencode
if [ ! -f $opencode/node_modules/.ready ] || [ -n "$(find $opencode/package.json -newer $opencode/node_modules/.ready)" ]; then
	say "installing OpenCode from npm into $opencode"
	npm install --prefix $opencode --ignore-scripts --no-audit --no-fund --no-package-lock --no-update-notifier
	# This puts the program that npm fetched for this system in its place.
	OPENCODE_DISABLE_AUTOUPDATE=1 DO_NOT_TRACK=1 node $opencode/node_modules/opencode-ai/postinstall.mjs
	touch $opencode/node_modules/.ready
fi
