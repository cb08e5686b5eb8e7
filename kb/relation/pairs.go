package relation

import (
	"math/bits"
	"slices"

	"example.com/forwhy/lang/term"
)

// pairs tells whether a row of two columns is there, though not which row it
// is. For each first column it keeps the second columns themselves, so that a test reads no row.
type pairs struct {
	directory
	pool  []term.Value // the small sets, end to end
	large []wordSet
}

const largestListed = 8

func (p *pairs) has(x, y term.Value) bool {
	if p.used == 0 {
		return false
	}
	switch g := &p.groups[p.locate(x)]; {
	case g.count > largestListed:
		return p.large[g.at].has(y)
	case g.count > 1:
		return slices.Contains(p.pool[g.at:g.at+g.count], y)
	default:
		return g.count == 1 && term.Value(g.at) == y
	}
}

func (p *pairs) add(x, y term.Value) bool {
	g := p.enter(x)
	switch {
	case g.count > largestListed:
		if !p.large[g.at].add(y, g.count) {
			return false
		}
	case g.count == 0:
		g.at = uint32(y)
	case !p.addListed(g, y):
		return false
	}
	g.count++
	return true
}

func (p *pairs) addListed(g *group, y term.Value) bool {
	list := []term.Value{term.Value(g.at)}
	if g.count > 1 {
		list = p.pool[g.at : g.at+g.count]
	}
	switch {
	case slices.Contains(list, y):
		return false
	case g.count == largestListed:
		g.at = uint32(len(p.large))
		p.large = append(p.large, newWordSet(append(list[:g.count:g.count], y)))
		return true
	case g.count == 1 || g.count == largestListed/2:
		g.at = uint32(len(p.pool))
		p.pool = append(append(p.pool, list...), make([]term.Value, max(largestListed/2, 2*g.count)-g.count)...)
	}
	p.pool[g.at+g.count] = y
	return true
}

// A wordSet is a bitmap where its members lie close together, as names that are read together do, and otherwise a hash set.
type wordSet struct {
	words []uint32
	base  term.Value // of a bitmap: the value of its first bit
	dense bool
}

// newWordSet returns a set with room to grow.
func newWordSet(members []term.Value) wordSet {
	low, high := slices.Min(members), slices.Max(members)
	slack := (high-low)/4 + 32
	s := wordSet{base: low - min(low, slack)}
	size := int(setSize(uint32(len(members))))
	if words := int((high+slack-s.base)/32) + 1; words <= 4*size {
		size, s.dense = words, true
	}
	s.words = make([]uint32, size)
	for _, v := range members {
		if at := uint32(v - s.base); s.dense {
			s.words[at/32] |= 1 << (at % 32)
		} else {
			*s.slot(v) = uint32(v)
		}
	}
	return s
}

func (s *wordSet) slot(v term.Value) *uint32 {
	at := scale(hashWord(v), len(s.words))
	for s.words[at] != 0 && s.words[at] != uint32(v) {
		at = (at + 1) & (len(s.words) - 1)
	}
	return &s.words[at]
}

func (s *wordSet) has(v term.Value) bool {
	if at := uint(v - s.base); s.dense {
		return at/32 < uint(len(s.words)) && s.words[at/32]&(1<<(at%32)) != 0
	}
	return *s.slot(v) != 0
}

// add adds v to a set of count members, and reports whether it is new.
func (s *wordSet) add(v term.Value, count uint32) bool {
	if at := uint(v - s.base); s.dense && at/32 < uint(len(s.words)) {
		was := s.words[at/32]
		s.words[at/32] = was | 1<<(at%32)
		return was&(1<<(at%32)) == 0
	} else if !s.dense {
		slot := s.slot(v)
		if *slot != 0 {
			return false
		}
		if int(setSize(count+1)) <= len(s.words) {
			*slot = uint32(v)
			return true
		}
	}
	*s = newWordSet(s.members(append(make([]term.Value, 0, 256), v)))
	return true
}

func (s *wordSet) members(into []term.Value) []term.Value {
	for i, word := range s.words {
		if !s.dense && word != 0 {
			into = append(into, term.Value(word))
		}
		for ; s.dense && word != 0; word &= word - 1 {
			into = append(into, s.base+term.Value(32*i+bits.TrailingZeros32(word)))
		}
	}
	return into
}
