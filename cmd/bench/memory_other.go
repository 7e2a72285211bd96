//go:build !unix

package main

import "os"

// peakMemory is not known here, and is printed as 0.
func peakMemory(*os.ProcessState) int64 { return 0 }
