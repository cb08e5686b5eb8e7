package relation

import (
	"math/bits"
	"slices"

	"example.com/forwhy/lang/term"
)

// members finds a row's number from its contents. A slot holds a row's number
// plus one, or zero when it is empty.
type members struct {
	directory
	pool  []uint32   // the small sets, end to end
	large [][]uint32 // the others, which the collector can take back as they grow
}

// A directory finds the group of a first column.
type directory struct {
	groups  []group // open addressing; a power of two long
	used    int
	recent  int    // the group last entered
	fetched uint32 // keeps the reads of Expect from being optimised away
}

// enter returns the group of a key. If it is empty, the caller must add to it.
func (d *directory) enter(key term.Value) *group {
	if d.recent >= len(d.groups) || d.groups[d.recent].key != key {
		d.seek(key)
	}
	return &d.groups[d.recent]
}

func (d *directory) seek(key term.Value) {
	if 2*d.used >= len(d.groups) {
		d.grow()
	}
	if d.recent = d.locate(key); d.groups[d.recent].count == 0 {
		d.groups[d.recent].key = key
		d.used++
	}
}

// A group is the set of rows that share a first column.
type group struct {
	key   term.Value
	count uint32
	at    uint32 // the slot itself while there is one row; then a place in pool or large
}

const largestPooled = 16

// setSize is how many slots a group of count rows has: a power of two, at most three quarters full.
func setSize(count uint32) uint32 { return 2 << (bits.Len32(count+(count-1)/3) - 1) }

// scale maps a hash to a place in a table of n entries, by its high bits.
func scale(hash uint32, n int) int { return int(uint64(hash) * uint64(n) >> 32) }

func hashWord(v term.Value) uint32 { return uint32(v) * 0x9E3779B1 }

// stride is how far apart a key's places are in a table. The first is the key itself: names are
// numbered as they are read, so those that are used together then lie together, and seldom collide.
func stride(key uint32) int { return int(uint64(key)*0x9E3779B97F4A7C15>>33) | 1 }

func firstColumn(row []term.Value) term.Value {
	if len(row) == 0 {
		return term.Nil
	}
	return row[0]
}

func (d *directory) locate(key term.Value) int {
	at, mask := int(key)&(len(d.groups)-1), len(d.groups)-1
	for d.groups[at].key != key && d.groups[at].count != 0 {
		at = (at + stride(uint32(key))) & mask
	}
	return at
}

func (m *members) set(g *group) []uint32 {
	if size := setSize(g.count); size <= largestPooled {
		return m.pool[g.at : g.at+size]
	}
	return m.large[g.at]
}

func hashRest(row []term.Value) uint32 {
	if len(row) == 2 {
		return hashWord(row[1])
	}
	return term.Hash(0, row[1:])
}

// probe returns the slot of set that holds row, or the empty one where it belongs.
func probe(r *Rows, set []uint32, row []term.Value) *uint32 {
	for at := scale(hashRest(row), len(set)); ; at = (at + 1) & (len(set) - 1) {
		if set[at] == 0 || slices.Equal(r.Row(int(set[at]-1)), row) {
			return &set[at]
		}
	}
}

func (m *members) find(r *Rows, row []term.Value) uint32 {
	if m.used == 0 {
		return 0
	}
	switch g := &m.groups[m.locate(firstColumn(row))]; {
	case g.count > 1:
		return *probe(r, m.set(g), row)
	case g.count == 1 && slices.Equal(r.Row(int(g.at-1)), row):
		return g.at
	}
	return 0
}

// reserve returns the slot of row. If that is empty, the caller must fill it.
func (m *members) reserve(r *Rows, row []term.Value) *uint32 {
	g := m.enter(firstColumn(row))
	var set []uint32
	switch g.count {
	case 0:
		g.count = 1
		return &g.at
	case 1:
		if slices.Equal(r.Row(int(g.at-1)), row) {
			return &g.at
		}
		set = []uint32{g.at}
	default:
		set = m.set(g)
		slot := probe(r, set, row)
		if *slot != 0 {
			return slot
		}
		if int(setSize(g.count+1)) == len(set) {
			g.count++
			return slot
		}
	}
	return probe(r, m.growSet(r, g, set), row)
}

func (d *directory) grow() {
	old := d.groups
	d.groups = make([]group, max(4, 2*len(old)))
	for _, g := range old {
		if g.count != 0 {
			d.groups[d.locate(g.key)] = g
		}
	}
}

// growSet counts one more row in g and moves its rows to a set of the next size.
func (m *members) growSet(r *Rows, g *group, old []uint32) []uint32 {
	g.count++
	switch size := setSize(g.count); {
	case size <= largestPooled:
		g.at = uint32(len(m.pool))
		m.pool = append(m.pool, make([]uint32, size)...)
	case len(old) <= largestPooled:
		g.at = uint32(len(m.large))
		m.large = append(m.large, make([]uint32, size))
	default:
		m.large[g.at] = make([]uint32, size)
	}
	set := m.set(g)
	for _, slot := range old {
		if slot == 0 {
			continue
		}
		at := scale(hashRest(r.Row(int(slot-1))), len(set))
		for set[at] != 0 {
			at = (at + 1) & (len(set) - 1)
		}
		set[at] = slot
	}
	return set
}

func (m *members) clone() members {
	c := members{directory: directory{groups: slices.Clone(m.groups), used: m.used}, pool: slices.Clone(m.pool)}
	for _, set := range m.large {
		c.large = append(c.large, slices.Clone(set))
	}
	return c
}
