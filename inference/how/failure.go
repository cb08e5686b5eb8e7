package how

import (
	"fmt"
	"slices"

	"example.com/forwhy/explain"
	"example.com/forwhy/inference/backward"
	"example.com/forwhy/inference/whynot"
	"example.com/forwhy/kb"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

const noteCircular = "this is what is being explained"

// maxFailureSteps is the size of proof beyond which no more failures are opened.
const maxFailureSteps = 2000

// unsupported returns the step for a claim that has no evidence. Its atom may hold variables.
func (b *Builder) unsupported(c claim, cf float64) int {
	kind := explain.Unknown
	if certainty.False(cf) {
		kind = explain.Absent
	}
	s := b.step(kind, c, cf)
	b.noteQuestion(&s, c)
	if b.explaining[c] {
		s.Note = noteCircular
	} else {
		s.Premises = b.misses(c, &s)
	}
	return b.add(s)
}

func (b *Builder) noteQuestion(s *explain.Step, c claim) {
	param := c.pred.Param
	switch {
	case param != nil && param.Ask != nil && c.atom.IsGround():
		if given := b.e.Memory.Given(c.pred, c.atom); given.Answer != nil {
			s.Answer = given.Answer.Number
		} else if given.Askable {
			s.Note = "not answered"
		}
	case c.pred.Context != nil:
	case !c.pred.Defined():
		s.Note = "nothing defines it"
	case param == nil && len(c.pred.Rules) == 0 && len(c.pred.Sayings) > 0 && c.atom.IsGround():
		s.Note = "there is no such fact"
	}
}

// outweighed returns the step for a claim whose evidence is too weak, with the rules that could have added to it.
func (b *Builder) outweighed(c claim, g grounds) int {
	if len(g.rules) > 0 {
		defer func(outer *heights) { b.heights = outer }(b.heights)
		b.heights = b.newHeights().measure(func(h *heights, goal int32) { h.derivations(goal, c, g) })
	}
	sources := b.sources(c, g)
	var s explain.Step
	if sources = append(sources, b.misses(c, &s)...); len(sources) == 0 {
		return b.unsupported(c, g.cf)
	}
	id := sources[0]
	if len(sources) > 1 {
		id = b.combination(c, g.cf, sources)
	}
	if b.steps[id].Note = s.Note; g.cf >= 0 && s.Note == "" {
		b.steps[id].Note = "not above 0.2"
	}
	return id
}

// A miss is the nearest that a rule comes to applying.
type miss struct {
	rule     *kb.Rule
	bindings []term.Value
	failing  int
}

// misses returns a step for each rule that could have concluded the claim, the nearest first. What it leaves out it notes in s.
func (b *Builder) misses(c claim, s *explain.Step) []int {
	if _, rulesCount := b.stated(c); len(c.pred.Rules) == 0 || !rulesCount || b.explaining[c] {
		return nil
	}
	if b.failures == 0 || c.pred.Group == b.followed && c != b.opened || b.failureSteps > maxFailureSteps {
		s.Note = "ask whynot for more"
		return nil
	}
	b.explaining[c] = true
	b.failures--
	defer func() {
		delete(b.explaining, c)
		b.failures++
	}()
	frontier := b.frontier(c)
	if frontier != nil {
		defer func(outer *kb.Group) { b.followed = outer }(b.followed)
		b.followed = c.pred.Group
	}
	ids := b.nearestMisses(c, s)
	if frontier != nil {
		ids = append(ids, b.frontierStep(c, frontier))
	}
	return ids
}

func (b *Builder) nearestMisses(c claim, s *explain.Step) []int {
	found, fitting := b.nearest(c)
	if fitting == 0 && s.Note == "" && s.Answer == 0 && s.Kind != explain.Excluded {
		s.Note = "no rule concludes it"
	}
	if len(found) > explain.MaxListed {
		s.Note = fmt.Sprintf("%d rules that come less near are left out", len(found)-explain.MaxListed)
	}
	var ids []int
	for _, m := range found[:min(len(found), explain.MaxListed)] {
		b.restored(m.rule, m.bindings, func(at backward.Site) { ids = append(ids, b.miss(c, at)) })
		if m.rule.Kind == kb.TableRow && !c.value.IsGround() && !certainty.False(b.steps[ids[len(ids)-1]].CF) {
			break // no later row can apply while this one may
		}
	}
	return ids
}

func (b *Builder) nearest(c claim) (found []miss, fitting int) {
	for _, r := range b.rulesFor(c) {
		mark := b.e.Bindings.Mark()
		if frame, fits := r.Fit(&b.e.Bindings, c.atom, c.value); fits && r.CF > 0 {
			at := backward.Site{Rule: r, Frame: frame}
			if bindings, failing := b.nearestInstance(c, at); failing > 0 && !b.e.Budget.Stopped() && !b.applies(r, bindings) {
				found = append(found, miss{r, bindings, failing})
			}
			fitting++
		}
		b.e.Bindings.Undo(mark)
	}
	if !slices.ContainsFunc(found, func(m miss) bool { return m.rule.Kind == kb.TableRow }) {
		slices.SortStableFunc(found, func(x, y miss) int { return x.failing - y.failing })
	}
	return found, fitting
}

// nearestInstance is whynot.Nearest, but at a dead end it leaves the variables free:
// that there is no edge(_, z) at all says more than that some one edge is missing.
func (b *Builder) nearestInstance(c claim, at backward.Site) (bindings []term.Value, failing int) {
	body := b.e.Body(at)
	if c == b.opened && at.Rule.Recursive && !certainty.Holds(b.e.Best(at, body.Args[0], backward.Holding).Lo) {
		return b.snapshot(at), 1
	}
	return whynot.Nearest(b.e, at, body)
}

// applies reports whether a miss is none after all: a condition that failed for want of a variable may hold once a later one has bound it.
func (b *Builder) applies(r *kb.Rule, bindings []term.Value) (holds bool) {
	b.restored(r, bindings, func(at backward.Site) {
		holds = !slices.ContainsFunc(r.Body.Args, func(c *kb.Cond) bool { return !certainty.Holds(b.e.Best(at, c, backward.Holding).Lo) })
	})
	return holds
}

func (b *Builder) miss(c claim, at backward.Site) int {
	premises := b.conjuncts(at, at.Rule.Body, false)
	s := b.step(explain.Miss, c, b.least(premises))
	s.Text = explain.MissText(at.Rule.Label(), b.certainties(premises))
	b.failureSteps += 1 + len(premises)
	return b.addRule(s, at, premises)
}

// fewGoals is the size up to which a recursion that fails is simply shown in full.
const fewGoals = 4

// frontier returns where the recursion beneath a claim runs out, or nil if that is not asked for or not worth telling.
func (b *Builder) frontier(c claim) *whynot.Frontier {
	if b.failures < failuresInProof || c.pred.Group == b.followed || !c.pred.Group.Recursive || c.pred.Param != nil || !c.atom.IsGround() {
		return nil
	}
	if f := whynot.Follow(b.e, whynot.Goal{Pred: c.pred, Atom: c.atom}); f.Goals > fewGoals {
		return f
	}
	return nil
}

func (b *Builder) frontierStep(c claim, f *whynot.Frontier) int {
	s := b.step(explain.Frontier, c, -1)
	s.Text = explain.FrontierText
	switch s.Note = fmt.Sprintf("it leads to %d failing goals, up to %d steps away", f.Goals, f.Depth); {
	case f.Cut:
		s.Note += "; there are more"
	case f.DeadEnds == 0:
		s.Note += ", which lead only to each other"
	case f.DeadEnds > len(f.Ends):
		s.Note += fmt.Sprintf("; %d are dead ends", f.DeadEnds)
	}
	for _, end := range f.Ends {
		k := claim{pred: end.Pred, atom: end.Atom}
		b.opened = k
		delete(b.built, k) // it may have been met already, and left folded
		s.Premises = append(s.Premises, b.atom(k, false))
	}
	return b.add(s)
}
