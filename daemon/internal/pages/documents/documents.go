// Package documents keeps what an agent writes for the person, and shows it in a tab.
package documents

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"architect-tool/action"
	"architect-tool/daemon/internal/core/store"
	"architect-tool/internal/config"
	"architect-tool/internal/home"
)

const (
	mostBytes = 2 << 20
	keyKey    = "documents:key"
)

// Documents are the files in media/<session>/.
type Documents struct {
	// Port is that of the server on which [Route] leads here.
	Port func() int
	// OpenHost checks the settings, and connects to nothing.
	OpenHost func(config.Storage) (Host, error)

	home home.Dir
	// key signs addresses, so that only who was given one can open a document.
	key func() string
	// writing makes a check and the write that follows it one step.
	writing sync.Mutex
}

// Open readies the documents of a home.
func Open(dir home.Dir, kept *store.Store) *Documents {
	return &Documents{home: dir, key: sync.OnceValue(func() string {
		if keys, _ := store.All[string](kept, keyKey); len(keys) > 0 {
			return keys[0]
		}
		key := rand.Text()
		_ = kept.Put(keyKey, key) // Without it, addresses last until the daemon ends.
		return key
	})}
}

type writeInput struct {
	Name    string `json:"name" alias:"title,filename" is:"positional"`
	Content string `json:"content" alias:"text,body" is:"secret,positional"`
	Format  string `json:"format,omitempty" enum:"markdown,html,text" doc:"By default as the name's extension or the document has it, or else markdown."`
}

type deleteInput struct {
	Name    string `json:"name" alias:"title,filename" is:"positional"`
	Format  string `json:"format,omitempty" enum:"markdown,html,text" doc:"Ignored." is:"rare"`
	Content string `json:"content,omitempty" doc:"Ignored." is:"secret,rare"`
}

type written struct {
	Name        string `json:"name"`
	Format      string `json:"format"`
	Path        string `json:"path"`
	Bytes       int    `json:"bytes"`
	URL         string `json:"url" doc:"Where it is shown: its hosted link, or else an address on this computer."`
	Hosted      string `json:"hosted_url,omitempty" doc:"Its link, if storage is configured and the upload worked."`
	UploadError string `json:"upload_error,omitempty" doc:"Why it is only on this computer."`
	Tab         string `json:"tab,omitempty" doc:"Absent if it could not be opened."`
}

func (w *written) Text() string {
	text := fmt.Sprintf("Saved %q (%s, %d bytes) to %s\n%s", w.Name, w.Format, w.Bytes, w.Path, w.URL)
	if w.Hosted != "" {
		text += "\nIt was uploaded, and anyone with that link can read it."
	} else if w.UploadError != "" {
		text += fmt.Sprintf("\nThe upload failed: %s. The local file is kept, and update_doc tries again.", w.UploadError)
	}
	if w.Tab != "" {
		text += fmt.Sprintf("\nIt is open in tab %s, which is now the current one.", w.Tab)
	}
	return text
}

// Actions write and delete documents.
func (d *Documents) Actions() []action.Action {
	spec := func(name, summary, detail string) action.Spec {
		return action.Spec{Name: name + "_doc", Aliases: []string{name + "_document"}, Group: "documents", Effect: action.Manages, Steps: true, Summary: summary, Detail: detail}
	}
	write := func(exists bool) func(context.Context, *action.Call, writeInput) (*written, error) {
		return func(ctx context.Context, call *action.Call, in writeInput) (*written, error) {
			return d.write(ctx, call, in, exists)
		}
	}
	return []action.Action{
		action.New(spec("create", "Write a document for the person, and open it in a tab.", "It runs no scripts and loads nothing from elsewhere. At most 2 MB. If the person has set up storage, it is also uploaded."), write(false)),
		action.New(spec("update", "Replace a document's content, and show it again.", ""), write(true)),
		action.New(spec("delete", "Delete a document, and close its tab.", ""), d.delete),
	}
}

func (d *Documents) write(ctx context.Context, call *action.Call, in writeInput, exists bool) (*written, error) {
	doc, err := d.save(call.Session, in, exists)
	if err != nil {
		return nil, err
	}
	result := &written{Name: doc.stem, Format: doc.format, Path: d.path(doc), Bytes: len(in.Content), URL: d.address(doc)}
	call.Target = doc.stem
	if result.Hosted, err = d.publish(ctx, call, doc, in.Content); err != nil {
		result.UploadError = strings.TrimSuffix(err.Error(), ".")
	}
	result.URL = cmp.Or(result.Hosted, result.URL)
	if result.Tab, err = d.show(ctx, call, doc, result.URL); err != nil && result.Hosted != "" {
		call.Note("Its hosted link could not be opened, so the local copy is tried: %s", action.AsError(err).Message)
		result.Tab, err = d.show(ctx, call, doc, d.address(doc))
	}
	if err != nil {
		call.Note("The document is saved, but could not be opened: %s", action.AsError(err).Message)
	}
	return result, nil
}

// save writes the file. exists says whether there must be such a document already, or must not.
func (d *Documents) save(session string, in writeInput, exists bool) (document, error) {
	doc, err := named(session, in.Name)
	if err != nil {
		return doc, err
	}
	if len(in.Content) > mostBytes {
		return doc, action.Errorf(action.TooLarge, "A document is at most %d MB.", mostBytes>>20).WithHint("Split it into several.")
	}
	d.writing.Lock()
	defer d.writing.Unlock()
	old, found := d.find(doc)
	switch {
	case found && !exists:
		return doc, action.Errorf(action.BadRequest, "The document %q already exists.", doc.stem).WithHint("Replace it with update_doc, or choose another name.")
	case !found && exists:
		return doc, d.missing(doc)
	case found:
		doc = old.as(cmp.Or(in.Format, doc.format, old.format))
	default:
		doc = doc.as(cmp.Or(in.Format, doc.format, "markdown"))
	}
	path := d.path(doc)
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return doc, action.Errorf(action.Forbidden, "%s is a link, which is not written through.", path).WithHint("Choose another name.")
	}
	if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
		err = home.WriteFile(path, []byte(in.Content))
	}
	if err == nil && found && old != doc {
		err = os.Remove(d.path(old))
	}
	if err != nil {
		return doc, action.Errorf(action.Internal, "%s could not be written: %v.", path, err).WithHint("Check the folder and the free space.")
	}
	return doc, nil
}

func (d *Documents) delete(ctx context.Context, call *action.Call, in deleteInput) (*action.Done, error) {
	doc, err := named(call.Session, in.Name)
	if err != nil {
		return nil, err
	}
	doc, found := d.find(doc)
	if !found {
		return nil, d.missing(doc)
	}
	if err := os.Remove(d.path(doc)); err != nil {
		return nil, action.Errorf(action.Internal, "%s could not be deleted: %v.", d.path(doc), err).WithHint("Check the folder's permissions.")
	}
	call.Target = doc.stem
	if err := d.withdraw(ctx, call, doc); err != nil {
		call.Note("Its hosted copy, %s, could not be deleted and may still be readable: %v.", d.hostedName(doc), err)
	}
	for _, shown := range d.tabsOf(ctx, call, doc) {
		if err := call.Step(ctx, "tabs", map[string]any{"op": "close", "tab": shown.ID}).Err(); err == nil {
			call.Note("Tab %s, which showed it, was closed.", shown.ID)
		}
	}
	return &action.Done{Message: fmt.Sprintf("Deleted %q.", doc.stem)}, nil
}

// show opens one of a document's addresses in the tab that shows it already, or else in a new one.
func (d *Documents) show(ctx context.Context, call *action.Call, doc document, address string) (tab string, err error) {
	if open := d.tabsOf(ctx, call, doc); len(open) > 0 {
		step, params := "reload", map[string]any{"tab": open[0].ID, "max_tokens": 1}
		if open[0].URL != address {
			step, params["url"] = "navigate", address
		}
		if err := call.Step(ctx, step, params).Err(); err != nil {
			return "", err
		}
		return open[0].ID, call.Step(ctx, "tabs", map[string]any{"op": "select", "tab": open[0].ID}).Err()
	}
	reply := call.Step(ctx, "tabs", map[string]any{"op": "new", "url": address})
	var opened struct{ Tab string }
	if reply.Err() != nil {
		return "", reply.Err()
	}
	err = json.Unmarshal(reply.Result, &opened)
	return opened.Tab, err
}

type openTab struct {
	ID, URL string
	Persons bool
}

// tabsOf lists the session's own tabs that show a document. Its signature is in each of its addresses.
func (d *Documents) tabsOf(ctx context.Context, call *action.Call, doc document) []openTab {
	var listed struct{ Tabs []openTab }
	_ = json.Unmarshal(call.Step(ctx, "tabs", nil).Result, &listed) // A failure lists none.
	return slices.DeleteFunc(listed.Tabs, func(t openTab) bool { return t.Persons || !strings.Contains(t.URL, "/"+d.signature(doc)+"/") })
}
