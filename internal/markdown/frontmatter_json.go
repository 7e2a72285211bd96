package markdown

import (
	"encoding/json"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/docent-mcp/docent/internal/text"
)

var (
	jsonOpening = regexp.MustCompile(`^\{\s*"[^"\n]*"\s*:`)
	jsonClosing = regexp.MustCompile(`(?m)^\}[ \t]*$`)
	jsonComma   = regexp.MustCompile(`(?m),[ \t]*$`)
)

// readJSONFrontMatter takes an object, Hugo's third form of front matter, off
// the start of s, a suffix of content.
func (f *File) readJSONFrontMatter(s, content string) (body string) {
	if !jsonOpening.MatchString(s) {
		return s
	}
	var object map[string]any // only on its way into a node
	var node yaml.Node
	decoder := json.NewDecoder(strings.NewReader(s))
	if decoder.Decode(&object) == nil && node.Encode(object) == nil {
		end := int(decoder.InputOffset())
		if !isBlank(s[end:lineEnd(s, end)]) {
			return s // a sentence that starts with an object
		}
		f.Meta = FrontMatter{&node}
		return s[end:]
	}
	closing := jsonClosing.FindStringIndex(s)
	if closing == nil {
		return s
	}
	f.Meta = salvage(jsonComma.ReplaceAllString(s[1:closing[0]], ""))
	f.problem(text.KindFrontMatter, text.LineAt(content, len(content)-len(s)), "the front matter is not valid JSON, so only its draft key is read; check its commas and quotes")
	return s[closing[1]:]
}
