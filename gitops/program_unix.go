//go:build unix

package gitops

import (
	"os/exec"
	"syscall"
)

// detach gives git a session of its own. With no terminal ssh cannot prompt,
// and a signal to this process's group does not stop git while it holds a lock.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	// Asked to end, git removes its locks.
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}
