package reader_test

import (
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/docent-mcp/docent/auth"
	"github.com/docent-mcp/docent/reader"
)

// A program serves its docs below /docs, to the holders of its own API keys.
func Example_authenticate() {
	owners := map[string]string{"key-1": "user-1"}
	docs, err := reader.Open(reader.Options{
		Source: "../docs",
		Place:  reader.Place{PublicURL: "https://example.com/docs"},
		Auth: auth.Options{Authenticate: func(r *http.Request) (auth.Principal, error) {
			key := r.Header.Get("X-API-Key")
			if key == "" {
				return auth.Principal{}, auth.ErrNoToken
			}
			if owner, known := owners[key]; known {
				return auth.Principal{Subject: owner}, nil
			}
			return auth.Principal{}, errors.New("unknown key")
		}},
	})
	if err != nil {
		log.Fatal(err)
	}
	defer docs.Close()
	mux := http.NewServeMux()
	mux.Handle("/docs/", docs)

	for _, key := range []string{"", "key-2", "key-1"} {
		request, answer := httptest.NewRequest(http.MethodGet, "https://example.com/docs/mcp", nil), httptest.NewRecorder()
		request.Header.Set("X-API-Key", key)
		mux.ServeHTTP(answer, request)
		fmt.Println(answer.Code, answer.Header().Get("Cache-Control"))
	}
	// Output:
	// 401 no-store
	// 401 no-store
	// 200 private, no-cache
}
