// Package relation stores sets of rows of words.
//
// A Table only appends, so a row's number tells its age, and "the rows that are
// new since" is a range of numbers. Deleting marks a row dead; inserting it
// again appends it afresh. Rows lie in pages that hold no pointers and never move.
//
// Duplicates are found through one small hash set for each value of the first
// column. Rules tend to produce many rows in a run that share it, so the set in
// use stays in the processor's cache, where one large set would not.
//
// An Index on any other choice of columns is built when first asked for, and
// brought up to date each time it is asked for again.
package relation

import (
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	"example.com/forwhy/lang/term"
)

const (
	pageBits = 12
	pageRows = 1 << pageBits
)

// Rows is the storage of a Table.
type Rows struct {
	arity int
	count int
	pages [][]term.Value
	dead  []uint64 // a bit per row, as far as the last dead one
}

// Arity is the number of columns.
func (r *Rows) Arity() int { return r.arity }

// End is one more than the number of the newest row.
func (r *Rows) End() int { return r.count }

// Row returns the row with the given number, live or not. It must not be changed.
func (r *Rows) Row(id int) []term.Value {
	at := (id & (pageRows - 1)) * r.arity
	return r.pages[id>>pageBits][at : at+r.arity]
}

// Live reports whether a row has not been deleted.
func (r *Rows) Live(id int) bool { return id>>6 >= len(r.dead) || r.dead[id>>6]&(1<<(id&63)) == 0 }

// Snapshot returns the rows as they are now, in a form that one goroutine can read while another changes the table.
func (r *Rows) Snapshot() Rows {
	s := *r
	if s.dead = slices.Clone(s.dead); len(s.pages) == 1 {
		s.pages = slices.Clone(s.pages) // the first page is replaced as it grows
	}
	return s
}

// AllLive reports whether no row has been deleted.
func (r *Rows) AllLive() bool { return len(r.dead) == 0 }

// Cell returns one column of a row.
func (r *Rows) Cell(id, column int) term.Value {
	return r.pages[id>>pageBits][(id&(pageRows-1))*r.arity+column]
}

// EachDeleted visits the rows that were alive in an earlier Snapshot and are dead now.
func (r *Rows) EachDeleted(earlier *Rows, visit func(id int)) {
	for i, word := range r.dead {
		if i < len(earlier.dead) {
			word &^= earlier.dead[i]
		}
		for ; word != 0; word &= word - 1 {
			if id := i<<6 + bits.TrailingZeros64(word); id < earlier.count {
				visit(id)
			}
		}
	}
}

// LiveAsIn returns the rows with those alive that were so in an earlier Snapshot.
func (r *Rows) LiveAsIn(earlier *Rows) Rows { return Rows{r.arity, r.count, r.pages, earlier.dead} }

func (r *Rows) push(row []term.Value) {
	page, at := r.count>>pageBits, (r.count&(pageRows-1))*r.arity
	switch {
	case page == len(r.pages) && page == 0:
		r.pages = append(r.pages, make([]term.Value, r.arity))
	case page == len(r.pages):
		r.pages = append(r.pages, make([]term.Value, pageRows*r.arity))
	case at == len(r.pages[page]):
		// Most tables are tiny, so the first page starts at one row and grows.
		grown := make([]term.Value, 4*at)
		copy(grown, r.pages[page])
		r.pages[page] = grown
	}
	copy(r.pages[page][at:], row)
	r.count++
}

// A Table is a set of rows. Any number of goroutines may read one that none is changing.
type Table struct {
	Rows
	origin  *Table // the first of those it was cloned from, or itself
	deleted int
	members members
	pairs   *pairs // in place of members, for as long as nobody needs a row's number

	indexes  atomic.Pointer[[]*Index]
	indexing sync.Mutex
}

// New returns an empty table.
func New(arity int) *Table {
	t := &Table{Rows: Rows{arity: arity}}
	t.origin = t
	return t
}

// Continues reports whether t has grown out of earlier, so that their rows have the same numbers.
func (t *Table) Continues(earlier *Table) bool { return t.origin == earlier.origin }

// Len is the number of live rows.
func (t *Table) Len() int { return t.count - t.deleted }

// NewUnshared returns a table that is quicker to Add to, if it has two columns. The first Insert,
// Find or Clone then changes how it is kept, so none of them may come while another goroutine reads it.
func NewUnshared(arity int) *Table {
	t := New(arity)
	if arity == 2 {
		t.pairs = &pairs{}
	}
	return t
}

// Number readies the table for Insert and Find.
func (t *Table) Number() {
	if t.pairs != nil {
		t.pairs = nil
		for id := range t.count {
			*t.members.reserve(&t.Rows, t.Row(id)) = uint32(id + 1)
		}
	}
}

// Add adds a row unless it is there, and reports whether it did.
func (t *Table) Add(row []term.Value) bool {
	if t.pairs != nil {
		return t.AddPair(row[0], row[1])
	}
	_, added := t.Insert(row)
	return added
}

// AddPair is Add for two columns.
func (t *Table) AddPair(x, y term.Value) bool {
	if t.pairs == nil {
		_, added := t.Insert([]term.Value{x, y})
		return added
	}
	if !t.pairs.add(x, y) {
		return false
	}
	if page, at := t.count>>pageBits, 2*(t.count&(pageRows-1)); page < len(t.pages) && at+1 < len(t.pages[page]) {
		t.pages[page][at], t.pages[page][at+1] = x, y
		t.count++
	} else {
		t.push([]term.Value{x, y})
	}
	return true
}

// Has reports whether a row is there.
func (t *Table) Has(row []term.Value) bool {
	if t.pairs != nil {
		return t.pairs.has(row[0], row[1])
	}
	_, found := t.Find(row)
	return found
}

// CountOf returns how many rows have a first column, dead ones included.
func (t *Table) CountOf(first term.Value) int {
	d := &t.members.directory
	if t.pairs != nil {
		d = &t.pairs.directory
	}
	if d.used == 0 {
		return 0
	}
	return int(d.groups[d.locate(first)].count)
}

// Insert adds a row unless it is there, and returns its number.
func (t *Table) Insert(row []term.Value) (id int, added bool) {
	t.Number()
	slot := t.members.reserve(&t.Rows, row)
	if *slot != 0 && t.Live(int(*slot-1)) {
		return int(*slot - 1), false
	}
	t.push(row)
	*slot = uint32(t.count)
	return t.count - 1, true
}

// Find returns the number of a live row. If it is not found, the number is that of a dead one, or -1.
func (t *Table) Find(row []term.Value) (id int, found bool) {
	t.Number()
	id = int(t.members.find(&t.Rows, row)) - 1
	return id, id >= 0 && t.Live(id)
}

// Delete marks a live row dead.
func (t *Table) Delete(id int) {
	t.Number()
	for id>>6 >= len(t.dead) {
		t.dead = append(t.dead, 0)
	}
	t.dead[id>>6] |= 1 << (id & 63)
	t.deleted++
}

// Clone returns a table with the same rows under the same numbers.
func (t *Table) Clone() *Table {
	t.Number()
	c := &Table{Rows: t.Rows, origin: t.origin, deleted: t.deleted, members: t.members.clone()}
	c.pages, c.dead = slices.Clone(t.pages), slices.Clone(t.dead)
	if last := len(c.pages) - 1; last >= 0 {
		c.pages[last] = slices.Clone(c.pages[last]) // full pages never change, so they are shared
	}
	return c
}

// Select calls visit with each live row, oldest first, that agrees with key in
// the given columns, until visit returns false. Other columns of key are ignored.
func (t *Table) Select(columns Columns, key []term.Value, visit func(id int) bool) bool {
	switch {
	case t.count == 0:
	case columns.Count() == t.arity:
		id, found := t.Find(key)
		return !found || visit(id)
	case columns == 0:
		for id, end := 0, t.count; id < end; id++ {
			if t.Live(id) && !visit(id) {
				return false
			}
		}
	default:
		index := t.Index(columns)
		for id, last := index.Chain(&t.Rows, key); id >= 0; id = index.Next(id, last) {
			if t.Live(id) && !visit(id) {
				return false
			}
		}
	}
	return true
}
