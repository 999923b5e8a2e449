# shellcheck shell=sh disable=SC2154 # build/setup.sh sources this, and sets tools.
# The suite needs a newer Node.js than the rest does, so it has one of its own.
[ -x "$tools/nodejs/bin/node" ] || conda_install nodejs "${NODE_VERSION%%.*}" || { say "Node.js 22 needs micromamba." && exit 1; }
if [ ! -x test/services/conformance/node_modules/.bin/conformance ]; then
	say "installing MCP's conformance suite from npm into test/services/conformance"
	npm install --prefix test/services/conformance --ignore-scripts --no-audit --no-fund --no-package-lock --no-update-notifier
fi
