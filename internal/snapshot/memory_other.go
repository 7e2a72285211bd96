//go:build !linux

package snapshot

func preferHugePages([]byte) {}
