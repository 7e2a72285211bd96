//go:build !unix

package main

import (
	"os/exec"
	"strconv"
)

func endWithChildren(process *exec.Cmd) (end func() error) {
	return func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(process.Process.Pid)).Run()
	}
}
