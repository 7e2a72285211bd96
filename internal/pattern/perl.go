package pattern

import (
	"regexp"
	"regexp/syntax"
	"strings"
)

var (
	// perlToken is quoted text, an escape, the opening of a look-around or one character.
	perlToken = regexp.MustCompile(`(?s)^(?:\\Q.*?(?:\\E|$)|\\.|\(\?<?[=!]|\(\?P=|\[\^?\]?|.)`)
	// perlMember is a named class, an escape or one character, inside brackets.
	perlMember = regexp.MustCompile(`(?s)^(?:\[:\^?[a-z]+:\]|\\.|.)`)
)

// translatePerl widens \w and \s to Unicode and refuses what needs backtracking. The rest is RE2 already.
func translatePerl(source string) (string, error) {
	var out strings.Builder
	out.WriteString("(?m)")
	for inBrackets := false; source != ""; {
		var token string
		if inBrackets {
			token = perlMember.FindString(source)
			inBrackets = token != "]"
			if class := classes()[token]; class != "" {
				out.WriteString(class)
			} else {
				out.WriteString(token)
			}
		} else {
			token = perlToken.FindString(source)
			inBrackets = token[0] == '['
			translated, err := translatePerlToken(token)
			if err != nil {
				return "", err
			}
			out.WriteString(translated)
		}
		source = source[len(token):]
	}
	// Alone, since a)(b would pass inside the group that joins it to the others.
	_, err := parse(out.String(), syntax.Perl)
	return out.String(), err
}

func translatePerlToken(token string) (string, error) {
	switch token {
	case `\w`, `\W`, `\s`, `\S`:
		return escapeClass(rune(token[1])), nil
	case `\h`:
		return "[" + classes()["blank"] + "]", nil
	case `\<`:
		return marker(wordStart), nil
	case `\>`:
		return marker(wordEnd), nil
	case `\1`, `\2`, `\3`, `\4`, `\5`, `\6`, `\7`, `\8`, `\9`, `\k`, `\g`, "(?P=":
		return "", errBackReference
	case "(?=", "(?!", "(?<=", "(?<!":
		return "", errLookAround
	case `\K`:
		return "", errKeep
	}
	if quoted, found := strings.CutPrefix(token, `\Q`); found {
		return regexp.QuoteMeta(strings.TrimSuffix(quoted, `\E`)), nil
	}
	return token, nil
}
