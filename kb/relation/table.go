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
	dead  tombstones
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
func (r *Rows) Live(id int) bool { return !r.dead.has(id) }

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

// EachDeleted visits the rows that were alive in an earlier Snapshot and are dead now.
func (r *Rows) EachDeleted(earlier *Rows, visit func(id int)) {
	r.dead.eachSince(earlier.dead, func(id int) {
		if id < earlier.count {
			visit(id)
		}
	})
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

	// A table of one or two columns tells what it holds by pairs, for as long as it is only added to.
	// Its members, which give a row's number, are then brought up to date when they are asked for.
	pairs    *pairs
	members  members
	numbered atomic.Int64 // how many rows the members cover, while there are pairs

	indexes  atomic.Pointer[[]*Index]
	lists    [2]*Lists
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

// Add adds a row unless it is there, and reports whether it did. It is quicker than Insert.
func (t *Table) Add(row []term.Value) bool {
	switch {
	case t.arity == 2:
		return t.AddPair(row[0], row[1])
	case t.arity != 1 || !t.usePairs():
		_, added := t.Insert(row)
		return added
	case !t.pairs.add(term.Nil, row[0]):
		return false
	}
	t.push(row)
	return true
}

func (t *Table) usePairs() bool {
	if t.count == 0 && t.pairs == nil {
		t.pairs = &pairs{}
	}
	return t.pairs != nil
}

// AddPair is Add for two columns.
func (t *Table) AddPair(x, y term.Value) bool {
	if t.pairs == nil && !t.usePairs() {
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
	switch {
	case t.pairs == nil:
		_, found := t.Find(row)
		return found
	case len(row) == 1:
		return t.pairs.has(term.Nil, row[0])
	}
	return t.pairs.has(row[0], row[1])
}

func (t *Table) directory() *directory {
	if t.pairs != nil {
		return &t.pairs.directory
	}
	return &t.members.directory
}

// CountOf returns how many rows of two columns or more have a first column, dead ones included.
func (t *Table) CountOf(first term.Value) int {
	if d := t.directory(); d.used > 0 {
		return int(d.groups[d.locate(first)].count)
	}
	return 0
}

// Expect fetches into the processor's cache what adding some rows, given end to end, will read.
// The fetches overlap, where those of one Add after another would each wait for the last.
func (t *Table) Expect(rows []term.Value) {
	d, seen := t.directory(), uint32(0)
	if len(d.groups) < worthFetching {
		return
	}
	for i := 0; i < len(rows); i += t.arity {
		seen += d.groups[int(rows[i])&(len(d.groups)-1)].at
	}
	for i := 0; i < len(rows); i += t.arity {
		if g := &d.groups[int(rows[i])&(len(d.groups)-1)]; t.pairs != nil && g.count > 1 && g.count <= largestListed {
			seen += uint32(t.pairs.pool[g.at])
		}
	}
	d.fetched = seen
}

// worthFetching is the size from which a directory no longer stays in the cache by itself.
const worthFetching = 1 << 14

// Number readies the table for Find, which would otherwise do it when first called.
func (t *Table) Number() {
	if t.pairs == nil || int(t.numbered.Load()) == t.count {
		return
	}
	t.indexing.Lock()
	defer t.indexing.Unlock()
	for id := int(t.numbered.Load()); id < t.count; id++ {
		*t.members.reserve(&t.Rows, t.Row(id)) = uint32(id + 1)
	}
	t.numbered.Store(int64(t.count))
}

// dropPairs is called before any change that they could not follow.
func (t *Table) dropPairs() {
	if t.pairs != nil {
		t.Number()
		t.pairs = nil
	}
}

// Insert adds a row unless it is there, and returns its number.
func (t *Table) Insert(row []term.Value) (id int, added bool) {
	t.dropPairs()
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
	t.dropPairs()
	t.dead.add(id)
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
