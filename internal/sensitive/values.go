package sensitive

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Hidden stands in the place of a secret.
const Hidden = "[hidden]"

// Each has a name as its first group, and the value as its second.
var (
	jsonMember    = lazily(`"([^"\\]{1,100})"\s*:\s*("(?:\\.|[^"\\])*"?|-?\d[\d.]*)`)
	multipartPart = lazily(`name="([^"]{1,100})"\r\n\r\n([^\r]*)`)
	// A value that is itself an address is passed over as far as its query, which is searched too.
	parameter = lazily(`([\w.%\[\]$:+-]{1,100})=(?:(?:https?:)?/[^?&\s"]*\?|([^&\s"]*))`)
)

func lazily(source string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })
}

// HideValues hides what stands under a secret's name in an address, or in a body that is JSON or a form.
func HideValues(text string) string {
	text = hideNamed(text, jsonMember(), `"`+Hidden+`"`)
	text = hideNamed(text, multipartPart(), Hidden)
	return hideNamed(text, parameter(), Hidden)
}

// HideInJSON is [HideValues] for a text that may as well be a page or a script, which it leaves alone.
func HideInJSON(text string) string {
	if strings.IndexAny(strings.TrimSpace(text), "{[") != 0 {
		return text
	}
	return hideNamed(text, jsonMember(), `"`+Hidden+`"`)
}

func hideNamed(text string, pair *regexp.Regexp, mark string) string {
	pairs := pair.FindAllStringSubmatchIndex(text, -1)
	nameAt := func(at []int) string { return Unescaped(text[at[2]:at[3]]) }
	isSecret := map[string]bool{}
	for _, at := range pairs {
		isSecret[nameAt(at)] = false
	}
	names := slices.Collect(maps.Keys(isSecret))
	for _, name := range names {
		isSecret[name] = IsSecret(name, names...)
	}
	var out strings.Builder
	done := 0
	for _, at := range pairs {
		if at[5] > at[4] && isSecret[nameAt(at)] {
			out.WriteString(text[done:at[4]] + mark)
			done = at[5]
		}
	}
	return out.String() + text[done:]
}

// Unescaped is a parameter's name as its author wrote it.
func Unescaped(name string) string {
	if plain, err := url.QueryUnescape(name); err == nil {
		return plain
	}
	return name
}
