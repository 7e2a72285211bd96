package markdown

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"github.com/docent-mcp/docent/internal/text"
)

var (
	keyLine         = regexp.MustCompile(`(?m)^([ \t\x{a0}]*)["']?([\pL_][\pL\d_.-]*)["']?[ \t\x{a0}]*[:=：][ \t\x{a0}]*(.*)$`)
	trailingComment = regexp.MustCompile(`\s+#.*$`)
	// fenceRemark is the language or comment that may follow the opening dashes.
	fenceRemark = regexp.MustCompile(`(?i)\s*(?:ya?ml|json|toml|\s#.*)$`)
	entryStart  = regexp.MustCompile(`\n[^\s#\]}-]`)
)

// readFrontMatter takes the front matter off the start of s, a suffix of content.
func (f *File) readFrontMatter(s, content string) (body string) {
	start := lineEnd(s, 0)
	fence := strings.TrimSpace(s[:start])
	if strings.HasPrefix(fence, "---") {
		fence = fenceRemark.ReplaceAllString(fence, "")
	}
	if fence != "+++" && (len(fence) < 3 || strings.Trim(fence, "-") != "") {
		return f.readJSONFrontMatter(s, content)
	}
	fenceLine := text.LineAt(content, len(content)-len(s))
	for at := start; at < len(s); at = lineEnd(s, at) {
		line := strings.TrimRight(s[at:lineEnd(s, at)], " \t\n")
		if line != "..." && (len(line) < 3 || strings.Trim(line, fence[:1]) != "") {
			continue
		}
		line0, err := f.Meta.parse(s[start:at], fence)
		switch {
		case err == nil && fence == "+++":
		case err == nil:
			f.metaLine = fenceLine
			f.noteRepeatedKey()
		case keyLine.MatchString(s[start:at]):
			f.Meta = salvage(s[start:at])
			f.problem(text.KindFrontMatter, fenceLine+max(line0, 1), fmt.Sprintf("the front matter is read line by line, because it does not parse: %v", err))
		default:
			return s // a rule, then text
		}
		return s[lineEnd(s, at):]
	}
	end := start
	for at := start; at < len(s); at = lineEnd(s, at) {
		if line := s[at:lineEnd(s, at)]; keyLine.MatchString(line) {
			end = lineEnd(s, at)
		} else if end == start || !isBlank(line) && !strings.ContainsAny(line[:1], " \t-") {
			break
		}
	}
	if end == start {
		return s
	}
	f.Meta = salvage(s[start:end])
	f.problem(text.KindFrontMatter, fenceLine, "the front matter is never closed; end it with a line of "+fence)
	return s[end:]
}

// noteRepeatedKey reports the first, since YAML forbids it and only some generators mind.
func (f *File) noteRepeatedKey() {
	seen := map[string]bool{}
	for i, key := range f.Meta.Keys() {
		if seen[key] {
			f.Problems = append(f.Problems, text.Problem{
				Path: f.Path, Line: f.lineOf(f.Meta.node.Content[2*i]), Kind: text.KindFrontMatter, Minor: true,
				Message: fmt.Sprintf("the key %q is repeated; keep one of them", text.Shorten(key, 60)),
			})
			return
		}
		seen[key] = true
	}
}

// parse returns the line, within block, of any error.
func (m *FrontMatter) parse(block, fence string) (int, error) {
	var document yaml.Node
	if fence == "+++" {
		var table map[string]any // only on its way into a node
		if err := toml.Unmarshal([]byte(block), &table); err != nil {
			line := 0
			if decodeErr, ok := errors.AsType[*toml.DecodeError](err); ok {
				line, _ = decodeErr.Position()
			}
			return line, fmt.Errorf("%w; write lines of the form key = \"value\"", err)
		}
		m.node = &document
		return 0, document.Encode(table)
	}
	if err := yaml.Unmarshal([]byte(text.PlainYAMLSpaces(block)), &document); err != nil {
		line, message := text.YAMLError(err, block)
		return line, errors.New(message)
	}
	if len(document.Content) == 0 {
		return 0, nil
	}
	if document.Content[0].Kind != yaml.MappingNode {
		return 0, errors.New(`it has no keys; write lines of the form "key: value"`)
	}
	m.node = document.Content[0]
	return 0, nil
}

// salvage reads each line that looks like "key: value" by itself, with the
// lines below it if they make a list, a mapping or a block of text.
func salvage(block string) FrontMatter {
	mapping := &yaml.Node{Kind: yaml.MappingNode}
	for _, at := range keyLine.FindAllStringSubmatchIndex(block, -1) {
		indent, key, written := block[at[2]:at[3]], block[at[4]:at[5]], block[at[6]:at[7]]
		// An indented key may belong to another, but a draft stays a draft.
		if indent != "" && !strings.EqualFold(key, "draft") {
			continue
		}
		value := &yaml.Node{Kind: yaml.ScalarNode, Value: strings.Clone(strings.Trim(trailingComment.ReplaceAllString(written, ""), "\"' \t"))}
		if indent == "" && (written == "" || strings.ContainsAny(written[:1], "[{|>")) {
			value = cmp.Or(firstValue(block[at[0]:], key), value)
		}
		mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: strings.Clone(key)}, value)
	}
	return FrontMatter{mapping}
}

// firstValue parses the first entry of a block alone. It returns nil if that fails too.
func firstValue(block, key string) *yaml.Node {
	if next := entryStart.FindStringIndex(block); next != nil {
		block = block[:next[0]+1]
	}
	var entry FrontMatter
	_, _ = entry.parse(block, "---") // the whole block's fault is reported already
	return entry.Get(key).node
}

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
