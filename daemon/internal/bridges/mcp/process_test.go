package mcp

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"architect-tool/internal/config"
)

func TestWhatAServerPrintsHasNoneOfItsKeys(t *testing.T) {
	var declared config.Server
	if err := json.Unmarshal([]byte(`{"env": {"KEY": "sk-0123456789", "DEBUG": "1"}}`), &declared); err != nil {
		t.Fatal(err)
	}
	var printed strings.Builder
	if fmt.Fprint(masked(&printed, declared), "line 1: bad key sk-0123456789"); printed.String() != "line 1: bad key [hidden]" {
		t.Error(printed.String())
	}
}
