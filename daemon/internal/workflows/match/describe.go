package match

import (
	"cmp"
	"slices"
	"strings"

	"architect-tool/engine"
)

const mostRivals = 8

// Describe remembers an element that was used. values are what had been typed or chosen until then:
// a row or an option that shows one follows its variable.
func Describe(met engine.Encounter, values []Value, fresh bool) Target {
	met.Sight = withValuesWhole(met.Sight, values)
	s := met.Sight
	t := Target{Kind: s.Kind, Role: s.Role, Name: s.Name, Dialog: s.Dialog, Frame: s.Frame, Wall: met.Wall, Looks: s.Looks}
	if len(s.Captions) > 0 {
		t.Within = s.Captions[0]
		if pattern, _, follows := follow(t.Within, values); follows && pattern != t.Within {
			t.Within = pattern
		}
	}
	if !t.followCell(met, values) && !t.followName(met, values, fresh) {
		t.describeRow(s, values)
	}
	// A card's own heading says which record it is, and the next one which section that is in.
	if (t.Kind == "press" || t.Kind == "check") && ownRow(s) >= 0 && t.Within != "" && slices.Contains(t.Row, t.Within) {
		t.Within = cmp.Or(append(slices.Clone(s.Captions[1:]), "")...)
	}
	// The text beside a row's checkbox is the row's, and says nothing of the checkbox.
	if own := max(ownRow(s), 0); own < len(s.Levels) && len(t.Row) > 0 && (t.Kind == "check" || t.Kind == "value") && shows(s.Levels[own].Runs, s.Looks.Label, "words") {
		t.Looks.Label = ""
	}
	t.noteEdges(s, values)
	twins := t.noteRivals(met)
	// With no name of its own, a field is sought by its label.
	if alike := slices.DeleteFunc(slices.Clone(twins), func(twin engine.Sight) bool { return twin.Looks.Label != s.Looks.Label }); s.Name == "" && s.Looks.Label != "" && len(alike) > 0 {
		twins = alike
	}
	if len(twins) > 0 {
		t.setApart(s, twins)
	}
	if asked := questionsAt(s); len(asked) > 0 {
		t.Question = Generalise(asked[0], values)
	}
	return t.proved(met, values)
}

// withValuesWhole joins the runs into which markup has cut a value, or its parts would pass for the page's own words.
func withValuesWhole(s engine.Sight, values []Value) engine.Sight {
	s.Levels = slices.Clone(s.Levels)
	for _, v := range values {
		for i := range s.Levels {
			s.Levels[i].Runs = rejoined(s.Levels[i].Runs, v.Text)
		}
	}
	return s
}

func rejoined(runs []string, text string) []string {
	for from := range runs {
		for to := from + 2; to <= len(runs); to++ {
			if Fold(strings.Join(runs[from:to], " ")) == Fold(text) {
				return slices.Concat(runs[:from], []string{text}, runs[to:])
			}
		}
	}
	return runs
}

// DescribeCell remembers a table's cell by its row and column. What it shows is data, and will change.
func DescribeCell(s engine.Sight, values []Value) Target {
	s.Kind, s.Role, s.Name = "value", "", s.Column
	s.Looks = engine.Looks{Tag: s.Looks.Tag, Path: s.Looks.Path, At: s.Looks.At}
	t := Describe(engine.Encounter{Sight: s}, values, false)
	t.Cell = true
	return t
}

// Continue ties a control that has just come up, such as the Yes of a question, to the record of the
// step before, if the text around it names that. A question about another record is then not answered.
func (t *Target) Continue(s engine.Sight, before Target, values []Value, fresh bool) {
	t.InMenu = t.Kind == "press" && len(t.Row) > 0 && slices.Equal(t.Row, before.Row) && fresh
	t.Continues = (before.PicksRow() || before.Continues) && ownRow(s) < 0
	if len(t.Row) > 0 || len(before.Row) == 0 || t.Kind != "press" || t.Varies() || ownRow(s) >= 0 {
		return
	}
	around := slices.Concat(s.Looks.Near, s.Captions[:min(1, len(s.Captions))])
	if shows(around, fillIn(before.Row[0], values), "words") {
		t.Row, t.Fit, t.Beside = []string{before.Row[0]}, "words", true
	}
}

// IsOption reports whether a sight is one of the values that a control offers.
func IsOption(s engine.Sight) bool {
	return s.Role == "option" || s.Role == "radio" || s.Role == "menuitemradio"
}

// Removes reports whether a press on a sight takes something away, as the cross on a chosen value does.
func Removes(s engine.Sight) bool {
	return slices.ContainsFunc(slices.Concat(meaning(s.Name), signsOf(s.Name, s.Looks), s.Looks.Marks), func(word string) bool {
		return word == "delete" || word == "close" || word == "clear"
	})
}

// followName says whether the element's own wording is a value that was entered before.
func (t *Target) followName(met engine.Encounter, values []Value, fresh bool) bool {
	s := met.Sight
	isData := IsOption(s) || fresh || len(s.Levels) > 0 || s.Role != "button" && s.Role != "tab" && s.Role != "menuitem"
	pattern, fit, follows := follow(s.Name, values)
	if !follows || !isData || s.Kind != "press" && s.Kind != "check" && s.Kind != "radio" {
		return false
	}
	// A checkbox is named by its row in one release, and has no name in the next.
	if s.Kind == "check" && fit == "" && len(s.Levels) > 0 && slices.Contains(s.Levels[0].Runs, s.Name) {
		t.Name = ""
		return false
	}
	// A command that every row has is no record's name.
	if IsInEachRow(s) && slices.ContainsFunc(met.Rivals, func(rival engine.Sight) bool { return rival.Name == s.Name }) {
		return false
	}
	value := fillIn(pattern, values)
	shared := slices.ContainsFunc(met.Rivals, func(rival engine.Sight) bool { return rival.Name != s.Name && fits(rival.Name, value, fit) })
	// A wording may be a record's name, or only hold one that its row shows too, as "Select Acme" does.
	isFramed := s.Role == "button" || s.Kind == "check" && !slices.Contains(s.Looks.Near, s.Name) ||
		shows(RecordOf(s), value, "") && !hasMoreOfItsRecord(s, value)
	if fit != "" && (shared || isFramed || !IsOption(s) && isWordedLikeItsFellows(s, value)) {
		if pattern, fit = Generalise(s.Name, values), ""; pattern == s.Name || IsOption(s) {
			return false
		}
	}
	if t.Name, t.Fit = pattern, fit; fit != "" {
		t.Besides = otherWords(s.Name, value)
	}
	return true
}

// hasMoreOfItsRecord reports whether a link's wording has another of its row's texts too, as a title does whose excerpt marks the value.
func hasMoreOfItsRecord(s engine.Sight, value string) bool {
	return s.Role == "link" && !leadsNowhere(s.Looks.Href) && slices.ContainsFunc(RecordOf(s), func(run string) bool {
		return len(Words(run)) > 1 && Fold(run) != Fold(s.Name) && !fits(run, value, "part") && fits(s.Name, run, "words")
	})
}

// followCell says whether the element is a whole row, which a value picked by another of its texts than the first.
func (t *Target) followCell(met engine.Encounter, values []Value) bool {
	if met.Sight.Itself == nil {
		return false
	}
	row := *met.Sight.Itself
	for _, rival := range met.Rivals {
		if rival.Itself != nil && !rival.Hidden {
			row.Peers = append(row.Peers, rival.Itself.Runs)
		}
	}
	patterns, fit := followRow(row, values)
	if _, _, isNamed := follow(t.Name, values); len(patterns) > 1 || len(patterns) == 1 && !isNamed {
		t.Name, t.Outer, t.Fit, t.ByCell = patterns[0], patterns[1:], fit, true
		t.Under = headingOf(row.Cells, fillIn(t.Name, values), fit)
	}
	return t.ByCell
}

func headingOf(cells []engine.Cell, text, fit string) string {
	if at := slices.IndexFunc(cells, func(cell engine.Cell) bool { return shows(cell.Runs, text, fit) }); at >= 0 {
		return cells[at].Heading
	}
	return ""
}

func fillIn(text string, values []Value) string {
	return placeholderPattern.ReplaceAllStringFunc(text, func(placeholder string) string {
		if at := slices.IndexFunc(values, func(v Value) bool { return v.placeholder() == placeholder }); at >= 0 {
			return values[at].Text
		}
		return placeholder
	})
}

// ownRow is the index of the level that stands for the element's record, or -1.
func ownRow(s engine.Sight) int {
	return slices.IndexFunc(s.Levels, func(level engine.Level) bool { return level.Declared || level.Twin })
}

// Names reports whether the value is the whole name of the record that an element is, or is in.
func (v Value) Names(s engine.Sight) bool {
	isIt := func(text string) bool { return Fold(text) == Fold(v.Text) }
	canName := func(run string) bool { return isName(run) || isKey(run) && len(run) > 3 }
	if !canName(v.Text) {
		return false
	}
	if s.Kind == "press" && len(s.Levels) > 0 && isIt(s.Name) && !IsInEachRow(s) {
		return true
	}
	own := ownRow(s)
	// One checkbox of a group, with only its label, is no record.
	if own < 0 || !s.Levels[own].Declared && len(s.Levels[own].Runs) == 1 && isIt(s.Name) {
		return false
	}
	at := slices.IndexFunc(s.Levels[own].Runs, canName)
	return at >= 0 && isIt(s.Levels[own].Runs[at])
}

// IsInEachRow reports whether a sight is a command that other rows have too, so that its wording is no record's.
func IsInEachRow(s engine.Sight) bool {
	own := ownRow(s)
	return s.Kind == "press" && own >= 0 && s.Levels[own].Twin
}

// isFormItem reports whether what seems a dropdown's row is only its label.
func isFormItem(s engine.Sight) bool {
	own := ownRow(s)
	return s.Looks.Opens && own >= 0 && shows(s.Levels[own].Runs[:1], s.Name, "")
}

func isNameless(name string) bool { return len(Words(name)) == 0 || Fold(name) == "x" }

func leadsNowhere(href string) bool {
	return len(href) < 2 && href != "/" || strings.HasPrefix(href, "javascript:")
}

// isName reports whether a run could name a record.
func isName(run string) bool { return hasLetter(run) && !isVolatile(run) }

// describeSurroundings is for an element in no row. The text around it names its record only if that was entered.
func (t *Target) describeSurroundings(s engine.Sight, values []Value) {
	around := engine.Level{Runs: s.Looks.Near}
	if len(s.Levels) > 0 {
		around = s.Levels[0]
	}
	beside := *t
	beside.Row, beside.Fit = followRow(around, values)
	if beside.Beside = true; beside.Row != nil && beside.Fit != "part" && beside.withValues(values).inRecord(s) > differs {
		*t = beside
	}
}

// actsOnRow reports whether a control in the only row of a list is that row's. A link may be a name and no command.
func (t Target) actsOnRow(s engine.Sight, level engine.Level) bool {
	isTable := len(level.Cells) > 1
	if s.Role == "link" {
		address := Words(s.Looks.Href + " " + s.Looks.Query)
		isInAddress := func(run string) bool { return overlap(Words(run), address) > 0 }
		isRecords := leadsNowhere(s.Looks.Href) || hasDigit(s.Looks.Href+s.Looks.Query) ||
			isTable && len(level.Cells[0].Runs) > 0 && !shows(level.Cells[0].Runs, s.Name, "") || slices.ContainsFunc(level.Runs, isInAddress)
		return isNameless(t.Name) || isRecords && slices.ContainsFunc(level.Runs, isName)
	}
	isButton := s.Role == "button" || s.Role == "clickable" || s.Role == "menuitem" || s.Kind == "check" && (isTable || s.Role == "switch")
	return isButton || t.IsDropdown() || s.Kind == "value" || isNameless(t.Name)
}

// describeRow notes the record that the element belongs to, where that matters.
func (t *Target) describeRow(s engine.Sight, values []Value) {
	acts, own := s.Kind == "press" && !t.IsDropdown() || s.Kind == "check", ownRow(s)
	if own < 0 {
		if acts || s.Dialog {
			t.describeSurroundings(s, values)
		}
		return
	}
	level := s.Levels[own]
	// The buttons of a blank line in a form come and go with the lines around it.
	if !acts {
		level.Runs = without(level.Runs, level.Commands)
	}
	if t.Row, t.Fit = followRow(level, values); t.Row == nil && (level.Twin || t.actsOnRow(s, level)) && !IsOption(s) {
		t.Row, t.Details = keysOf(level)
		t.Beside = !acts && !level.Declared && len(level.Runs) == 1
	}
	// A field and its label are no record.
	if len(t.Row) > 0 && !acts && s.Kind != "value" && s.Name != s.Looks.Placeholder && shows(t.Row[:1], cmp.Or(s.Name, s.Looks.Label), "") {
		t.Row, t.Details, t.Beside = nil, nil, false
	}
	if len(t.Row) > 0 {
		t.noteColumns(level.Cells, values)
	}
	// "Delete Alice" in one release is "Delete" in the next, and the row says whose it is.
	if t.Name != "" && len(t.Row) > 0 {
		t.Name = Generalise(t.Name, slices.DeleteFunc(slices.Clone(values), func(v Value) bool {
			return Fold(v.Text) == Fold(t.Name) && IsInEachRow(s)
		}))
	}
	for _, outer := range s.Levels[own+1:] {
		if keys, _ := followRow(outer, values); outer.Twin && len(t.Row) > 0 && (keys != nil || outer.Declared) {
			if keys == nil {
				keys, _ = keysOf(outer)
			}
			t.Outer = append(t.Outer, keys[:min(1, len(keys))]...)
		}
	}
}

func (t *Target) noteColumns(cells []engine.Cell, values []Value) {
	t.Under, t.Columns = headingOf(cells, fillIn(t.Row[0], values), t.Fit), map[string]string{}
	for _, text := range t.Texts()[1:] {
		if heading := headingOf(cells, text, t.Fit); heading != "" {
			t.Columns[text] = heading
		}
	}
}

// followRow is the patterns of the values that picked a row out, if they did.
func followRow(level engine.Level, values []Value) (patterns []string, fit string) {
	for _, fit := range []string{"", "words", "part"} {
		patterns = nil
		for _, run := range level.Runs {
			if pattern, how, follows := follow(run, values); follows && how == fit && !slices.Contains(patterns, pattern) {
				patterns = append(patterns, pattern)
			}
		}
		showsAll := func(peer []string) bool {
			return !slices.ContainsFunc(patterns, func(pattern string) bool { return !shows(peer, fillIn(pattern, values), fit) })
		}
		if len(patterns) > 0 && !slices.ContainsFunc(level.Peers, showsAll) {
			return patterns, fit
		}
	}
	return nil, ""
}

// keysOf is the fewest runs that tell a row from its peers, and the other runs that are its own.
func keysOf(level engine.Level) (keys, details []string) {
	sharing := func(run string, peers [][]string) [][]string {
		return slices.DeleteFunc(slices.Clone(peers), func(peer []string) bool { return !shows(peer, run, "") })
	}
	rank := func(run string) int {
		if isVolatile(run) {
			return 2
		} else if !hasLetter(run) {
			return 1
		}
		// What most rows have is a state or a kind, and no name.
		if shared := len(sharing(run, level.Peers)); shared > 2 && 2*shared > len(level.Peers) {
			return 1
		}
		return 0
	}
	peers := level.Peers
	for _, run := range slices.SortedStableFunc(slices.Values(level.Runs), func(a, b string) int { return rank(a) - rank(b) }) {
		left, isCommon := sharing(run, peers), len(level.Peers) > 0 && len(sharing(run, level.Peers)) == len(level.Peers)
		switch {
		case len(keys) == 0 && !isCommon || len(left) < len(peers):
			keys, peers = append(keys, run), left
		case !isVolatile(run) && !isCommon && len(run) < 80 && len(details) < 4:
			details = append(details, run)
		}
	}
	return keys, details
}

// noteRivals notes the similar controls, and returns those that nothing so far tells from this one.
func (t *Target) noteRivals(met engine.Encounter) (twins []engine.Sight) {
	s := met.Sight
	for _, rival := range met.Rivals {
		switch {
		case rival.Hidden || rival.Role == "generic" && s.Role != "generic" || rival.Dialog != s.Dialog && rival.Name == s.Name:
		case Fold(rival.Name) != Fold(s.Name):
			// Other rows' own wordings are data, and are not kept.
			if rival.Name != "" && len(t.Rivals) < mostRivals && !slices.Contains(t.Rivals, rival.Name) && t.Name == s.Name && len(rival.Name) < 60 {
				t.Rivals = append(t.Rivals, rival.Name)
			}
		case isNameless(s.Name) && s.Kind == "press" && (rival.Looks.Icon != s.Looks.Icon || likeness(rival.Looks.Marks, s.Looks.Marks) < 0.5 && s.Looks.Icon == ""):
		case len(t.Row) == 0 && t.Name == s.Name && (lasting(s.Looks.Href) == "" || rival.Looks.Href != s.Looks.Href):
			twins = append(twins, rival)
		}
	}
	return twins
}

// setApart finds what tells the element from others of its name.
func (t *Target) setApart(s engine.Sight, twins []engine.Sight) {
	differ := func(of func(engine.Sight) string) bool {
		return !slices.ContainsFunc(twins, func(twin engine.Sight) bool { return Fold(of(twin)) == Fold(of(s)) })
	}
	caption := func(s engine.Sight) string { return cmp.Or(append(s.Captions, "")...) }
	for _, twin := range twins {
		if caption(twin) != caption(s) && caption(twin) != "" {
			t.Elsewhere = append(t.Elsewhere, caption(twin))
		}
	}
	near := engine.Level{Runs: s.Looks.Near}
	for _, twin := range twins {
		near.Peers = append(near.Peers, twin.Looks.Near)
	}
	keys, _ := keysOf(near)
	switch {
	case differ(caption):
		t.Apart = "caption"
	case s.Looks.Label != "" && differ(func(s engine.Sight) string { return s.Looks.Label }):
		t.Apart = "label"
	case len(keys) > 0 && !isVolatile(keys[0]):
		t.Row, t.Beside = keys, true
	case slices.ContainsFunc([]int{0, 1, 2, 3}, func(i int) bool {
		return hooksOf(s.Looks)[i] != "" && differ(func(s engine.Sight) string { return hooksOf(s.Looks)[i] })
	}):
		t.Apart = "attribute"
	default:
		before := slices.DeleteFunc(slices.Clone(twins), func(twin engine.Sight) bool { return byPlace(twin, s) > 0 })
		t.Apart, t.Order = "order", []int{len(before), len(twins) + 1}
		// Order says nothing once they are sorted another way, so any text further out that is its own must stay.
		own := without(runsAround(s), slices.Concat(runsAround(twins[0]), runsAround(twins[len(twins)-1])))
		own = slices.DeleteFunc(own, isVolatile)
		t.Details = own[:min(2, len(own))]
	}
}

func runsAround(s engine.Sight) (runs []string) {
	for _, level := range s.Levels {
		runs = append(runs, level.Runs...)
	}
	return runs
}

func byPlace(a, b engine.Sight) int {
	if len(a.Looks.At) != 2 || len(b.Looks.At) != 2 {
		return 0
	}
	return cmp.Or(a.Looks.At[1]-b.Looks.At[1], a.Looks.At[0]-b.Looks.At[0])
}

// RecordOf are the texts of the row that a sight is, or is in.
func RecordOf(s engine.Sight) []string {
	if s.Itself != nil {
		return s.Itself.Runs
	}
	if own := ownRow(s); own >= 0 {
		return s.Levels[own].Runs
	}
	return nil
}
