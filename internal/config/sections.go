package config

import (
	"cmp"
	"strings"

	"github.com/tailscale/hujson"

	"architect-tool/action"
	"architect-tool/internal/home"
)

const authKey, storageKey = "auth", "storage"

// Auth says where issued tokens are kept.
type Auth struct {
	// Database is the address of a PostgreSQL or MongoDB server, or empty for SQLite in the home.
	Database string `json:"database,omitempty"`
}

// ReadAuth reads the auth section. Any fault in the file is an error, since a misspelt section
// must not let in by another database than was meant.
func ReadAuth(dir home.Dir) (Auth, error) {
	if _, err := Load(dir); err != nil {
		return Auth{}, err
	}
	auth, _, err := readSection[Auth](dir, authKey)
	if strings.EqualFold(auth.Database, "sqlite") {
		auth.Database = ""
	}
	return auth, err
}

// Storage says where documents are published.
type Storage struct {
	// Provider is cloudinary, s3 or gcs.
	Provider string `json:"provider,omitempty" alias:"type,backend,service"`
	// Endpoint replaces the provider's own address.
	Endpoint string `json:"endpoint,omitempty" alias:"endpoint_url,base_url,api_url,upload_prefix"`
	Prefix   string `json:"prefix,omitempty" alias:"folder"`
	Key      string `json:"key,omitempty" alias:"api_key,access_key_id,access_key,access_id"`
	Secret   string `json:"secret,omitempty" alias:"api_secret,secret_access_key,secret_key"`

	CloudName string `json:"cloud_name,omitempty" alias:"cloud"`
	// URL holds Cloudinary's three values at once, as cloudinary://key:secret@cloud.
	URL string `json:"url,omitempty" alias:"cloudinary_url"`

	Bucket       string `json:"bucket,omitempty"`
	Region       string `json:"region,omitempty"`
	SessionToken string `json:"session_token,omitempty"`
	PathStyle    *bool  `json:"path_style,omitempty" alias:"force_path_style"`
	// PublicURL is where anyone can read the bucket. Without it, links are signed.
	PublicURL string `json:"public_url,omitempty" alias:"public_base_url"`
	// CredentialsFile is a Google service account's key: its path, or else its JSON.
	CredentialsFile string `json:"credentials_file,omitempty" alias:"key_file,credentials"`
}

// HoldsKey reports whether CredentialsFile is a key itself, which no error may then quote.
func (s *Storage) HoldsKey() bool { return strings.Contains(s.CredentialsFile, `"private_key"`) }

// ReadStorage reads the storage section. It is nil when there is none.
func ReadStorage(dir home.Dir) (*Storage, error) {
	storage, present, err := readSection[Storage](dir, storageKey)
	if !present || err != nil || storage == (Storage{}) {
		return nil, err
	}
	if storage.takeUsualVariables(variables(dir)); storage.CredentialsFile != "" && !storage.HoldsKey() {
		storage.CredentialsFile, err = (&setting{kind: folder}).check(storage.CredentialsFile, dir)
	}
	return &storage, err
}

// takeUsualVariables fills in the provider and, if no credentials are given, those in the variables
// that its own tools read.
func (s *Storage) takeUsualVariables(lookup lookupFunc) {
	get := func(name string) string {
		value, _, _ := lookup(name) // What is missing is reported by its setting's name.
		return value
	}
	s.Provider = cmp.Or(strings.ToLower(s.Provider), "cloudinary")
	switch {
	case s.Key+s.Secret+s.URL+s.CredentialsFile != "":
	case s.Provider == "cloudinary":
		s.URL = get("CLOUDINARY_URL")
	case s.Provider == "gcs":
		s.CredentialsFile = get("GOOGLE_APPLICATION_CREDENTIALS")
	case s.Provider == "s3":
		s.Key, s.Secret, s.SessionToken = get("AWS_ACCESS_KEY_ID"), get("AWS_SECRET_ACCESS_KEY"), get("AWS_SESSION_TOKEN")
		s.Region = cmp.Or(s.Region, get("AWS_REGION"))
	}
}

// readSection decodes an object of plain values, with its variables filled in.
func readSection[T any](dir home.Dir, key string) (section T, present bool, err error) {
	doc, err := readDocument(dir.Path(FileName))
	if err != nil || doc.member(key) == nil {
		return section, false, err
	}
	member := doc.member(key)
	object, isObject := member.Value.Value.(*hujson.Object)
	if !isObject {
		return section, false, nil // Load reports it, unless it is null.
	}
	given, err := plain(object)
	lookup := variables(dir)
	for name, value := range given {
		if text, isText := value.(string); isText && err == nil {
			given[name], err = expand(text, lookup)
		}
	}
	if err == nil {
		section, err = action.Decode[T](given)
	}
	if err != nil {
		return section, true, doc.fault(member.Name.StartOffset, "in %s, %v", key, err)
	}
	return section, true, nil
}
