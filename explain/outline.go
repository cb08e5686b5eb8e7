package explain

// An outline unfolds a proof into trees. Each step is spelled out where it is first
// met. A tree is cut every few levels and goes on as a new part, so that neither
// indentation nor recursion grows with the depth of the proof.
type outline struct {
	proof  *Proof
	limit  int // the depth at which to fold
	levels int // in one part

	drawn   []bool
	waiting map[int]int // by step: the part that will spell it out
	parts   []place     // the roots, and then the subtrees that were cut off
}

// A place is a step as it stands in the tree.
type place struct {
	step   *Step
	parent *Step
	depth  int
}

// An item is one entry of a tree.
type item struct {
	step             *Step
	mark, text, note string
	remarks          []string
	below            []item
	rest             rest
	part             int // where it goes on, if that is in a later part
}

// A rest says where to find the premises of an item.
type rest uint8

const (
	here rest = iota
	above
	folded
	later
)

func (p *Proof) outline(style Style, levels int) *outline {
	o := &outline{proof: p, limit: style.depth(), levels: levels, drawn: make([]bool, len(p.Steps)), waiting: map[int]int{}}
	for _, root := range p.Roots {
		o.parts = append(o.parts, place{step: &p.Steps[root]})
	}
	return o
}

// trees yields the tree of each root, with the part number 1, and then the later parts.
func (o *outline) trees(yield func(part int, tree item) bool) {
	for i := 0; i < len(o.parts); i++ {
		if !yield(o.number(i), o.tree(o.parts[i], 0)) {
			return
		}
	}
}

func (o *outline) number(i int) int { return max(i-len(o.proof.Roots)+2, 1) }

func (o *outline) tree(at place, level int) item {
	s := o.proof.essence(at.step)
	premises, note := o.proof.open(s)
	it := item{step: s, text: s.headline(at.parent), note: note}
	if at.parent != nil && at.parent.lists() {
		it.mark = markOf(at.step.CF)
	}
	if at.parent != nil && at.parent.Kind == Combination && s.Kind == Rule {
		it.note = s.Place
	}
	switch {
	case len(premises) == 0:
	case it.mark == markHolds:
		premises = nil // it is the conditions that fail that are of interest
	case o.drawn[s.ID]:
		it.rest = above
	case o.waiting[s.ID] > 0 && (level > 0 || at.depth == 0):
		it.rest, it.part = later, o.waiting[s.ID]
	case at.depth >= o.limit:
		it.rest = folded
	case level >= o.levels:
		it.rest, it.part = later, o.number(len(o.parts))
		o.parts, o.waiting[s.ID] = append(o.parts, place{step: s, depth: at.depth}), it.part
	}
	if it.rest != here {
		return it
	}
	o.drawn[s.ID] = len(premises) > 0 || o.drawn[s.ID]
	it.remarks, it.below = s.remarks(), make([]item, len(premises))
	for i, id := range premises {
		it.below[i] = o.tree(place{&o.proof.Steps[id], s, at.depth + 1}, level+1)
	}
	return it
}
