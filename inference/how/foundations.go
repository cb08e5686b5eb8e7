package how

import (
	"slices"

	"example.com/forwhy/inference/backward"
	"example.com/forwhy/kb"
)

// tall is the height above which an atom is not proved by plain recursion, which takes kilobytes of stack a level.
const tall = 64

// layFoundations proves the tall atoms beneath a claim, each after those that it
// rests on. When an atom's turn comes, all that is left to do beneath it is shallow.
func (b *Builder) layFoundations(c claim, g grounds) {
	h := b.heights
	if h == nil || h.founded || len(h.atoms) <= tall {
		return
	}
	h.founded = true
	defer func() { h.founded = false }()
	type task struct {
		claim
		ready bool
	}
	var stack []task
	var need func(at backward.Site, c *kb.Cond)
	need = func(at backward.Site, c *kb.Cond) {
		b.supports(at, c, func(support claim) {
			if height := h.of(support); tall < height && height < unproved {
				stack = append(stack, task{claim: support})
			}
		}, func(or *kb.Cond) { b.shallowestBranch(at, or, need) })
	}
	needBody := func(at backward.Site) { need(at, at.Rule.Body) }
	b.eachChosen(c, g, needBody)
	for len(stack) > 0 && b.e.Budget.Tick() {
		top := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		switch _, built := b.built[top.claim]; {
		case built:
		case top.ready:
			b.steps = slices.Grow(b.steps, 2*len(stack)+tall) // room at once for a rule and a fact for each that waits
			b.atom(top.claim, true)
		default:
			stack = append(stack, task{top.claim, true})
			b.eachChosen(top.claim, b.holding(top.claim), needBody)
		}
	}
}
