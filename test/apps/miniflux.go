//go:build soak && unix

package apps

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"architect-tool/test/kit"
)

// Miniflux is asked in SQL. Its one way out is a proxy, which makes up a feed for any address.
var miniflux = App{"miniflux", func(t testing.TB) Site { return startMiniflux(t, "bin") }}

func startMiniflux(t testing.TB, folder string) Site {
	b, feeds := newBed(t), httptest.NewServer(http.HandlerFunc(serveFeed))
	t.Cleanup(feeds.Close)
	ask := b.postgres()
	b.env = append(b.env, "DATABASE_URL=host="+b.dir+" user=admin dbname=postgres sslmode=disable", "LISTEN_ADDR=127.0.0.1:"+b.port,
		"BASE_URL="+b.origin, "RUN_MIGRATIONS=1", "CREATE_ADMIN=1", "ADMIN_USERNAME=admin", "ADMIN_PASSWORD="+password,
		"DISABLE_SCHEDULER_SERVICE=1", "HTTP_CLIENT_PROXY="+feeds.URL, "HTTP_PROXY="+feeds.URL, "HTTPS_PROXY="+feeds.URL,
		"FETCHER_ALLOW_PRIVATE_NETWORKS=1")
	b.serve(b.port, kit.Tool(folder, "miniflux.app"))
	signedIn := strings.Replace(b.origin, "//", "//admin:"+password+"@", 1)
	for _, topic := range []string{"harbour", "orchard", "railway", "theatre"} {
		feed := fmt.Sprintf(`{"feed_url": "%s/%s", "category_id": 1}`, feeds.URL, topic)
		answer, err := http.Post(signedIn+"/v1/feeds", "application/json", strings.NewReader(feed))
		must(t, err)
		must(t, answer.Body.Close())
	}
	return Site{
		URL:    b.origin,
		Pages:  pages(b.origin, "/unread", "/feeds", "/categories", "/settings", "/feed/1/edit"),
		SignIn: login{b.origin + "/", "#form-username", "#form-password", "a[href$='/unread']"}.signIn,
		Ask:    ask,
	}
}

func serveFeed(w http.ResponseWriter, r *http.Request) {
	topic := strings.Trim(r.URL.Path, "/")
	w.Header().Set("Content-Type", "application/rss+xml")
	fmt.Fprintf(w, `<rss version="2.0"><channel><title>The %s post</title><link>http://%s/%[1]s</link>`, topic, r.Host)
	for _, event := range []string{"reopens", "turns fifty", "seeks volunteers"} {
		fmt.Fprintf(w, `<item><title>Old %s %s</title><guid>%[1]s %[2]s</guid><description>More next week.</description></item>`, topic, event)
	}
	fmt.Fprint(w, "</channel></rss>")
}

// postgres starts a private server on a socket in the bed, and gives a way to query it.
func (b *bed) postgres() (ask func(sql string) string) {
	b.t.Helper()
	as := b.unprivileged("env")
	b.run(as[0], append(as[1:], kit.Tool("bin", "initdb"), "--no-sync", "--auth=trust", "--username=admin", "db")...)
	b.serve(b.path(".s.PGSQL.5432"), as[0], append(as[1:], kit.Tool("bin", "postgres"), "-D", "db", "-k", b.dir, "-h", "", "-F")...)
	ask = func(sql string) string {
		return b.ask(kit.Tool("bin", "psql"), "-h", b.dir, "-U", "admin", "-Atc", sql, "postgres")
	}
	kit.Eventually(b.t, "the database answer", func() bool { return ask("SELECT 1") == "1" })
	return ask
}
