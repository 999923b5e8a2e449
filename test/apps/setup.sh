# shellcheck shell=sh disable=SC2154 # build/setup.sh sources this, and sets tools.
# shellcheck source=/dev/null
. test/services/wordpress/setup.sh

# The test bed makes each app's database itself, so Debian's installer is told to make none.
as_root debconf-set-selections <<END
phpmyadmin phpmyadmin/dbconfig-install boolean false
roundcube-core roundcube/dbconfig-install boolean false
redmine redmine/instances/default/dbconfig-install boolean false
END
apt_install php-phpseclib # Before DokuWiki, which would put a link that leads nowhere in its place.
apt_install php-sqlite3 php-intl php-phpseclib3 sqlite3 dokuwiki phpmyadmin roundcube-core roundcube-sqlite3 redmine redmine-sqlite \
	ruby-webrick libexttextcat-2.0-0 liblua5.4-0 libwrap0 \
	python3-bcrypt python3-dateutil python3-defusedxml python3-genshi python3-lxml python3-passlib python3-polib python3-relatorio \
	python3-sql python3-werkzeug python3-wrapt python3-stdnum python3-pkg-resources

debian_unpack dovecot dovecot-core dovecot-imapd
debian_unpack tryton tryton-server tryton-sao tryton-modules-party tryton-modules-country
debian_unpack django python3-django python3-asgiref python3-sqlparse python3-tz libjs-jquery
debian_unpack mediawiki mediawiki mediawiki-classes
debian_unpack zabbix zabbix-frontend-php zabbix-server-mysql
debian_unpack shaarli shaarli
debian_unpack rt request-tracker5
debian_unpack ttrss tt-rss
debian_unpack postfixadmin postfixadmin
# The libraries of those five. Request Tracker's are many, and it does without the ones that draw.
apt_install php-bcmath php-arthurhoaro-web-thumbnailer php-parsedown php-parsedown-extra php-oscarotero-gettext php-klogger \
	php-malkusch-lock php-pubsubhubbub-publisher php-netscape-bookmark-parser php-slim \
	libjs-dojo-core libjs-dojo-dijit libjs-scriptaculous php-php-gettext phpqrcode fonts-material-design-icons-iconfont
# shellcheck disable=SC2046 # one word for each package
apt_install starlet libdbd-sqlite3-perl libterm-readkey-perl \
	$(apt-cache depends --important request-tracker5 | sed -n '/libgd-\|graphviz/d; s/^ *Depends: \(lib.*-perl\)$/\1/p')
debian_unpack adminer adminer
debian_unpack cacti cacti
apt_install fonts-fork-awesome libjs-chart.js libjs-jquery-colorpicker libjs-jquery-cookie libjs-jquery-hotkeys libjs-jquery-jstree \
	libjs-jquery-metadata libjs-jquery-tablesorter libjs-jquery-timepicker libjs-jquery-ui libjs-jquery-ui-theme-smoothness \
	libjs-jquery-ui-touch-punch libphp-phpmailer node-d3 node-dompurify # Cacti's libraries.
debian_unpack trac@trixie trac libjs-jquery libjs-jquery-ui libjs-jquery-timepicker
debian_unpack mailman mailman3
# shellcheck disable=SC2046 # one word for each package
apt_install python3-jinja2 python3-setuptools python3-django-postorius \
	$(apt-cache depends --important mailman3 | sed -n 's/^ *Depends: \(python3-.*\)$/\1/p' | grep -v pymysql)
debian_unpack spip@trixie spip php-algo26-idna-convert php-jakeasmith-http-build-url php-symfony-deprecation-contracts php-psr-container \
	php-symfony-service-contracts php-symfony-var-exporter php-symfony-dependency-injection php-symfony-filesystem libjs-jquery \
	libjs-jquery-form libjs-jquery-jstree libjs-prefix-free libjs-twitter-bootstrap-datepicker node-js-cookie libjs-mediaelement
debian_unpack syncthing syncthing
debian_unpack fossil fossil
debian_unpack hoteldruid hoteldruid
debian_unpack deluge@trixie deluge-common deluge-web deluged
# Fossil's libraries and Deluge's.
apt_install libfuse2 libtcl8.6 curl python3-libtorrent python3-chardet python3-mako python3-openssl \
	python3-rencode python3-twisted python3-xdg

[ -x "$tools/bin/gitea" ] || conda_install gitea 1.25.5 gitea
[ -x "$tools/pocketbase/base" ] || GOBIN=$tools/pocketbase go install github.com/pocketbase/pocketbase/examples/base@v0.36.8
[ -x "$tools/bin/mailpit" ] || conda_install mailpit 1.30.1 mailpit
[ -x "$tools/bin/jupyter-lab" ] || conda_install jupyterlab 4.6.4 jupyter-lab
[ -x "$tools/bin/mlflow" ] || conda_install mlflow 3.10.1 mlflow
[ -x "$tools/wagtail/bin/wagtail" ] || conda_install wagtail 7.3.1
# Superset's package allows newer libraries than it can run with.
[ -x "$tools/superset/bin/superset" ] || micromamba create -q -y -p "$tools/superset" --override-channels -c conda-forge \
	superset=4.1.2 python=3.11 'flask-limiter<3.13' 'marshmallow<4' 'setuptools<81' 'wtforms<3' >/dev/null
npm install --prefix test/apps --ignore-scripts --no-audit --no-fund --no-package-lock --no-update-notifier --legacy-peer-deps
[ -x "$tools/bin/postgres" ] || conda_install postgresql 17 postgres initdb psql
[ -x "$tools/bin/miniflux.app" ] || GOBIN=$tools/bin go install miniflux.app/v2@v2.3.6

# Other releases, for teaching on one and replaying on the next.
debian_unpack wordpress@bullseye wordpress wordpress-theme-twentytwentyone libjs-underscore libjs-cropper php-getid3
debian_unpack wordpress@trixie wordpress wordpress-theme-twentytwentyfive libjs-underscore libjs-cropper libjs-lodash node-lodash php-getid3
debian_unpack dokuwiki@trixie dokuwiki php-kissifrot-php-ixr
sed -i "s|'/usr/share/php/IXR|'$tools/dokuwiki@trixie/usr/share/php/IXR|" "$tools"/dokuwiki@trixie/usr/share/dokuwiki/vendor/composer/*.php
[ -x "$tools/miniflux@2.0/miniflux.app" ] || GOBIN=$tools/miniflux@2.0 go install miniflux.app/v2@v2.0.51
[ -x "$tools/jupyterlab@3/bin/jupyter-lab" ] ||
	micromamba create -q -y -p "$tools/jupyterlab@3" --override-channels -c conda-forge jupyterlab=3 >/dev/null
# Their links must lead to their own files, and not to those of this machine's release.
find "$tools"/*@bullseye "$tools"/*@trixie -type l -lname '/*' ! -lname "$tools/*" | while read -r link; do
	inside=${link#"$tools"/}
	own=$tools/${inside%%/*}$(readlink "$link")
	if [ "$own" = "$link" ]; then
		rm "$link"
	elif [ -e "$own" ]; then
		ln -sfn "$own" "$link"
	fi
done
find "$tools"/*@bullseye "$tools"/*@trixie -xtype l -delete
