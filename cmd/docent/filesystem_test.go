package main

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/docent-mcp/docent/internal/fixture"
)

func TestExpansionBombsAreRefusedInBoundedMemory(t *testing.T) {
	const maxHeap = 640 << 20
	files := fixture.Files{"long.md": strings.Repeat("Wedge the clay. ", 4000) + "\n"}
	for i := range 30 {
		files[fmt.Sprintf("d%d/a.md", i)] = "# A\n"
	}
	r := startReplica(t, fixture.Dir(t, files))
	run := func(command string) string {
		return exchange("http://"+r.address+"/mcp", toolCallBody("query_docs_filesystem", fmt.Sprintf(`{"command":%q}`, command))).body
	}
	bombs := []string{
		"echo {1..2000000000}",
		"echo " + strings.Repeat("{a,b}", 60),
		"true " + strings.Repeat("{1..9999}"+strings.Repeat("x", 900)+"{,} ", 2),
		"true " + strings.Repeat("*/../", 12),
		"echo aaaaaaaa" + strings.Repeat(" | xargs -I{} echo {}{}{}{}{}{}{}{}", 20),
		"echo a | " + strings.Repeat("xargs ", 200),
		"sed '" + strings.Repeat("s/.*/&&&&&&&&/;", 30) + "' long.md | wc -c",
		"cat long.md{,,,,,,,,,}{,,,,,,,,,}{,,,,,,,,,}{,,,,,,,,,} | sort | wc -l",
		"cat long.md{,,,,,,,,,}{,,,,,,,,,}{,,,,,,,,,}{,,,,,,,,,} | tail -n 99999 | wc -l",
	}
	var calls sync.WaitGroup
	for _, bomb := range bombs {
		if answer := run(bomb); !strings.Contains(answer, `"exitCode":124`) || !strings.Contains(answer, `"truncated":true`) {
			t.Errorf("%.80s: %.400s", bomb, answer)
		}
	}
	for i := range 2 * len(bombs) {
		calls.Go(func() {
			if answer := run(bombs[i/2]); !strings.Contains(answer, `"exitCode":124`) && !strings.Contains(answer, "Too many commands") {
				t.Errorf("among others, %.80s: %.400s", bombs[i/2], answer)
			}
		})
	}
	calls.Wait()
	heap := r.metrics()["go_memstats_heap_sys_bytes"] // the largest that it has been
	if t.Logf("the heap reached %.0f MB", heap/(1<<20)); heap == 0 || heap > maxHeap {
		t.Errorf("the limit is %d MB", maxHeap>>20)
	}
	if answer := run("ls d0"); !strings.Contains(answer, `"stdout":"a.md\n"`) {
		t.Errorf("afterwards: %s", answer)
	}
}
