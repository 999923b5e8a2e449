//go:build unix

// Package wordpress migrates posts in real WordPress, from Debian's package, on MariaDB and PHP.
//
// The fields come from a stand-in for ACF, testdata/fields.php. WORDPRESS_ACF names the main file of
// a copy of the real plugin to use instead. SCREENSHOTS names a folder for a report and its pictures.
package wordpress

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"architect-tool/action"
	"architect-tool/controlapi/client"
	"architect-tool/test/kit"
)

type P = kit.P

var (
	program string
	// compiled is where PHP keeps WordPress compiled between the tests' statements.
	compiled string
	// root has pretty permalinks. The other sites are in folders of it.
	root site
)

// The kinds of permalink.
const pretty, plain = "/%postname%/", ""

type site struct{ url, folder string }

func TestMain(m *testing.M) {
	dir, err := kit.Isolate()
	if err != nil {
		log.Fatal(err)
	}
	var servers []*exec.Cmd
	status := 1
	if err := start(dir, &servers); err != nil {
		log.Print(err)
	} else {
		status = m.Run()
	}
	for _, server := range servers {
		_ = syscall.Kill(-server.Process.Pid, syscall.SIGKILL) // With PHP's workers.
		_ = server.Wait()
	}
	_ = os.RemoveAll(dir)
	os.Exit(status)
}

func start(dir string, servers *[]*exec.Cmd) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	address, socket := listener.Addr().String(), filepath.Join(dir, "db.sock")
	root = site{"http://" + address, filepath.Join(dir, "www")}
	_ = os.Setenv("WORDPRESS_ORIGIN", root.url)
	_ = os.Setenv("WORDPRESS_SOCKET", socket)
	_ = os.Setenv("PHP_CLI_SERVER_WORKERS", "4")
	serve := func(name string, args ...string) error {
		server := exec.Command(name, args...)
		server.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		if err := server.Start(); err != nil {
			return err
		}
		*servers = append(*servers, server)
		return nil
	}
	data := "--datadir=" + filepath.Join(dir, "db")
	if err := os.Mkdir(filepath.Join(dir, "db"), 0o700); err != nil {
		return err
	}
	if err := serve("/usr/sbin/mariadbd", "--no-defaults", data, "--socket="+socket, "--user=root", "--skip-networking", "--skip-grant-tables",
		"--innodb-flush-log-at-trx-commit=0", "--innodb-log-file-size=8M"); err != nil {
		return fmt.Errorf("%w; `make test-services SERVICES=wordpress` installs what is needed", err)
	}
	compiled = dir
	program = filepath.Join(dir, "bin", "architect-tool")
	if err := kit.Build(program); err != nil {
		return err
	}
	if err := soon(func() error {
		return command("mariadb", "--no-defaults", "-S", socket, "-e", "CREATE DATABASE wordpress")
	}); err != nil {
		return err
	}
	if err := root.install(pretty); err != nil {
		return err
	}
	_ = listener.Close()
	if err := serve("php", "-d", "opcache.enable_cli=1", "-d", "opcache.memory_consumption=512", "-S", address, "-t", root.folder, "testdata/router.php"); err != nil {
		return err
	}
	return soon(func() error {
		response, err := http.Get(root.url)
		if err == nil {
			_ = response.Body.Close()
		}
		return err
	})
}

// newSite gives a test a site whose options and logins are its own, so that it can run beside the others.
func newSite(t *testing.T, name, permalinks string) site {
	t.Parallel()
	folder, err := os.MkdirTemp(root.folder, name)
	s := site{root.url + "/" + filepath.Base(folder), folder}
	if err == nil {
		err = s.install(permalinks)
	}
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func (s site) install(permalinks string) error {
	plugins := filepath.Join(s.folder, "wp-content", "mu-plugins")
	for _, step := range [][]string{
		{"cp", "-rLT", filepath.Join(kit.Root(), ".tools/wordpress/usr/share/wordpress"), s.folder},
		{"mkdir", "-p", filepath.Join(plugins, "stand-in")},
		{"cp", "testdata/wp-config.php", s.folder},
		{"cp", "testdata/site.php", plugins},
		{"cp", "testdata/fields.php", filepath.Join(plugins, "stand-in")},
		{"cp", "-r", "testdata/classic", filepath.Join(s.folder, "wp-content", "themes")},
		{"php", "testdata/install.php", s.folder, permalinks},
	} {
		if err := command(step[0], step[1:]...); err != nil {
			return err
		}
	}
	return nil
}

func command(name string, args ...string) error {
	if out, err := exec.Command(name, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", name, err, out)
	}
	return nil
}

func soon(try func() error) (err error) {
	for until := time.Now().Add(time.Minute); time.Now().Before(until); time.Sleep(100 * time.Millisecond) {
		if err = try(); err == nil {
			break
		}
	}
	return err
}

// php runs statements inside the site, as its administrator, and gives what they return as JSON.
func (s site) php(t *testing.T, format string, args ...any) string {
	t.Helper()
	cmd := exec.Command("php", "-d", "error_reporting=1", "-d", "opcache.enable_cli=1", "-d", "opcache.file_cache_only=1", "-d", "opcache.file_cache="+compiled)
	cmd.Stdin = strings.NewReader(fmt.Sprintf(`<?php require '%s/wp-load.php'; wp_set_current_user(1);
		echo json_encode((function () { %s; })(), JSON_UNESCAPED_UNICODE | JSON_UNESCAPED_SLASHES);`, s.folder, fmt.Sprintf(format, args...)))
	out, err := cmd.CombinedOutput()
	if err != nil || !json.Valid(out) {
		t.Fatalf("php: %v: %s", err, out)
	}
	return string(out)
}

// option sets one for the length of a test.
func (s site) option(t *testing.T, name, value string) (unset func()) {
	t.Helper()
	s.php(t, "update_option('%s', %s)", name, value)
	unset = func() { s.php(t, "delete_option('%s')", name) }
	t.Cleanup(unset)
	return unset
}

// state is all of a post that a migration must leave alone: its row, its meta and its revisions.
// Opening the edit screen takes WordPress's edit lock and fills its cache of embeds, which are left out.
func (s site) state(t *testing.T, id string) string {
	t.Helper()
	return s.php(t, `$meta = array_filter(get_post_meta(%[1]s), fn($key) => !preg_match('/^_(edit_lock|oembed_)/', $key), ARRAY_FILTER_USE_KEY);
		return [get_post(%[1]s), $meta, wp_get_post_revisions(%[1]s, ['check_enabled' => false])]`, id)
}

func (s site) content(t *testing.T, id any) (content string) {
	t.Helper()
	_ = json.Unmarshal([]byte(s.php(t, "return get_post(%v)->post_content", id)), &content)
	return content
}

// postCount leaves out what WordPress makes for itself when an editor opens.
func (s site) postCount(t *testing.T) string {
	t.Helper()
	return s.php(t, `return $GLOBALS['wpdb']->get_var("SELECT COUNT(*) FROM {$GLOBALS['wpdb']->posts} WHERE post_status != 'auto-draft' AND post_type != 'wp_global_styles'")`)
}

// person has the program, and a browser.
type person struct {
	*kit.Install
	kit.Caller
}

func newPerson(t *testing.T) person {
	in := kit.NewInstall(t, program)
	// The block editor loads slowly on a busy machine.
	if err := errors.Join(os.MkdirAll(string(in.Home), 0o700), os.WriteFile(in.Home.Path("config.jsonc"), []byte(`{"timeout": "3m"}`), 0o600)); err != nil {
		t.Fatal(err)
	}
	return person{in, in.Caller(action.Owner, "cli")}
}

// inOwnBrowser has the person work through the extension, in a browser that they started.
func (p person) inOwnBrowser() person {
	t, data := p.Caller.T, filepath.Join(p.User, "own")
	extension := strings.TrimSpace(p.Run(0, []string{"extension", "install", "--user-data-dir", data}))
	browser := kit.OwnBrowser(kit.Display(t), data, extension, "about:blank")
	browser.Env = append(browser.Env, "HOME="+p.User)
	p.Caller = kit.NewCaller(t, client.Options{Home: p.Home, Program: program, Role: action.Owner, Session: "cli", Browser: action.BrowserChoice{Mode: "extension"}})
	kit.Background(t, browser)
	kit.Eventually(t, "the extension connect", func() bool {
		return strings.Contains(string(p.Do("extension_state", nil).Result), `"connected":true`)
	})
	return p
}

func (p person) signIn(s site, user string) person {
	p.Caller.T.Helper()
	p.Go(s.url + "/wp-login.php?reauth=1&redirect_to=" + s.url + "/wp-admin/profile.php")
	// The page moves the focus after a moment, which would take typed text elsewhere.
	p.Do("evaluate", P{"expr": fmt.Sprintf("user_login.value = %q; user_pass.value = %q", user, user+"-password")})
	p.Click("#wp-submit")
	p.Do("wait_for", P{"selector": "#your-profile", "timeout_ms": 45_000})
	return p
}

// outputs are those of a migration's run.
type outputs struct {
	Verified, Published   bool
	PreviewID             int `json:"preview_id"`
	Report, Before, After string
	Replaced              string
	Checked               map[string]int
	NoHome                []struct{ Field, Reason string } `json:"no_home"`
}

func outputsOf(r kit.Reply) outputs { return kit.Result[struct{ Outputs outputs }](r).Outputs }

// on are the parameters for a post, with time to finish on a busy machine.
func (s site) on(id string, more ...any) P {
	params := P{"post": json.Number(id), "site": s.url, "wait": 300}
	for i := 0; i < len(more); i += 2 {
		params[more[i].(string)] = more[i+1]
	}
	return params
}

func same(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Fatalf("%s:\n got %s\nwant %s", what, got, want)
	}
}

func inOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", part, text)
		}
	}
}
