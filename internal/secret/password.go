package secret

import (
	"net/url"
	"slices"
	"strings"

	"github.com/docent-mcp/docent/internal/text"
)

const shortestPassword = 8

var (
	// Brackets are left out, since placeholders have them.
	userBytes = alphanumericAnd("-._~%!&+=:^#$*")
	hostBytes = alphanumericAnd("-._")

	passwordWords = strings.Fields("pass pwd p4ss p%40ss ... *** xxx")
)

// passwords finds those in URLs. It starts from each @, the rarest of their marks.
func passwords(s string) (found []Secret) {
	for at := 0; ; at++ {
		n := strings.IndexByte(s[at:], '@')
		if n < 0 {
			return found
		}
		at += n
		start := userBytes.start(s, at)
		user, password, _ := strings.Cut(s[start:at], ":")
		host := s[at+1 : hostBytes.end(s, at+1)]
		if strings.HasSuffix(s[:start], "://") && host != "" && host != "localhost" && host != "127.0.0.1" && password != user && isRealPassword(password) {
			found = append(found, Secret{Span: text.NewSpan(at-len(password), at), Kind: "a password in a URL"})
		}
	}
}

func isRealPassword(password string) bool {
	if _, err := url.PathUnescape(password); err != nil || len(password) < shortestPassword || password[0] == '$' {
		return false // as in %NAME% and $NAME
	}
	if _, isToken := shapeOfToken(password); isToken {
		return false // it is reported as that
	}
	lower := strings.ToLower(password)
	return strings.ContainsAny(password, "0123456789") && lower != strings.ToUpper(password) && !isMadeUp(password) &&
		!slices.ContainsFunc(passwordWords, func(word string) bool { return strings.Contains(lower, word) })
}
