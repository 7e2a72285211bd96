package doctor

// Severity says how much a finding matters. Only errors fail a run.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Status is how one check came out.
type Status string

// The statuses.
const (
	Passed Status = "pass"
	Warned Status = "warn"
	Failed Status = "fail"
	// Skipped is for a check that is turned off or has nothing to look at.
	Skipped Status = "skipped"
)

// A Report is the result of a run.
type Report struct {
	// OK is set if no finding is an error.
	OK bool `json:"ok"`
	// BuildHash is empty if the configuration is too broken to build from.
	BuildHash string        `json:"buildHash"`
	Checks    []CheckResult `json:"checks"`
	Findings  []Finding     `json:"findings"`
	// Fixed are the findings that this run has mended.
	Fixed []Finding `json:"fixed,omitempty"`
}

// A CheckResult names a check and how it came out.
type CheckResult struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
}

// A Finding is one fault.
type Finding struct {
	Check    string   `json:"check"`
	Severity Severity `json:"severity"`
	// Path is the source file, from the project's root, or empty if there is none.
	Path string `json:"path"`
	// Line is in that file, or 0 if the finding is about all of it.
	Line    int    `json:"line"`
	Message string `json:"message"`
	Hint    string `json:"hint"`
	// Fix is set where there is exactly one way to mend it.
	Fix Fix `json:"fix,omitzero"`

	// excerpt is the source line, unless secret says that it must not be shown.
	excerpt string
	secret  bool
	// gist stands for a message that has a path, so that it is known again
	// after a rename. about is the file that the message names, if it names one.
	gist, about string
}

// A Fix replaces a link's target on the finding's line.
type Fix struct {
	Old string `json:"old"`
	New string `json:"new"`
}
