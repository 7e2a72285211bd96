package lookup

import (
	"regexp"
	"strings"

	"github.com/docent-mcp/docent/internal/text"
)

var (
	usualCode = regexp.MustCompile(`ERR_[A-Z\d_]*[A-Z\d]|[A-Z]{1,5}-?\d{3,5}`)
	// standards number their documents, algorithms and encodings as tools number their errors.
	standards = text.WordSet("RFC ISO IEC IEEE ECMA ANSI FIPS NIST SP PEP JSR JEP CVE CWE SHA AES RSA HS RS ES PS ED EC ECC HMAC PKCS CRC UTF CP WIN HTTP X")
	// compilers have prefixes that are well known.
	compilers   = text.WordSet("TS CS BC FS MSB LNK ORA")
	aboutErrors = regexp.MustCompile(`(?i)error|diagnos|warning|troubleshoot|exception|\blint|\bfail|\bcodes\b|erreur|fehler|ошибк|错误|錯誤|エラー|오류`)
)

func isWordByte(c byte) bool {
	return c == '_' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

// codesIn returns the matches of a pattern that are not part of a longer name or number.
func codesIn(pattern *regexp.Regexp, s string) (codes []string) {
	continues := func(i, step int) bool {
		if i >= 0 && i < len(s) && (s[i] == '-' || s[i] == '.') {
			i += step
		}
		return i >= 0 && i < len(s) && isWordByte(s[i])
	}
	for _, m := range pattern.FindAllStringIndex(s, -1) {
		if m[0] < m[1] && m[1]-m[0] <= maxName && !continues(m[0]-1, -1) && !continues(m[1], 1) {
			codes = append(codes, s[m[0]:m[1]])
		}
	}
	return codes
}

// mayHaveUsualCode spares nearly every line of a site the regular expression.
func mayHaveUsualCode(line string) bool {
	const reach = 100
	end := min(len(line)-2, reach)
	if strings.Contains(line[:max(0, end)], "ERR_") {
		return true
	}
	for i := 1; i < end; i++ {
		if line[i+2]-'0' > 9 {
			i += 2 // no three digits take in that byte
			continue
		}
		if line[i]-'0' > 9 || line[i+1]-'0' > 9 {
			continue
		}
		if before := line[i-1]; before-'A' < 26 || before == '-' && i > 1 && line[i-2]-'A' < 26 {
			return true
		}
	}
	return false
}

// isErrorCode judges a match of usualCode, whose shape alone fits a part number too.
func isErrorCode(code string, context func() string) bool {
	if strings.HasPrefix(code, "ERR_") {
		around := context()
		return aboutErrors.MatchString(around) || !strings.Contains(strings.ToLower(around), "environment variable")
	}
	prefix := strings.TrimRight(code, "-0123456789")
	return !standards[prefix] && (compilers[prefix] && len(code) >= len(prefix)+4 || len(code) == len(prefix)+4 && code[len(prefix)] == '0' || aboutErrors.MatchString(context()))
}
