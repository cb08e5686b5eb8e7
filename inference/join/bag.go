package join

import (
	"slices"

	"example.com/forwhy/kb/relation"
	"example.com/forwhy/lang/term"
)

// A bag gathers the distinct solutions of one condition, each with its best certainty.
type bag struct {
	width     int
	words     []term.Value
	grades    []float64
	uncertain bool            // some grade is not 1
	index     *relation.Table // once there are too many to search through
}

const fewSolutions = 12

func (m *Machine) takeBag(width int) *bag {
	if len(m.bags) == 0 {
		return &bag{width: width}
	}
	b := m.bags[len(m.bags)-1]
	m.bags = m.bags[:len(m.bags)-1]
	*b = bag{width: width, words: b.words[:0], grades: b.grades[:0]}
	return b
}

func (m *Machine) giveBack(b *bag) { m.bags = append(m.bags, b) }

func (b *bag) row(i int) []term.Value { return b.words[i*b.width:][:b.width] }

// gather adds the solution that the operands give.
func (b *bag) gather(f *frame, operands []operand) {
	for i := range operands {
		b.words = append(b.words, operands[i].get(f))
	}
	b.keepLast(f.grade)
}

// keepLast keeps the words just appended as a solution, unless they repeat one.
func (b *bag) keepLast(grade float64) {
	n := len(b.grades)
	if b.index == nil && n > fewSolutions {
		b.index = relation.New(b.width)
		for i := range n {
			b.index.Add(b.row(i))
		}
	}
	at := 0
	switch {
	case b.index != nil && grade == 1 && !b.uncertain:
		if !b.index.Add(b.row(n)) {
			b.words = b.words[:n*b.width]
			return
		}
		at = n
	case b.index != nil:
		at, _ = b.index.Insert(b.row(n))
	default:
		for last := b.row(n); !slices.Equal(b.row(at), last); {
			at++
		}
	}
	if at == n {
		b.grades, b.uncertain = append(b.grades, grade), b.uncertain || grade != 1
		return
	}
	b.words, b.grades[at] = b.words[:n*b.width], max(b.grades[at], grade)
}

// spill goes on with each solution, put into the given registers, and gives the bag back.
func (m *Machine) spill(f *frame, b *bag, registers []operand, next step) bool {
	ok := !m.stopped()
	for i := 0; ok && i < len(b.grades); i++ {
		for j, v := range b.row(i) {
			f.r[registers[j].register] = v
		}
		ok = m.Budget.Tick() && weakened(f, b.grades[i], next)
	}
	m.giveBack(b)
	return ok
}
