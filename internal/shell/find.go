package shell

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const supportedPredicates = "-name -iname -path -ipath -type -size -empty -maxdepth -mindepth -prune -quit -print -print0 -printf -exec -true -false ! -not -a -o ( )"

// A predicate tests a file, or acts on it.
type predicate func(*visit) bool

// A finder parses find's expression, and has what running it needs.
type finder struct {
	*process
	rest                       []string
	minDepth, maxDepth, groups int
	start                      string
	acts, quit                 bool
	batches                    []*batch
	status                     int
}

func find(p *process) int {
	f := &finder{process: p, rest: p.args, maxDepth: -1}
	for f.accept("-L", "-H", "-P") { // there are no links
		p.spend(stepCost)
	}
	var starts []string
	for len(f.rest) > 0 && !strings.HasPrefix(f.rest[0], "-") && f.rest[0] != "(" && f.rest[0] != "!" {
		starts = append(starts, f.next("find"))
	}
	if len(starts) == 0 {
		starts = []string{"."}
	}
	matches := constant(true)
	if len(f.rest) > 0 {
		matches = f.anyOf()
	}
	if len(f.rest) > 0 {
		p.fail(1, "unexpected %q", f.rest[0])
	}
	for _, f.start = range starts {
		if !f.quit {
			f.search(matches)
		}
	}
	for _, b := range f.batches {
		b.flush()
	}
	return f.status
}

func (f *finder) search(matches predicate) {
	start, err := f.lookup(f.start)
	if err != nil {
		f.warn("'%s': %v", f.start, err)
		f.status = 1
		return
	}
	for v := range f.walk(start, f.start) {
		v.prune = v.depth == f.maxDepth
		if v.depth >= f.minDepth && matches(v) && !f.acts && !f.quit {
			f.print(v.shown, "\n")
		}
		if f.quit {
			return
		}
	}
}

func constant(result bool) predicate { return func(*visit) bool { return result } }

func (f *finder) at(words ...string) bool {
	return len(f.rest) > 0 && slices.Contains(words, f.rest[0])
}

func (f *finder) accept(words ...string) bool {
	found := f.at(words...)
	if found {
		f.rest = f.rest[1:]
	}
	return found
}

func (f *finder) next(after string) (word string) {
	if len(f.rest) == 0 {
		f.fail(1, "missing argument to %s", after)
	}
	word, f.rest = f.rest[0], f.rest[1:]
	return word
}

func (f *finder) anyOf() predicate {
	choices := []predicate{f.allOf()}
	for f.accept("-o", "-or") {
		choices = append(choices, f.allOf())
	}
	return func(v *visit) bool {
		return slices.ContainsFunc(choices, func(holds predicate) bool { return holds(v) })
	}
}

func (f *finder) allOf() predicate {
	terms := []predicate{f.term()}
	for len(f.rest) > 0 && !f.at("-o", "-or", ")") {
		f.accept("-a", "-and")
		terms = append(terms, f.term())
	}
	return func(v *visit) bool {
		f.spend(len(terms))
		return !slices.ContainsFunc(terms, func(holds predicate) bool { return f.quit || !holds(v) })
	}
}

func (f *finder) term() predicate {
	const maxGroups, termCost = 100, 256
	f.hold(termCost)
	negated := false
	for f.accept("!", "-not") {
		negated = !negated
	}
	var holds predicate
	if f.accept("(") {
		if f.groups++; f.groups > maxGroups {
			f.exceed("find has more than %d groups", maxGroups)
		}
		if holds = f.anyOf(); !f.accept(")") {
			f.fail(1, "a ( is not closed")
		}
	} else {
		holds = f.test(f.next("an operator"))
	}
	return func(v *visit) bool { return holds(v) != negated }
}

func (f *finder) test(name string) predicate {
	switch name {
	case "-true", "-false":
		return constant(name == "-true")
	case "-name", "-iname":
		matches := f.wildcard(f.next(name), name == "-iname")
		return func(v *visit) bool { return matches(path.Base(v.shown)) }
	case "-path", "-ipath", "-wholename":
		matches := f.wildcard(f.next(name), name == "-ipath")
		return func(v *visit) bool { return matches(v.shown) }
	case "-type":
		kinds := strings.Split(f.next(name), ",")
		if slices.ContainsFunc(kinds, func(kind string) bool { return len(kind) != 1 || !strings.ContainsAny(kind, "fdlbcps") }) {
			f.fail(1, "-type takes f or d")
		}
		files, folders := slices.Contains(kinds, "f"), slices.Contains(kinds, "d")
		return func(v *visit) bool { return v.isDir() && folders || !v.isDir() && files }
	case "-size":
		return f.size(f.next(name))
	case "-empty":
		return func(v *visit) bool { return v.text == "" && len(v.children) == 0 }
	case "-maxdepth", "-mindepth":
		depth, err := strconv.ParseUint(f.next(name), 10, 31)
		if err != nil {
			f.fail(1, "%s takes a number", name)
		}
		*map[string]*int{"-maxdepth": &f.maxDepth, "-mindepth": &f.minDepth}[name] = int(depth)
		return constant(true)
	case "-prune":
		return func(v *visit) bool { v.prune = true; return true }
	case "-quit":
		return func(*visit) bool { f.quit = true; return true }
	case "-print":
		return f.printer(`%p\n`)
	case "-print0":
		return f.printer(`%p\0`)
	case "-printf":
		return f.printer(f.next(name))
	case "-exec":
		return f.exec()
	}
	if !strings.HasPrefix(name, "-") {
		f.fail(1, "paths must precede the expression: %q. Is a pattern not quoted?", name)
	}
	f.refuse("%s is not supported. Supported: %s", name, supportedPredicates)
	return nil
}

var sizeForm = regexp.MustCompile(`^([+-]?)(\d{1,12})([cbkMG]?)$`)

// size rounds a file's up to whole units first.
func (f *finder) size(spec string) predicate {
	parts := sizeForm.FindStringSubmatch(spec)
	if parts == nil {
		f.refuse("-size takes a size such as +10k, -500c or 1M")
	}
	wanted, _ := strconv.Atoi(parts[2]) // the form has only digits
	unit := map[string]int{"c": 1, "": 512, "b": 512, "k": 1 << 10, "M": 1 << 20, "G": 1 << 30}[parts[3]]
	return func(v *visit) bool {
		units := (len(v.text) + unit - 1) / unit
		return parts[1] == "" && units == wanted || parts[1] == "+" && units > wanted || parts[1] == "-" && units < wanted
	}
}

func (f *finder) printer(format string) predicate {
	f.acts = true
	directives := map[string]func(*visit) string{
		"%p": func(v *visit) string { return v.shown },
		"%P": func(v *visit) string { return strings.TrimPrefix(v.shown[len(f.start):], "/") },
		"%f": func(v *visit) string { return path.Base(v.shown) },
		"%h": func(v *visit) string { return strings.TrimSuffix(folderOf(v.shown), "/") },
		"%s": func(v *visit) string { return strconv.Itoa(len(v.text)) },
		"%d": func(v *visit) string { return strconv.Itoa(v.depth) },
		"%%": func(*visit) string { return "%" },
	}
	var parts []func(*visit) string
	for format != "" {
		f.hold(stringCost)
		if start := format[:min(2, len(format))]; directives[start] != nil {
			parts, format = append(parts, directives[start]), format[2:]
			continue
		} else if format[0] == '%' || start == `\c` {
			f.refuse("-printf %s is not supported. Supported: %%p %%P %%f %%h %%s %%d", start)
		}
		var literal string
		literal, format = f.nextEscaped(format, plainEscapes)
		parts = append(parts, func(*visit) string { return literal })
	}
	return func(v *visit) bool {
		for _, part := range parts {
			f.print(part(v))
		}
		return true
	}
}

func (f *finder) exec() predicate {
	f.acts = true
	argv := []string{f.next("-exec")}
	commandNamed(argv[0])
	for !f.accept(";") {
		word := f.next(`-exec, which ends with \; or {} +`)
		if word != "{}" || !f.accept("+") {
			argv = append(argv, word)
			continue
		}
		if slices.ContainsFunc(argv, func(arg string) bool { return strings.Contains(arg, "{}") }) {
			f.fail(1, "-exec with + takes only one {}")
		}
		b := &batch{process: f.process, argv: argv, ended: func(status int) { f.status = max(f.status, min(status, 1)) }}
		f.batches = append(f.batches, b)
		return func(v *visit) bool { b.add(v.shown); return true }
	}
	return func(v *visit) bool { return f.spawnWith(argv, "{}", v.shown) == 0 }
}
