package relation

import (
	"math/bits"
	"slices"

	"example.com/forwhy/lang/term"
)

// MaxColumns is how many columns of a row can be indexed.
const MaxColumns = 64

// Columns is a set of columns. Those beyond MaxColumns are never in it.
type Columns uint64

// With adds a column.
func (c Columns) With(column int) Columns { return c | 1<<column }

// Has reports whether a column is in the set.
func (c Columns) Has(column int) bool { return c&(1<<column) != 0 }

// Count is the size of the set.
func (c Columns) Count() int { return bits.OnesCount64(uint64(c)) }

// GroundColumns is the set of columns of row that hold no variable.
func GroundColumns(row []term.Value) Columns {
	var c Columns
	for i, v := range row {
		if v.IsGround() {
			c = c.With(i)
		}
	}
	return c
}

// An Index chains together the rows that agree in some columns. Each chain is a
// ring, entered at its newest row, so that it is cheap to extend and reads oldest first.
type Index struct {
	columns Columns
	list    []int
	heads   []head // open addressing; a power of two long
	keys    int
	first   int     // the number of the first row that it covers
	next    []int32 // by row, from first
}

type head struct {
	hash uint32
	last int32 // the newest row plus one
}

// Index returns the index on some columns, up to date.
func (t *Table) Index(columns Columns) *Index {
	if x := t.existing(columns); x != nil {
		x.catchUp(&t.Rows, t.count) // only ever behind in a table with a single owner
		return x
	}
	t.indexing.Lock()
	defer t.indexing.Unlock()
	if x := t.existing(columns); x != nil {
		return x
	}
	x := NewIndex(&t.Rows, columns, 0, t.count)
	all := []*Index{x}
	if old := t.indexes.Load(); old != nil {
		all = slices.Concat(*old, all)
	}
	t.indexes.Store(&all)
	return x
}

// Unindexed returns how many rows would have to be added to the index on some columns.
func (t *Table) Unindexed(columns Columns) int {
	if x := t.existing(columns); x != nil {
		return t.count - len(x.next)
	}
	return t.count
}

// NewIndex returns an index of the rows from first up to end, which is not kept up to date.
func NewIndex(r *Rows, columns Columns, first, end int) *Index {
	room := (end - first) * 17 / 16 // so that the next row added does not copy it all
	x := &Index{columns: columns, heads: make([]head, 4), first: first, next: make([]int32, 0, room)}
	for column := range r.arity {
		if columns.Has(column) {
			x.list = append(x.list, column)
		}
	}
	x.catchUp(r, end)
	return x
}

func (t *Table) existing(columns Columns) *Index {
	if all := t.indexes.Load(); all != nil {
		for _, x := range *all {
			if x.columns == columns {
				return x
			}
		}
	}
	return nil
}

func (x *Index) catchUp(r *Rows, end int) {
	for id := x.first + len(x.next); id < end; id++ {
		if 4*x.keys >= 3*len(x.heads) {
			x.grow()
		}
		h, hash := x.locate(r, r.Row(id))
		if h.last == 0 {
			x.keys++
			x.next = append(x.next, int32(id))
		} else {
			last := int(h.last-1) - x.first
			x.next = append(x.next, x.next[last])
			x.next[last] = int32(id)
		}
		*h = head{hash, int32(id + 1)}
	}
}

func (x *Index) grow() {
	old := x.heads
	x.heads = make([]head, 2*len(old))
	for _, h := range old {
		if h.last == 0 {
			continue
		}
		at := int(h.hash) & (len(x.heads) - 1)
		for x.heads[at].last != 0 {
			at = (at + stride(h.hash)) & (len(x.heads) - 1)
		}
		x.heads[at] = h
	}
}

// locate returns the head of key's chain, or the empty one where it belongs.
func (x *Index) locate(r *Rows, key []term.Value) (*head, uint32) {
	hash := uint32(key[x.list[0]])
	for _, column := range x.list[1:] {
		hash = bits.RotateLeft32(hashWord(term.Value(hash)), 15) + uint32(key[column])
	}
	for at := int(hash) & (len(x.heads) - 1); ; at = (at + stride(hash)) & (len(x.heads) - 1) {
		h := &x.heads[at]
		// The hash of a single word is the word, so the row need not be read.
		if h.last == 0 || h.hash == hash && (len(x.list) == 1 || x.agree(r.Row(int(h.last-1)), key)) {
			return h, hash
		}
	}
}

func (x *Index) agree(row, key []term.Value) bool {
	for _, column := range x.list {
		if row[column] != key[column] {
			return false
		}
	}
	return true
}

// Chain returns the oldest and the newest row that agree with key, or -1 twice. Dead rows are among them.
func (x *Index) Chain(r *Rows, key []term.Value) (first, last int) {
	h, _ := x.locate(r, key)
	if h.last == 0 {
		return -1, -1
	}
	return int(x.next[int(h.last-1)-x.first]), int(h.last - 1)
}

// Next returns the row after id in a chain that ends at last, or -1.
func (x *Index) Next(id, last int) int {
	if id == last {
		return -1
	}
	return int(x.next[id-x.first])
}
