package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"
	"time"
	"unicode"

	"golang.org/x/term"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// printable keeps the text of a page or a server from steering the terminal.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// A statusLine is a slog.Handler for people. On a terminal it also keeps one
// line of progress, which messages write over.
type statusLine struct {
	out      *os.File
	terminal bool

	mu       sync.Mutex
	nextDraw time.Time
	stage    string // on the screen now
}

const (
	quietStart     = 300 * time.Millisecond // a short build shows no progress
	redrawInterval = 100 * time.Millisecond
	eraseLine      = "\r\x1b[K"
)

func newStatusLine(out *os.File) *statusLine {
	return &statusLine{out: out, terminal: isTerminal(out), nextDraw: time.Now().Add(quietStart)}
}

func (s *statusLine) progress(stage string, done, total int) {
	if !s.terminal {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if now := time.Now(); now.After(s.nextDraw) || s.stage != "" && s.stage != stage {
		s.nextDraw, s.stage = now.Add(redrawInterval), stage
		of := ""
		if done > 0 {
			of = fmt.Sprintf("%d of ", done)
		}
		fmt.Fprintf(s.out, "%sdocent: %s %s%s", eraseLine, stage, of, count(total, "page"))
	}
}

func (s *statusLine) clear() { s.print("") }

func (s *statusLine) print(line string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stage != "" {
		line, s.stage = eraseLine+line, ""
	}
	fmt.Fprint(s.out, line)
}

func (s *statusLine) Handle(_ context.Context, record slog.Record) error {
	line := "docent: "
	if record.Level == slog.LevelWarn {
		line += "warning: "
	}
	line += record.Message
	record.Attrs(func(attr slog.Attr) bool {
		line += " " + attr.String()
		return true
	})
	s.print(printable(line) + "\n")
	return nil
}

func (*statusLine) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelInfo }
func (s *statusLine) WithAttrs([]slog.Attr) slog.Handler             { return s }
func (s *statusLine) WithGroup(string) slog.Handler                  { return s }
