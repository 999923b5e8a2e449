package versioned

import (
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"testing"
)

func TestDecodeTellsANewerFileFromADamagedOne(t *testing.T) {
	for data, want := range map[string]error{
		`{"version": 2, "name": "a"}`:   nil,
		`{"version": 1, "name": "a"}`:   nil,
		`{"name": "a"}`:                 nil,
		`{"version": 3, "name": "a"}`:   ErrNewer,
		`{"name": ["a"], "version": 3}`: ErrNewer,
		`{"version": 2, "name": ["a"]}`: ErrDamaged,
		`{"version": 2, "na`:            ErrDamaged,
		``:                              ErrDamaged,
	} {
		var saved struct{ Name string }
		err := Decode([]byte(data), 2, &saved)
		if !errors.Is(err, want) || (saved.Name == "a") != (want == nil) {
			t.Errorf("%s: got %q and %v, want %v", data, saved.Name, err, want)
		}
	}
}

func TestAMissingFileIsNotADamagedOne(t *testing.T) {
	err := Read(filepath.Join(t.TempDir(), "none.json"), 1, &struct{}{})
	if !errors.Is(err, fs.ErrNotExist) || errors.Is(err, ErrDamaged) {
		t.Error(err)
	}
}

func TestCheckTakesAnyDecodedNumber(t *testing.T) {
	for _, version := range []any{2, 2.0, json.Number("2"), json.Number("1e999")} {
		if Check(version, 1) == nil {
			t.Errorf("%v passed for version 1", version)
		}
	}
}
