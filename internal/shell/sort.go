package shell

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A sortKey is a part of a line, and how to compare it. Fields and characters count from 1; 0 is the end.
type sortKey struct {
	field, char, endField, endChar int
	flags                          string
	skip, skipEnd                  bool // leading blanks
}

var keyForm = regexp.MustCompile(`^([1-9]\d{0,5})(?:\.([1-9]\d{0,5}))?([bfhnrV]*)(?:,([1-9]\d{0,5})(?:\.(\d{1,6}))?([bfhnrV]*))?$`)

func sortLines(p *process) int {
	o := p.parse("r|reverse n|numeric-sort h|human-numeric-sort V|version-sort f|ignore-case b|ignore-leading-blanks u|unique s|stable k|key= t|field-separator= z|zero-terminated")
	separator, separated := o.value("t")
	if separated && len(separator) != 1 {
		p.fail(2, "the separator must be one byte; write a tab as $'\\t'")
	}
	keys, end, status := p.sortKeys(o), "\n", 0
	if o.has("z") {
		end = "\x00"
	}
	var lines []string
	for in := range p.inputs(o.operands, &status) {
		for line := range p.records(in, end[0]) {
			if p.hold(stringCost); !in.regular {
				p.hold(len(line))
				line = strings.Clone(line) // or it would keep the whole piece that it came in
			}
			lines = append(lines, strings.TrimSuffix(line, end))
		}
	}
	if status != 0 {
		return 2
	}
	unique, reversed := o.has("u"), o.has("r")
	lastResort := !unique && !o.has("s")
	compare := func(a, b string) int {
		for _, key := range keys {
			p.spend(stepCost + len(a) + len(b))
			if order := key.compare(key.of(a, separator), key.of(b, separator)); order != 0 {
				return order
			}
		}
		if lastResort && reversed {
			return strings.Compare(b, a)
		} else if lastResort {
			return strings.Compare(a, b)
		}
		return 0
	}
	if lastResort {
		slices.SortFunc(lines, compare)
	} else {
		slices.SortStableFunc(lines, compare)
	}
	for i, line := range lines {
		if !unique || i == 0 || compare(lines[i-1], line) != 0 {
			p.print(line, end)
		}
	}
	return 0
}

func (p *process) sortKeys(o options) (keys []sortKey) {
	global := ""
	for flag := range strings.SplitSeq("bfhnrV", "") {
		if o.has(flag) {
			global += flag
		}
	}
	specs := o.values("k")
	if len(specs) == 0 {
		specs = []string{"1"}
	}
	for _, spec := range specs {
		parts := keyForm.FindStringSubmatch(spec)
		if parts == nil {
			p.refuse("-k %s is not supported. Supported: FIELD[.CHAR][bfhnrV][,FIELD[.CHAR][bfhnrV]]", spec)
		}
		number := func(i int) int {
			n, _ := strconv.Atoi(parts[i]) // absent is zero
			return n
		}
		if parts[3]+parts[6] == "" {
			parts[3], parts[6] = global, global
		}
		key := sortKey{number(1), max(number(2), 1), number(4), number(5), parts[3] + parts[6], strings.Contains(parts[3], "b"), strings.Contains(parts[6], "b")}
		if key.has('n') && key.has('h') || key.has('V') && (key.has('n') || key.has('h')) {
			p.fail(2, "only one of -n, -h and -V can apply")
		}
		keys = append(keys, key)
	}
	return keys
}

func (k sortKey) has(flag byte) bool { return strings.IndexByte(k.flags, flag) >= 0 }

const blanks = " \t"

func (k sortKey) of(line, separator string) string {
	position := func(field, chars int, skip bool) int {
		rest := line
		for ; field > 1 && rest != ""; field-- {
			rest = strings.TrimPrefix(afterField(rest, separator), separator)
		}
		if chars < 0 {
			return len(line) - len(afterField(rest, separator))
		}
		if skip {
			rest = strings.TrimLeft(rest, blanks)
		}
		return min(len(line), len(line)-len(rest)+chars)
	}
	start, end := position(k.field, k.char-1, k.skip), len(line)
	if k.endField > 0 {
		end = position(k.endField, cmp.Or(k.endChar, -1), k.skipEnd)
	}
	return line[start:max(start, end)]
}

// afterField is from the next separator on. Without one, a field is blanks and then a word.
func afterField(text, separator string) string {
	var end int
	if separator == "" {
		text = strings.TrimLeft(text, blanks)
		end = strings.IndexAny(text, blanks)
	} else {
		end = strings.Index(text, separator)
	}
	if end < 0 {
		return ""
	}
	return text[end:]
}

func (k sortKey) compare(a, b string) int {
	if k.has('r') {
		a, b = b, a
	}
	if k.has('f') {
		a, b = upperASCII(a), upperASCII(b)
	}
	switch {
	case k.has('n'), k.has('h'):
		return compareNumbers(a, b, k.has('h'))
	case k.has('V'):
		return compareVersions(a, b)
	}
	return strings.Compare(a, b)
}

// upperASCII folds case as GNU's sort and uniq do: a byte at a time.
func upperASCII(text string) string {
	upper := []byte(text)
	for i, b := range upper {
		if b >= 'a' && b <= 'z' {
			upper[i] -= 'a' - 'A'
		}
	}
	return string(upper)
}
