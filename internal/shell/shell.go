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
	// Lines is for standard output, unless it is 0.
	Lines int
}

// Standard error has limits of its own, past which the call goes on.
const (
	maxStderr      = 600
	maxStderrLines = 10
)

// A Result is what a command line wrote, and how it ended.
type Result struct {
	Stdout, Stderr string
	Status         int
	// Truncated is set if a limit cut the output or the work short. Stderr then says which.
	Truncated bool
}

// Run runs a command line from the root.
func (t *Tree) Run(ctx context.Context, line string, limits Limits) (result Result) {
	stdout := &capture{room: limits.Output, lines: limits.Lines, vital: true}
	stderr := &capture{room: maxStderr, lines: maxStderrLines}
	defer func() {
		result.Stdout, result.Stderr, result.Truncated = stdout.text(), stderr.text(), stderr.full
		if stderr.full {
			result.Stderr = chomp(result.Stderr) + "\nFurther messages are left out.\n"
		}
		switch ended := recover().(type) {
		case nil:
		case stop:
			result.Status, result.Truncated = ended.status, result.Truncated || ended.truncated
			result.Stderr += ended.message[:min(len(ended.message), maxStderr)] + "\n"
		default:
			panic(ended)
		}
	}()
	p := &process{call: &call{ctx: ctx, root: t.root, limits: limits}, name: "sh", dir: t.root, stdin: &input{}, stdout: stdout, stderr: stderr}
	return Result{Status: p.runAll(p.parseScript(line))}
}

// A capture keeps output until it is full, which ends the call if it is vital.
type capture struct {
	kept        strings.Builder
	room, lines int
	vital, full bool
}

func (c *capture) write(text string) {
	fits := min(len(text), c.room)
	for at := 0; c.lines > 0; {
		size := strings.IndexByte(text[at:fits], '\n') + 1
		if size == 0 {
			break
		}
		if at, c.lines = at+size, c.lines-1; c.lines == 0 {
			fits, c.room = at, at
		}
	}
	c.kept.WriteString(text[:fits])
	c.room, c.full = c.room-fits, c.full || fits < len(text)
	if c.full && c.vital {
		panic(stop{statusBroken, "stopped: the output is longer than a reply", true})
	}
}

// text leaves out a line that was cut, unless that is most of it.
func (c *capture) text() string {
	text := c.kept.String()
	if end := strings.LastIndexByte(text, '\n') + 1; c.full && end > len(text)/2 {
		return text[:end]
	}
	return text
}
