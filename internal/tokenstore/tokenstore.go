// Package tokenstore keeps the tokens that the person has issued: in SQLite, or for a team in
// PostgreSQL or MongoDB. It never sees a token itself, only its hash.
package tokenstore

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"architect-tool/internal/versioned"
)

const formatVersion = 1

var (
	// ErrNotFound means that no token fits.
	ErrNotFound = errors.New("there is no such token")
	// ErrTaken means that another token has the label, the id or a hash.
	ErrTaken = errors.New("another token has that label")
)

// Key is one of the things by which a token is found. No two tokens share one.
type Key string

// The keys, as every database names them.
const (
	ID          Key = "id"
	Label       Key = "label"
	Hash        Key = "hash"
	RefreshHash Key = "refresh_hash"
)

// Token is what is known of an issued token.
type Token struct {
	Terms
	// Hash is the token's SHA-256, in hex.
	Hash string `json:"hash"`
	// RefreshHash is that of the token with which an OAuth client replaces this one, by RenewBy.
	RefreshHash string    `json:"refresh_hash,omitempty"`
	RenewBy     time.Time `json:"renew_by,omitzero"`
	// LineHash is that of the part which all the refresh tokens of a grant share.
	LineHash string `json:"line_hash,omitempty"`
	// Client is the OAuth client's id.
	Client  string `json:"client,omitempty"`
	Version int    `json:"version"`
}

// Terms are the part of a token that may be shown.
type Terms struct {
	ID       string    `json:"id"`
	Label    string    `json:"label"`
	Created  time.Time `json:"created"`
	Expires  time.Time `json:"expires,omitzero"`
	ReadOnly bool      `json:"read_only,omitempty"`
	Sites    []string  `json:"sites,omitempty"`
	Browser  bool      `json:"allow_browser,omitempty" doc:"An extension elsewhere may bring its browser with it."`
	Audience string    `json:"audience,omitempty" doc:"For one that came from OAuth: the address that it is for."`
}

// Store is a database of tokens. It is safe for concurrent use, also by several machines.
type Store interface {
	Add(ctx context.Context, token Token) error
	Find(ctx context.Context, key Key, value string) (Token, error)
	// List gives all, in no order.
	List(ctx context.Context) ([]Token, error)
	// Replace puts next in the place of the token that has a hash. Of several that race, one wins.
	Replace(ctx context.Context, hash string, next Token) error
	Delete(ctx context.Context, id string) error
	Close() error
}

// Open connects to the database at an address and prepares it. A path without a scheme is an SQLite file.
func Open(ctx context.Context, address string) (Store, error) {
	scheme, _, isURL := strings.Cut(address, "://")
	switch {
	case !isURL:
		return openSQLite(ctx, address)
	case scheme == "postgres" || scheme == "postgresql":
		return openPostgres(ctx, address)
	case scheme == "mongodb" || scheme == "mongodb+srv":
		return openMongo(ctx, address)
	}
	return nil, errors.New("its address must start with postgres:// or mongodb://")
}

// errAddress stands in for a driver's complaint, which would quote the password.
var errAddress = errors.New("its address is not valid; special characters in a password must be written with %")

// row is a token as it is stored: its keys, and the whole of it as JSON.
type row struct {
	ID          string `bson:"id"`
	Label       string `bson:"label"`
	Hash        string `bson:"hash"`
	RefreshHash string `bson:"refresh_hash"`
	Record      string `bson:"record"`
}

func rowOf(token Token) row {
	token.Version = formatVersion
	record, _ := json.Marshal(token) // Times in this era and text always encode.
	stored := row{token.ID, token.Label, token.Hash, token.RefreshHash, string(record)}
	if stored.RefreshHash == "" {
		stored.RefreshHash = "none:" + token.ID // Every key is unique.
	}
	return stored
}

// tokenOf refuses a newer format, whose limits this program might not know.
func tokenOf(record string) (token Token, err error) {
	err = versioned.Decode([]byte(record), formatVersion, &token)
	if errors.Is(err, versioned.ErrNewer) {
		err = errors.New("a token was issued by a newer architect-tool; update this program")
	}
	return token, err
}
