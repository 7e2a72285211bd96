package gitops

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/docent-mcp/docent/internal/secret"
	"github.com/docent-mcp/docent/internal/text"
)

// localLimit bounds a run of git that needs no network. Hooks and signing programs count towards it.
const localLimit = time.Minute

// A call is one run of git.
type call struct {
	args     []string
	settings []string // key=value
	env      []string
	input    string
	output   io.Writer     // takes what git prints
	dir      string        // a work tree, if not the repository's own
	limit    time.Duration // if not localLimit
	secrets  []string      // kept out of errors
}

// dropped are the variables that would point git at another repository, change
// what it reads or records, print credentials, or lead to a terminal. Hooks, for one, pass them on.
var dropped = regexp.MustCompile(`^(?i:GPG_TTY|GIT_(DIR|COMMON_DIR|WORK_TREE|IMPLICIT_WORK_TREE|PREFIX|INDEX_FILE|NAMESPACE|CONFIG|` +
	`OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|GRAFT_FILE|SHALLOW_FILE|CEILING_DIRECTORIES|ATTR_SOURCE|` +
	`\w+_PATHSPECS|AUTHOR_DATE|COMMITTER_DATE|REFLOG_ACTION|FLUSH|TRACE\w*|CURL_VERBOSE|REDIRECT_\w+))=`)

var forced = []string{
	"LC_ALL=C", // git's messages are matched
	"GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never",
	"GIT_NO_REPLACE_OBJECTS=1", // as go-git reads them
	"GIT_OPTIONAL_LOCKS=0",
}

// command prepares a call. Its stdin is never this process's, which carries MCP.
func (r *Repository) command(ctx context.Context, c call) *exec.Cmd {
	var args []string
	if c.dir == "" && r.disk.WorkTree == "" {
		args = []string{"--git-dir", r.disk.GitDir}
	}
	for _, setting := range c.settings {
		args = append(args, "-c", setting)
	}
	cmd := exec.CommandContext(ctx, r.program, append(args, c.args...)...)
	cmd.Dir = cmp.Or(c.dir, r.root())
	cmd.Env = slices.Concat(slices.DeleteFunc(os.Environ(), dropped.MatchString), forced, c.env)
	cmd.WaitDelay = time.Second
	detach(cmd)
	return cmd
}

func (r *Repository) git(ctx context.Context, args ...string) (string, error) {
	return r.run(ctx, call{args: args})
}

// run returns what git printed, even if it failed.
func (r *Repository) run(ctx context.Context, c call) (string, error) {
	limit := cmp.Or(c.limit, localLimit)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("no answer in %s", limit))
	defer cancel()
	var out, said bytes.Buffer
	cmd := r.command(ctx, c)
	cmd.Stdout, cmd.Stderr = &out, &said
	if c.output != nil {
		cmd.Stdout = c.output
	}
	if c.input != "" {
		cmd.Stdin = strings.NewReader(c.input)
	}
	err := cmd.Run()
	return out.String(), c.outcome(ctx, err, said.String())
}

// A gitError is a failed run of git. It holds no credential.
type gitError struct {
	command string
	exit    int
	said    string
}

func (e *gitError) Error() string { return "git " + e.command + ": " + brief(e.said) }

func (c call) outcome(ctx context.Context, err error, said string) error {
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay): // a helper that git started, such as a credential cache, lives on
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("git %s: %w", c.args[0], context.Cause(ctx))
	}
	failure := &gitError{command: c.args[0], exit: -1, said: redact(cmp.Or(strings.TrimSpace(said), err.Error()), c.secrets)}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		failure.exit = exit.ExitCode()
	}
	return failure
}

// says reports whether git failed with one of some phrases.
func says(err error, phrases ...string) bool {
	failure, ok := errors.AsType[*gitError](err)
	return ok && slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(failure.said, phrase) })
}

func exited(err error, code int) bool {
	failure, ok := errors.AsType[*gitError](err)
	return ok && failure.exit == code
}

var (
	urlUser  = regexp.MustCompile(`://[^\s'"]*@`)
	urlQuery = regexp.MustCompile(`(://[^\s'"?]*)\?[^\s'"]*`)
)

func redact(said string, secrets []string) string {
	for _, value := range secrets {
		if value != "" {
			said = strings.ReplaceAll(said, value, "…")
		}
	}
	return secret.Redact(urlQuery.ReplaceAllString(urlUser.ReplaceAllString(said, "://"), "$1"))
}

func brief(said string) string {
	const maxLength = 600
	return strings.TrimSuffix(text.Shorten(text.Inert(said), maxLength), ".")
}

// fields splits what git printed with -z.
func fields(out string) []string {
	if out == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00")
}
