# shellcheck shell=sh disable=SC2154 # build/setup.sh sources this, and sets tools.
# shellcheck source=/dev/null
. test/services/wordpress/setup.sh

# The test bed makes each app's database itself, so Debian's installer is told to make none.
as_root debconf-set-selections <<END
phpmyadmin phpmyadmin/dbconfig-install boolean false
roundcube-core roundcube/dbconfig-install boolean false
redmine redmine/instances/default/dbconfig-install boolean false
END
apt_install php-sqlite3 php-intl sqlite3 dokuwiki phpmyadmin roundcube-core roundcube-sqlite3 redmine redmine-sqlite \
	ruby-webrick libexttextcat-2.0-0 liblua5.4-0 libwrap0 \
	python3-bcrypt python3-dateutil python3-defusedxml python3-genshi python3-lxml python3-passlib python3-polib python3-relatorio \
	python3-sql python3-werkzeug python3-wrapt python3-stdnum python3-pkg-resources

debian_unpack dovecot dovecot-core dovecot-imapd
debian_unpack tryton tryton-server tryton-sao tryton-modules-party tryton-modules-country

[ -x "$tools/bin/mailpit" ] || conda_install mailpit 1.30.1 mailpit
[ -x "$tools/bin/jupyter-lab" ] || conda_install jupyterlab 4.6.4 jupyter-lab
npm install --prefix test/apps --ignore-scripts --no-audit --no-fund --no-package-lock --no-update-notifier --legacy-peer-deps
[ -x "$tools/bin/postgres" ] || conda_install postgresql 17 postgres initdb psql
[ -x "$tools/bin/miniflux.app" ] || GOBIN=$tools/bin go install miniflux.app/v2@v2.3.6
