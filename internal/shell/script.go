package shell

import (
	"cmp"
	"iter"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const supportedSyntax = "Supported: | && || ; ! ( ), quotes, globs, {a,b}, < FILE, >/dev/null, 2>/dev/null and 2>&1. " +
	"Put a literal $ or ` in single quotes; for a loop use xargs or find -exec."

// parseScript refuses what is not supported before any of it runs.
func (p *process) parseScript(line string) []*syntax.Stmt {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		p.refuse("syntax error: %v", err)
	}
	syntax.Walk(file, func(n syntax.Node) bool {
		if what := unsupported(n); what != "" {
			p.refuse("%s not supported. %s", what, supportedSyntax)
		}
		return true
	})
	return file.Stmts
}

func unsupported(n syntax.Node) string {
	switch n := n.(type) {
	case nil, *syntax.File, *syntax.CallExpr, *syntax.BinaryCmd, *syntax.Subshell, *syntax.Block, *syntax.Redirect,
		*syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
		return ""
	case *syntax.Stmt:
		if n.Background || n.Coprocess || n.Disown {
			return "background jobs are"
		}
		return ""
	case *syntax.ParamExp, *syntax.Assign, *syntax.DeclClause:
		return "variables are"
	case *syntax.CmdSubst, *syntax.ProcSubst, *syntax.ArithmExp:
		return "substitutions are"
	case *syntax.ForClause, *syntax.WhileClause:
		return "loops are"
	}
	return "the syntax at " + n.Pos().String() + " is"
}

// fork is the shell as a part of the command line sees it.
func (p *process) fork() *process {
	forked := *p
	forked.holding = 0
	return &forked
}

func (p *process) runAll(statements []*syntax.Stmt) (status int) {
	for _, statement := range statements {
		status = p.runStatement(statement)
	}
	return status
}

func (p *process) runStatement(statement *syntax.Stmt) int {
	inner, status := p.fork(), 1
	defer func() { inner.release(inner.holding) }()
	if inner.redirect(statement.Redirs) {
		status = inner.runCommand(statement.Cmd)
	}
	p.dir = inner.dir
	if statement.Negated {
		return statusOf(status != 0)
	}
	return status
}

func statusOf(success bool) int {
	if success {
		return 0
	}
	return 1
}

func (p *process) runCommand(command syntax.Command) int {
	switch command := command.(type) {
	case *syntax.Block:
		return p.runAll(command.Stmts)
	case *syntax.Subshell:
		return p.fork().runAll(command.Stmts)
	case *syntax.BinaryCmd:
		if command.Op == syntax.Pipe || command.Op == syntax.PipeAll {
			return p.runPipe(command)
		}
		if status := p.runStatement(command.X); (status == 0) != (command.Op == syntax.AndStmt) {
			return status
		}
		return p.runStatement(command.Y)
	case *syntax.CallExpr:
		switch argv := p.fields(command.Args...); {
		case len(argv) == 0:
		case argv[0] == "cd":
			return p.changeDir(argv[1:])
		default:
			return p.spawn(argv)
		}
	}
	return 0
}

func (p *process) changeDir(args []string) int {
	cd := p.fork()
	cd.name, cd.args = "cd", args
	names := cd.parse("").operands
	if len(names) == 0 {
		names = []string{"/"}
	}
	if names[0] == "-" {
		cd.refuse("- is not supported. Name the folder.")
	}
	if len(names) > 1 {
		cd.warn("too many arguments")
		return 1
	}
	folder, err := p.lookup(cmp.Or(names[0], "."))
	if err != nil || !folder.isDir() {
		cd.warn("%s: %v", names[0], cmp.Or(err, errNotDir))
		return 1
	}
	p.dir = folder
	return 0
}

// redirect reports whether the command can run.
func (p *process) redirect(redirects []*syntax.Redirect) bool {
	for _, r := range redirects {
		targets, from := p.fields(r.Word), ""
		if len(targets) != 1 {
			p.warn("ambiguous redirect")
			return false
		}
		if r.N != nil {
			from = r.N.Value
		}
		streams := map[string]*sink{"1": &p.stdout, "2": &p.stderr}
		target, stream := targets[0], streams[cmp.Or(from, "1")]
		switch {
		case r.Op == syntax.RdrIn && (from == "" || from == "0"):
			in, err := p.open(target)
			if err != nil {
				p.warn("%s: %v", target, err)
				return false
			}
			p.stdin = in
		case r.Op == syntax.DplOut && stream != nil && streams[target] != nil:
			*stream = *streams[target]
		case (r.Op == syntax.RdrOut || r.Op == syntax.AppOut) && stream != nil && target == "/dev/null":
			*stream = discard{}
		case r.Op == syntax.RdrAll && target == "/dev/null":
			p.stdout, p.stderr = discard{}, discard{}
		default:
			p.refuse("%s%s %.80s is not supported, and the files are read-only. %s", from, r.Op, target, supportedSyntax)
		}
	}
	return true
}

// runPipe runs the writer only while the reader waits for it, so a pipe holds
// one piece however much goes through it, and the writer ends with the reader.
func (p *process) runPipe(command *syntax.BinaryCmd) int {
	writer, reader := p.fork(), p.fork()
	next, hangUp := iter.Pull(func(yield func(string) bool) {
		out := &pipe{yield: yield}
		defer func() {
			if ended := recover(); ended != nil && ended != any(out) {
				panic(ended)
			}
		}()
		if writer.stdout = out; command.Op == syntax.PipeAll {
			writer.stderr = out
		}
		writer.runStatement(command.X)
		out.flush()
	})
	defer hangUp()
	reader.stdin = &input{more: next, piped: true}
	reader.stdin.atEnd() // the writer starts even if nothing reads, so its mistakes are reported
	return reader.runStatement(command.Y)
}

// A pipe gathers small writes, and passes large ones on uncopied. It panics with itself once nothing reads it.
type pipe struct {
	yield    func(string) bool
	gathered []byte
}

func (w *pipe) write(text string) {
	const size = 4 << 10
	if len(w.gathered)+len(text) > size {
		w.flush()
	}
	if len(text) <= size {
		w.gathered = append(w.gathered, text...)
	} else if !w.yield(text) {
		panic(w)
	}
}

func (w *pipe) flush() {
	text := string(w.gathered)
	if w.gathered = w.gathered[:0]; text != "" && !w.yield(text) {
		panic(w)
	}
}
