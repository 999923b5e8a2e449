// Package har writes requests as an HTTP Archive, version 1.2. It hides nothing: its caller has done that.
package har

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"architect-tool/engine"
	"architect-tool/internal/version"
	"architect-tool/schema"
)

// unknown is the format's word for a size that was not measured.
const unknown = -1

// Exchange is a request with the text of its answer, if that is kept.
type Exchange struct {
	engine.Request
	Body *string
}

type object = map[string]any

// Encode is the archive of some exchanges, oldest first.
func Encode(exchanges []Exchange) []byte {
	entries := []object{}
	for _, one := range exchanges {
		entries = append(entries, one.entry())
	}
	creator := object{"name": "architect-tool", "version": version.String()}
	return schema.Encode(object{"log": object{"version": "1.2", "creator": creator, "entries": entries}})
}

func (e Exchange) entry() object {
	started, wait, receive := e.Times()
	waited, received := wait.Milliseconds(), receive.Milliseconds()
	return object{
		"startedDateTime": started.UTC().Format("2006-01-02T15:04:05.000Z07:00"), "time": waited + received,
		"request": e.request(), "response": e.response(), "cache": object{},
		"timings": object{"send": 0, "wait": waited, "receive": received}, "_resourceType": e.Type,
	}
}

func (e Exchange) request() object {
	query := []object{}
	address, _, _ := strings.Cut(e.URL, "#")
	if _, written, has := strings.Cut(address, "?"); has {
		for pair := range strings.SplitSeq(written, "&") {
			name, value, _ := strings.Cut(pair, "=")
			query = append(query, object{"name": unescaped(name), "value": unescaped(value)})
		}
	}
	request := e.message(e.RequestHeaders)
	maps.Copy(request, object{"method": e.Method, "url": address, "queryString": query})
	if e.RequestBody != "" {
		request["postData"] = object{"mimeType": engine.Header(e.RequestHeaders, "Content-Type"), "text": e.RequestBody}
	}
	return request
}

func (e Exchange) response() object {
	content := object{"size": 0, "mimeType": engine.Header(e.ResponseHeaders, "Content-Type")}
	if e.Body != nil {
		content["size"], content["text"] = len(*e.Body), *e.Body
	}
	response := e.message(e.ResponseHeaders)
	maps.Copy(response, object{
		"status": e.Status, "statusText": http.StatusText(e.Status), "content": content,
		"redirectURL": engine.Header(e.ResponseHeaders, "Location"),
	})
	if e.Error != "" {
		response["_error"] = e.Error
	}
	return response
}

// message has what a request and a response share.
func (e Exchange) message(headers map[string]string) object {
	pairs := []object{}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		// The browser gives the values of a repeated header as lines.
		for value := range strings.SplitSeq(headers[name], "\n") {
			pairs = append(pairs, object{"name": name, "value": value})
		}
	}
	return object{"httpVersion": e.Protocol(), "cookies": []object{}, "headers": pairs, "headersSize": unknown, "bodySize": unknown}
}

func unescaped(text string) string {
	if plain, err := url.QueryUnescape(text); err == nil {
		return plain
	}
	return text
}
