package cli

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"
	"unicode"

	"architect-tool/action"
	"architect-tool/internal/home"
)

func (p *program) print(reply action.Reply) {
	switch {
	case p.json:
		p.printJSON(reply)
	case reply.Error != nil:
		fmt.Fprintln(p.stderr, printable(reply.Text))
	default:
		fmt.Fprintln(p.stdout, printable(reply.Text))
		p.saveImages(reply.Images)
	}
}

func (p *program) printJSON(value any) {
	encoder := json.NewEncoder(p.stdout)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // Nobody is reading.
}

// printable keeps a page's text from sending commands to the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// saveImages puts in files what a terminal cannot show.
func (p *program) saveImages(images []action.Image) {
	for i, image := range images {
		path := p.home.Path("media", fmt.Sprintf("screenshot-%s-%d.%s", time.Now().Format("20060102-150405.000"), i+1, strings.TrimPrefix(image.MIMEType, "image/")))
		if err := home.WriteFile(path, image.Data); err != nil {
			fmt.Fprintln(p.stderr, "The picture could not be saved:", err)
			continue
		}
		fmt.Fprintln(p.stdout, "Saved to", path)
	}
}
