//go:build soak && unix

package apps

import (
	"strings"

	"architect-tool/test/kit"
)

// servePHP serves a folder. The app can run no program, send no mail, and open no files but its own and Debian's.
func (b *bed) servePHP(root string, withSockets bool) {
	b.t.Helper()
	off := "exec,shell_exec,system,passthru,popen,proc_open,pcntl_exec,mail," +
		"curl_exec,curl_multi_exec,dns_get_record,checkdnsrr,gethostbyaddr"
	if !withSockets {
		off += ",fsockopen,pfsockopen,stream_socket_client"
	}
	readable := []string{b.dir, here("testdata"), kit.Tool("dokuwiki@trixie"), "/usr/share", "/var/lib/roundcube", "/etc/roundcube"}
	args := []string{"-q", "-S", "127.0.0.1:" + b.port, "-t", root}
	for _, setting := range []string{
		"opcache.enable_cli=1", "allow_url_fopen=0", "disable_functions=" + off,
		"session.save_path=" + b.dir, "error_log=" + b.path("errors.log"),
		"open_basedir=" + strings.Join(readable, ":"),
	} {
		args = append(args, "-d", setting)
	}
	b.env = append(b.env, "PHP_CLI_SERVER_WORKERS=4")
	b.serve(b.port, "php", append(args, here("testdata", "router.php"))...)
}

// copyUnpacked copies a folder of an unpacked package to www. A link that leads out of the package gives way to this machine's file.
func (b *bed) copyUnpacked(root, folder string) {
	b.t.Helper()
	b.run("sh", "-ec", `cp -r "$0/$1" www; cd www
		find . -xtype l | while read -r link; do
			target=$(realpath -ms "/$1/$link/../$(readlink "$link")")
			rm "$link"
			[ ! -e "$target" ] || cp -rL "$target" "$link"
		done`, root, folder)
}
