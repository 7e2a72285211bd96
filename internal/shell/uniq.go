package shell

func uniq(p *process) (status int) {
	o := p.parse("c|count d|repeated u|unique i|ignore-case f|skip-fields= s|skip-chars= w|check-chars=")
	if len(o.operands) > 1 {
		p.refuse("a second file would be written, and the files are read-only")
	}
	fields, skip, width := p.number(o, "f", 0), p.number(o, "s", 0), p.number(o, "w", 1<<31-1)
	counted, onlyRepeated, onlySingle, foldCase := o.has("c"), o.has("d"), o.has("u"), o.has("i")
	keyOf := func(line string) string {
		for i := 0; i < fields && line != ""; i++ {
			line = afterField(line, "")
		}
		line = line[min(skip, len(line)):]
		if line = line[:min(width, len(line))]; foldCase {
			return upperASCII(line)
		}
		return line
	}
	first, firstKey, count := "", "", 0
	flush := func() {
		if count == 1 && !onlyRepeated || count > 1 && !onlySingle {
			if counted {
				p.printf("%7d ", count)
			}
			p.print(first, "\n")
		}
		p.release(2 * len(first))
	}
	for in := range p.inputs(o.operands, &status) {
		for line := range p.lines(in) {
			if key := keyOf(chomp(line)); count == 0 || key != firstKey {
				flush()
				first, firstKey, count = chomp(line), key, 0
				p.hold(2 * len(first))
			}
			count++
		}
	}
	flush()
	return status
}
