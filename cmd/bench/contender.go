package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
)

// A contender is a server that can be timed.
type contender struct {
	name string
	// index is the step before serving, if there is one.
	index  func() *exec.Cmd
	serve  func() *exec.Cmd
	listen func(port string) *exec.Cmd
	search func(query string) toolCall
}

func (c contender) start() (*session, error) { return connect(c.serve()) }

// prepare runs the step before serving, if there is one, and returns its peak memory.
func (c contender) prepare() (memory int64, err error) {
	if c.index == nil {
		return 0, nil
	}
	index := c.index()
	if output, err := index.CombinedOutput(); err != nil {
		return 0, fmt.Errorf("indexing: %w\n%s", err, output)
	}
	return peakMemory(index.ProcessState), nil
}

func contenders(o options) []contender {
	if o.qmd == "" {
		return []contender{docent(o)}
	}
	return []contender{docent(o), qmd(o)}
}

func docent(o options) contender {
	return contender{
		name:   "docent",
		serve:  func() *exec.Cmd { return exec.Command(o.docent, "serve", o.corpus) },
		listen: func(port string) *exec.Cmd { return exec.Command(o.docent, "serve", o.corpus, "--http", port) },
		search: func(query string) toolCall {
			return toolCall{"search_docs", map[string]string{"query": query}}
		},
	}
}

// qmd runs in full-text mode, with each cold start in a new home below the scratch folder.
func qmd(o options) contender {
	starts := 0
	command := func(args ...string) *exec.Cmd {
		home := fmt.Sprintf("%s/%d", o.scratch, starts)
		cmd := exec.Command(o.qmd, args...)
		cmd.Env = append(os.Environ(), "HOME="+home, "XDG_CACHE_HOME="+home, "XDG_CONFIG_HOME="+home, "XDG_DATA_HOME="+home)
		return cmd
	}
	return contender{
		name: "qmd",
		index: func() *exec.Cmd {
			starts++
			return command("collection", "add", o.corpus, "--name", "docs", "--mask", "**/*.{md,mdx}")
		},
		serve:  func() *exec.Cmd { return command("mcp") },
		listen: func(port string) *exec.Cmd { return command("mcp", "--http", "--host", "127.0.0.1", "--port", port) },
		search: func(query string) toolCall {
			// Keywords are letters and digits, which Go and JSON quote alike.
			return toolCall{"query", json.RawMessage(fmt.Sprintf(`{"searches":[{"type":"lex","query":%q}],"rerank":false,"limit":10}`, query))}
		},
	}
}
