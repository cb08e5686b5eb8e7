package how

import (
	"math"
	"slices"

	"example.com/forwhy/inference/backward"
	"example.com/forwhy/kb"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

// grounds are the sources that give a claim its certainty.
type grounds struct {
	cf     float64
	given  []kb.GivenValue
	rules  []contribution
	pooled bool // they all combine; otherwise any one of them gives cf by itself
}

// A contribution is a rule, and the value that its premise has or would need.
type contribution struct {
	rule    *kb.Rule
	premise float64
}

// stated returns the facts and the answer about a claim, and whether its rules count as well.
func (b *Builder) stated(c claim) (given []kb.GivenValue, rulesCount bool) {
	m := b.e.Memory
	if param := c.pred.Param; param != nil {
		all := m.Given(c.pred, c.atom)
		given = slices.DeleteFunc(all.Values, func(g kb.GivenValue) bool { return g.Value != c.value })
		return given, param.Ask == nil || !all.ReplacesRules && len(given) == 0
	}
	if facts := m.Facts(c.pred); facts.Len() > 0 {
		if row, ok := facts.Find(m.Terms.Args(c.atom)); ok {
			for _, s := range facts.Statements(row, nil) {
				given = append(given, kb.GivenValue{Weighted: kb.Weighted{CF: s.CF}, Origin: s.Origin})
			}
		}
	}
	return given, true
}

func (b *Builder) rulesFor(c claim) []*kb.Rule {
	return c.pred.RulesFor(b.e.Memory.Terms, c.atom, c.value)
}

// anySource returns the sources that could each give a claim the certainty cf.
func (b *Builder) anySource(c claim, cf float64) grounds {
	given, rulesCount := b.stated(c)
	g := grounds{cf: cf, given: slices.DeleteFunc(given, func(g kb.GivenValue) bool { return g.CF != cf })}
	if len(g.given) > 0 || !rulesCount {
		return g
	}
	for _, r := range b.rulesFor(c) {
		if premise := cf / r.CF; certainty.Holds(premise) && premise <= 1+certainty.Tolerance && (r.Recursive || math.Abs(cf) == 1) {
			g.rules = append(g.rules, contribution{r, premise})
		}
	}
	return g
}

// groundsOf returns the grounds of a claim with the given verdict. They are empty if it has no evidence.
func (b *Builder) groundsOf(c claim, v backward.Verdict) grounds {
	cf, outside := v.Grade.Lo, v.Outside.Net().Lo
	if !c.pred.Graded && cf == 1 || v.Basis == backward.Weighed && (cf > 0 || v.Outside.Sure) && (math.Abs(cf) == 1 || cf > outside) {
		return b.anySource(c, cf)
	}
	if v.Basis != backward.Weighed || !v.Outside.Sure {
		return grounds{cf: cf}
	}
	g := b.evidence(c)
	g.cf = cf
	return g
}

// evidence returns all the facts, and the rules outside recursion whose premises hold.
func (b *Builder) evidence(c claim) grounds {
	given, rulesCount := b.stated(c)
	g := grounds{given: given, pooled: true}
	if !rulesCount {
		return g
	}
	for _, r := range b.rulesFor(c) {
		best := 0.0
		b.instances(c, r, func(_ backward.Site, premise float64) bool {
			best = max(best, premise)
			return best < 1
		})
		if best > 0 && !r.Recursive {
			g.rules = append(g.rules, contribution{r, best})
		}
	}
	return g
}

func (g *grounds) empty() bool { return len(g.given)+len(g.rules) == 0 }

// verdict is the exact value of a claim.
func (b *Builder) verdict(c claim) backward.Verdict {
	v := b.e.Judge(c.pred, c.atom, c.value, backward.Holding)
	if c.pred.Graded && !certainty.Holds(v.Grade.Lo) {
		return b.e.Judge(c.pred, c.atom, c.value, backward.Exact)
	}
	return v
}

// holding returns the grounds of a claim that is known to hold.
func (b *Builder) holding(c claim) grounds {
	if !c.pred.Graded {
		return b.anySource(c, 1)
	}
	return b.groundsOf(c, b.verdict(c))
}

// instances visits the instances of a rule that conclude the claim, just as it stands, and whose premise holds.
func (b *Builder) instances(c claim, r *kb.Rule, visit func(at backward.Site, premise float64) bool) {
	bindings := &b.e.Bindings
	defer bindings.Undo(bindings.Mark())
	frame, fits := r.Fit(bindings, c.atom, term.None)
	if !fits {
		return
	}
	at := backward.Site{Rule: r, Frame: frame}
	b.e.Each(at, b.e.Body(at), backward.Holding, func(premise certainty.Range) bool {
		if !c.atom.IsGround() && bindings.Resolve(r.Head, frame) != c.atom {
			return true
		}
		if value := bindings.Resolve(r.Value, frame); value != c.value && value.IsGround() && r.Pred.Param.Coerce(b.e.Memory.Terms, value) != c.value {
			return true
		}
		return visit(at, premise.Lo)
	})
}

// giving visits the instances by which a rule makes its contribution.
func (b *Builder) giving(c claim, k contribution, visit func(at backward.Site) bool) {
	b.instances(c, k.rule, func(at backward.Site, premise float64) bool { return !certainty.Same(premise, k.premise) || visit(at) })
}

// bestBranches visits the solutions of the alternatives of a solved "or" that give it its value.
func (b *Builder) bestBranches(at backward.Site, or *kb.Cond, visit func(branch *kb.Cond)) {
	vars := make([]term.Value, len(or.Vars))
	for i, slot := range or.Vars {
		vars[i] = term.Variable(slot)
	}
	b.eachBest(at, or.Args, b.e.Memory.Terms.Compound(term.Yes, vars...), visit)
}

// eachBest visits the most certain solutions of some conditions, among those that hold and bind no more of the
// term kept. Where a claim is about any value of a variable, a solution for one value does not prove it.
func (b *Builder) eachBest(at backward.Site, conds []*kb.Cond, kept term.Value, visit func(c *kb.Cond)) {
	free, before := !b.e.Bindings.IsGround(kept, at.Frame), term.None
	if free {
		before = b.e.Bindings.Resolve(kept, at.Frame)
	}
	each := func(visit func(c *kb.Cond, cf float64)) {
		for _, c := range conds {
			b.e.Each(at, c, backward.Holding, func(grade certainty.Range) bool {
				if !free || b.e.Bindings.Resolve(kept, at.Frame) == before {
					visit(c, grade.Lo)
				}
				return true
			})
		}
	}
	best := 1.0
	if slices.ContainsFunc(conds, func(c *kb.Cond) bool { return c.Graded }) {
		best = 0
		each(func(_ *kb.Cond, cf float64) { best = max(best, cf) })
	}
	each(func(c *kb.Cond, cf float64) {
		if certainty.Same(cf, best) {
			visit(c)
		}
	})
}
