package how

import (
	"cmp"
	"slices"

	"example.com/forwhy/explain"
	"example.com/forwhy/inference/backward"
	"example.com/forwhy/inference/whynot"
	"example.com/forwhy/kb"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

// conjuncts returns a step for each conjunct that the author wrote, and for the arithmetic in their arguments.
// solved says that the variables are bound to a solution that holds.
func (b *Builder) conjuncts(at backward.Site, and *kb.Cond, solved bool) []int {
	conds := and.Args
	if and.Kind != kb.And {
		conds = []*kb.Cond{and}
	}
	var ids []int
	for _, c := range conds {
		switch {
		case c.Kind == kb.Range, c.Hidden && (solved || certainty.Holds(b.e.Best(at, c, backward.Holding).Lo)):
		case solved:
			ids = append(ids, b.solved(at, c))
		default:
			ids = append(ids, b.condition(at, c))
		}
	}
	return ids
}

// solved returns the step for a condition that is part of a solution which holds.
func (b *Builder) solved(at backward.Site, c *kb.Cond) int {
	switch {
	case c.Kind == kb.Atom && c.Pred.Context != nil:
		return b.instanceStep(b.claimOf(at, c), 1)
	case c.Kind == kb.Atom:
		return b.atom(b.claimOf(at, c), true)
	case c.Kind == kb.And:
		return b.junction(at, c, b.conjuncts(at, c, true))
	case c.Kind == kb.Or:
		return b.alternative(at, c)
	}
	return b.condition(at, c)
}

// condition returns the step for the best solution of a condition, whatever its value.
func (b *Builder) condition(at backward.Site, c *kb.Cond) int {
	switch c.Kind {
	case kb.Atom, kb.And, kb.Or:
		return b.conjunction(at, c, c)
	case kb.Compare:
		return b.comparison(at, c)
	}
	if b.waits(at, c) {
		return b.unjudged(at, c)
	}
	scene, cf := b.scene(at), certainty.Round(b.e.Best(at, c, backward.Exact).Lo)
	s := explain.Step{Kind: explain.KindOf(c), Claim: scene.Source().Condition(c), Text: scene.Negation(c, cf), CF: cf}
	s.Premises = []int{b.condition(at, c.Args[0])}
	if arg := &b.steps[s.Premises[0]]; c.Kind == kb.Unless && cf > 0 && (!certainty.False(arg.CF) || arg.Kind == explain.Absent) {
		s.Note = "assumed until shown otherwise"
	}
	return b.addAt(at, s)
}

func (b *Builder) waits(at backward.Site, c *kb.Cond) bool {
	return slices.ContainsFunc(c.Needs, func(slot int) bool { return !b.e.Bindings.IsGround(term.Variable(slot), at.Frame) })
}

func (b *Builder) unjudged(at backward.Site, c *kb.Cond) int {
	scene := b.scene(at)
	return b.addAt(at, explain.Step{
		Kind: explain.Unjudged, Claim: scene.Source().Condition(c), Text: scene.Waiting(c), Note: "cannot be judged without the rest",
	})
}

// conjunction returns the step for the best solution of c, which is solved in the order of planned.
func (b *Builder) conjunction(at backward.Site, c, planned *kb.Cond) int {
	if c.Kind == kb.Atom && c.Pred.Param != nil && c.Value == term.None {
		return b.whole(b.claimOf(at, c))
	}
	if !certainty.Holds(b.e.Best(at, planned, backward.Holding).Lo) {
		return b.failed(at, c, planned)
	}
	return b.solution(at, c, planned, term.None)
}

// solution returns the step for the best and shallowest solution of c that binds no more of the term kept.
func (b *Builder) solution(at backward.Site, c, planned *kb.Cond, kept term.Value) (id int) {
	eachBest := func(visit func()) { b.eachBest(at, []*kb.Cond{planned}, kept, func(*kb.Cond) { visit() }) }
	defer func(outer *heights) { b.heights = outer }(b.heights)
	if b.heights = b.newHeights(); c == at.Rule.Body {
		b.ofRoots = cmp.Or(b.ofRoots, b.heights)
		b.heights = b.ofRoots
	}
	b.heights.measure(func(h *heights, goal int32) { eachBest(func() { h.instance(goal, at, c) }) })
	var bindings []term.Value
	lowest := int32(unproved)
	eachBest(func() {
		if height := b.heights.ofCondition(at, c); height < lowest || bindings == nil {
			bindings, lowest = b.snapshot(at), height
		}
	})
	if bindings == nil {
		return b.unjudged(at, c) // the budget has run out
	}
	b.restored(at.Rule, bindings, func(at backward.Site) { id = b.solved(at, c) })
	return id
}

// whole returns the step for the best value of a parameter, or for its having none.
func (b *Builder) whole(c claim) int {
	if held := b.e.Values(c.pred, c.atom); len(held) > 0 {
		return b.atom(claim{c.pred, c.atom, held[0].Value}, true)
	}
	return b.lacking(claim{c.pred, c.atom, term.Variable(0)}, 0)
}

// lacking returns the step for an atom with variables that has no solution, or a parameter that has no value.
func (b *Builder) lacking(c claim, cf float64) int {
	id, ok := b.built[c]
	if ok && b.steps[id].CF == certainty.Round(cf) {
		return id
	}
	if id = b.unsupported(c, cf); b.steps[id].Note != noteCircular && !ok {
		b.built[c] = id
	}
	return id
}

// failed returns the step for an atom, an "and" or an "or" that does not hold.
func (b *Builder) failed(at backward.Site, c, planned *kb.Cond) (id int) {
	switch c.Kind {
	case kb.Atom:
		return b.failedAtom(at, c)
	case kb.Or:
		var ids []int
		for _, branch := range c.Args[:min(len(c.Args), explain.MaxListed)] {
			ids = append(ids, b.condition(at, branch))
		}
		return b.junction(at, c, ids)
	}
	bindings, _ := whynot.Nearest(b.e, at, planned)
	if bindings == nil {
		bindings = b.snapshot(at)
	}
	b.restored(at.Rule, bindings, func(at backward.Site) { id = b.junction(at, c, b.conjuncts(at, c, false)) })
	return id
}

func (b *Builder) failedAtom(at backward.Site, c *kb.Cond) int {
	k, cf := b.claimOf(at, c), b.e.Best(at, c, backward.Exact).Lo
	switch {
	case c.Pred.Context != nil:
		return b.instanceStep(k, cf)
	case (c.Pred.Param != nil || c.Pred.Function != nil) && b.waits(at, c):
		return b.unjudged(at, c)
	case k.atom.IsGround() && k.value.IsGround():
		return b.atom(k, false)
	}
	return b.lacking(k, cf)
}

func (b *Builder) junction(at backward.Site, c *kb.Cond, premises []int) int {
	if len(premises) == 1 && at.Rule.Body == c {
		return premises[0] // a query of one condition
	}
	cf := b.least(premises)
	if c.Kind == kb.Or && (len(premises) == 0 || !certainty.Holds(cf)) {
		cf = certainty.Round(b.e.Best(at, c, backward.Exact).Lo)
	}
	scene := b.scene(at)
	return b.addAt(at, explain.Step{
		Kind: explain.KindOf(c), Claim: scene.Source().Condition(c), Text: scene.Junction(c, cf), CF: cf, Premises: premises,
	})
}

// alternative returns the step for an "or" that holds, by its best alternative with the shallowest proof.
func (b *Builder) alternative(at backward.Site, or *kb.Cond) int {
	var ids []int
	b.shallowestBranch(at, or, func(at backward.Site, branch *kb.Cond) { ids = []int{b.solved(at, branch)} })
	return b.junction(at, or, ids)
}

func (b *Builder) shallowestBranch(at backward.Site, or *kb.Cond, visit func(at backward.Site, branch *kb.Cond)) {
	var best *kb.Cond
	var bindings []term.Value
	lowest := int32(unproved)
	b.bestBranches(at, or, func(branch *kb.Cond) {
		if height := b.heights.ofCondition(at, branch); height < lowest || best == nil {
			best, bindings, lowest = branch, b.snapshot(at), height
		}
	})
	if best != nil { // else the budget has run out
		b.restored(at.Rule, bindings, func(at backward.Site) { visit(at, best) })
	}
}
