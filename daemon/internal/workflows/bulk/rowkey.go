package bulk

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"architect-tool/action"
	"architect-tool/daemon/internal/workflows/workflow"
)

// rowKey stands for an item's values and the place where they go, whatever file they came from.
type rowKey struct {
	// byName outlasts a new order of the workflow's variables, and byPlace new names for them.
	byName, byPlace int64
	// secrets stands for the item's own secret values. It is 0 if it has none, as in a results file.
	secrets int64
}

// keyOf gives no key for an item that has nothing to be known by.
func keyOf(flow *workflow.Workflow, it item) (key rowKey, ok bool) {
	var named, placed []string
	for i, variable := range flow.Variables {
		if value := comparableText(it.Vars[variable.Name]); value != "" {
			named, placed = append(named, action.Fold(variable.Name)+"="+value), append(placed, fmt.Sprint(i, "=", value))
		}
	}
	slices.Sort(named)
	// What was sent to a test copy of a site has not been sent to the site.
	where := originOf(flow.Start())
	if it.URL != "" && (flow.Variable("url") == nil || !strings.Contains(flow.Start(), "{{")) {
		where = it.URL
	}
	key = rowKey{digest(sha256.New(), append(named, where)), digest(sha256.New(), append(placed, where)), it.Secrets}
	return key, len(named) > 0 || it.URL != "" || it.Secrets != 0
}

func digest(sum hash.Hash, parts []string) int64 {
	for _, part := range parts {
		fmt.Fprintf(sum, "%d:%s", len(part), part)
	}
	return int64(binary.BigEndian.Uint64(sum.Sum(nil)) >> 1)
}

// secretsDigest is keyed, so that a short secret cannot be found by trying all against the database.
func (s *Bulk) secretsDigest(values []string) (int64, error) {
	if len(values) == 0 {
		return 0, nil
	}
	key, err := s.Vault.KeyFor("rows")
	if err != nil {
		return 0, err
	}
	slices.Sort(values)
	return digest(hmac.New(sha256.New, key), values), nil
}

var roundAmountPattern = regexp.MustCompile(`^(-?\d+)(?:[.,]00?|([.,][1-9])0)$`)

// comparableText is a value without what saving it from another program changes: spaces around it, the form of
// its accents, the ends of its lines, and the zeros that fill up its cents.
func comparableText(value string) string {
	value = norm.NFC.String(strings.ReplaceAll(strings.TrimSpace(value), "\r\n", "\n"))
	if !strings.HasSuffix(value, "0") {
		return value
	}
	return roundAmountPattern.ReplaceAllString(value, "$1$2")
}
