package doctor

import (
	"slices"
)

// checks are all there are, in the order of the report.
func checks() []*check {
	return slices.Concat(
		configChecks,
		linkChecks,
		contentChecks,
		liveChecks,
	)
}

// A check is one kind of fault that doctor looks for.
type check struct {
	// name is stable: docent.yaml, comments and reports use it.
	name string
	// summary says in one sentence what is wrong when it reports. The manual has it too.
	summary string
	// severity and hint are those of its findings, unless one has its own.
	severity Severity
	hint     string
	// applies, if set, says whether there is anything to check.
	applies func(*subject) bool
	// timeless is set if it has no meaning for an earlier commit, so that
	// --since keeps all of its findings.
	timeless bool
	// ofLayout is set if run judges where pages are, and never their text.
	ofLayout bool
	// run reports findings. An error means that the check could not do its
	// work. Problems of the snapshot whose Kind is name are reported besides,
	// so a check of only those has no run.
	run func(*pass) error
}

// A Description is what the manual says of a check.
type Description struct {
	Name     string
	Severity Severity
	Summary  string
}

// Checks describes every check.
func Checks() (all []Description) {
	for _, c := range checks() {
		all = append(all, Description{c.name, c.severity, c.summary})
	}
	return all
}
