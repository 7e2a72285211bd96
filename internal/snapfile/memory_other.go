//go:build !linux

package snapfile

func preferHugePages([]byte) {}
