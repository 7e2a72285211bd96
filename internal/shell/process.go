package shell

import (
	"context"
	"fmt"
)

// A call is one command line being run. Its commands take turns, so nothing in it is locked.
type call struct {
	ctx       context.Context //nolint:containedctx // a call lasts no longer than its context
	root      *node
	limits    Limits
	unchecked int // work done since the clock was last read
	held      int // bytes
}

// A process is one command being run. Its methods that write, spend, hold or
// refuse do not return once the command has to end, so commands check no errors of theirs.
type process struct {
	*call
	name           string
	args           []string // without the name
	dir            *node
	stdin          *input
	stdout, stderr sink
	holding        int // bytes
	nesting        int // how many commands run it, as xargs does
}

// A stop is the panic that ends a whole call.
type stop struct {
	status    int
	message   string
	truncated bool
}

// An exit is the panic that ends one command, with its status.
type exit int

const (
	statusRefused  = 2
	statusLimit    = 124 // as timeout(1) has it
	statusNotFound = 127
	statusBroken   = 141 // SIGPIPE

	// stepCost is what a small step counts for, where reading a byte counts for one.
	stepCost = 64
)

// spend counts work, in bytes handled, and ends the call if its time is up.
// Reading, writing and walking count by themselves; any other long loop must call it.
func (c *call) spend(work int) {
	const betweenChecks = 16 << 10
	if c.unchecked += work + 1; c.unchecked < betweenChecks {
		return
	}
	c.unchecked = 0
	c.checkTime()
}

// exceed ends the call for having reached a limit.
func (c *call) exceed(format string, args ...any) {
	panic(stop{statusLimit, "stopped: " + fmt.Sprintf(format, args...), true})
}

// hold counts memory that the command is about to keep, until release or the command's end.
func (p *process) hold(bytes int) {
	p.holding, p.held = p.holding+bytes, p.held+bytes
	if p.held > p.limits.Memory {
		p.exceed("%s needs more than %d MB of memory", p.name, p.limits.Memory>>20)
	}
}

func (p *process) release(bytes int) { p.holding, p.held = p.holding-bytes, p.held-bytes }

// print writes to standard output.
func (p *process) print(texts ...string) {
	for _, text := range texts {
		p.spend(len(text))
		p.stdout.write(text)
	}
}

func (p *process) printf(format string, args ...any) { p.print(fmt.Sprintf(format, args...)) }

// warn writes a line to standard error, after the command's name.
func (p *process) warn(format string, args ...any) {
	line := p.name + ": " + fmt.Sprintf(format, args...) + "\n"
	p.spend(len(line))
	p.stderr.write(line)
}

// fail ends the command for a mistake that the real one would report too.
func (p *process) fail(status int, format string, args ...any) {
	p.warn(format, args...)
	panic(exit(status))
}

// refuse ends the whole call for something that is not supported. Neither a
// pipe nor 2>/dev/null hides that, since what followed would look like an answer.
func (p *process) refuse(format string, args ...any) {
	panic(stop{status: statusRefused, message: p.name + ": " + fmt.Sprintf(format, args...)})
}

// spawn runs a command with the process's directory and streams, and returns its status.
func (p *process) spawn(argv []string) (status int) {
	child := &process{call: p.call, name: argv[0], args: argv[1:], dir: p.dir, stdin: p.stdin, stdout: p.stdout, stderr: p.stderr, nesting: p.nesting}
	run := commandNamed(child.name)
	p.spend(stepCost * len(argv))
	defer func() {
		child.release(child.holding)
		switch ended := recover().(type) {
		case nil:
		case exit:
			status = int(ended)
		default:
			panic(ended)
		}
	}()
	return run(child)
}

// checkTime must come between a matcher's answer and its use, since one out of time misses matches.
func (c *call) checkTime() {
	if c.ctx.Err() != nil {
		c.exceed("it ran out of time")
	}
}
