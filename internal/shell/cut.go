package shell

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A cutRange counts from 1, and includes both ends.
type cutRange struct{ from, to int }

// cut counts bytes for -c as for -b, as GNU's does.
func cut(p *process) (status int) {
	o := p.parse("f|fields= d|delimiter= c|characters= b|bytes= s|only-delimited complement output-delimiter=")
	lists := slices.Concat(o.values("f"), o.values("c"), o.values("b"))
	byField, onlyDelimited := o.has("f"), o.has("s")
	if len(lists) != 1 || !byField && o.has("d", "s") {
		p.fail(1, "takes one list of bytes, characters or fields; -d and -s go with fields")
	}
	delimiter, given := o.value("d")
	switch {
	case len(delimiter) > 1:
		p.fail(1, "the delimiter must be a single character")
	case delimiter == "\n":
		p.refuse("a newline as the delimiter is not supported. Use sed -n.")
	case !given:
		delimiter = "\t"
	}
	delimiter = cmp.Or(delimiter, "\x00")
	joiner, joined := o.value("output-delimiter")
	if joined {
		joiner = cmp.Or(joiner, "\x00")
	} else if byField {
		joiner = delimiter
	}
	ranges := p.cutRanges(lists[0], o.has("complement"))
	for in := range p.inputs(o.operands, &status) {
		for line := range p.lines(in) {
			switch line = chomp(line); {
			case !byField:
				p.cutBytes(line, ranges, joiner)
			case strings.Contains(line, delimiter):
				p.cutFields(line, ranges, delimiter, joiner)
			case onlyDelimited:
				continue
			default:
				p.print(line)
			}
			p.print("\n")
		}
	}
	return status
}

func (p *process) cutBytes(line string, ranges []cutRange, joiner string) {
	gap := ""
	for _, r := range ranges {
		if r.from > len(line) {
			break
		}
		p.print(gap, line[r.from-1:min(r.to, len(line))])
		gap = joiner
	}
}

func (p *process) cutFields(line string, ranges []cutRange, delimiter, joiner string) {
	number, gap := 0, ""
	for field := range strings.SplitSeq(line, delimiter) {
		if number++; len(ranges) > 0 && number > ranges[0].to {
			ranges = ranges[1:]
		}
		if len(ranges) > 0 && number >= ranges[0].from {
			p.print(gap, field)
			gap = joiner
		}
	}
}

// cutRanges returns them in order, and without overlaps.
func (p *process) cutRanges(list string, complement bool) (merged []cutRange) {
	var ranges []cutRange
	for item := range strings.SplitSeq(strings.ReplaceAll(list, " ", ","), ",") {
		first, last, isRange := strings.Cut(item, "-")
		if !isRange {
			last = first
		}
		from, badFrom := strconv.ParseUint(cmp.Or(first, "1"), 10, 31)
		to, badTo := strconv.ParseUint(cmp.Or(last, strconv.Itoa(math.MaxInt32)), 10, 31)
		if badFrom != nil || badTo != nil || from == 0 || to < from || first+last == "" {
			p.fail(1, "invalid list %q: positions count from 1, as in 1,3-5,7-", list)
		}
		p.hold(stringCost)
		ranges = append(ranges, cutRange{int(from), int(to)})
	}
	slices.SortFunc(ranges, func(a, b cutRange) int { return a.from - b.from })
	for _, r := range ranges {
		if last := len(merged) - 1; last >= 0 && r.from <= merged[last].to {
			merged[last].to = max(merged[last].to, r.to)
		} else {
			merged = append(merged, r)
		}
	}
	if !complement {
		return merged
	}
	var others []cutRange
	from := 1
	for _, r := range merged {
		if r.from > from {
			others = append(others, cutRange{from, r.from - 1})
		}
		from = r.to + 1
	}
	return append(others, cutRange{from, math.MaxInt32})
}
