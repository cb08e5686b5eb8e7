package relation

import (
	"math/bits"

	"example.com/forwhy/lang/term"
)

// Lists index a table of two columns that has no dead row: for each value of one
// column they keep those of the other side by side. Reading them takes no row, so
// they are quicker than an Index, but they cannot tell the rows' numbers or their order.
type Lists struct {
	pairs  *pairs
	column int
	end    int
	sieve  []uint64 // if set, a bit that is clear for most keys which are absent
}

// NewLists returns lists by a column of the rows from first up to end.
func NewLists(r *Rows, column, first, end int) *Lists {
	l := &Lists{pairs: &pairs{}, column: column, end: first}
	l.extend(r, end)
	// Lists of a few new rows are mostly asked for what they do not have.
	l.sieve = make([]uint64, 1<<bits.Len(uint(l.pairs.used/2)))
	for _, g := range l.pairs.groups {
		if g.count > 0 {
			l.sieve[int(g.key>>6)&(len(l.sieve)-1)] |= 1 << (g.key & 63)
		}
	}
	return l
}

func (l *Lists) extend(r *Rows, end int) {
	for ; l.end < end; l.end++ {
		row := r.Row(l.end)
		l.pairs.add(row[l.column], row[1-l.column])
	}
}

// Lists returns lists by a column that cover at least the rows before end. Unless the
// table is growing, those by the first column are the very sets that it keeps anyway.
func (t *Table) Lists(column, end int, growing bool) *Lists {
	if column == 0 && t.pairs != nil && !growing {
		return &Lists{pairs: t.pairs}
	}
	t.indexing.Lock()
	defer t.indexing.Unlock()
	if t.lists[column] == nil {
		t.lists[column] = &Lists{pairs: &pairs{}, column: column}
	}
	t.lists[column].extend(&t.Rows, end)
	return t.lists[column]
}

// Unlisted returns how many rows would have to be added to the lists by a column.
func (t *Table) Unlisted(column int) int {
	t.indexing.Lock()
	defer t.indexing.Unlock()
	if l := t.lists[column]; l != nil {
		return t.count - l.end
	}
	return t.count
}

// Lacks reports whether a key is surely absent.
func (l *Lists) Lacks(key term.Value) bool {
	return l.sieve != nil && l.sieve[int(key>>6)&(len(l.sieve)-1)]&(1<<(key&63)) == 0
}

// Of returns the values that go with a key. It may use the space of a buffer.
func (l *Lists) Of(key term.Value, buffer []term.Value) []term.Value {
	if l.pairs.used == 0 {
		return nil
	}
	return l.pairs.list(&l.pairs.groups[l.pairs.locate(key)], buffer)
}

// Each visits each key with its values, until visit returns false.
func (l *Lists) Each(visit func(key term.Value, values []term.Value) bool) bool {
	buffer := make([]term.Value, 256)
	for i := range l.pairs.groups {
		if g := &l.pairs.groups[i]; g.count > 0 && !visit(g.key, l.pairs.list(g, buffer)) {
			return false
		}
	}
	return true
}
