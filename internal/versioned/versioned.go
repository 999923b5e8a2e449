// Package versioned reads the JSON that the program stores, whose "version" names its format.
package versioned

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/rogpeppe/go-internal/robustio"
)

var (
	// ErrNewer means that the data must be left as it is: a later program can read it.
	ErrNewer = errors.New("it was written by a newer architect-tool")
	// ErrDamaged means that no program can read it.
	ErrDamaged = errors.New("it is damaged")
)

// Read decodes a file whose version is at most newest. A missing one gives [fs.ErrNotExist].
func Read(path string, newest int, into any) error {
	data, err := robustio.ReadFile(path)
	if err != nil {
		return err
	}
	return Decode(data, newest, into)
}

// Decode looks at the version first, since a newer format may have any shape.
func Decode(data []byte, newest int, into any) error {
	var head struct{ Version any }
	_ = json.Unmarshal(data, &head) // The whole is judged below.
	if err := Check(head.Version, newest); err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return nil
}

// Check is for a version that is already decoded. A hand-written file may have none.
func Check(version any, newest int) error {
	var number float64
	switch version := version.(type) {
	case int:
		number = float64(version)
	case float64:
		number = version
	case json.Number:
		number, _ = version.Float64() // One that is out of range is infinite.
	}
	if number > float64(newest) {
		return ErrNewer
	}
	return nil
}
