package auth

import (
	"net/http"
	"strings"
)

// A privateWriter keeps an answer out of shared caches, whatever its handler says.
type privateWriter struct {
	http.ResponseWriter
	marked bool
}

func (w *privateWriter) mark() {
	if w.marked {
		return
	}
	w.marked = true
	directives := []string{"private"}
	for directive := range strings.SplitSeq(strings.Join(w.Header().Values("Cache-Control"), ","), ",") {
		directive = strings.TrimSpace(directive)
		switch name, _, _ := strings.Cut(strings.ToLower(directive), "="); name {
		case "", "public", "private", "s-maxage":
		default:
			directives = append(directives, directive)
		}
	}
	if len(directives) == 1 {
		directives = append(directives, "no-store")
	}
	w.Header().Set("Cache-Control", strings.Join(directives, ", "))
}

func (w *privateWriter) WriteHeader(status int) {
	w.mark()
	w.ResponseWriter.WriteHeader(status)
}

func (w *privateWriter) Write(p []byte) (int, error) {
	w.mark()
	return w.ResponseWriter.Write(p)
}

func (w *privateWriter) Flush() {
	w.mark()
	_ = http.NewResponseController(w.ResponseWriter).Flush() // the next write reports it
}

func (w *privateWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
