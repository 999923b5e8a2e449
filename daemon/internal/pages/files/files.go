// Package files lets an agent read the files that pages have given it, and those that the person has put within its reach.
package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/policy"
	"architect-tool/engine"
	"architect-tool/engine/outline"
	"architect-tool/engine/pdf"
	"architect-tool/internal/charset"
	"architect-tool/internal/config"
	"architect-tool/internal/home"
)

// Files is what read_file works with.
type Files struct {
	Home   home.Dir
	Policy *policy.Policy
	PDFs   pdf.Reader
	// Workbook gives the text of a spreadsheet, and is false for any other file.
	Workbook func(data []byte) (text string, isWorkbook bool, err error)
}

type readInput struct {
	Path      string `json:"path" alias:"file" is:"path,positional"`
	Cursor    string `json:"cursor,omitempty" doc:"From a reply that was cut."`
	Encoding  string `json:"encoding,omitempty" doc:"That of a text file which is not UTF-8, such as windows-1252; by default the setting."`
	MaxTokens int    `json:"max_tokens,omitempty" doc:"The size of the reply; about 3,000 by default." is:"rare"`
}

type readResult struct {
	Path    string `json:"path"`
	Content string `json:"content"`
	Cursor  string `json:"cursor,omitempty" doc:"Set when the reply was cut."`

	left int
}

func (r *readResult) Text() string {
	text := "file " + outline.Quote(filepath.Base(r.Path)) + "\n" + outline.Fence(r.Content)
	if r.Cursor != "" {
		text += fmt.Sprintf("\nNot shown: %d more lines. Go on with the same path and \"cursor\":%q.", r.left, r.Cursor)
	}
	return text
}

// Actions are read_file alone.
func (f Files) Actions() []action.Action {
	return []action.Action{action.New(action.Spec{
		Name: "read_file", Group: "inspect", Effect: action.Reads,
		Summary: "The text of a PDF, CSV, xlsx, JSON or text file, such as a download.",
		Detail:  "A workbook reads as CSV, sheet by sheet. A file may have up to 50 MB, and an agent's must be under file_roots.",
	}, f.read)}
}

func (f Files) read(ctx context.Context, call *action.Call, in readInput) (*readResult, error) {
	path, err := f.Policy.ExistingFile(call.Caller, in.Path)
	if err != nil {
		return nil, err
	}
	text, err := f.textOf(ctx, path, in.Encoding)
	if err != nil {
		return nil, err
	}
	// A secret that two replies had a half of each would be hidden in neither.
	text = f.Policy.Hide(text)
	start, err := strconv.Atoi(strings.TrimPrefix(cmp.Or(in.Cursor, "0"), "b"))
	if err != nil || start < 0 || start > len(text) {
		return nil, action.Errorf(action.BadRequest, "That cursor is not one of this file's.").WithHint("Read it again, without a cursor.")
	}
	content, rest := outline.Cut(text[start:], engine.Budget(in.MaxTokens)-40)
	result := &readResult{Path: path, Content: strings.TrimSuffix(content, "\n"), left: strings.Count(rest, "\n") + 1}
	if rest != "" {
		result.Cursor = "b" + strconv.Itoa(start+len(content))
	}
	return result, nil
}

func (f Files) textOf(ctx context.Context, path, encoding string) (string, error) {
	unreadable := func(code action.Code, cause any, hint string) error {
		return action.Errorf(code, "%s cannot be read: %v.", filepath.Base(path), cause).WithHint("%s", hint)
	}
	if info, err := os.Stat(path); err == nil && info.Size() > pdf.MostBytes {
		return "", unreadable(action.TooLarge, fmt.Sprintf("it is over %d MB", pdf.MostBytes>>20), "Split it.")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "", unreadable(action.BadRequest, errors.Unwrap(err), "Check that it may be read.")
	}
	if text, isWorkbook, err := f.Workbook(data); err != nil {
		return "", unreadable(action.BadRequest, err, "Give a PDF, CSV, xlsx, JSON or text file.")
	} else if isWorkbook {
		return strings.TrimSuffix(text, "\n"), nil
	}
	if pdf.Is(data[:min(len(data), 8)]) || pdf.Is(data) && strings.EqualFold(filepath.Ext(path), ".pdf") {
		text, err := f.PDFs.Text(ctx, data)
		if failure, ok := errors.AsType[*engine.Error](err); ok {
			return "", action.Errorf(action.Code(failure.Kind), "%s", failure.Message).WithHint("%s", failure.Hint)
		}
		return text, err
	}
	settings, _ := config.Load(f.Home) // With a broken config, a file that needs the setting is refused.
	if data, err = charset.Decode(data, cmp.Or(encoding, settings.Encoding)); err != nil {
		return "", unreadable(action.BadRequest, err, "If it is text, name its encoding, such as windows-1252. Other kinds of file are not read.")
	}
	return strings.TrimRight(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), "\n"), nil
}
