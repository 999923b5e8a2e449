package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"

	"architect-tool/engine/cdp"
	"architect-tool/engine/outline"
)

const mostMessages = 500

// ConsoleMessage is something that a page logged or threw.
type ConsoleMessage struct {
	Level string `json:"level" enum:"debug,info,warning,error"`
	Text  string `json:"text"`
	Count int    `json:"count" doc:"How many times in a row."`
}

// Console lists the tab's latest messages, oldest first, and forgets them if asked to.
func (t *Tab) Console(forget bool) []ConsoleMessage {
	return locked(t, func() []ConsoleMessage {
		messages := slices.Clone(t.console)
		if forget {
			t.console = nil
		}
		return messages
	})
}

func (t *Tab) logged(level, text string) {
	text = clip(text, 1000)
	if last := len(t.console) - 1; last >= 0 && t.console[last].Level == level && t.console[last].Text == text {
		t.console[last].Count++
		return
	}
	if len(t.console) >= mostMessages {
		// Chatter gives way before errors do.
		oldest := max(0, slices.IndexFunc(t.console, func(m ConsoleMessage) bool { return m.Level != "error" }))
		t.console = slices.Delete(t.console, oldest, oldest+1)
	}
	t.console = append(t.console, ConsoleMessage{level, text, 1})
}

var levels = map[string]string{"error": "error", "assert": "error", "warning": "warning", "debug": "debug", "verbose": "debug"}

func (s source) onConsole(e runtime.EventConsoleAPICalled) {
	parts := make([]string, len(e.Args))
	for i, argument := range e.Args {
		parts[i] = objectText(argument)
	}
	if len(parts) == 2 && parts[0] == s.browser.channel {
		s.onTrackerSignal(parts[1])
		return
	}
	s.logged(cmp.Or(levels[string(e.Type)], "info"), strings.Join(parts, " "))
}

func (s source) onLogEntry(e log.EventEntryAdded) {
	s.logged(cmp.Or(levels[string(e.Entry.Level)], "info"), strings.TrimSpace(e.Entry.Text+" "+withoutQuery(e.Entry.URL)))
}

func (s source) onException(e runtime.EventExceptionThrown) {
	text := exceptionText(e.ExceptionDetails)
	s.logged("error", text)
	if first, _, _ := strings.Cut(text, "\n"); s.acting {
		s.tell(happening{Consequence: Consequence{Type: outline.Failed, Text: "page error: " + quote(clip(first, 200))}})
	}
}

func exceptionText(thrown *runtime.ExceptionDetails) string {
	if thrown.Exception != nil {
		return objectText(thrown.Exception)
	}
	return thrown.Text
}

func objectText(object *runtime.RemoteObject) string {
	if text, err := cdp.Decode[string](object.Value); err == nil && object.Type == "string" {
		return text
	}
	if object.Preview == nil || object.Subtype == "error" {
		return cmp.Or(object.Description, string(object.Value), string(object.Type))
	}
	parts := make([]string, len(object.Preview.Properties))
	for i, property := range object.Preview.Properties {
		parts[i] = property.Name + ": " + property.Value
	}
	return "{" + strings.Join(parts, ", ") + "}"
}
