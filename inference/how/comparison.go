package how

import (
	"fmt"
	"math"

	"example.com/forwhy/explain"
	"example.com/forwhy/inference/backward"
	"example.com/forwhy/kb"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

// comparison returns the step for a comparison, with the values that decide it.
func (b *Builder) comparison(at backward.Site, c *kb.Cond) (id int) {
	if b.waits(at, c) {
		return b.unjudged(at, c)
	}
	cf := certainty.Round(b.e.Best(at, c, backward.Exact).Lo)
	bindings, decided := b.snapshot(at), false
	b.e.EachReading(at, c, func(certain float64, passes bool) bool {
		if decided = passes == (cf > 0) && certainty.Same(certain, math.Abs(cf)); decided {
			bindings = b.snapshot(at)
		}
		return !decided
	})
	if cf > 0 {
		// Bind what it computes, if that is not bound yet.
		b.restored(at.Rule, bindings, func(at backward.Site) {
			b.e.Each(at, c, backward.Holding, func(certainty.Range) bool { bindings = b.snapshot(at); return false })
		})
	}
	b.restored(at.Rule, bindings, func(at backward.Site) {
		scene, firstRead := b.scene(at), ""
		s := explain.Step{Kind: explain.Comparison, Claim: scene.Source().Condition(c), CF: cf}
		for _, read := range c.Args {
			s.Premises = append(s.Premises, b.read(at, read))
			firstRead = b.steps[s.Premises[0]].Text
		}
		s.Text = scene.Comparison(c, cf, decided, firstRead)
		id = b.addAt(at, s)
	})
	return id
}

// read returns the step for the value of a parameter or an aggregate in a comparison.
func (b *Builder) read(at backward.Site, c *kb.Cond) int {
	if c.Kind == kb.Aggregate {
		return b.aggregate(at, c)
	}
	if k := b.claimOf(at, c); k.value.IsGround() {
		return b.atom(k, true)
	}
	return b.whole(b.claimOf(at, c))
}

func (b *Builder) aggregate(at backward.Site, c *kb.Cond) int {
	s := explain.Step{Kind: explain.Aggregate, CF: 1}
	var listed [][]term.Value
	count, empty := 0, true
	b.e.EachCandidate(at, c, func(grade certainty.Range) bool {
		s.CF, empty = min(s.CF, math.Abs(grade.Lo)), empty && !certainty.Holds(grade.Lo)
		if count++; count <= explain.MaxListed {
			listed = append(listed, b.snapshot(at))
		}
		return true
	})
	if !certainty.Holds(s.CF) {
		s.CF = 0
	}
	s.Claim, s.Text = b.scene(at).Total(c, s.CF, empty)
	for _, member := range listed {
		b.restored(at.Rule, member, func(at backward.Site) { s.Premises = append(s.Premises, b.condition(at, c.Args[0])) })
	}
	if count > len(listed) {
		s.Note = fmt.Sprintf("%d more are left out", count-len(listed))
	}
	return b.addAt(at, s)
}
