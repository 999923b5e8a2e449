// Package pagejs holds the scripts that run in pages. They are written in src/ and built into dist/.
package pagejs

import (
	_ "embed"
	"encoding/json"
	"strconv"
)

var (
	//go:embed dist/world.js
	world string
	//go:embed dist/tracker.js
	tracker string
	//go:embed dist/sandbox.js
	sandbox string
	//go:embed dist/webmcp.js
	webmcp string
	// Early listens for presses ahead of the page, on behalf of [World].
	//go:embed dist/early.js
	Early string
	// NoSpeculation takes a document's speculation rules out.
	//go:embed dist/speculation.js
	NoSpeculation string
	// Process rebuilds a copy of a page in a sandboxed frame, and runs a script on it.
	//go:embed dist/process.js
	Process string
	//go:embed dist/wordpress.js
	wordpress string
	//go:embed dist/position.js
	position string
)

// World defines `architect(method, argument)` in an isolated world. channel names the DOM event
// through which it talks to the [Tracker].
func World(channel string) string { return withChannel(world, channel) }

// Tracker runs in the page's own world, and follows the timers and requests that an action starts.
func Tracker(channel string) string { return withChannel(tracker, channel) }

// Position runs in the page's own world, and has it told a place, which is JSON. null gives it the real one again.
func Position(channel string, place []byte) string {
	return withChannel("const POSITION = "+strconv.Quote(string(place))+";"+position, channel)
}

// Sandbox puts secrets out of the reach of an isolated world, until `architectRestore()`.
// known are values whose fields are secret whatever they look like.
func Sandbox(known []string) string {
	encoded, _ := json.Marshal(append([]string{}, known...)) // Strings always encode.
	return sandbox + "architectSeal(" + string(encoded) + ")"
}

// WebMCP is a function for the page's own world, which lists or runs its tools.
func WebMCP(method string) string { return exposed(webmcp, method) }

// WordPress is a function for the page's own world, which does one part of a migration.
func WordPress(method string) string { return exposed(wordpress, method) }

func exposed(script, method string) string {
	return "(argument) => { let methods; const expose = (given) => { methods = given };" + script + "return methods." + method + "(JSON.parse(argument)) }"
}

func withChannel(script, channel string) string {
	return "((CHANNEL) => {" + script + "})(" + strconv.Quote(channel) + ")"
}
