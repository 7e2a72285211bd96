package markdown

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/docent-mcp/docent/internal/text"
)

// A Contract is what a page's "agent" front matter promises an agent that follows it.
type Contract struct {
	Task          string        `json:"task,omitempty"`
	Outcome       string        `json:"outcome,omitempty"`
	AppliesTo     AppliesTo     `json:"appliesTo,omitzero"`
	Prerequisites []string      `json:"prerequisites,omitempty"`
	Files         []string      `json:"files,omitempty"`
	Commands      []Step        `json:"commands,omitempty"`
	SideEffects   []string      `json:"sideEffects,omitempty"`
	Verification  []Step        `json:"verification,omitempty"`
	Rollback      []string      `json:"rollback,omitempty"`
	FailureModes  []FailureMode `json:"failureModes,omitempty"`
	TokenBudget   int           `json:"tokenBudget,omitempty"`
}

// AppliesTo limits a contract to some projects.
type AppliesTo struct {
	Framework []string `json:"framework,omitempty"`
	Version   []string `json:"version,omitempty"`
	Package   []string `json:"package,omitempty"`
}

// A Step is a command to run or a thing to check.
type Step struct {
	Run         string `json:"run,omitempty"`
	Description string `json:"description,omitempty"`
	Expect      string `json:"expect,omitempty"`
}

// A FailureMode is something that goes wrong, and its cure.
type FailureMode struct {
	Symptom    string `json:"symptom"`
	Resolution string `json:"resolution,omitempty"`
}

// maxContractBytes keeps YAML aliases from multiplying a page.
const maxContractBytes = 32 << 10

// A contractReader takes a contract's values until its room is used up.
type contractReader struct{ room int }

func (r *contractReader) text(value FrontMatter) string {
	if value.node == nil || r.room < 0 {
		return ""
	}
	if r.room -= len(value.node.Value) + 1; r.room < 0 {
		return ""
	}
	return value.Text()
}

func (r *contractReader) texts(list FrontMatter) (values []string) {
	for _, item := range list.Items() {
		if value := text.OneLine(r.text(item)); value != "" {
			values = append(values, value)
		}
	}
	return values
}

// steps takes a bare string as a command, or as a description of a check.
func (r *contractReader) steps(list FrontMatter, bareIsCommand bool) (steps []Step) {
	for _, item := range list.Items() {
		step := Step{r.text(item.Get("run")), text.OneLine(r.text(item.Get("description"))), text.OneLine(r.text(item.Get("expect")))}
		if bare := r.text(item); bare != "" && bareIsCommand {
			step.Run = bare
		} else if bare != "" {
			step.Description = text.OneLine(bare)
		}
		if step != (Step{}) {
			steps = append(steps, step)
		}
	}
	return steps
}

// readContract returns nil for a page that has none.
func readContract(f File) (*Contract, []text.Problem) {
	agent := f.Meta.Get("agent")
	if !agent.Exists() {
		return nil, nil
	}
	r := contractReader{room: maxContractBytes}
	applies := agent.Get("appliesTo")
	c := &Contract{
		Task: text.OneLine(r.text(agent.Get("task"))), Outcome: text.OneLine(r.text(agent.Get("outcome"))),
		AppliesTo:     AppliesTo{r.texts(applies.Get("framework")), r.texts(applies.Get("version")), r.texts(applies.Get("package"))},
		Prerequisites: r.texts(agent.Get("prerequisites")), Files: r.texts(agent.Get("files")),
		Commands: r.steps(agent.Get("commands"), true), SideEffects: r.texts(agent.Get("sideEffects")),
		Verification: r.steps(agent.Get("verification"), false), Rollback: r.texts(agent.Get("rollback")),
	}
	for _, item := range agent.Get("failureModes").Items() {
		if symptom := text.OneLine(r.text(item.Get("symptom")) + r.text(item)); symptom != "" {
			c.FailureModes = append(c.FailureModes, FailureMode{symptom, text.OneLine(r.text(item.Get("resolution")))})
		}
	}
	c.TokenBudget = agent.Get("tokenBudget").tokenBudget()
	problems := contractProblems(f)
	if r.room < 0 {
		problems = append(problems, text.Problem{Path: f.Path, Line: f.lineOf(f.Meta.key("agent")), Kind: text.KindContracts, Message: fmt.Sprintf(
			"the agent contract is cut at %d KiB; move the detail into the page", maxContractBytes>>10)})
	}
	if c.markdown() == "" && c.TokenBudget == 0 {
		return nil, problems
	}
	return c, problems
}

// markdown renders the contract as a list, with no heading of its own: the
// real page has no anchor for one.
func (c *Contract) markdown() string {
	if c == nil {
		return ""
	}
	var out strings.Builder
	item := func(label string, values ...string) {
		switch {
		case len(values) == 0 || values[0] == "":
		case len(values) == 1 && !strings.Contains(values[0], "\n"):
			fmt.Fprintf(&out, "- **%s:** %s\n", label, values[0])
		default:
			fmt.Fprintf(&out, "- **%s:**\n", label)
			for _, value := range values {
				if strings.HasPrefix(value, "#") {
					value = `\` + value // a word, not a heading
				}
				fmt.Fprintf(&out, "  - %s\n", strings.ReplaceAll(strings.TrimSpace(value), "\n", "\n    "))
			}
		}
	}
	item("Task", c.Task)
	item("Outcome", c.Outcome)
	item("Framework", strings.Join(c.AppliesTo.Framework, ", "))
	item("Version", strings.Join(c.AppliesTo.Version, ", "))
	item("Package", strings.Join(c.AppliesTo.Package, ", "))
	item("Prerequisites", c.Prerequisites...)
	item("Files", mapped(c.Files, CodeSpan)...)
	item("Commands", mapped(c.Commands, Step.markdown)...)
	item("Side effects", c.SideEffects...)
	item("Verification", mapped(c.Verification, Step.markdown)...)
	item("Rollback", c.Rollback...)
	item("Failure modes", mapped(c.FailureModes, func(m FailureMode) string {
		return strings.TrimSuffix(m.Symptom+" → "+m.Resolution, " → ")
	})...)
	if out.Len() == 0 {
		return ""
	}
	return "> Agent contract\n\n" + out.String() + "\n"
}

func (s Step) markdown() string {
	words := s.Description
	if s.Expect != "" {
		words = strings.TrimSpace(words + " (expect: " + s.Expect + ")")
	}
	switch {
	case strings.Contains(s.Run, "\n"):
		return words + "\n" + Fenced("sh", s.Run)
	case s.Run == "":
		return words
	}
	return strings.TrimSpace(CodeSpan(s.Run) + " " + words)
}

func mapped[T any](items []T, render func(T) string) []string {
	rendered := make([]string, len(items))
	for i, item := range items {
		rendered[i] = render(item)
	}
	return rendered
}

// withContract puts a rendered contract at the head of a page, below a title
// heading that opens it.
func (r rewritten) withContract(contract, path string) rewritten {
	if contract == "" {
		return r
	}
	at := 0
	if strings.HasPrefix(r.source, "# ") {
		at, contract = lineEnd(r.source, 0), "\n"+contract
	}
	from, line := position(r.origins, r.source, int32(at))
	// The comment ends the list, whatever follows it; the parse takes it out again.
	contract += "<!---->\n\n"
	rest := skip(r.source, at, func(c byte) bool { return c == '\n' })
	line += rest - at
	shift := func(offset int) int {
		if offset < at {
			return offset
		}
		return max(offset, rest) - (rest - at) + len(contract)
	}
	before := sort.Search(len(r.origins), func(i int) bool { return int(r.origins[i].offset) >= at })
	for i := range r.origins {
		r.origins[i].offset = int32(shift(int(r.origins[i].offset)))
	}
	r.origins = slices.Insert(r.origins, before, origin{int32(at), 1, path}, origin{int32(at + len(contract)), int32(line), from})
	for i := range r.ids {
		r.ids[i].offset = shift(r.ids[i].offset)
	}
	for i := range r.fences {
		r.fences[i].offset = shift(r.fences[i].offset)
	}
	for i, span := range r.added {
		r.added[i] = text.NewSpan(shift(int(span.Start)), shift(int(span.End)))
	}
	r.source = r.source[:at] + contract + r.source[rest:]
	return r
}
