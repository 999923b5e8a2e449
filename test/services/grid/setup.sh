# shellcheck shell=sh
apt_install default-jre-headless chromium-driver
if [ ! -d test/services/grid/node_modules/@nightwatch/selenium-server ]; then
	say "installing Selenium's server from npm into test/services/grid"
	npm install --prefix test/services/grid --ignore-scripts --no-audit --no-fund --no-package-lock --no-update-notifier
fi
