package forward

import (
	"example.com/forwhy/kb"
	"example.com/forwhy/lang/term"
)

// An Event is an instance of a rule that concludes something new, or more certain than before.
type Event struct {
	// Round counts from the facts: a group starts in the round after the last in which anything that it reads grew.
	Round    int
	Rule     *kb.Rule
	Bindings []term.Value // by slot; None for those that are local to a condition
	Atom     term.Value
	CF       float64 // the rule's contribution
}

func (e *Engine) trace(t *task, row []term.Value, premise float64) {
	r := t.Rule
	e.strata[r.Pred.Group].grew = e.round
	bindings := make([]term.Value, len(r.Vars))
	for _, c := range r.Body.Args {
		for _, slot := range c.Vars {
			bindings[slot] = t.programs[0].Registers()[slot]
		}
	}
	e.Trace(Event{
		Round: e.round, Rule: r, Bindings: bindings,
		Atom: e.memory.Terms.Compound(r.Pred.Symbol, row...), CF: premise * r.CF,
	})
}

func (e *Engine) firstRound(s *stratum) int {
	last := 0
	s.eachRule(func(r *kb.Rule, _ *stored) {
		eachAtom(r.Body, func(atom *kb.Cond) {
			if lower := e.strata[atom.Pred.Group]; lower != nil {
				last = max(last, lower.grew)
			}
		})
	})
	s.grew = last
	return last + 1
}
