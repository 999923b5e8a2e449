package tokenstore

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
	"go.mongodb.org/mongo-driver/v2/mongo/readpref"
)

type mongoStore struct{ tokens *mongo.Collection }

func openMongo(ctx context.Context, address string) (Store, error) {
	// A secondary could still hold a token that has been revoked.
	settings := options.Client().SetServerSelectionTimeout(3 * time.Second).SetMaxPoolSize(4).ApplyURI(address).SetReadPreference(readpref.Primary())
	client, err := mongo.Connect(settings)
	if err != nil {
		return nil, errAddress
	}
	s := mongoStore{client.Database(cmp.Or(databaseIn(address), "architect")).Collection("architect_tokens")}
	var indexes []mongo.IndexModel
	for _, key := range []Key{ID, Label, Hash, RefreshHash} {
		indexes = append(indexes, mongo.IndexModel{Keys: bson.D{{Key: string(key), Value: 1}}, Options: options.Index().SetUnique(true)})
	}
	if _, err := s.tokens.Indexes().CreateMany(ctx, indexes); err != nil {
		_ = s.Close()
		return nil, err
	}
	return s, nil
}

// databaseIn reads an address by hand, since one with several hosts is no URL.
func databaseIn(address string) string {
	_, rest, _ := strings.Cut(address, "://")
	rest, _, _ = strings.Cut(rest, "?")
	_, name, _ := strings.Cut(rest, "/")
	return name
}

func where(key Key, value string) bson.D { return bson.D{{Key: string(key), Value: value}} }

func (s mongoStore) Add(ctx context.Context, token Token) error {
	_, err := s.tokens.InsertOne(ctx, rowOf(token))
	return mongoFault(err)
}

func (s mongoStore) Replace(ctx context.Context, hash string, next Token) error {
	return mongoFault(s.tokens.FindOneAndReplace(ctx, where(Hash, hash), rowOf(next)).Err())
}

func (s mongoStore) Delete(ctx context.Context, id string) error {
	return mongoFault(s.tokens.FindOneAndDelete(ctx, where(ID, id)).Err())
}

func (s mongoStore) Find(ctx context.Context, key Key, value string) (Token, error) {
	var found row
	if err := s.tokens.FindOne(ctx, where(key, value)).Decode(&found); err != nil {
		return Token{}, mongoFault(err)
	}
	return tokenOf(found.Record)
}

func (s mongoStore) List(ctx context.Context) ([]Token, error) {
	var rows []row
	cursor, err := s.tokens.Find(ctx, bson.D{})
	if err == nil {
		err = cursor.All(ctx, &rows)
	}
	tokens := make([]Token, len(rows))
	for i := 0; err == nil && i < len(rows); i++ {
		tokens[i], err = tokenOf(rows[i].Record)
	}
	return tokens, err
}

func (s mongoStore) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	return s.tokens.Database().Client().Disconnect(ctx)
}

func mongoFault(err error) error {
	switch {
	case mongo.IsDuplicateKeyError(err):
		return ErrTaken
	case errors.Is(err, mongo.ErrNoDocuments):
		return ErrNotFound
	}
	return err
}
