package documents

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"architect-tool/action"
	"architect-tool/internal/config"
)

// Host is where documents get a link that works from elsewhere.
type Host interface {
	Put(ctx context.Context, name string, page []byte) (link string, err error)
	Delete(ctx context.Context, name string) error
}

// A host sends none of our headers, so a hosted page carries its own policy.
const hostedHead = `<!doctype html><meta charset="utf-8"><meta name="referrer" content="no-referrer"><meta name="robots" content="noindex">` +
	`<meta http-equiv="Content-Security-Policy" content="` + contentSources + `">`

// hostedName cannot be guessed, and is the same for as long as the document is.
func (d *Documents) hostedName(doc document) string {
	return fmt.Sprintf("%s/%.60s.html", d.signature(doc), cmp.Or(strings.Trim(notPlain.ReplaceAllString(doc.stem, "-"), "-"), "document"))
}

// Check says what the storage lacks, where its settings can be read at all.
func (d *Documents) Check() (err error) {
	if storage, unread := config.ReadStorage(d.home); storage != nil && unread == nil {
		_, err = d.OpenHost(*storage)
	}
	return err
}

// atHost does work at the host that the config names, if it names one. It has as long as a step has.
func (d *Documents) atHost(ctx context.Context, call *action.Call, work func(context.Context, Host) error) error {
	storage, err := config.ReadStorage(d.home)
	if storage == nil || err != nil {
		return err
	}
	host, err := d.OpenHost(*storage)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(call.Timeout, action.DefaultTimeout))
	defer cancel()
	return work(ctx, host)
}

// publish uploads the document as a page. The link is empty where no storage is configured.
func (d *Documents) publish(ctx context.Context, call *action.Call, doc document, content string) (link string, err error) {
	err = d.atHost(ctx, call, func(ctx context.Context, host Host) (err error) {
		link, err = host.Put(ctx, d.hostedName(doc), slices.Concat([]byte(hostedHead), render(doc, []byte(content))))
		return err
	})
	return link, err
}

func (d *Documents) withdraw(ctx context.Context, call *action.Call, doc document) error {
	return d.atHost(ctx, call, func(ctx context.Context, host Host) error { return host.Delete(ctx, d.hostedName(doc)) })
}
