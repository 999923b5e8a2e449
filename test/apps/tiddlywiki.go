//go:build soak && unix

package apps

import (
	"strings"
	"testing"

	"architect-tool/test/kit"
)

// TiddlyWiki is asked for a path of its API, such as /recipes/default/tiddlers/Parking.
var tiddlywiki = App{"tiddlywiki", func(t testing.TB) Site {
	b, program := newBed(t), here("node_modules/tiddlywiki/tiddlywiki.js")
	b.run("node", program, "wiki", "--init", "server")
	for i, topic := range strings.Fields("Holidays Expenses Parking Printers Visitors Laptops Kitchen Meetings") {
		tag := []string{"Staff", "Money", "Building"}[i%3]
		b.write("wiki/tiddlers/"+topic+".tid", "title: "+topic+"\ntags: "+tag+"\n\nAsk at the front desk.")
	}
	b.serve(b.port, "node", program, "wiki", "--listen", "port="+b.port)
	return Site{URL: b.origin, Pages: pages(b.origin, "/", "/#Parking"), SignIn: func(kit.Caller) {}, Ask: b.get}
}}
