package reader_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/docent-mcp/docent/auth"
	"github.com/docent-mcp/docent/reader"
)

func ExampleOpen() {
	docs, err := reader.Open(reader.Options{
		Source: "testdata/kiln",
		Watch:  true,
		Place:  reader.Place{PublicURL: "https://example.com/docs"},
	})
	if err != nil {
		panic(err)
	}
	defer docs.Close()

	mux := http.NewServeMux()
	mux.Handle("/docs/", docs)

	status, err := docs.Wait(context.Background())
	fmt.Println(status.Pages, "page at", docs.EndpointPath(), err)
	// Output: 1 page at /docs/mcp <nil>
}

func ExampleOpen_signIn() {
	sessions := map[string]string{"7f3a": "user-1"}
	docs, err := reader.Open(reader.Options{
		Source: "testdata/kiln",
		Auth: auth.Options{Authenticate: func(r *http.Request) (auth.Principal, error) {
			cookie, err := r.Cookie("session")
			if err != nil {
				return auth.Principal{}, auth.ErrNoToken
			}
			return auth.Principal{Subject: sessions[cookie.Value]}, nil
		}},
	})
	if err != nil {
		panic(err)
	}
	defer docs.Close()

	for _, cookie := range []string{"", "session=expired", "session=7f3a"} {
		request, answer := httptest.NewRequest(http.MethodGet, "http://localhost/install.md", nil), httptest.NewRecorder()
		request.Header.Set("Cookie", cookie)
		docs.ServeHTTP(answer, request)
		fmt.Println(answer.Code)
	}
	// Output:
	// 401
	// 401
	// 200
}

func ExampleServer_Connect() {
	ctx := context.Background()
	docs, err := reader.Open(reader.Options{Source: "testdata/kiln"})
	if err != nil {
		panic(err)
	}
	defer docs.Close()

	near, far := mcp.NewInMemoryTransports()
	if _, err := docs.Connect(ctx, far); err != nil {
		panic(err)
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "my-agent"}, nil).Connect(ctx, near, nil)
	if err != nil {
		panic(err)
	}
	defer session.Close()

	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "read_page", Arguments: map[string]string{"url": "/install"}})
	if err != nil {
		panic(err)
	}
	page, _ := result.StructuredContent.(map[string]any)
	fmt.Println(page["title"])
	// Output: Installing
}
