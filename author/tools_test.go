package author_test

import (
	"testing"

	"github.com/docent-mcp/docent/author"
	"github.com/docent-mcp/docent/internal/fixture"
	"github.com/docent-mcp/docent/internal/fixture/toolcheck"
)

func TestToolDefinitions(t *testing.T) {
	list, err := connectResolver(t, author.Options{Dir: repo(t, kiln), AllowPublish: true}).ListTools(t.Context(), nil)
	fixture.Must(t, err)
	equal(t, "the cursor of the tool list", list.NextCursor, "")
	toolcheck.Snapshots(t, list.Tools)
	if size := toolcheck.Portable(t, "docent-author", list.Tools); size > 16000 {
		t.Errorf("the definitions take %d bytes; the limit is 16,000", size)
	}
}
