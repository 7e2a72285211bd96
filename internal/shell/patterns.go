package shell

import (
	"github.com/docent-mcp/docent/internal/pattern"
)

// patternsIn returns those of -e, or else takes the first operand.
func (p *process) patternsIn(o *options) []string {
	if o.has("e") {
		return o.values("e")
	}
	if len(o.operands) == 0 {
		p.fail(statusTrouble, "no pattern: %s [OPTION]... PATTERN [FILE]...", p.name)
	}
	sources := o.operands[:1]
	o.operands = o.operands[1:]
	return sources
}

// compile ends the command with status for a mistaken pattern, and the call for an unsupported one.
func (p *process) compile(sources []string, how pattern.Options, status int) *pattern.Pattern {
	compiled, err := pattern.Compile(sources, how)
	p.checkTime()
	if pattern.IsUnsupported(err) {
		p.refuse("%v", err)
	} else if err != nil {
		p.fail(status, "%v", err)
	}
	return compiled
}

// matcher compiles one of several patterns that a command keeps, and counts its memory.
func (p *process) matcher(source string, how pattern.Options, status int) *pattern.Matcher {
	p.hold(pattern.MatcherBytes)
	return p.compile([]string{source}, how, status).Matcher(p.ctx)
}
