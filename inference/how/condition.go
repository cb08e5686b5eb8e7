package how

import (
	"fmt"
	"math"
	"slices"

	"example.com/forwhy/explain"
	"example.com/forwhy/inference/backward"
	"example.com/forwhy/inference/whynot"
	"example.com/forwhy/kb"
	"example.com/forwhy/lang"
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
		return b.junction(explain.And, at, c, b.conjuncts(at, c, true))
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
	scene := b.scene(at)
	s := explain.Step{Claim: scene.Source().Condition(c), Text: scene.Condition(c), CF: b.e.Best(at, c, backward.Exact).Lo}
	if b.waits(at, c) {
		return b.unjudged(s)
	}
	arg := c.Args[0]
	s.Premises = []int{b.condition(at, arg)}
	switch {
	case c.Kind == kb.Not:
		s.Kind = explain.Not
	case c.Kind == kb.Known:
		if s.Kind = explain.Known; s.CF < 0 {
			s.Text = scene.Topic(arg) + " is not known"
		}
	case s.CF < 0:
		s.Kind, s.Text = explain.Unless, "the exception applies"
	default:
		if s.Kind, s.Text = explain.Unless, scene.Denial(arg); !certainty.False(b.steps[s.Premises[0]].CF) || b.steps[s.Premises[0]].Kind == explain.Absent {
			s.Note = "assumed until shown otherwise"
		}
	}
	return b.add(s)
}

func (b *Builder) waits(at backward.Site, c *kb.Cond) bool {
	return slices.ContainsFunc(c.Needs, func(slot int) bool { return !b.e.Bindings.IsGround(term.Variable(slot), at.Frame) })
}

func (b *Builder) unjudged(s explain.Step) int {
	s.Kind, s.CF, s.Note = explain.Unjudged, 0, "cannot be judged without the rest"
	return b.add(s)
}

// conjunction returns the step for the best solution of c, which is solved in the order of planned.
func (b *Builder) conjunction(at backward.Site, c, planned *kb.Cond) (id int) {
	if c.Kind == kb.Atom && c.Pred.Param != nil && c.Value == term.None {
		return b.whole(b.claimOf(at, c))
	}
	best := b.e.Best(at, planned, backward.Holding)
	if !certainty.Holds(best.Lo) {
		return b.failed(at, c, planned)
	}
	eachBest := func(visit func()) {
		b.e.Each(at, planned, backward.Holding, func(grade certainty.Range) bool {
			if certainty.Same(grade.Lo, best.Lo) {
				visit()
			}
			return true
		})
	}
	defer func(outer *heights) { b.heights = outer }(b.heights)
	b.heights = b.measure(func(h *heights, goal int32) { eachBest(func() { h.instance(goal, at, c) }) })
	var bindings []term.Value
	lowest := int32(unproved)
	eachBest(func() {
		if height := b.heights.ofCondition(at, c); height < lowest || bindings == nil {
			bindings, lowest = b.snapshot(at), height
		}
	})
	if bindings == nil {
		return b.unjudged(explain.Step{}) // the budget has run out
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
		for _, branch := range c.Args[:min(len(c.Args), maxListed)] {
			ids = append(ids, b.condition(at, branch))
		}
		return b.junction(explain.Or, at, c, ids)
	}
	bindings, _ := whynot.Nearest(b.e, at, planned)
	if bindings == nil {
		bindings = b.snapshot(at)
	}
	b.restored(at.Rule, bindings, func(at backward.Site) { id = b.junction(explain.And, at, c, b.conjuncts(at, c, false)) })
	return id
}

func (b *Builder) failedAtom(at backward.Site, c *kb.Cond) int {
	k, cf := b.claimOf(at, c), b.e.Best(at, c, backward.Exact).Lo
	switch {
	case c.Pred.Context != nil:
		return b.instanceStep(k, cf)
	case (c.Pred.Param != nil || c.Pred.Function != nil) && b.waits(at, c):
		scene := b.scene(at)
		return b.unjudged(explain.Step{Claim: scene.Source().Condition(c), Text: scene.Condition(c)})
	case k.atom.IsGround() && k.value.IsGround():
		return b.atom(k, false)
	}
	return b.lacking(k, cf)
}

func (b *Builder) junction(kind explain.Kind, at backward.Site, c *kb.Cond, premises []int) int {
	if kind == explain.And && len(premises) == 1 && at.Rule.Body == c {
		return premises[0] // a query of one condition
	}
	scene := b.scene(at)
	s := explain.Step{Kind: kind, Claim: scene.Source().Condition(c), CF: 1, Premises: premises}
	for _, id := range premises {
		s.CF = min(s.CF, b.steps[id].CF)
	}
	if kind == explain.Or {
		s.CF = b.e.Best(at, c, backward.Exact).Lo
	}
	switch some := map[explain.Kind]string{explain.And: "all of these hold", explain.Or: "any of these holds"}[kind]; {
	case certainty.Holds(s.CF) && kind == explain.Or:
		s.Text = scene.Condition(c)
	case certainty.Holds(s.CF):
		s.Text = some
	case !certainty.False(s.CF):
		s.Text = "it is not known whether " + some
	case kind == explain.Or:
		s.Text = "none of these holds"
	default:
		s.Text = "not " + some
	}
	return b.add(s)
}

// alternative returns the step for an "or" that holds, by its best alternative with the shallowest proof.
func (b *Builder) alternative(at backward.Site, or *kb.Cond) (id int) {
	var best *kb.Cond
	var bindings []term.Value
	lowest := int32(unproved)
	b.bestBranches(at, or, func(branch *kb.Cond) {
		if height := b.heights.ofCondition(at, branch); height < lowest || best == nil {
			best, bindings, lowest = branch, b.snapshot(at), height
		}
	})
	if best == nil {
		return b.unjudged(explain.Step{}) // the budget has run out
	}
	b.restored(at.Rule, bindings, func(at backward.Site) { id = b.solved(at, best) })
	return b.junction(explain.Or, at, or, []int{id})
}

// comparison returns the step for a comparison, with the values that decide it.
func (b *Builder) comparison(at backward.Site, c *kb.Cond) (id int) {
	cf := b.e.Best(at, c, backward.Exact).Lo
	bindings, found := b.snapshot(at), false
	b.e.EachReading(at, c, func(certain float64, passes bool) bool {
		if found = passes == (cf > 0) && certainty.Same(certain, math.Abs(cf)); found {
			bindings = b.snapshot(at)
		}
		return !found
	})
	b.restored(at.Rule, bindings, func(at backward.Site) {
		if cf > 0 {
			// Bind what it computes, if that is not bound yet.
			b.e.Each(at, c, backward.Holding, func(certainty.Range) bool { bindings = b.snapshot(at); return false })
		}
		scene := b.words.In(at.Rule, bindings).Source()
		s := explain.Step{Kind: explain.Comparison, Claim: scene.Condition(c), Text: b.worked(at, scene, c), CF: cf}
		if b.waits(at, c) {
			id = b.unjudged(s)
			return
		}
		for _, read := range c.Args {
			s.Premises = append(s.Premises, b.read(at, read))
		}
		switch english := b.scene(at); {
		case !found && c.Hoisted:
			s.Text = english.Expr(c.Right, false) + " cannot be worked out"
		case !found && cf == 0:
			s.Text = "it is not known whether " + english.Condition(c)
		case !found:
			s.Text = english.Denial(c)
		case cf < 0:
			s.Text += " is false"
		case c.Op == lang.Equal && c.Left.IsTerm() && c.Right.IsTerm() && len(c.Args) == 1:
			s.Text = b.steps[s.Premises[0]].Text // it only gives a name to that value
		}
		id = b.add(s)
	})
	return id
}

// worked spells a comparison with its values and, if there is arithmetic in it, again with that done.
func (b *Builder) worked(at backward.Site, scene explain.Scene, c *kb.Cond) string {
	sides := [2]string{scene.Expr(c.Left, true), scene.Expr(c.Right, true)}
	done := sides
	for i, side := range []*kb.Expr{c.Left, c.Right} {
		ready := side.Function != nil
		side.EachTerm(func(e *kb.Expr) { ready = ready && b.e.Bindings.IsGround(e.Term, at.Frame) })
		if !ready {
			continue
		}
		if v, err := side.Eval(&b.e.Bindings, at.Frame, b.e.Memory.Today); err == nil {
			done[i] = scene.Term(v)
		}
	}
	op := " " + c.Op.String() + " "
	switch {
	case c.Op == lang.Equal && done[0] == done[1] && c.Left.IsTerm():
		return sides[1] + op + sides[0]
	case done == sides || c.Op == lang.Equal && done[0] == done[1]:
		return sides[0] + op + sides[1]
	}
	return sides[0] + op + sides[1] + ", that is, " + done[0] + op + done[1]
}

// read returns the step for the value of a parameter or an aggregate in a comparison.
func (b *Builder) read(at backward.Site, c *kb.Cond) int {
	if c.Kind == kb.Atom {
		if k := b.claimOf(at, c); k.value.IsGround() {
			return b.atom(k, true)
		}
		return b.whole(b.claimOf(at, c))
	}
	scene := b.scene(at).Source()
	s := explain.Step{Kind: explain.Aggregate, Claim: scene.Condition(c), CF: 1}
	var members [][]term.Value
	var holding []bool
	b.e.EachCandidate(at, c, func(grade certainty.Range) bool {
		s.CF = min(s.CF, math.Abs(grade.Lo))
		members, holding = append(members, b.snapshot(at)), append(holding, certainty.Holds(grade.Lo))
		return true
	})
	s.Text = b.scene(at).Condition(c)
	switch value := scene.Value(c.Value); {
	case value.IsGround():
		s.Text, s.Claim = s.Text+" is "+scene.Term(value), s.Claim+" = "+scene.Term(value)
	case !certainty.Holds(s.CF):
		s.Text, s.CF = s.Text+" is unknown", 0
	case !slices.Contains(holding, true):
		s.Text += " is over nothing"
	}
	for _, member := range members[:min(len(members), maxListed)] {
		b.restored(at.Rule, member, func(at backward.Site) { s.Premises = append(s.Premises, b.condition(at, c.Args[0])) })
	}
	if len(members) > maxListed {
		s.Note = fmt.Sprintf("%d more are left out", len(members)-maxListed)
	}
	return b.add(s)
}
