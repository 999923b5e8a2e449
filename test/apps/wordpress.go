//go:build soak && unix

package apps

import (
	"testing"

	"architect-tool/test/kit"
)

// WordPress is asked in SQL.
var wordpress = App{"wordpress", func(t testing.TB) Site { return startWordpress(t, "wordpress") }}

func startWordpress(t testing.TB, unpacked string) Site {
	b := newBed(t)
	ask := b.mariadb("wordpress")
	b.run("cp", "-rL", kit.Tool(unpacked, "usr/share/wordpress"), "www")
	b.run("cp", here("testdata/wordpress/wp-config.php"), "www")
	b.run("install", "-D", "-t", "www/wp-content/mu-plugins", here("testdata/wordpress/offline.php"))
	b.run("php", here("testdata/wordpress/seed.php"))
	b.servePHP(b.path("www"), false)
	return Site{
		URL: b.origin,
		Pages: pages(b.origin+"/wp-admin/", "edit.php", "post-new.php", "edit-comments.php", "edit-tags.php?taxonomy=category",
			"options-discussion.php", "user-new.php", "upload.php", "site-editor.php"),
		SignIn: login{b.origin + "/wp-admin/edit.php", "#user_login", "#user_pass", "#adminmenu"}.signIn,
		Ask:    ask,
	}
}
