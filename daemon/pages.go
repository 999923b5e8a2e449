package daemon

import (
	"context"
	"net/http"

	"architect-tool/daemon/internal/pages/documents"
	"architect-tool/daemon/internal/pages/pageport"
	"architect-tool/daemon/internal/remote/hosting"
	"architect-tool/frontend"
	"architect-tool/internal/config"
	"architect-tool/internal/home"
)

// openPages puts the practice site and the documents on the port that has no API.
func (f *features) openPages(ctx context.Context, dir home.Dir) *pageport.Server {
	f.documents = documents.Open(dir, f.store)
	f.documents.OpenHost = func(storage config.Storage) (documents.Host, error) { return hosting.Open(storage) }
	pages := http.NewServeMux()
	pages.Handle("/", http.FileServerFS(frontend.Practice()))
	pages.Handle(documents.Route, f.documents)
	server := pageport.Open(ctx, f.store, pages, f.policy.AllowOwnPages)
	f.documents.Port = server.Port
	return server
}
