package author_test

import (
	"context"
	"net/http"

	"github.com/docent-mcp/docent/auth"
	"github.com/docent-mcp/docent/author"
)

func ExampleServer_Handler() {
	editor, err := author.Open(context.Background(), author.Options{
		Dir:  "/srv/kiln.git",
		Auth: auth.Options{Issuer: "https://login.example.com", Resource: "https://author.example.com/mcp"},
	})
	if err != nil {
		panic(err)
	}
	defer editor.Close()

	handler, err := editor.Handler()
	if err != nil {
		panic(err)
	}
	http.Handle("author.example.com/", handler)
}
