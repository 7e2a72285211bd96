package secret

import (
	"regexp"
	"strings"

	"github.com/docent-mcp/docent/internal/text"
)

// A tokenShape is a prefix, and the pattern of the rest of the word.
type tokenShape struct {
	prefixes []string
	rest     *regexp.Regexp
	kind     string
	// certain is unset for what is often published on purpose, or is no secret alone.
	certain bool
}

func shapeOf(kind string, certain bool, prefixes, rest string) tokenShape {
	return tokenShape{strings.Fields(prefixes), regexp.MustCompile("^(?:" + rest + ")$"), kind, certain}
}

const awsKey = "an AWS access key"

var tokenShapes = []tokenShape{
	shapeOf(awsKey, false, "AKIA", `[A-Z0-9]{16}`),
	shapeOf("a GitHub token", true, "ghp_ gho_ ghu_ ghs_ ghr_", `[[:alnum:]]{36,}`),
	shapeOf("a GitHub token", true, "github_pat_", `\w{82}`),
	shapeOf("a GitLab token", true, "glpat-", `[\w-]{20,}`),
	shapeOf("a Slack token", true, "xoxb- xoxp-", `(?:\d{9,}-){2,3}[[:alnum:]]{24,}`),
	shapeOf("a Stripe live key", true, "sk_live_ rk_live_", `[[:alnum:]]{24,}`),
	shapeOf("an Anthropic key", true, "sk-ant-", `[\w-]{80,}`),
	shapeOf("an OpenAI key", true, "sk-", `(?:proj|svcacct|admin)-[\w-]{80,}|[[:alnum:]]{20}T3BlbkFJ[[:alnum:]]{20}`),
	shapeOf("an npm token", true, "npm_", `[[:alnum:]]{36}`),
	shapeOf("a PyPI token", true, "pypi-AgEIcHlwaS5vcmc", `[\w-]{50,}`),
	shapeOf("a Hugging Face token", true, "hf_", `[[:alnum:]]{34}`),
	shapeOf("a Google API key", false, "AIza", `[\w-]{35}`),
}

const shortestToken = 20

var (
	tokenBytes  = alphanumericAnd("_-")
	base64Bytes = alphanumericAnd("+/")
)

// tokens looks at long words only. It reads backwards from where the next
// one could end, so that any other byte moves it on by a whole token's length.
func tokens(s string) (found []Secret) {
	for start := 0; start+shortestToken <= len(s); {
		at := start + shortestToken
		for at > start && tokenBytes[s[at-1]] {
			at--
		}
		if at > start {
			start = at
			continue
		}
		end := tokenBytes.end(s, start+shortestToken)
		// A signed URL shows the id of its key by design.
		if shape, ok := shapeOfToken(s[start:end]); ok && !strings.HasSuffix(s[:start], "Credential=") {
			found = append(found, Secret{text.NewSpan(start, end), shape.kind, shape.certain || shape.kind == awsKey && hasAWSSecret(s, end)})
		}
		start = end + 1
	}
	return found
}

func shapeOfToken(word string) (tokenShape, bool) {
	word = strings.Trim(word, "_") // emphasis
	for _, shape := range tokenShapes {
		for _, prefix := range shape.prefixes {
			if rest, ok := strings.CutPrefix(word, prefix); ok && looksRandom(rest) && (shape.rest.MatchString(rest) || shape.rest.MatchString(rest+"_")) {
				return shape, true
			}
		}
	}
	return tokenShape{}, false
}

// looksRandom also refuses words in lower case, joined by dashes.
func looksRandom(value string) bool {
	return strings.ContainsAny(value, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ") && !isMadeUp(value)
}

// hasAWSSecret reports whether the secret half of an access key is near its id.
func hasAWSSecret(s string, offset int) bool {
	const reach, length = 300, 40
	near := s[max(0, offset-reach):min(len(s), offset+reach)]
	for start := 0; start < len(near); {
		end := base64Bytes.end(near, start)
		if word := near[start:end]; len(word) == length && word != strings.ToLower(word) && looksRandom(word) {
			return true
		}
		start = end + 1
	}
	return false
}
