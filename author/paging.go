package author

import (
	"fmt"

	"github.com/docent-mcp/docent/internal/mcpserver"
	"github.com/docent-mcp/docent/internal/text"
)

// firstOf returns up to n items, never nil, and how many it left out.
func firstOf[T any](items []T, n int) ([]T, int) {
	n = min(n, len(items))
	return append([]T{}, items[:n]...), len(items) - n
}

// pageOf returns up to limit items from an offset on, and the offset of the rest if there is any.
func pageOf[T any](items []T, offset, limit int) (page []T, next *int) {
	page, left := firstOf(items[min(offset, len(items)):], limit)
	if left > 0 {
		next = new(len(items) - left)
	}
	return page, next
}

// window are the arguments that page through a text.
type window struct {
	Offset        int `json:"offset"`
	MaxCharacters int `json:"maxCharacters" default:"10000" min:"1" max:"40000"`
}

// A part says which characters of a text a reply has.
type part struct {
	Characters int  `json:"characters"`
	Offset     int  `json:"offset"`
	NextOffset *int `json:"nextOffset"`
}

// of returns the window's part of a text, ending with a line where it can.
func (v window) of(whole string) (string, part, error) {
	p := part{Characters: text.Length(whole), Offset: v.Offset}
	if v.Offset > p.Characters {
		return "", p, mcpserver.Invalid("Pass a nextOffset back, or start again from 0.", "Offset %d is past the end; there are %d characters.", v.Offset, p.Characters)
	}
	rest := whole[len(text.Head(whole, v.Offset)):]
	shown := text.Head(rest, v.MaxCharacters)
	if len(shown) < len(rest) {
		shown = text.AtBreak(shown)
		p.NextOffset = new(v.Offset + text.Length(shown))
	}
	return shown, p, nil
}

func (p part) footer() string {
	if p.NextOffset == nil {
		return ""
	}
	return fmt.Sprintf("\nnextOffset: %d (of %d characters)", *p.NextOffset, p.Characters)
}
