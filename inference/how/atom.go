package how

import (
	"cmp"
	"slices"

	"example.com/forwhy/explain"
	"example.com/forwhy/inference/backward"
	"example.com/forwhy/kb"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

// step starts a step about a claim.
func (b *Builder) step(kind explain.Kind, c claim, cf float64) explain.Step {
	s := explain.Step{Kind: kind, Claim: b.words.Claim(c.pred, c.atom, c.value), CF: certainty.Round(cf)}
	if s.Text = b.words.Statement(kind, c.pred, c.atom, c.value, s.CF); s.Text == s.Claim {
		s.Text = s.Claim // one copy will do
	}
	return s
}

// atom returns the step for a claim, whatever its value. holds says that it is known to hold.
func (b *Builder) atom(c claim, holds bool) int {
	if id, ok := b.built[c]; ok {
		return id
	}
	if b.e.Budget.Stopped() {
		return b.add(b.step(explain.Unknown, c, 0))
	}
	var id int
	if holds && !c.pred.Graded && c.pred.Function == nil {
		id = b.supported(c, b.anySource(c, 1))
	} else if id = b.judged(c); b.steps[id].Note == noteCircular {
		return id
	}
	if holds && b.steps[id].Kind == explain.Unknown {
		b.fault = cmp.Or(b.fault, b.verdict(c).Fault)
	}
	b.built[c] = id
	return id
}

func (b *Builder) judged(c claim) int {
	v := b.verdict(c)
	if v.Fault != nil {
		s := b.step(explain.Unknown, c, 0)
		s.Note = v.Fault.Message
		return b.add(s)
	}
	switch g := b.groundsOf(c, v); {
	case c.pred.Function != nil:
		s := b.step(explain.Function, c, v.Grade.Lo)
		s.Note = "by a Go function"
		return b.add(s)
	case v.Basis != backward.Weighed:
		return b.decided(c, v)
	case g.empty():
		return b.unsupported(c, v.Grade.Lo)
	case !certainty.Holds(g.cf) && g.cf > -1 && b.failures > failuresInProof:
		return b.outweighed(c, g)
	default:
		return b.supported(c, g)
	}
}

// supported returns the step for a claim that has grounds.
func (b *Builder) supported(c claim, g grounds) int {
	if len(g.rules) > 0 && b.heights.of(c) == unproved {
		defer func(outer *heights) { b.heights = outer }(b.heights)
		b.heights = b.newHeights().measure(func(h *heights, goal int32) { h.derivations(goal, c, g) })
	}
	b.layFoundations(c, g)
	sources := b.sources(c, g)
	switch len(sources) {
	case 0:
		return b.unsupported(c, g.cf)
	case 1:
		return sources[0]
	}
	return b.combination(c, g.cf, sources)
}

// sources returns a step for each source that counts: all of them, or the one with the shallowest proof.
func (b *Builder) sources(c claim, g grounds) []int {
	var ids []int
	for _, given := range g.given {
		if ids = append(ids, b.given(c, given)); !g.pooled {
			return ids
		}
	}
	b.eachChosen(c, g, func(at backward.Site) {
		b.e.Budget.Deeper(func() { ids = append(ids, b.rule(c, at)) })
	})
	return ids
}

// eachChosen visits the instances of rules that the proof of a claim uses.
func (b *Builder) eachChosen(c claim, g grounds, visit func(at backward.Site)) {
	if !g.pooled {
		b.shallowest(c, g.rules, visit)
		return
	}
	for i := range g.rules {
		b.shallowest(c, g.rules[i:i+1], visit)
	}
}

// shallowest visits the instance with the shallowest proof among those that make one of some contributions.
func (b *Builder) shallowest(c claim, choices []contribution, visit func(at backward.Site)) {
	var best *kb.Rule
	var bindings []term.Value
	lowest := int32(unproved)
	for _, k := range choices {
		b.giving(c, k, func(at backward.Site) bool {
			if height := b.heights.ofCondition(at, k.rule.Body); height < lowest {
				best, bindings, lowest = k.rule, b.snapshot(at), height
			}
			return lowest > 0
		})
		if lowest == 0 {
			break
		}
	}
	if best != nil {
		b.restored(best, bindings, visit)
	}
}

func (b *Builder) given(c claim, g kb.GivenValue) int {
	s := b.step(explain.Fact, c, g.CF)
	if g.Answered {
		s.Kind, s.Answer = explain.Answer, b.e.Memory.AnswerTo(c.atom).Number
	} else {
		s.Place = g.Origin.Place()
	}
	return b.add(s)
}

// rule returns the step for an instance of a rule whose premise holds.
func (b *Builder) rule(c claim, at backward.Site) int {
	r := at.Rule
	if r.Kind == kb.GeneralFact {
		return b.given(c, kb.GivenValue{Weighted: kb.Weighted{CF: r.CF}, Origin: kb.Origin{Pos: r.Pos}})
	}
	premises := b.conjuncts(at, r.Body, true)
	s := b.step(explain.Rule, c, b.least(premises)*r.CF)
	s.Working = explain.Product(s.CF, b.least(premises), r.CF)
	return b.addRule(s, at, premises)
}

func (b *Builder) addRule(s explain.Step, at backward.Site, premises []int) int {
	r, values := at.Rule, b.snapshot(at)
	s.Rule, s.Table, s.Place, s.Factor, s.Premises = r.Name, r.Kind == kb.TableRow, b.place(r), r.CF, premises
	if r.Because != nil {
		s.Because = b.words.In(r, values).Because()
	}
	s.Bindings = b.words.Bindings(r, values)
	return b.addAt(at, s)
}

func (b *Builder) place(r *kb.Rule) string {
	if b.places[r] == "" {
		b.places[r] = kb.ShortPlace(r.Pos)
	}
	return b.places[r]
}

// combination returns the step that combines sources. Any misses among them count for nothing.
func (b *Builder) combination(c claim, cf float64, sources []int) int {
	s := b.step(explain.Combination, c, cf)
	s.Premises = sources
	s.Working = explain.Pooling(b.certainties(slices.DeleteFunc(slices.Clone(sources), func(id int) bool {
		return b.steps[id].Kind == explain.Miss || b.steps[id].Kind == explain.Frontier
	})))
	return b.add(s)
}

// decided returns the step for a value of a parameter that is settled by a default, or by what the other values are.
func (b *Builder) decided(c claim, v backward.Verdict) int {
	s := b.step(explain.Excluded, c, v.Grade.Lo)
	param, given := c.pred.Param, b.e.Memory.Given(c.pred, c.atom)
	assumed := slices.ContainsFunc(param.Default, func(d kb.Weighted) bool { return d.Value == c.value })
	switch held := b.e.Values(c.pred, c.atom); {
	case v.Basis == backward.Assumed && (assumed || !param.Single()):
		s.Kind, s.Place, s.Note = explain.Default, kb.ShortPlace(param.Pos), "assumed by default"
	case v.Basis == backward.LeftOut && given.ClosedBy.Pos.Source != nil:
		s.Place, s.Note = given.ClosedBy.Place(), "not in the list"
	case v.Basis == backward.LeftOut:
		s.Answer, s.Note = given.Answer.Number, "not in the list"
	case len(held) > 0:
		s.Text = b.words.Exclusion(c.pred, c.atom, c.value, held[0].Value)
		s.Premises = []int{b.atom(claim{c.pred, c.atom, held[0].Value}, true)}
	}
	if b.failures > failuresInProof && !assumed {
		s.Premises = append(s.Premises, b.misses(c, &s)...)
	}
	return b.add(s)
}

// instanceStep returns the step for an atom of a context.
func (b *Builder) instanceStep(c claim, cf float64) int {
	if cf != 1 {
		return b.unsupported(c, cf)
	}
	s := b.step(explain.Instance, c, cf)
	switch i := b.e.Memory.Census().Of(c.pred.Context).Named(b.e.Memory.Terms.Args(c.atom)[0]); {
	case i.Answer != nil:
		s.Answer = i.Answer.Number
	case i.Pos.Source != nil:
		s.Place = i.Place()
	}
	return b.add(s)
}
