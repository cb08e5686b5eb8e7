package term

import (
	"math/bits"
	"slices"
)

// A directory is an open-addressing hash table from hashes to the values that
// have them. The caller compares the candidates, so one type serves names and compounds.
type directory struct {
	entries []entry // a power of two long, and never full
	used    int
}

type entry struct {
	hash  uint32
	value Value
}

func (d *directory) start(hash uint32) int { return int(uint64(hash) * uint64(len(d.entries)) >> 32) }

// next moves *at to the next entry with this hash and returns its value, or None at the end of the run.
func (d *directory) next(hash uint32, at *int) Value {
	for len(d.entries) > 0 {
		e := d.entries[*at&(len(d.entries)-1)]
		if e.value == None || e.hash == hash {
			return e.value
		}
		*at++
	}
	return None
}

func (d *directory) add(hash uint32, v Value) {
	d.used++
	d.reserve(d.used)
	d.place(entry{hash, v})
}

// reserve makes room for n entries in all.
func (d *directory) reserve(n int) {
	if 4*n <= 3*len(d.entries) {
		return
	}
	old := d.entries
	d.entries = make([]entry, max(32, 1<<bits.Len(uint(n+n/3))))
	for _, e := range old {
		if e.value != None {
			d.place(e)
		}
	}
}

func (d *directory) place(e entry) {
	at := d.start(e.hash)
	for d.entries[at].value != None {
		at = (at + 1) & (len(d.entries) - 1)
	}
	d.entries[at] = e
}

func (d *directory) clone() directory { return directory{slices.Clone(d.entries), d.used} }
