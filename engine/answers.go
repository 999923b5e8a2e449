package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A page may take no notice of what its site answers. The flags of an answer are its shape and its verdicts, without its data.

// IsJSON is the first flag of an object or a list. The object's keys follow, with a verdict where they have one: id, ok=true.
// Deeper verdicts start with InnerVerdict, as does that of an answer which has nothing else, and keys that tell of a failure with Trouble.
const (
	IsJSON       = "{}"
	InnerVerdict = "/"
	Trouble      = "!"
)

const (
	// mostInEnvelope is how many keys an answer has that only says how it went. One with more is a record.
	mostInEnvelope = 6
	mostFlags      = 20
	deepestVerdict = 4
	// longestCommand is the size of an answer that may be only a verdict, and longestUntyped of one that is read whatever its type.
	longestCommand = 512
	longestUntyped = 64 << 10
)

var (
	verdictKey  = regexp.MustCompile(`(?i)status|state|result|outcome|code|success|^err|^(ok|ret)$`)
	verdictWord = regexp.MustCompile(`^([A-Za-z_]{2,12}|0|200)$`)
	// codeWord is what a program would write, and a person's name is not.
	codeWord = regexp.MustCompile(`^([a-z_]{2,12}|[A-Z_]{2,12})$`)
	// Keys are a programmer's English in any country. These can only speak against a success.
	innerKey   = regexp.MustCompile(`(?i)^(ok|success|succeeded|status|result|outcome|__typename)$`)
	troubleKey = regexp.MustCompile(`(?i)(errors?|exception|failures?)$|^(errs?|err(or)?_?(msg|message|text)s?|fault|failed|rejected)$`)
	countKey   = regexp.MustCompile(`(?i)affected|updated|modified|inserted|created|deleted|saved`)
)

// hasFlags holds for a read too, since some sites take their commands so.
func (r *Request) hasFlags() bool {
	if !r.feedsScripts() && r.Type != "ping" || r.Status == 0 {
		return false
	}
	return r.IsPosted() && (r.isJSON() || r.received <= longestUntyped) || r.received <= longestCommand
}

func (r *Request) isJSON() bool {
	return strings.Contains(Header(r.ResponseHeaders, "Content-Type"), "json")
}

// Flags are those of the answer to a script's request, or of all the replies to a message.
func (t *Tab) Flags(ctx context.Context, request Request) []string {
	if !request.hasFlags() {
		return request.replyFlags
	}
	body, isBody, _ := t.ResponseText(ctx, request) // With no body only its type tells.
	if isBody && (!request.isJSON() || json.Valid([]byte(body))) {
		return flagsOf(body)
	} else if request.isJSON() {
		return []string{IsJSON}
	}
	return nil
}

func flagsOf(body string) []string {
	var answer any = strings.TrimSpace(body)
	_ = json.Unmarshal([]byte(body), &answer) // What is not JSON stays text.
	var keys []string
	switch answer := answer.(type) {
	case map[string]any:
		keys = keysOf(answer)
	case []any:
	default:
		return []string{InnerVerdict + "=" + verdictOf(answer)}
	}
	inner := slices.Compact(slices.Sorted(slices.Values(innerFlags(answer, nil, true))))
	return slices.Concat([]string{IsJSON}, keys[:min(len(keys), mostFlags)], inner[:min(len(inner), mostFlags)])
}

// verdictOf is an answer that is one word or a sign of failure, such as -1, and otherwise only its kind.
func verdictOf(answer any) string {
	number, isNumber := answer.(float64)
	switch word := fmt.Sprint(answer); {
	case isNumber && number > 0:
		return "number"
	case isEmpty(answer):
		return "nothing"
	case isNumber, verdictWord.MatchString(word):
		return strings.ToLower(word)
	}
	return "text"
}

// keysOf are those of an object that hold something, and for an envelope its verdicts too.
func keysOf(answer map[string]any) (flags []string) {
	hasList := false
	for _, key := range slices.Sorted(maps.Keys(answer)) {
		if answer[key] != nil && len(answer) <= mostInEnvelope && isVerdict(key, answer) {
			flags = append(flags, fmt.Sprintf("%.40s=%v", key, answer[key]))
		} else if !isEmpty(answer[key]) {
			flags = append(flags, fmt.Sprintf("%.40s", key))
		}
		hasList = hasList || holdsList(answer[key])
	}
	// A list may be empty by its data.
	if len(flags) == 0 && len(answer) > 0 && !hasList {
		return []string{"nothing"}
	}
	return flags
}

func holdsList(value any) bool {
	object, _ := value.(map[string]any)
	_, isList := value.([]any)
	return isList || slices.ContainsFunc(slices.Collect(maps.Values(object)), holdsList)
}

// isVerdict tells a word that says how it went from a field of a small record, such as its owner's name.
func isVerdict(key string, answer map[string]any) bool {
	word := fmt.Sprint(answer[key])
	if verdictKey.MatchString(key) {
		return verdictWord.MatchString(word)
	}
	_, isFlag := answer[key].(bool)
	isRecord := answer["id"] != nil && len(answer) > 2 && (!isFlag || len(answer) > 4)
	return !isRecord && codeWord.MatchString(word)
}

// innerFlags looks through the envelopes within an answer. isAlone says that the value is no list's one among several.
func innerFlags(value any, path []string, isAlone bool) (flags []string) {
	if list, isList := value.([]any); isList {
		objects := slices.DeleteFunc(slices.Clone(list), func(item any) bool { _, is := item.(map[string]any); return !is })
		for _, item := range objects[:min(len(objects), mostFlags)] {
			flags = append(flags, innerFlags(item, path, isAlone && len(objects) == 1)...)
		}
	}
	object, _ := value.(map[string]any)
	if len(path) > deepestVerdict || len(path) > 0 && len(object) > mostInEnvelope {
		return flags
	}
	for key, held := range object {
		at := append(slices.Clone(path), fmt.Sprintf("%.40s", key))
		switch name := strings.Join(at, "."); {
		case strings.ContainsAny(key, "0123456789"):
		case troubleKey.MatchString(key) && !isEmpty(held) && held != false && held != 0.0:
			flags = append(flags, Trouble+name)
		case countKey.MatchString(key) && held == 0.0:
			flags = append(flags, Trouble+name+"=0")
		case isAlone && isInnerVerdict(key, object):
			flags = append(flags, fmt.Sprintf("%s%s=%v", InnerVerdict, name, held))
		default:
			flags = append(flags, innerFlags(held, at, isAlone)...)
		}
	}
	return flags
}

// isInnerVerdict takes a record's status for its own.
func isInnerVerdict(key string, object map[string]any) bool {
	switch held := object[key].(type) {
	case bool:
		return innerKey.MatchString(key)
	case string:
		return innerKey.MatchString(key) && object["id"] == nil && verdictWord.MatchString(held)
	}
	return false
}

func isEmpty(value any) bool {
	switch value := value.(type) {
	case []any:
		return len(value) == 0
	case map[string]any:
		return !slices.ContainsFunc(slices.Collect(maps.Values(value)), func(inner any) bool { return !isEmpty(inner) })
	}
	return value == nil || value == ""
}

// witnessAnswer tells the recording the flags of an answer.
func (t *Tab) witnessAnswer(request Request) {
	if t.recording == nil || !request.isWitnessed() || !request.hasFlags() {
		return
	}
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), frameWait)
		defer cancel()
		flags := t.Flags(ctx, request)
		t.browser.update(func() { t.witness(Observed{Type: "answer", Time: request.started, Flags: flags}) })
	}()
}

// witnessUnread is for an answer that the page never reads, and that therefore never ends.
func (t *Tab) witnessUnread(request *Request) {
	const readWithin = 100 * time.Millisecond
	if t.recording == nil {
		return
	}
	time.AfterFunc(readWithin, func() {
		t.browser.update(func() {
			if !request.ended {
				t.witnessAnswer(*request)
			}
		})
	})
}
