package tokenstore

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/lib/pq"
	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

const createTable = `CREATE TABLE IF NOT EXISTS architect_tokens (
	id TEXT PRIMARY KEY, label TEXT NOT NULL UNIQUE, hash TEXT NOT NULL UNIQUE, refresh_hash TEXT NOT NULL UNIQUE, record TEXT NOT NULL)`

// sqlStore serves SQLite and PostgreSQL with the same statements.
type sqlStore struct{ *sql.DB }

func openSQLite(ctx context.Context, path string) (Store, error) {
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "_pragma=busy_timeout(2000)"}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	return prepare(ctx, db)
}

func openPostgres(ctx context.Context, address string) (Store, error) {
	settings, err := pq.NewConfig(address)
	if err != nil {
		return nil, errAddress
	}
	// PostgreSQL's own programs take an address without sslmode in this way.
	if !strings.Contains(address, "sslmode=") && os.Getenv("PGSSLMODE") == "" {
		settings.SSLMode = pq.SSLModePrefer
	}
	if settings.ConnectTimeout == 0 {
		settings.ConnectTimeout = 5 * time.Second
	}
	connector, err := pq.NewConnectorConfig(settings)
	if err != nil {
		return nil, errAddress
	}
	db := sql.OpenDB(connector)
	db.SetMaxOpenConns(4)
	db.SetConnMaxIdleTime(time.Minute)
	return prepare(ctx, db)
}

func prepare(ctx context.Context, db *sql.DB) (Store, error) {
	_, err := db.ExecContext(ctx, createTable)
	// The table may be there all the same: another machine was making it too, or this user may only use it.
	if _, answered := errors.AsType[*pq.Error](err); answered {
		if _, missing := db.ExecContext(ctx, "SELECT id FROM architect_tokens LIMIT 0"); missing == nil {
			err = nil
		}
	}
	if err != nil {
		_ = db.Close()
		return nil, err
	}
	return sqlStore{db}, nil
}

func (s sqlStore) Add(ctx context.Context, token Token) error {
	r := rowOf(token)
	return s.change(ctx, "INSERT INTO architect_tokens (id, label, hash, refresh_hash, record) VALUES ($1, $2, $3, $4, $5)", r.ID, r.Label, r.Hash, r.RefreshHash, r.Record)
}

func (s sqlStore) Replace(ctx context.Context, hash string, next Token) error {
	r := rowOf(next)
	return s.change(ctx, "UPDATE architect_tokens SET id = $1, label = $2, hash = $3, refresh_hash = $4, record = $5 WHERE hash = $6", r.ID, r.Label, r.Hash, r.RefreshHash, r.Record, hash)
}

func (s sqlStore) Delete(ctx context.Context, id string) error {
	return s.change(ctx, "DELETE FROM architect_tokens WHERE id = $1", id)
}

func (s sqlStore) change(ctx context.Context, statement string, values ...any) error {
	result, err := s.ExecContext(ctx, statement, values...)
	if isDuplicate(err) {
		return ErrTaken
	} else if err != nil {
		return err
	}
	changed, err := result.RowsAffected()
	if err == nil && changed == 0 {
		return ErrNotFound
	}
	return err
}

func isDuplicate(err error) bool {
	if failure, ok := errors.AsType[*pq.Error](err); ok {
		return failure.Code == "23505"
	}
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && failure.Code()&0xff == codes.SQLITE_CONSTRAINT
}

func (s sqlStore) Find(ctx context.Context, key Key, value string) (Token, error) {
	var record string
	err := s.QueryRowContext(ctx, "SELECT record FROM architect_tokens WHERE "+string(key)+" = $1", value).Scan(&record)
	if errors.Is(err, sql.ErrNoRows) {
		return Token{}, ErrNotFound
	} else if err != nil {
		return Token{}, err
	}
	return tokenOf(record)
}

func (s sqlStore) List(ctx context.Context) (tokens []Token, err error) {
	rows, err := s.QueryContext(ctx, "SELECT record FROM architect_tokens")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var record string
		if err := rows.Scan(&record); err != nil {
			return nil, err
		}
		token, err := tokenOf(record)
		if err != nil {
			return nil, err
		}
		tokens = append(tokens, token)
	}
	return tokens, rows.Err()
}
