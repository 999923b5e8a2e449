package controlapi

import (
	"encoding/json"
	"io"
	"net/http"
	"time"

	"architect-tool/action"
)

const codeLife = 5 * time.Minute

// contentPolicy lets Studio load nothing from elsewhere, and keeps it out of frames.
const contentPolicy = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'"

func (s *Server) studioFiles() http.HandlerFunc {
	files := http.StripPrefix("/studio", http.FileServerFS(s.Studio))
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("X-Frame-Options", "DENY")
		w.Header().Set("Referrer-Policy", "no-referrer")
		files.ServeHTTP(w, r)
	}
}

// issueCode makes the single-use code with which a browser window becomes Studio. A token in the
// address would stay in the browser's history and on its command line.
func (s *Server) issueCode(w http.ResponseWriter, _ *http.Request, caller action.Caller) {
	write(w, http.StatusOK, map[string]string{"code": s.newCode(caller)})
}

func (s *Server) newCode(caller action.Caller) string {
	code, expire := s.codes.grant(caller)
	time.AfterFunc(codeLife, expire)
	return code
}

// StudioLink is an address that opens Studio once, as a caller.
func (s *Server) StudioLink(caller action.Caller) string {
	return "http://127.0.0.1:" + s.Port + "/studio/#code=" + s.newCode(caller)
}

func (s *Server) tradeCode(w http.ResponseWriter, r *http.Request) {
	var given struct{ Code string }
	_ = json.NewDecoder(io.LimitReader(r.Body, 1<<10)).Decode(&given) // No code is a wrong code.
	caller, known := s.codes.take(given.Code)
	if !known {
		refuse(w, action.Errorf(action.Unauthorized, "This link has been used, or is too old.").WithHint("Open Architect Tool again."))
		return
	}
	write(w, http.StatusOK, map[string]string{"token": s.Grant(caller)})
}
