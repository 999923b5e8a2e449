package chat

import (
	"context"
	"slices"
	"strings"
	"testing"

	"architect-tool/action"
)

type typeInput struct {
	Selector string `json:"selector" is:"positional"`
	Text     string `json:"text" is:"positional"`
}

func someSpecs() []action.Spec {
	var dispatcher action.Dispatcher
	dispatcher.Register(
		action.New(action.Spec{Name: "type"}, func(context.Context, *action.Call, typeInput) (*action.Done, error) { return nil, nil }),
		action.New(action.Spec{Name: "reload"}, func(context.Context, *action.Call, action.None) (*action.Done, error) { return nil, nil }),
	)
	return dispatcher.Specs()
}

// scanned is a reply with each call that is found in it as «name parameters».
func scanned(specs []action.Spec, pieces ...string) string {
	var s scanner
	var out strings.Builder
	for _, piece := range pieces {
		for _, found := range s.feed(piece, specs) {
			if out.WriteString(found.text); found.call != nil && found.call.fault != nil {
				out.WriteString("«fault»")
			} else if found.call != nil {
				out.WriteString("«" + found.call.name + " " + encoded(found.call.params) + "»")
			}
		}
	}
	return out.String() + s.flush()
}

var writings = map[string]string{
	`a [[reload]] b`: `a «reload {}» b`,
	`[[type|{"selector":"a[b]","text":"]]"}]]`: `«type {"selector":"a[b]","text":"]]"}»`,
	`[[type|input[name=q]|tea]]`:               `«type {"selector":"input[name=q]","text":"tea"}»`,
	`[[action|type|selector=@e1|text=a=b]]`:    `«type {"selector":"@e1","text":"a=b"}»`,
	`[[type|text=Name|Ada]]`:                   `«type {"selector":"text=Name","text":"Ada"}»`,
	`[[action|{"action":"reload"}]]`:           `«execute {"action":"reload"}»`,
	`[[type|{selector: a}]] [[type|a|b|c]]`:    `«fault» «fault»`,
	`[[Paris|the city]] [[1, 2]]`:              `[[Paris|the city]] [[1, 2]]`,
	"`[[reload]]`\n```\n[[reload]]\n```":       "`[[reload]]`\n```\n[[reload]]\n```",
	`[[type|never closed`:                      `[[type|never closed`,
}

func TestActionsAreFoundInAReply(t *testing.T) {
	for reply, want := range writings {
		if got := scanned(someSpecs(), reply); got != want {
			t.Errorf("%s gave %s, want %s", reply, got, want)
		}
	}
}

func FuzzScanner(f *testing.F) {
	for reply := range writings {
		f.Add(reply, uint8(0))
	}
	specs := someSpecs()
	f.Fuzz(func(t *testing.T, reply string, size uint8) {
		var pieces []string
		for piece := range slices.Chunk([]byte(reply), int(size)+1) {
			pieces = append(pieces, string(piece))
		}
		if whole, streamed := scanned(specs, reply), scanned(specs, pieces...); whole != streamed {
			t.Fatalf("whole it is %q, and in pieces %q", whole, streamed)
		}
		if quoted := defused(reply); scanned(specs, quoted) != quoted {
			t.Fatalf("%q still holds an action", quoted)
		}
	})
}
