//go:build unix

package databases

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"architect-tool/internal/tokenstore"
	"architect-tool/test/kit"
)

func TestSQLite(t *testing.T) { suite(t, filepath.Join(t.TempDir(), "odd name #1?.db")) }

func TestPostgreSQL(t *testing.T) {
	s := postgres(t)
	suite(t, s.address)
	team(t, s)
}

func TestMongoDB(t *testing.T) {
	s := mongo(t)
	suite(t, s.address)
	team(t, s)
}

func token(name string) tokenstore.Token {
	return tokenstore.Token{Terms: tokenstore.Terms{ID: "id-" + name, Label: name}, Hash: "hash-" + name, Version: 1}
}

// suite is what every store must do. It works through two connections, as two machines would.
func suite(t *testing.T, address string) {
	ctx := t.Context()
	is := func(got, want error) {
		t.Helper()
		if !errors.Is(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
	var stores [2]tokenstore.Store
	for i := range stores {
		var err error
		stores[i], err = tokenstore.Open(ctx, address)
		is(err, nil)
		defer stores[i].Close()
	}
	here, there := stores[0], stores[1]

	full, moment := token(`Zoë's "laptop"; DROP TABLE x --{"$ne": 1}`), time.Date(2031, 2, 3, 4, 5, 6, 7, time.UTC)
	full.Created, full.Expires, full.RenewBy, full.RefreshHash, full.Client = moment, moment, moment, "refresh", "client"
	full.ReadOnly, full.Sites, full.Browser, full.Audience = true, []string{"a.example", "b.example"}, true, "https://tunnel.example"
	for _, one := range []tokenstore.Token{full, token("plain"), token("Plain")} {
		is(here.Add(ctx, one), nil)
	}
	for key, value := range map[tokenstore.Key]string{tokenstore.ID: full.ID, tokenstore.Label: full.Label, tokenstore.Hash: full.Hash, tokenstore.RefreshHash: "refresh"} {
		if found, err := there.Find(ctx, key, value); err != nil || !reflect.DeepEqual(found, full) {
			t.Fatalf("by %s: %+v, %v", key, found, err)
		}
		for _, other := range []string{"", "%", value + " ", "' OR ''='"} {
			_, err := there.Find(ctx, key, other)
			is(err, tokenstore.ErrNotFound)
		}
	}

	// Of those that race for a label, or to renew a token, one wins.
	race := func(loss error, try func(tokenstore.Store, tokenstore.Token) error) {
		var all sync.WaitGroup
		var won atomic.Int32
		for n := range 8 {
			all.Go(func() {
				if err := try(stores[n%2], token(fmt.Sprint("racer", n))); err == nil {
					won.Add(1)
				} else if !errors.Is(err, loss) {
					t.Error(err)
				}
			})
		}
		if all.Wait(); won.Load() != 1 {
			t.Fatalf("%d won", won.Load())
		}
	}
	race(tokenstore.ErrTaken, func(s tokenstore.Store, next tokenstore.Token) error {
		next.Label = "wanted"
		return s.Add(ctx, next)
	})
	race(tokenstore.ErrNotFound, func(s tokenstore.Store, next tokenstore.Token) error {
		next.Terms, next.Hash = full.Terms, "renewed-"+next.Hash
		return s.Replace(ctx, full.Hash, next)
	})

	all, err := there.List(ctx)
	if is(err, nil); len(all) != 4 {
		t.Fatalf("%+v", all)
	}
	for _, one := range all {
		is(here.Delete(ctx, one.ID), nil)
		is(there.Delete(ctx, one.ID), tokenstore.ErrNotFound)
		_, err = there.Find(ctx, tokenstore.Hash, one.Hash)
		is(err, tokenstore.ErrNotFound)
	}
}

// team has two machines share a database, through the program.
func team(t *testing.T, s *server) {
	office, laptop := kit.NewInstall(t, program), kit.NewInstall(t, program)
	for _, in := range []*kit.Install{office, laptop} {
		in.Env = append(in.Env, "TOKEN_DATABASE="+s.address)
		in.Configure(`{"auth": {"database": "${TOKEN_DATABASE}"}}`)
	}
	events := strings.TrimSuffix(office.ServeHTTP(), "/mcp") + "/events"
	secret := strings.TrimSpace(laptop.Run(0, strings.Fields("tokens issue --label shared")))
	// listen opens a stream, and tells of its end.
	listen := func() (status int, ended func() bool) {
		request, _ := http.NewRequestWithContext(t.Context(), "GET", events, nil)
		request.Header = http.Header{"Authorization": {"Bearer " + secret}, "Accept": {"text/event-stream"}}
		response, err := http.DefaultClient.Do(request) //nolint:bodyclose // Its reader does.
		if err != nil {
			t.Fatal(err)
		}
		var over atomic.Bool
		go func() {
			defer response.Body.Close()
			_, _ = io.Copy(io.Discard, response.Body)
			over.Store(true)
		}()
		return response.StatusCode, over.Load
	}
	expect := func(want int) (ended func() bool) {
		t.Helper()
		status, ended := listen()
		if status != want {
			t.Fatalf("got %d, want %d", status, want)
		}
		return ended
	}

	ended := expect(200)
	s.stop()
	expect(503)
	kit.Eventually(t, "the stream end with the database", ended)
	office.Run(1, strings.Fields("tokens list"), "nobody gets in")

	s.start()
	kit.Eventually(t, "the token work again", func() bool {
		status, _ := listen()
		return status == 200
	})
	ended = expect(200)
	laptop.Run(0, strings.Fields("tokens revoke shared"))
	expect(401)
	kit.Eventually(t, "the stream end on the other machine", ended)
}
