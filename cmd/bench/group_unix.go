//go:build unix

package main

import (
	"os/exec"
	"syscall"
)

// endWithChildren returns how to end a process that is yet to start. qmd's
// launcher passes no signal on to its server, so they get a group of their own.
func endWithChildren(process *exec.Cmd) (end func() error) {
	process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return func() error { return syscall.Kill(-process.Process.Pid, syscall.SIGKILL) }
}
