//go:build !purego

package pattern

// skip counts leading places of text, of those given, that the probes rule out.
// It leaves the last few to its caller.
//
//go:noescape
func skip(text string, places int, probes *[3]probe) (skipped int)
