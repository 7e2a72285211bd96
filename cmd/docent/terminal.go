package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/docent-mcp/docent/internal/text"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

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
	collector.follow(stage)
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
		fmt.Fprintf(s.out, "%sdocent: %s %s%s", eraseLine, stage, of, text.Count(total, "page"))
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
	s.print(text.Printable(line) + "\n")
	return nil
}

func (*statusLine) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelInfo }
func (s *statusLine) WithAttrs([]slog.Attr) slog.Handler             { return s }
func (s *statusLine) WithGroup(string) slog.Handler                  { return s }
