package browse

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/engine"
)

const (
	leastSide, mostSide = 100, 10_000

	appleAgent   = "Mozilla/5.0 (%s OS 18_0 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Mobile/15E148 Safari/604.1"
	androidAgent = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36"
)

// device is a screen. Its names are in lower case with no spaces, and the first is the one that is listed.
type device struct {
	names         string
	width, height int
	scale         float64
	// system is empty for a computer.
	system string
}

var devices = []device{
	{"iphone-15 iphone-15-pro iphone-16 iphone-14-pro iphone phone mobile", 393, 852, 3, "iPhone; CPU iPhone"},
	{"iphone-14 iphone-13 iphone-13-pro iphone-12 iphone-12-pro", 390, 844, 3, "iPhone; CPU iPhone"},
	{"iphone-15-pro-max iphone-14-pro-max iphone-15-plus", 430, 932, 3, "iPhone; CPU iPhone"},
	{"iphone-se", 375, 667, 2, "iPhone; CPU iPhone"},
	{"ipad ipad-air tablet", 820, 1180, 2, "iPad; CPU"},
	{"ipad-mini", 768, 1024, 2, "iPad; CPU"},
	{"ipad-pro", 1024, 1366, 2, "iPad; CPU"},
	{"pixel-7 pixel-8 pixel android", 412, 915, 2.625, "Android"},
	{"pixel-5", 393, 851, 2.75, "Android"},
	{"galaxy-s24 galaxy-s23 galaxy", 360, 780, 3, "Android"},
	{"laptop", 1366, 768, 1, ""},
	{"desktop", 1920, 1080, 1, ""},
}

var localePattern = regexp.MustCompile(`^[A-Za-z]{2,3}(-[A-Za-z0-9]{2,4}){0,2}$`)

type emulateInput struct {
	Width       *int             `json:"width,omitempty" doc:"Of the viewport, in CSS pixels." is:"positional"`
	Height      *int             `json:"height,omitempty" is:"positional"`
	Device      *string          `json:"device,omitempty" doc:"Such as iPhone 15, Pixel 7, iPad or desktop: its size, touch and user agent."`
	ColorScheme string           `json:"color_scheme,omitempty" enum:"light,dark,auto"`
	Locale      *string          `json:"locale,omitempty" doc:"Such as de-DE."`
	Timezone    *string          `json:"timezone,omitempty" doc:"Such as Europe/Paris." alias:"timezone_id"`
	Geolocation *engine.Location `json:"geolocation,omitempty"`
	Offline     *bool            `json:"offline,omitempty"`
	Reset       bool             `json:"reset,omitempty" doc:"First undo all that was set."`
	onPage
}

type emulateResult struct {
	*engine.Report
	Emulation engine.Emulation `json:"emulation" doc:"All that is in force."`
}

func (b *Browse) emulation() action.Action {
	return page(b, action.Spec{
		Name: "emulate", Group: "inspect", Effect: action.Navigates, Aliases: []string{"resize", "resize_page"},
		Summary: "Give one tab another size, device, colour scheme, locale, time zone or position, or take it offline.",
		Detail:  `Settings add up, and last as long as the tab. An empty text undoes one, and reset all. It returns what changed on the page.`,
	}, emulate)
}

func emulate(ctx context.Context, v *visit, in emulateInput) (*emulateResult, error) {
	before := v.Emulation()
	wanted, err := in.over(before)
	// These two can change what a site is sent.
	if err == nil && (wanted.Offline || wanted.Geolocation != nil) {
		err = v.Input(v.Site())
	}
	if err != nil {
		return nil, err
	}
	report, err := v.Emulate(ctx, wanted)
	if err != nil {
		return nil, err
	}
	report.Say("Emulating in this tab: %s.", cmp.Or(strings.Join(settingsOf(wanted), ", "), "nothing"))
	if (wanted.Locale != before.Locale || wanted.UserAgent != before.UserAgent) && strings.HasPrefix(report.URL, "http") {
		report.Say("The site hears of a language or a device with the next request: reload shows what it makes of that.")
	}
	return &emulateResult{report, wanted}, nil
}

// over is an emulation with what was asked for.
func (in emulateInput) over(e engine.Emulation) (_ engine.Emulation, err error) {
	if in.Reset {
		e = engine.Emulation{}
	}
	if in.Device != nil {
		if err := setDevice(&e, *in.Device); err != nil {
			return e, err
		}
	}
	e.Width, e.Height, e.Offline = *cmp.Or(in.Width, &e.Width), *cmp.Or(in.Height, &e.Height), *cmp.Or(in.Offline, &e.Offline)
	e.Locale, e.Timezone = strings.ReplaceAll(*cmp.Or(in.Locale, &e.Locale), "_", "-"), *cmp.Or(in.Timezone, &e.Timezone)
	e.Geolocation = cmp.Or(in.Geolocation, e.Geolocation)
	if e.ColorScheme = cmp.Or(in.ColorScheme, e.ColorScheme); e.ColorScheme == "auto" {
		e.ColorScheme = ""
	}
	isUnfit := func(side *int) bool { return side != nil && (*side < leastSide || *side > mostSide) }
	switch place := cmp.Or(e.Geolocation, &engine.Location{}); {
	case isUnfit(in.Width) || isUnfit(in.Height):
		err = action.Errorf(action.BadRequest, "width and height are from %d to %d.", leastSide, mostSide).WithHint("reset gives the real size.")
	case e.Locale != "" && !localePattern.MatchString(e.Locale):
		err = action.Errorf(action.BadRequest, "%.40q is not a locale.", e.Locale).WithHint("Give one such as de or pt-BR.")
	case math.Abs(place.Latitude) > 90 || math.Abs(place.Longitude) > 180:
		err = action.Errorf(action.BadRequest, "That is no place on the earth.").
			WithHint("A latitude is within ±90, and a longitude within ±180.")
	}
	return e, err
}

func setDevice(e *engine.Emulation, name string) error {
	name = strings.Join(strings.Fields(strings.ToLower(name)), "-")
	isNamed := func(one string) bool { return action.Fold(one) == action.Fold(name) }
	var chosen device
	var listed []string
	for _, known := range devices {
		names := strings.Fields(known.names)
		if listed = append(listed, names[0]); slices.ContainsFunc(names, isNamed) {
			chosen = known
		}
	}
	if chosen.names == "" && name != "" {
		return action.Errorf(action.BadRequest, "There is no device %.40q.", name).
			WithHint("Use one of %s. width and height give it another size.", strings.Join(listed, ", "))
	}
	e.Device, e.Width, e.Height, e.Scale, e.Mobile = name, chosen.width, chosen.height, chosen.scale, chosen.system != ""
	switch chosen.system {
	case "":
		e.UserAgent = ""
	case "Android":
		e.UserAgent = androidAgent
	default:
		e.UserAgent = fmt.Sprintf(appleAgent, chosen.system)
	}
	return nil
}

func settingsOf(e engine.Emulation) (settings []string) {
	add := func(isSet bool, format string, args ...any) {
		if isSet {
			settings = append(settings, fmt.Sprintf(format, args...))
		}
	}
	place := cmp.Or(e.Geolocation, &engine.Location{})
	add(e.Device != "", "device %s", e.Device)
	add(e.Width > 0 && e.Height > 0, "viewport %dx%d", e.Width, e.Height)
	add(e.Width > 0 && e.Height == 0, "width %d", e.Width)
	add(e.Width == 0 && e.Height > 0, "height %d", e.Height)
	add(e.ColorScheme != "", "%s color scheme", e.ColorScheme)
	add(e.Locale != "", "locale %s", e.Locale)
	add(e.Timezone != "", "timezone %s", e.Timezone)
	add(e.Geolocation != nil, "geolocation %g %g", place.Latitude, place.Longitude)
	add(e.Offline, "offline")
	return settings
}
