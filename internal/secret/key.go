package secret

import (
	"bytes"
	"encoding/asn1"
	"encoding/base64"
	"regexp"
	"strings"

	"github.com/docent-mcp/docent/internal/text"
)

const (
	keyOpening = "-----BEGIN "
	// shortestKey is the length in base64 of an Ed25519 key.
	shortestKey = 64
	longestKey  = 16 << 10
)

var (
	keyLabel = regexp.MustCompile(`^(?:[A-Z]+ )?PRIVATE KEY(?: BLOCK)?-----`)
	// keyLayout is what surrounds a key's lines: headers, and the marks of strings and quotations.
	keyLayout = regexp.MustCompile(`(?m)(?:Proc-Type|DEK-Info|Version|Comment): .*$|\\+[nr]|["']\s*[+,]\s|[\s"'>\\]`)
)

func privateKeys(s string) (found []Secret) {
	for at := 0; ; {
		n := strings.Index(s[at:], keyOpening)
		if n < 0 {
			return found
		}
		start := at + n
		at = start + len(keyOpening)
		label := keyLabel.FindString(text.Head(s[at:], 40))
		if label == "" {
			continue
		}
		at += len(label)
		written, _, _ := strings.Cut(s[at:min(len(s), at+longestKey)], "-----")
		body := strings.TrimRight(keyLayout.ReplaceAllString(written, ""), "=")
		if len(body) < shortestKey || base64Bytes.end(strings.ReplaceAll(body, "=", ""), 0) < len(body)-strings.Count(body, "=") {
			continue // an ellipsis, or words
		}
		if whole := isWholeKey(body); !strings.Contains(strings.ToUpper(body), "EXAMPLE") && (whole || !isMadeUp(body[:shortestKey])) {
			found = append(found, Secret{text.NewSpan(start, at+len(written)), "a private key", whole})
		}
	}
}

// isWholeKey reports whether base64 has the structure of a key.
func isWholeKey(body string) bool {
	const shortestOpenSSHKey = 200
	data, err := base64.RawStdEncoding.DecodeString(body)
	if err != nil {
		return false
	}
	if bytes.HasPrefix(data, []byte("openssh-key-v1\x00")) {
		return len(data) >= shortestOpenSSHKey
	}
	// Each form of key that is not encrypted is a sequence that opens with its version.
	var key struct{ Version int }
	rest, err := asn1.Unmarshal(data, &key)
	return err == nil && len(rest) == 0
}
