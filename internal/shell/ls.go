package shell

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

type lister struct {
	*process
	options
	gap string
}

// ls prints a name a line, as GNU's does into a pipe.
func ls(p *process) (status int) {
	l := &lister{process: p, options: p.parse("1 a|all A|almost-all d|directory F|classify p h|human-readable l r|reverse R|recursive S color=?")}
	names := l.operands
	if len(names) == 0 {
		names = []string{"."}
	}
	var files, folders []visit
	for _, name := range names {
		p.hold(2 * stringCost)
		switch n, err := p.lookup(name); {
		case err != nil:
			p.warn("cannot access '%s': %v", name, err)
			status = 2
		case n.isDir() && !l.has("d"):
			folders = append(folders, visit{node: n, shown: name})
		default:
			files = append(files, visit{node: n, shown: name})
		}
	}
	if l.show(files); len(files) > 0 {
		l.gap = "\n"
	}
	for _, folder := range l.ordered(folders) {
		l.list(folder, len(names) > 1 || l.has("R"))
	}
	return status
}

func (l *lister) ordered(entries []visit) []visit {
	bySize := l.has("S")
	slices.SortFunc(entries, func(a, b visit) int {
		if l.spend(stepCost); bySize && len(a.text) != len(b.text) {
			return len(b.text) - len(a.text)
		}
		return strings.Compare(a.shown, b.shown)
	})
	if l.has("r") {
		slices.Reverse(entries)
	}
	return entries
}

func (l *lister) list(folder visit, headed bool) {
	if headed {
		l.print(l.gap, folder.shown, ":\n")
		l.gap = "\n"
	}
	l.spend(stepCost*len(folder.children) + 8*len(l.given))
	var entries []visit
	all := l.last("a", "A")
	if all == "a" {
		entries = []visit{{node: folder.node, shown: "."}, {node: folder.parent, shown: ".."}}
	}
	for _, child := range folder.children {
		if all != "" || !isHidden(child) {
			entries = append(entries, visit{node: child, shown: child.name})
		}
	}
	if l.show(entries); !l.has("R") {
		return
	}
	for _, entry := range entries {
		if entry.isDir() && entry.shown != "." && entry.shown != ".." {
			l.list(visit{node: entry.node, shown: join(folder.shown, entry.name)}, true)
		}
	}
}

// show has no owners or times for -l, since the files have none.
func (l *lister) show(entries []visit) {
	long, marked, human := l.has("l"), l.has("F", "p"), l.has("h")
	for _, entry := range l.ordered(entries) {
		mode, size, mark := "-r--r--r--", strconv.Itoa(len(entry.text)), ""
		if human && len(entry.text) >= 1<<10 {
			size = humanSize(len(entry.text))
		}
		if entry.isDir() {
			if mode = "dr-xr-xr-x"; marked {
				mark = "/"
			}
		}
		if long {
			l.printf("%s %8s ", mode, size)
		}
		l.print(entry.shown, mark, "\n")
	}
}

// humanSize rounds up.
func humanSize(bytes int) string {
	size, unit := float64(bytes)/(1<<10), "K"
	if size > 1023 {
		size, unit = size/(1<<10), "M"
	}
	if size <= 9.9 {
		return fmt.Sprintf("%.1f%s", math.Ceil(size*10)/10, unit)
	}
	return fmt.Sprintf("%.0f%s", math.Ceil(size), unit)
}
