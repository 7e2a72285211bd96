package shell

import (
	"context"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// Run runs a command line from the root.
func (t *Tree) Run(ctx context.Context, line string, limits Limits) Result {
	return t.run(ctx, limits, func(p *process) int {
		var argv []string
		for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(line)) {
			if err != nil {
				p.refuse("%v", err)
			}
			fields, _ := expand.Fields(nil, word)
			argv = append(argv, fields...)
		}
		return p.spawn(argv)
	})
}
