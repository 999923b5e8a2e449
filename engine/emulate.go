package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/chromedp/cdproto/page"

	"architect-tool/engine/cdp"
	"architect-tool/engine/pagejs"
)

// Emulation is what a tab is told of its surroundings, in the place of the real ones. What is left empty is real.
type Emulation struct {
	Width       int       `json:"width,omitempty"`
	Height      int       `json:"height,omitempty"`
	Device      string    `json:"device,omitempty"`
	Scale       float64   `json:"scale,omitempty" doc:"Device pixels for each CSS pixel."`
	Mobile      bool      `json:"mobile,omitempty" doc:"It has a touch screen, and lays a page out as a phone does."`
	UserAgent   string    `json:"user_agent,omitempty"`
	ColorScheme string    `json:"color_scheme,omitempty"`
	Locale      string    `json:"locale,omitempty"`
	Timezone    string    `json:"timezone,omitempty"`
	Geolocation *Location `json:"geolocation,omitempty"`
	Offline     bool      `json:"offline,omitempty"`
}

// Location is a place on the earth, in degrees.
type Location struct {
	Latitude  float64 `json:"latitude" alias:"lat"`
	Longitude float64 `json:"longitude" alias:"lon,lng"`
}

// emulated is a tab's emulation, with the script that tells each of its sessions the position.
type emulated struct {
	Emulation
	positions map[cdp.Session]*cdp.Pending
}

// Emulation is the one in force.
func (t *Tab) Emulation() Emulation {
	return locked(t, func() Emulation { return t.emulated.Emulation })
}

// Emulate changes what the tab is told, and reports what the page made of that. If the browser refuses a part, nothing changes.
func (p *Page) Emulate(ctx context.Context, wanted Emulation) (*Report, error) {
	p.silent = true
	return p.act(ctx, func() error {
		before := p.Emulation()
		err := p.emulate(ctx, wanted)
		if !isRefusal(err) {
			return err
		}
		return cmp.Or(p.emulate(ctx, before), error(fail(BadRequest,
			"A time zone is a name such as Europe/Paris. A tab that shares its process with another cannot have its own zone or locale.",
			"The browser refused that, so nothing was changed: %v.", err)))
	})
}

func (t *Tab) emulate(ctx context.Context, wanted Emulation) (err error) {
	var sent []*cdp.Pending
	t.browser.update(func() {
		before := t.emulated.Emulation
		t.emulated.Emulation = wanted
		sent = t.override(t.session, before)
		for _, session := range t.sessions() {
			if session != t.session {
				t.override(session, before)
			}
		}
	})
	for _, pending := range sent {
		err = cmp.Or(err, t.await(ctx, pending, nil))
	}
	return err
}

// override tells a session what differs from before. The commands are written out, since the typed ones drop the zeros that undo them.
func (t *Tab) override(session cdp.Session, before Emulation) (sent []*cdp.Pending) {
	now := t.emulated.Emulation
	change := func(differs bool, method string, params arguments) {
		if differs {
			sent = append(sent, session.Send(method, params))
		}
	}
	isResized := now.Width != before.Width || now.Height != before.Height || now.Device != before.Device
	change(isResized && session == t.session && now.Width+now.Height == 0, "Emulation.clearDeviceMetricsOverride", arguments{})
	change(isResized && session == t.session && now.Width+now.Height > 0, "Emulation.setDeviceMetricsOverride",
		arguments{"width": now.Width, "height": now.Height, "deviceScaleFactor": now.Scale, "mobile": now.Mobile})
	change(now.Mobile != before.Mobile, "Emulation.setTouchEmulationEnabled", arguments{"enabled": now.Mobile})
	change(now.ColorScheme != before.ColorScheme, "Emulation.setEmulatedMedia",
		arguments{"features": []arguments{{"name": "prefers-color-scheme", "value": now.ColorScheme}}})
	// The browser checks a zone only where none is in force.
	change(now.Timezone != before.Timezone, "Emulation.setTimezoneOverride", arguments{"timezoneId": ""})
	change(now.Timezone != before.Timezone, "Emulation.setTimezoneOverride", arguments{"timezoneId": now.Timezone})
	change(now.Locale != before.Locale, "Emulation.setLocaleOverride", arguments{"locale": strings.ReplaceAll(now.Locale, "-", "_")})
	change(now.Locale != before.Locale || now.UserAgent != before.UserAgent, "Emulation.setUserAgentOverride",
		arguments{"userAgent": now.UserAgent, "acceptLanguage": now.Locale})
	change(now.Offline != before.Offline, "Network.emulateNetworkConditions",
		arguments{"offline": now.Offline, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1})
	if now.Geolocation != before.Geolocation {
		sent = append(sent, t.place(session))
	}
	return sent
}

// place gives a session's documents the position, now and as they come.
func (t *Tab) place(session cdp.Session) *cdp.Pending {
	position, _ := json.Marshal(t.emulated.Geolocation) // It has only numbers.
	script := page.AddScriptToEvaluateOnNewDocumentParams{Source: pagejs.Position(t.browser.channel, position), RunImmediately: new(true)}
	if earlier := t.emulated.positions[session]; earlier != nil {
		go removeScript(session, earlier)
	}
	if t.emulated.positions == nil {
		t.emulated.positions = map[cdp.Session]*cdp.Pending{}
	}
	t.emulated.positions[session] = send(session, page.AddScriptToEvaluateOnNewDocument, script)
	return t.emulated.positions[session]
}
