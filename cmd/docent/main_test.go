package main

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"docent": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata", RequireExplicitExec: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"listen": listen, "windows": saveAsWindows, "uncomment": uncomment, "exits": exits},
	})
}

var endpointLine = regexp.MustCompile(`listening on (\S+)`)

// listen serves a folder on a free port, and sets $ENDPOINT and $ADDRESS.
func listen(ts *testscript.TestScript, _ bool, args []string) {
	endpoint, stop, err := startHTTP(ts.MkAbs(args[0]))
	ts.Check(err)
	ts.Defer(stop)
	ts.Setenv("ENDPOINT", endpoint)
	ts.Setenv("ADDRESS", strings.Split(endpoint, "/")[2])
}

func startHTTP(dir string) (endpoint string, stop func(), err error) {
	server := exec.Command("docent", "serve", dir, "--http", "0")
	log, err := server.StderrPipe()
	if err != nil {
		return "", nil, err
	}
	if err := server.Start(); err != nil {
		return "", nil, err
	}
	stop = func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	}
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if match := endpointLine.FindStringSubmatch(lines.Text()); match != nil {
			return match[1], stop, nil
		}
	}
	return "", nil, server.Wait()
}

// saveAsWindows rewrites files with a byte order mark and CRLF.
func saveAsWindows(ts *testscript.TestScript, _ bool, names []string) {
	for _, name := range names {
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte("\uFEFF"+strings.ReplaceAll(ts.ReadFile(name), "\n", "\r\n")), 0o600))
	}
}

var commentedSetting = regexp.MustCompile(`(?m)^# ([a-z]+: )`)

// uncomment turns on every setting of a file that init wrote.
func uncomment(ts *testscript.TestScript, _ bool, names []string) {
	ts.Check(os.WriteFile(ts.MkAbs(names[0]), []byte(commentedSetting.ReplaceAllString(ts.ReadFile(names[0]), "$1")), 0o600))
}

// exits runs a program and checks its exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		failure, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		code = failure.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}
