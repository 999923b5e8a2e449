package sitedata

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"architect-tool/action"
)

// The interaction modes that take something away.
const (
	noScripts = "cdp_only"
	noInput   = "denied"
)

// Ceiling is the most that the rules let agents do on a page.
type Ceiling struct {
	// Mode is cdp_only or denied, or empty where no rule sets a limit.
	Mode string
	// Rule is the id of the definition that says so or, if IsBroken, the name of a file that is not valid.
	Rule     string
	IsBroken bool
}

// CeilingAt is the lowest ceiling at an address. One that has paths rules out scripts on all of its
// site, since a script can reach every path from any other.
func (c *Catalogue) CeilingAt(address string) (lowest Ceiling) {
	lower := func(to Ceiling) {
		if to.Mode == noInput && lowest.Mode != noInput || to.Mode == noScripts && lowest.Mode == "" {
			lowest = to
		}
	}
	for _, d := range c.At(address) {
		lower(Ceiling{Mode: d.InteractionMode, Rule: d.ID})
	}
	for _, d := range c.On(address) {
		if d.InteractionMode == noInput || d.InteractionMode == noScripts {
			lower(Ceiling{Mode: noScripts, Rule: d.ID})
		}
	}
	host, _ := split(address)
	for _, limit := range c.salvaged {
		if host != "" && action.Covers(limit.domains, host) {
			lower(limit.Ceiling)
		}
	}
	return lowest
}

// salvagedLimit is the limit that a file which is not valid seems to set. No domains means every site.
type salvagedLimit struct {
	Ceiling
	domains []string
}

var (
	modeInText    = regexp.MustCompile(`(?i)mode["']?\s*[:=]\W*(\w*)`)
	domainsInText = regexp.MustCompile(`(?i)\bdomains?["']?\s*[:=]?\s*(\[[^\]]*|["'][^\n}]*)`)
	hostInText    = regexp.MustCompile(`(?:\w+://)?(?:\*\.)?([\pL\d][\pL\d_.-]*)[^\s,"']*`)
)

// unknownLimit stands for rules that cannot be read, which may be the strictest.
func unknownLimit(path string) salvagedLimit {
	return salvagedLimit{Ceiling: Ceiling{Mode: noInput, Rule: filepath.Base(path), IsBroken: true}}
}

// salvage reads a limit out of a file's bare text, so that a slip of the keyboard lifts none. In doubt it takes the stricter reading.
func salvage(path string) salvagedLimit {
	limit := unknownLimit(path)
	text, err := bareText(path)
	if err != nil {
		return limit
	}
	limit.Mode = modeIn(text)
	for _, list := range domainsInText.FindAllStringSubmatch(text, -1) {
		for _, found := range hostInText.FindAllStringSubmatch(list[1], -1) {
			limit.domains = append(limit.domains, hostOf(found[1]))
		}
	}
	return limit
}

// modeIn is the ceiling that a text names. A mode that is misspelt may have been any.
func modeIn(text string) string {
	for _, found := range modeInText.FindAllStringSubmatch(text, -1) {
		if found[1] != noScripts && found[1] != "js_first" {
			return noInput
		}
	}
	for _, mode := range []string{noInput, noScripts} {
		if strings.Contains(text, `"`+mode+`"`) || strings.Contains(text, "'"+mode+"'") {
			return mode
		}
	}
	return ""
}

// bareText is the start of a file. Without its zero bytes, UTF-16 reads well enough.
func bareText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, 4<<20))
	return strings.ReplaceAll(string(data), "\x00", ""), err
}
