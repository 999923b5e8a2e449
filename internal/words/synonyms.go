package words

import (
	_ "embed"
	"strings"
)

//go:embed synonyms.txt
var synonymsFile string

// Topic is a section of synonyms.txt.
type Topic string

// The topics.
const (
	Fields   Topic = "[fields]"
	Commands Topic = "[commands]"
)

// Synonyms lists a topic's groups of wordings that mean the same. The first of each names its group.
func Synonyms(topic Topic) (groups [][]string) {
	var section Topic
	for line := range strings.Lines(synonymsFile) {
		line = strings.TrimSpace(line)
		switch {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			section = Topic(line)
		case section == topic:
			name, others, _ := strings.Cut(line, ": ")
			groups = append(groups, append([]string{name}, strings.Split(others, ", ")...))
		}
	}
	return groups
}
