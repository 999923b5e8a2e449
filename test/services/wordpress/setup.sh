# shellcheck shell=sh disable=SC2154 # build/setup.sh sources this, and sets tools.
apt_install php-cli php-mysql php-xml php-mbstring php-gd mariadb-server-core mariadb-client-core fonts-dejavu-core xvfb xdotool openbox

debian_unpack wordpress wordpress wordpress-theme-twentytwentythree libjs-underscore libjs-cropper php-getid3
# These are links to what is not here.
rm -f "$tools/wordpress/usr/share/wordpress/.htaccess" "$tools/wordpress/usr/share/wordpress/wp-includes/certificates/ca-bundle.crt"
