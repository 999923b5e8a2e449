# shellcheck shell=sh disable=SC2154 # build/setup.sh sources this, and sets tools.
apt_install php-cli php-mysql php-xml php-mbstring php-gd mariadb-server-core mariadb-client-core fonts-dejavu-core xvfb xdotool openbox

# WordPress is unpacked and not installed, which would start a web server on the machine.
if [ ! -f "$tools/wordpress/unpacked" ]; then
	say "unpacking Debian's WordPress into .tools"
	rm -rf "${tools:?}/wordpress"
	mkdir -p "$tools/wordpress"
	as_root apt-get update -qq || say "some package lists could not be refreshed"
	(
		cd "$tools/wordpress" || exit
		apt-get download -qq wordpress wordpress-theme-twentytwentythree libjs-underscore libjs-cropper php-getid3
		for package in *.deb; do dpkg -x "$package" . && rm "$package"; done
		rm usr/share/wordpress/.htaccess usr/share/wordpress/wp-includes/certificates/ca-bundle.crt # Links to what is not here.
		touch unpacked
	)
fi
