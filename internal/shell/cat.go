package shell

import "strings"

func cat(p *process) (status int) {
	for in := range p.inputs(p.parse("").operands, &status) {
		for piece := range p.pieces(in) {
			p.print(piece)
		}
	}
	return status
}

func echo(p *process) int {
	p.print(strings.Join(p.args, " "), "\n")
	return 0
}
