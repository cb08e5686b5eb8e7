package relation

import "math/bits"

const tombstoneRows = 2048

// Tombstones are a bit for each row, as far as the last dead one. A block is replaced and
// never changed, so a snapshot shares the blocks, and comparing with it skips those that are the same.
type tombstones []*tombstoneBlock

type tombstoneBlock [tombstoneRows / 64]uint64

var noTombstones tombstoneBlock

func (t tombstones) has(id int) bool {
	at := uint(id)
	return at/tombstoneRows < uint(len(t)) && t[at/tombstoneRows][at%tombstoneRows/64]&(1<<(at%64)) != 0
}

func (t *tombstones) add(id int) {
	for id/tombstoneRows >= len(*t) {
		*t = append(*t, &noTombstones)
	}
	block := *(*t)[id/tombstoneRows]
	block[id%tombstoneRows/64] |= 1 << (id % 64)
	(*t)[id/tombstoneRows] = &block
}

// eachSince visits the rows that an earlier copy does not have.
func (t tombstones) eachSince(earlier tombstones, visit func(id int)) {
	for i, block := range t {
		old := &noTombstones
		if i < len(earlier) {
			old = earlier[i]
		}
		if block == old {
			continue
		}
		for j, word := range block {
			for word &^= old[j]; word != 0; word &= word - 1 {
				visit(i*tombstoneRows + j*64 + bits.TrailingZeros64(word))
			}
		}
	}
}
