package doctor

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/text"
)

var formats = []string{"text", "json", "sarif", "github"}

// CheckFormat refuses what Report.Write would, so that no run is wasted.
func CheckFormat(format string) error {
	if !slices.Contains(formats, format) {
		return fmt.Errorf("there is no format %q; use %s", format, strings.Join(formats, ", "))
	}
	return nil
}

// Write prints the report as text, json, sarif or github.
func (r *Report) Write(w io.Writer, format string) error {
	var err error
	switch format {
	case "text":
		_, err = io.WriteString(w, r.text())
	case "json":
		err = writeJSON(w, r)
	case "sarif":
		err = writeJSON(w, r.sarif())
	case "github":
		_, err = io.WriteString(w, r.annotations())
	default:
		err = CheckFormat(format)
	}
	return err
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

const (
	maxExcerpt = 160
	// maxRepeats is how many warnings or notes of one check the text shows. Errors are all shown.
	maxRepeats = 20
)

func (f Finding) place() string {
	if f.Line == 0 {
		return text.Inert(f.Path)
	}
	return fmt.Sprintf("%s:%d", text.Inert(f.Path), f.Line)
}

func (r *Report) text() string {
	var out strings.Builder
	for _, f := range r.Fixed {
		fmt.Fprintf(&out, "%s: fixed: %s is now %s [%s]\n", f.place(), text.Inert(f.Fix.Old), text.Inert(f.Fix.New), f.Check)
	}
	shown := map[string]int{}
	for _, f := range r.Findings {
		if f.Severity != Error {
			if shown[f.Check]++; shown[f.Check] > maxRepeats {
				continue
			}
		}
		fmt.Fprintf(&out, "%s: %s [%s]\n", strings.TrimPrefix(f.place()+": "+string(f.Severity), ": "), text.Inert(f.Message), f.Check)
		if f.excerpt != "" {
			fmt.Fprintf(&out, "  %4d | %s\n", f.Line, around(text.Inert(f.excerpt), f.Message))
		}
		fmt.Fprintf(&out, "  hint: %s\n", text.Inert(f.Hint))
	}
	for _, c := range r.Checks {
		if shown[c.Name] > maxRepeats {
			fmt.Fprintf(&out, "%d more of [%s] are not shown; --json has them all\n", shown[c.Name]-maxRepeats, c.Name)
		}
	}
	return out.String() + r.summary() + "\n"
}

// around shortens a long line to the part that a message quotes.
func around(line, message string) string {
	_, quoted, _ := strings.Cut(message, `"`)
	quoted, _, _ = strings.Cut(quoted, `"`)
	if at := strings.Index(line, quoted); at > maxExcerpt/2 && len(line) > maxExcerpt {
		line = "…" + strings.ToValidUTF8(line[at-maxExcerpt/4:], "")
	}
	return text.Shorten(line, maxExcerpt)
}

func (r *Report) summary() string {
	counts, fixable, ran := map[Severity]int{}, 0, 0
	for _, f := range r.Findings {
		if counts[f.Severity]++; f.Fix != (Fix{}) {
			fixable++
		}
	}
	for _, c := range r.Checks {
		if c.Status != Skipped {
			ran++
		}
	}
	line := fmt.Sprintf("%s, %s and %s from %s.", text.Count(counts[Error], "error"), text.Count(counts[Warning], "warning"),
		text.Count(counts[Note], "note"), text.Count(ran, "check"))
	if fixable > 0 && r.Fixed == nil {
		line += fmt.Sprintf(" --fix mends %d.", fixable)
	}
	return line
}

// The escapes of GitHub's workflow commands.
var (
	annotationData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	annotationProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

func (r *Report) annotations() string {
	var out strings.Builder
	for _, f := range r.Findings {
		command := string(f.Severity)
		if f.Severity == Note {
			command = "notice"
		}
		fmt.Fprintf(&out, "::%s ", command)
		if f.Path != "" {
			fmt.Fprintf(&out, "file=%s,", annotationProperty.Replace(f.Path))
		}
		if f.Line > 0 {
			fmt.Fprintf(&out, "line=%d,", f.Line)
		}
		fmt.Fprintf(&out, "title=%s::%s\n", f.Check, annotationData.Replace(text.Inert(f.Message)+"\n"+text.Inert(f.Hint)))
	}
	return out.String() + r.summary() + "\n"
}
