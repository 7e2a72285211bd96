package feedback

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// csvHeader has the names of a report's JSON: those of texts, and three more.
var csvHeader = strings.Fields("id url kind message suggestedFix page path section pageSha256 " +
	"project version locale sourceRevision buildHash status branch commit tie count firstAt lastAt")

// WriteCSV writes a header and a line for each report. No cell can act as a formula, and Decode restores each.
func WriteCSV(w io.Writer, reports iter.Seq2[Report, error]) error {
	out := csv.NewWriter(w)
	if err := out.Write(csvHeader); err != nil {
		return err
	}
	for r, err := range reports {
		if err != nil {
			return err
		}
		var row []string
		for _, field := range r.texts() {
			row = append(row, cellOf(*field))
		}
		if err := out.Write(append(row, strconv.Itoa(r.Count), r.FirstAt.Format(time.RFC3339Nano), r.LastAt.Format(time.RFC3339Nano))); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

const formulaStart = `[\pZ"]*[-=+@－＝＋＠]`

var (
	needsApostrophe = regexp.MustCompile(`^(?:'|` + formulaStart + `)`)
	// Where the decimal mark is a comma, a spreadsheet starts a cell at each semicolon.
	innerFormula = regexp.MustCompile(`;(` + formulaStart + `)`)
	cellEscape   = regexp.MustCompile(`\\(?:[\\nrt]|u[0-9a-f]{4}|U[0-9a-f]{8})`)
)

// cellOf escapes line ends too, which readers of CSV would change.
func cellOf(s string) string {
	s = innerFormula.ReplaceAllString(Escaped(strings.ReplaceAll(s, `\`, `\\`)), `\u003b$1`)
	if needsApostrophe.MatchString(s) {
		return "'" + s
	}
	return s
}

func textOf(cell string) string {
	if rest, marked := strings.CutPrefix(cell, "'"); marked && needsApostrophe.MatchString(rest) {
		cell = rest
	}
	return cellEscape.ReplaceAllStringFunc(cell, func(escape string) string {
		if s, err := strconv.Unquote(`"` + escape + `"`); err == nil {
			return s
		}
		return escape
	})
}

func (d *decoder) readCSV() error {
	in := csv.NewReader(strings.NewReader(d.source))
	header, _ := in.Read() // a faulty one lacks the columns
	places := make([]int, len(csvHeader))
	for i, name := range csvHeader {
		places[i] = slices.IndexFunc(header, func(given string) bool { return strings.EqualFold(strings.TrimSpace(given), name) })
		if places[i] < 0 && (name == "url" || name == "kind" || name == "message") {
			return errors.New("line 1: it is neither JSON, nor CSV with the columns url, kind and message")
		}
	}
	for {
		row, err := in.Read()
		if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			return fmt.Errorf("line %d: %w", fault.StartLine, fault.Err)
		} else if errors.Is(err, io.EOF) { // a string has no other fault
			return nil
		}
		cells := make([]string, len(places))
		for i, place := range places {
			if place >= 0 {
				cells[i] = textOf(row[place])
			}
		}
		if err := d.addCells(cells); err != nil {
			line, _ := in.FieldPos(0)
			return fmt.Errorf("line %d: %w", line, err)
		}
	}
}

// addCells takes them in the order of csvHeader.
func (d *decoder) addCells(cells []string) (err error) {
	var r Report
	for _, field := range r.texts() {
		*field, cells = cells[0], cells[1:]
	}
	if count := strings.TrimSpace(cells[0]); count != "" {
		if r.Count, err = strconv.Atoi(count); err != nil {
			return errors.New("its count is not a whole number")
		}
	}
	for i, date := range []*time.Time{&r.FirstAt, &r.LastAt} {
		if cell := strings.TrimSpace(cells[1+i]); cell != "" && date.UnmarshalText([]byte(cell)) != nil {
			return errDate
		}
	}
	return d.add(r)
}
