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
	s := b.step(explain.Absent, c, cf)
	switch so := b.words.Clause(c.pred, c.atom, c.value); {
	case c.pred.Param != nil && !c.value.IsGround() && !certainty.False(cf):
		s.Kind, s.Text = explain.Unknown, b.words.Subject(c.pred, c.atom)+" is unknown"
	case !certainty.False(cf):
		s.Kind, s.Text = explain.Unknown, "it is not known whether "+so
	case c.pred.Param == nil && c.pred.Context == nil && len(c.pred.Rules) == 0 && (len(c.pred.Sayings) == 0 || !c.atom.IsGround()):
		s.Text = "there is no fact " + s.Claim
	case c.pred.Context == nil && (cf > -1 || c.pred.Param == nil || !c.value.IsGround()):
		s.Text = "nothing shows that " + so
	}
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
		b.heights = b.measure(func(h *heights, goal int32) { h.derivations(goal, c, g) })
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
	if b.failures == 0 || b.failureSteps > maxFailureSteps {
		s.Note = "ask whynot for more"
		return nil
	}
	b.explaining[c] = true
	b.failures--
	defer func() {
		delete(b.explaining, c)
		b.failures++
	}()
	found, fitting := b.nearest(c)
	if fitting == 0 && s.Note == "" && s.Answer == 0 && s.Kind != explain.Excluded {
		s.Note = "no rule concludes it"
	}
	if len(found) > maxListed {
		s.Note = fmt.Sprintf("%d rules that come less near are left out", len(found)-maxListed)
	}
	var ids []int
	for _, m := range found[:min(len(found), maxListed)] {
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
			if bindings, failing := whynot.Nearest(b.e, at, b.e.Body(at)); failing > 0 && !b.e.Budget.Stopped() {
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

func (b *Builder) miss(c claim, at backward.Site) int {
	premises := b.conjuncts(at, at.Rule.Body, false)
	s, holding := b.step(explain.Miss, c, 1), 0
	for _, id := range premises {
		if s.CF = min(s.CF, b.steps[id].CF); certainty.Holds(b.steps[id].CF) {
			holding++
		}
	}
	b.failureSteps += 1 + len(premises)
	switch s.Text = at.Rule.Label() + " does not apply"; {
	case holding == 1:
		s.Text += fmt.Sprintf(": 1 of its %d conditions holds", len(premises))
	case holding > 1:
		s.Text += fmt.Sprintf(": %d of its %d conditions hold", holding, len(premises))
	}
	return b.addRule(s, at, premises)
}
