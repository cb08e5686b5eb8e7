package backward

import (
	"math"
	"slices"

	"example.com/forwhy/kb"
	"example.com/forwhy/kb/builtin"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

// candidates returns the distinct solutions of an aggregate's condition that are not certainly false,
// each as an instance of the tuple returned, whose first argument is the value to aggregate.
func (e *Evaluator) candidates(s *scope, c *kb.Cond) (tuple term.Value, found solutions) {
	of := c.Atom
	if c.Aggregator == builtin.Count {
		of = term.Yes
	}
	tuple = e.terms.Compound(term.Yes, slices.Concat([]term.Value{of}, e.terms.Args(e.tuple(c.Locals)))...)
	inner := scope{Site: s.Site, need: Candidates, guarded: s.guarded, open: s.open}
	e.solve(&inner, c.Args[0], func(grade certainty.Range) bool {
		found.add(e.Bindings.Resolve(tuple, s.Frame), grade)
		return true
	})
	return tuple, found
}

// aggregate is computed over the candidates that hold, and is as certain as the least settled candidate.
func (e *Evaluator) aggregate(s *scope, c *kb.Cond) reading {
	_, found := e.candidates(s, c)
	if e.fault != nil {
		return reading{}
	}
	var values []term.Value
	var endless []int // the variables that a solution holds for every value of
	cf, open := 1.0, false
	for i, grade := range found.grades {
		if !grade.Fixed() {
			open = true
			continue
		}
		cf = min(cf, math.Abs(grade.Lo))
		if certainty.Holds(grade.Lo) {
			solution := e.terms.Args(found.keys[i])
			values = append(values, solution[0])
			for j, slot := range c.Locals {
				if !solution[j+1].IsGround() && mustBind(c.Args[0], slot) {
					endless = append(endless, slot)
				}
			}
		}
	}
	switch {
	case !certainty.Holds(cf):
		return reading{instead: certainty.Unknown}
	case open:
		return reading{instead: certainty.Anything}
	case len(endless) > 0:
		e.fault = e.unbound(s.Site, c.Pos, endless)
		return reading{}
	case slices.ContainsFunc(values, func(v term.Value) bool { return !v.IsGround() }):
		e.fault = e.unbound(s.Site, c.Pos, []int{c.Atom.Slot()})
		return reading{}
	}
	result, err := c.Aggregator.Over(e.terms, values)
	switch {
	case err != nil:
		e.fault = &Fault{Message: c.Aggregator.String() + ": " + err.Error()}
		return reading{}
	case result == term.None:
		return reading{instead: certainty.Exactly(-cf)}
	}
	return reading{values: []kb.Weighted{{Value: result, CF: cf}}}
}

// mustBind reports whether a variable takes part in every solution of c, whichever way its "or"s go.
func mustBind(c *kb.Cond, slot int) bool {
	switch c.Kind {
	case kb.And:
		return slices.ContainsFunc(c.Args, func(arg *kb.Cond) bool { return mustBind(arg, slot) })
	case kb.Or:
		return !slices.ContainsFunc(c.Args, func(arg *kb.Cond) bool { return !mustBind(arg, slot) })
	}
	return slices.Contains(c.Vars, slot)
}

// EachCandidate calls yield for each distinct candidate of the aggregate c, with its variables bound.
func (e *Evaluator) EachCandidate(at Site, c *kb.Cond, yield Yield) {
	tuple, found := e.candidates(&scope{Site: at}, c)
	for i, key := range found.keys {
		mark := e.Bindings.Mark()
		more := !e.Bindings.Match(tuple, at.Frame, key) || yield(found.grades[i])
		if e.Bindings.Undo(mark); !more {
			return
		}
	}
}
