package action

import (
	_ "embed"
	"sync"

	// Every command reads the catalogue, and this takes half the time of encoding/json.
	"github.com/go-json-experiment/json"
)

//go:embed catalogue.json
var catalogueJSON []byte

// Catalogue lists the built-in actions. It is generated from their declarations, so that a front
// end can know them without a daemon. Callers must not change it.
var Catalogue = sync.OnceValue(func() []Spec {
	var specs []Spec
	if err := json.Unmarshal(catalogueJSON, &specs); err != nil {
		panic("action: the embedded catalogue is broken: " + err.Error())
	}
	return specs
})
