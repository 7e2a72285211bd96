package shell

import (
	"maps"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/docent-mcp/docent/internal/pattern"
)

// No page is hidden or ignored, and all are in order, so the options for that change nothing.
const rgOptions = searchOptions + "S|smart-case s|case-sensitive N|no-line-number I|no-filename files-without-match count-matches " +
	"g|glob= iglob= t|type= T|type-not= d|max-depth= files U|multiline multiline-dotall P|pcre2 null|0 no-messages no-heading " +
	"no-context-separator color= sort= hidden no-ignore u|unrestricted L|follow"

var (
	markdownExtensions = []string{".markdown", ".md", ".mdown", ".mdwn", ".mdx", ".mkd", ".mkdn"}
	fileTypes          = map[string][]string{
		"md": markdownExtensions, "markdown": markdownExtensions, "json": {".json"}, "yaml": {".yaml", ".yml"}, "txt": {".txt"},
	}

	// notLiteral is the syntax whose capitals do not make smart case sensitive.
	notLiteral = regexp.MustCompile(`\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\.|\(\?P?<\w+>|\(\?[a-zA-Z-]+`)
	// escapeOrClass tells a \n from one in brackets or after a backslash.
	escapeOrClass = regexp.MustCompile(`\\.|\[(?:\\.|[^]])*\]`)
)

func rg(p *process) int {
	o := p.parse(rgOptions)
	if order, given := o.value("sort"); given && order != "path" && order != "none" {
		p.refuse("--sort takes only path")
	}
	if o.has("files") {
		return rgFiles(p, o)
	}
	s := newRgSearch(p, &o)
	s.names = o.last("H", "I") == "H" || len(o.operands) > 1 && !o.has("I")
	filter := sync.OnceValue(func() *rgFilter { return newRgFilter(p, o) }) // only a folder needs it
	walk := func(folder *node, shown string) {
		s.names = o.last("H", "I") != "I"
		filter().visitFiles(folder, shown, func(v *visit) { s.add(v.shown, v.text) })
	}
	if len(o.operands) == 0 && !p.stdin.piped && p.stdin.pending == "" {
		walk(p.dir, "")
	} else {
		for _, name := range orStdin(o.operands) {
			if folder := s.operand(name, "<stdin>", func() bool { return true }); folder != nil {
				walk(folder, name)
			}
		}
	}
	s.flush()
	if s.report == reportNotMatching {
		return s.status(s.listed)
	}
	return s.status(s.selected)
}

func newRgSearch(p *process, o *options) *search {
	sources := p.patternsIn(o)
	how, literals := pattern.Options{Syntax: pattern.Fixed}, strings.Join(sources, " ")
	if o.has("U") && o.has("o", "c", "count-matches") {
		p.refuse("-U prints whole lines or names, so it does not go with -o or -c")
	}
	if !o.has("F") {
		if !o.has("U") && slices.Contains(escapeOrClass.FindAllString(literals, -1), `\n`) {
			p.fail(statusTrouble, `the literal "\n" is not allowed in a regex: add -U to match across lines`)
		}
		how.Syntax, literals = pattern.Perl, notLiteral.ReplaceAllString(literals, "")
		for i := 0; i < len(sources) && o.has("multiline-dotall"); i++ {
			sources[i] = "(?s)" + sources[i]
		}
	}
	letterCase := o.last("i", "S", "s")
	how.IgnoreCase = letterCase == "i" || letterCase == "S" && literals == strings.ToLower(literals)
	s := newSearch(p, *o, sources, how)
	s.multiline, s.omitZero = o.has("U"), true
	s.countMatches = s.report == reportCount && o.has("o", "count-matches")
	s.onlyMatches = s.onlyMatches && !s.invert
	if s.before+s.after == 0 {
		s.separator = ""
	}
	return s
}

func rgFiles(p *process, o options) int {
	s := search{process: p, layout: newLayout(p, o), report: reportMatching}
	filter, list := newRgFilter(p, o), func(v *visit) { s.conclude(v.shown, 1) }
	if len(o.operands) == 0 {
		filter.visitFiles(p.dir, "", list)
	}
	for _, name := range o.operands {
		if start, err := p.lookup(name); err != nil {
			s.complain(name, err)
		} else {
			filter.visitFiles(start, name, list)
		}
	}
	return s.status(s.listed)
}

// An rgGlob is read as a line of .gitignore is, but says what to search.
type rgGlob struct {
	matches                     func(string) bool
	negated, anchored, onlyDirs bool
}

// An rgFilter is the globs, types and depth that choose files. A command makes one, since each glob holds memory.
type rgFilter struct {
	*process
	globs            []rgGlob
	selective        bool     // a file must match a glob
	wanted, unwanted []string // extensions
	maxDepth         int
	here             string // the working directory, with its slash
}

func newRgFilter(p *process, o options) *rgFilter {
	globs := rgGlobs(p, o)
	return &rgFilter{
		process: p, globs: globs, selective: slices.ContainsFunc(globs, func(g rgGlob) bool { return !g.negated }),
		wanted: extensionsOf(p, o.values("t")), unwanted: extensionsOf(p, o.values("T")),
		maxDepth: p.number(o, "d", math.MaxInt), here: join(p.dir.path(), ""),
	}
}

// visitFiles visits the files that are let through, and start if it is a file.
func (f *rgFilter) visitFiles(start *node, shown string, found func(*visit)) {
	for v := range f.walk(start, shown) {
		admitted := v.depth == 0 || f.admit(v)
		if v.prune = !admitted || v.depth == f.maxDepth; admitted && !v.isDir() {
			found(v)
		}
	}
}

func (f *rgFilter) admit(v *visit) bool {
	for _, g := range slices.Backward(f.globs) {
		name := v.name
		if g.anchored {
			name = strings.TrimPrefix(v.path(), f.here)
		}
		if (v.isDir() || !g.onlyDirs) && g.matches(name) {
			return !g.negated
		}
	}
	extension := path.Ext(v.name)
	return v.isDir() || !f.selective && !slices.Contains(f.unwanted, extension) && (f.wanted == nil || slices.Contains(f.wanted, extension))
}

func rgGlobs(p *process, o options) (globs []rgGlob) {
	for _, given := range o.given {
		if given.name != "g" && given.name != "iglob" {
			continue
		}
		var g rgGlob
		glob := given.value
		glob, g.negated = strings.CutPrefix(glob, "!")
		glob, g.onlyDirs = strings.CutSuffix(glob, "/")
		g.anchored = strings.Contains(glob, "/")
		how := pattern.Options{Syntax: pattern.PathGlob, Line: true, IgnoreCase: given.name == "iglob"}
		g.matches = p.matcher(strings.TrimPrefix(glob, "/"), how, statusTrouble).Match
		globs = append(globs, g)
	}
	return globs
}

func extensionsOf(p *process, types []string) (extensions []string) {
	for _, name := range types {
		if fileTypes[name] == nil {
			p.refuse("the file types are %s; use -g for others", strings.Join(slices.Sorted(maps.Keys(fileTypes)), ", "))
		}
		extensions = append(extensions, fileTypes[name]...)
	}
	return extensions
}
