package record

import (
	"bytes"
	"math"
	"reflect"
	"strings"
	"testing"
)

// A kiln has a field of each kind.
type kiln struct {
	name, maker string
	heat        int32
	lit         bool
	seal        []byte
	tags        []string
	shelves     []kiln
	loads       []kiln
}

func (k *kiln) fields(c *Coder) {
	c.Strings(&k.name, &k.maker)
	Int(c, &k.heat)
	c.Bools(&k.lit)
	c.Bytes(&k.seal)
	Values(c, &k.tags, (*Coder).String)
	List(c, &k.shelves, func(shelf *kiln) { shelf.fields(c) })
	LongList(c, &k.loads, func(c *Coder, load *kiln) { load.fields(c) })
}

func sample() kiln {
	return kiln{
		name: "窯", heat: math.MinInt32, lit: true, seal: []byte{0, 0xFF}, tags: []string{"", strings.Repeat("long", 100)},
		shelves: []kiln{{name: "top", seal: []byte{1}}}, loads: []kiln{{heat: 900, seal: []byte{2}}, {maker: "Ines", seal: []byte{3}}},
	}
}

func written(t testing.TB, fields func(*Coder)) []byte {
	t.Helper()
	w := NewWriter()
	if fields(w); w.Err() != nil {
		t.Fatal(w.Err())
	}
	return w.Written()
}

func TestWhatIsWrittenIsRead(t *testing.T) {
	want := sample()
	var got kiln
	r := NewReader(written(t, want.fields))
	if got.fields(r); r.Err() != nil || !reflect.DeepEqual(got, sample()) {
		t.Errorf("got %+v, %v", got, r.Err())
	}
}

// These bytes are in files that every later release must read.
func TestStoredForm(t *testing.T) {
	k := kiln{name: "ab", heat: -65, lit: true, tags: []string{"c"}, shelves: []kiln{{}}, loads: []kiln{{heat: 1}}}
	const want = "\x04ab" + "\x00" + "\x81\x01" + "\x02" + "\x00" + "\x02\x02c" +
		"\x02\x10\x00\x00\x00\x00\x00\x00\x00\x00" + "\x02\x10\x00\x00\x02\x00\x00\x00\x00\x00"
	if got := string(written(t, k.fields)); got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestReleasesReadEachOthersRecords(t *testing.T) {
	older := func(c *Coder, list *[]kiln) { List(c, list, func(k *kiln) { c.String(&k.name) }) }
	newer := func(c *Coder, list *[]kiln) {
		List(c, list, func(k *kiln) { c.Strings(&k.name, &k.maker); Int(c, &k.heat); Values(c, &k.tags, (*Coder).String) })
	}
	list := []kiln{{name: "a", maker: "x", heat: 1, tags: []string{"t"}}, {name: "b", maker: "y"}}
	for name, pair := range map[string][2]func(*Coder, *[]kiln){"unknown fields": {newer, older}, "missing fields": {older, newer}} {
		var got []kiln
		r := NewReader(written(t, func(c *Coder) { pair[0](c, &list) }))
		if pair[1](r, &got); r.Err() != nil || !reflect.DeepEqual(got, []kiln{{name: "a"}, {name: "b"}}) {
			t.Errorf("%s: got %+v, %v", name, got, r.Err())
		}
	}
}

func TestFaultsAreRefused(t *testing.T) {
	number := func(n int) string { return string(written(t, func(c *Coder) { Int(c, &n) })) }
	const upToHeat, upToShelves, many = "\x00\x00", "\x00\x00\x00\x00\x00\x00", 1 << 20
	nested := ""
	for range maxDepth + 1 {
		nested = upToShelves + number(1) + number(len(nested)) + nested
	}
	for name, c := range map[string]struct{ data, want string }{
		"a string that is cut off":     {number(5) + "ab", "runs past its end"},
		"a negative length":            {number(-1), "runs past its end"},
		"a number that is cut off":     {upToHeat + "\x80", "runs past its end"},
		"a number that does not fit":   {upToHeat + number(math.MaxInt32+1), "runs past its end"},
		"more items than bytes":        {upToShelves + number(9), "runs past its end"},
		"a fault in a long list":       {upToShelves + number(0) + number(1) + number(1) + number(5), "runs past its end"},
		"records nested too deeply":    {nested, "depth of a record"},
		"items that would fill memory": {upToShelves + number(many) + strings.Repeat("\x00", many), "far more than it holds"},
	} {
		r := NewReader([]byte(c.data))
		if new(kiln).fields(r); r.Err() == nil || !strings.Contains(r.Err().Error(), c.want) {
			t.Errorf("%s: got %v", name, r.Err())
		}
	}
}

// FuzzRead holds that whatever is read can be written, and then reads the same.
func FuzzRead(f *testing.F) {
	seed := sample()
	f.Add(written(f, seed.fields))
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second kiln
		r := NewReader(data)
		if first.fields(r); r.Err() != nil {
			return
		}
		stored := written(t, first.fields)
		r = NewReader(stored)
		if second.fields(r); r.Err() != nil || !bytes.Equal(written(t, second.fields), stored) {
			t.Errorf("read %+v, and then %+v, %v", first, second, r.Err())
		}
	})
}
