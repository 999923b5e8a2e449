package action

import (
	_ "embed"
	"encoding/json"
	"sync"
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
