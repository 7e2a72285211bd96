package feedback

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/docent-mcp/docent/internal/text"
)

// Decode reads an export: JSON Lines, a JSON array, an object that holds one, or CSV.
// Its reports are checked and have ids, and exact repeats are folded. A fault names its line, and quotes nothing.
func Decode(r io.Reader) ([]Report, error) {
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	d := decoder{source: text.Decode(data), now: time.Now(), places: map[string]int{}}
	if start := strings.TrimSpace(d.source); start == "" || start[0] == '{' || start[0] == '[' {
		err = d.readJSON()
	} else {
		err = d.readCSV()
	}
	if err != nil {
		return nil, err
	}
	return d.reports, nil
}

type decoder struct {
	source  string
	now     time.Time
	reports []Report
	places  map[string]int // by id
}

func (d *decoder) add(given Report) error {
	r, err := given.settled(d.now)
	if err != nil {
		return err
	}
	place, known := d.places[r.ID]
	if !known {
		d.places[r.ID], d.reports = len(d.reports), append(d.reports, r)
		return nil
	}
	kept := &d.reports[place]
	if given.ID == r.ID { // exports that overlap count the same submissions
		kept.Count = max(kept.Count, r.Count)
	} else {
		kept.Count = min(kept.Count+r.Count, maxCount)
	}
	if r.FirstAt.Before(kept.FirstAt) {
		kept.FirstAt = r.FirstAt
	}
	if r.LastAt.After(kept.LastAt) {
		kept.LastAt = r.LastAt
	}
	return nil
}

func (d *decoder) faultAt(offset int, err error) error {
	return fmt.Errorf("line %d: %w", text.LineAt(d.source, offset), err)
}

func (d *decoder) readJSON() error {
	values := json.NewDecoder(strings.NewReader(d.source))
	for {
		var value json.RawMessage
		rest := strings.TrimLeft(d.source[values.InputOffset():], " \t\n")
		start := len(d.source) - len(rest)
		if rest == "" {
			return nil
		} else if values.Decode(&value) != nil {
			return d.faultAt(start, errors.New("the value that starts here is not whole, valid JSON"))
		}
		read := d.readList
		if value[0] != '[' {
			if list := listIn(value); list != nil {
				value, start = list, start+bytes.Index(value, list)
			} else {
				read = d.readReport
			}
		}
		if err := read(value, start); err != nil {
			return err
		}
	}
}

// listIn returns the one list of objects in an object that is no report itself, or nil.
func listIn(object json.RawMessage) (list json.RawMessage) {
	var members map[string]json.RawMessage
	if !bytes.Contains(object, []byte("[")) || json.Unmarshal(object, &members) != nil || members["message"] != nil {
		return nil
	}
	filled := 0
	for _, member := range members {
		switch first := bytes.TrimSpace(member[1:]); {
		case member[0] != '[':
		case first[0] == '{':
			list, filled = member, filled+1
		case first[0] == ']' && list == nil:
			list = member
		}
	}
	if filled > 1 {
		return nil
	}
	return list
}

func (d *decoder) readList(list json.RawMessage, start int) error {
	items := json.NewDecoder(bytes.NewReader(list))
	_, err := items.Token()
	for err == nil && items.More() {
		var item json.RawMessage
		if err = items.Decode(&item); err == nil {
			err = d.readReport(item, start+int(items.InputOffset())-len(item))
		}
	}
	return err
}

var errDate = errors.New("a date is not written like 2026-01-31T12:00:00Z")

func (d *decoder) readReport(object json.RawMessage, start int) error {
	var r Report
	err := json.Unmarshal(object, &r)
	switch wrong, mistyped := errors.AsType[*json.UnmarshalTypeError](err); {
	case object[0] != '{':
		err = errors.New("a report must be an object")
	case mistyped:
		err = fmt.Errorf("%q has the wrong type", wrong.Field[strings.LastIndexByte(wrong.Field, '.')+1:])
	case err != nil:
		err = errDate
	default:
		err = d.add(r)
	}
	if err != nil {
		return d.faultAt(start, err)
	}
	return nil
}
