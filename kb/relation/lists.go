package relation

import (
	"math/bits"

	"example.com/forwhy/lang/term"
)

// Lists index a table of two columns that has no dead row: for each value of one
// column they keep those of the other side by side. Reading them takes no row, so
// they are quicker than an Index, but they cannot tell the rows' numbers or their order.
type Lists struct {
	*directory
	pool []term.Value // the lists of two or more, each in a block that is a power of two long
	sets *pairs       // if set, the lists are the table's own sets

	column, end int
	sieve       []uint64 // if set, a bit that is clear for most keys which are absent
}

// NewLists returns lists by a column of the rows from first up to end.
func NewLists(r *Rows, column, first, end int) *Lists {
	l := &Lists{directory: &directory{}, pool: make([]term.Value, 0, 2*(end-first)), column: column, end: first}
	l.extend(r, end)
	// Lists of a few new rows are mostly asked for what they do not have.
	l.sieve = make([]uint64, 1<<bits.Len(uint(l.used/2)))
	for _, g := range l.groups {
		l.sieve[int(g.key>>6)&(len(l.sieve)-1)] |= 1 << (g.key & 63)
	}
	return l
}

func (l *Lists) extend(r *Rows, end int) {
	for ; l.end < end; l.end++ {
		row := r.Row(l.end)
		g, v := l.enter(row[l.column]), row[1-l.column]
		if g.count++; g.count == 1 {
			g.at = uint32(v)
			continue
		}
		if had := g.count - 1; had&(had-1) == 0 {
			l.double(g, had)
		}
		l.pool[g.at+g.count-1] = v
	}
}

// double moves a full list to a block of twice its length.
func (l *Lists) double(g *group, length uint32) {
	at := len(l.pool)
	if at+2*int(length) > cap(l.pool) {
		l.pool = append(make([]term.Value, 0, 2*(at+int(length))), l.pool...)
	}
	if l.pool = l.pool[:at+2*int(length)]; length == 1 {
		l.pool[at] = term.Value(g.at)
	} else {
		copy(l.pool[at:], l.pool[g.at:g.at+length])
	}
	g.at = uint32(at)
}

// Lists returns lists by a column that cover at least the rows before end.
func (t *Table) Lists(column, end int) *Lists {
	t.indexing.Lock()
	defer t.indexing.Unlock()
	if t.lists[column] == nil {
		t.lists[column] = &Lists{directory: &directory{}, column: column}
	}
	t.lists[column].extend(&t.Rows, end)
	return t.lists[column]
}

// OwnLists returns as lists by the first column the sets that the table keeps anyway, or nil if it keeps none.
// They cost nothing to make, but a long one is copied each time it is read. The table must not grow meanwhile.
func (t *Table) OwnLists() (lists *Lists, short bool) {
	if t.pairs == nil || t.arity != 2 {
		return nil, false
	}
	return &Lists{directory: &t.pairs.directory, sets: t.pairs}, t.count <= t.pairs.used*largestListed*2/3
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
	return l.used == 0 || l.sieve != nil && l.sieve[int(key>>6)&(len(l.sieve)-1)]&(1<<(key&63)) == 0
}

// Of returns the values that go with a key which the lists do not Lack. It may use the space of a buffer.
func (l *Lists) Of(key term.Value, buffer []term.Value) []term.Value {
	return l.list(&l.groups[l.locate(key)], buffer)
}

func (l *Lists) list(g *group, buffer []term.Value) []term.Value {
	switch {
	case g.count <= 1:
		return append(buffer[:0], term.Value(g.at))[:g.count]
	case l.sets == nil:
		return l.pool[g.at : g.at+g.count]
	case g.count <= largestListed:
		return l.sets.pool[g.at : g.at+g.count]
	}
	return l.sets.large[g.at].members(buffer[:0])
}

// Each visits each key with its values, until visit returns false.
func (l *Lists) Each(visit func(key term.Value, values []term.Value) bool) bool {
	buffer := make([]term.Value, 256)
	for i := range l.groups {
		if g := &l.groups[i]; g.count > 0 && !visit(g.key, l.list(g, buffer)) {
			return false
		}
	}
	return true
}
