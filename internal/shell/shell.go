// Package shell runs read-only command lines over texts in memory. Its
// commands are its own functions: nothing in it can reach a real file, a
// process or the network.
package shell

import (
	"context"
	"strings"
)

// Limits bound one call. Its context bounds its time.
type Limits struct {
	// Output is for standard output, and Memory for what commands keep; both in bytes.
	Output, Memory int
}

// A Result is what a command line wrote, and how it ended.
type Result struct {
	Stdout, Stderr string
	Status         int
	// Truncated is set if a limit cut the output or the work short.
	Truncated bool
}

// A capture keeps output, and ends the call when it is full.
type capture struct {
	strings.Builder
	room int
}

func (c *capture) write(text string) {
	c.WriteString(text[:min(len(text), c.room)])
	if c.room -= len(text); c.room < 0 {
		panic(stop{truncated: true})
	}
}

func (t *Tree) run(ctx context.Context, limits Limits, body func(*process) int) (result Result) {
	stdout, stderr := &capture{room: limits.Output}, &capture{room: limits.Output}
	defer func() {
		switch ended := recover().(type) {
		case nil:
		case stop:
			result.Status, result.Truncated = ended.status, ended.truncated
			stderr.WriteString(ended.message)
		default:
			panic(ended)
		}
		result.Stdout, result.Stderr = stdout.String(), stderr.String()
	}()
	return Result{Status: body(&process{call: &call{ctx: ctx, root: t.root, limits: limits}, name: "sh", dir: t.root, stdin: &input{}, stdout: stdout, stderr: stderr})}
}
