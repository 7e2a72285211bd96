package shell

import (
	"strings"
)

func echo(p *process) int {
	args, flags := p.args, ""
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' && strings.Trim(args[0][1:], "neE") == "" {
		flags, args = flags+args[0], args[1:]
	}
	for i, arg := range args {
		if i > 0 {
			p.print(" ")
		}
		if strings.LastIndexByte(flags, 'e') > strings.LastIndexByte(flags, 'E') {
			arg = p.decodeEscapes(arg, echoEscapes)
		}
		p.print(arg)
	}
	if !strings.Contains(flags, "n") {
		p.print("\n")
	}
	return 0
}
