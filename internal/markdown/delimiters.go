package markdown

import "strings"

// Delimiters are what a site writes around attributes in place of braces, as in "## Title %{#id}%".
type Delimiters struct{ Open, Close string }

// cutAttributes takes the attributes off the end of a heading, with the space before
// them. It returns the id that they give, if any.
func (d Delimiters) cutAttributes(heading string) (rest, id string) {
	inner, closed := strings.CutSuffix(heading, d.Close)
	start := strings.LastIndex(inner, d.Open)
	if d.Open == "" || d.Close == "" || !closed || start < 0 {
		return heading, ""
	}
	rest, inner = strings.TrimRight(inner[:start], " \t"), inner[start+len(d.Open):]
	if match := explicitID.FindStringSubmatch("{" + inner + "}"); match != nil {
		return rest, match[1]
	}
	if match := attributeList.FindStringSubmatch(inner); match != nil {
		return rest, match[1]
	}
	return heading, ""
}
