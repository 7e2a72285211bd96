package markdown

import (
	"strings"

	"github.com/docent-mcp/docent/internal/text"
)

// noteCode marks the slugged text from start on as code.
func (p *plainText) noteCode(start int) {
	p.code = append(p.code, text.NewSpan(start, p.slugged.Len()))
}

// typeset returns the slugged text with the rule's smart punctuation, which leaves code alone.
func (p *plainText) typeset(rule *AnchorRule) string {
	slugged := p.slugged.String()
	if rule.Typeset == nil {
		return slugged
	}
	var out strings.Builder
	// A letter stands in for the code before a run of prose, so that a quote there closes.
	standIn, at := "", 0
	for _, code := range append(p.code, text.NewSpan(len(slugged), len(slugged))) {
		out.WriteString(rule.Typeset(standIn + slugged[at:code.Start])[len(standIn):])
		out.WriteString(code.In(slugged))
		standIn, at = "x", int(code.End)
	}
	return out.String()
}
