package backward

import (
	"fmt"

	"example.com/forwhy/kb"
	"example.com/forwhy/kb/builtin"
	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

// A reading is what a parameter or an aggregate in a comparison comes to:
// the values that hold or, if there are none, the value of the whole comparison.
type reading struct {
	values  []kb.Weighted
	instead certainty.Range
}

func (e *Evaluator) comparison(s *scope, c *kb.Cond, p progress, yield Yield) bool {
	if s.target != nil && !s.guards(p) && (!c.Left.IsTerm() || !c.Right.IsTerm()) {
		if s.target.run.speculated++; s.target.run.speculated > maxSpeculation {
			return e.proceed(s, p, e.unsure(), yield)
		}
	}
	if len(c.Args) > 0 {
		return e.comparisonOfReadings(s, c, p, yield)
	}
	more := true
	if err := e.test(s.Site, c, func() bool { more = e.conjoin(s, p, yield); return more }); err != nil {
		return e.fail(s, c, p, &Fault{Message: err.Error()}, yield)
	}
	return more
}

// comparisonOfReadings gives a comparison the best certainty among the values
// that pass; else minus the best among those that fail.
func (e *Evaluator) comparisonOfReadings(s *scope, c *kb.Cond, p progress, yield Yield) bool {
	inner := s.inner(p, Holding)
	readings, instead := e.read(&inner, c)
	switch {
	case e.fault != nil || e.Budget.Stopped():
		return e.fail(s, c, p, e.takeFault(), yield)
	case readings == nil:
		return e.proceed(s, p, instead, yield)
	}
	tuple := term.Yes
	if !e.allGround(s, c.Vars) {
		tuple = e.tuple(c.Vars)
	}
	var passed solutions
	var err error
	failed := 0.0
	e.combinations(s.Site, c.Args, readings, 1, func(cf float64) bool {
		failed = max(failed, cf)
		err = e.test(s.Site, c, func() bool {
			passed.add(e.Bindings.Resolve(tuple, s.Frame), certainty.Exactly(cf))
			return true
		})
		return err == nil
	})
	if err != nil {
		return e.fail(s, c, p, &Fault{Message: err.Error()}, yield)
	}
	if len(passed.keys) == 0 {
		return e.proceed(s, p, certainty.Exactly(-failed), yield)
	}
	for i, key := range passed.keys {
		if !e.accept(s, c, tuple, key, passed.grades[i], p, yield) {
			return false
		}
	}
	// What it gives a variable is uncertain, so any other value is only that far from being so.
	return tuple == term.Yes || s.need != Exact || failed == 1 || e.proceedFor(s, c, p, certainty.Exactly(-failed), yield)
}

// read returns a reading for each thing that c reads or, if one has no value, nil and the value of c.
func (e *Evaluator) read(s *scope, c *kb.Cond) ([]reading, certainty.Range) {
	readings := make([]reading, len(c.Args))
	instead, lacking, open := certainty.Yes, false, false
	for i, arg := range c.Args {
		if arg.Kind == kb.Aggregate {
			readings[i] = e.aggregate(s, arg)
		} else {
			readings[i] = e.readParam(s, arg)
		}
		if e.fault != nil {
			return nil, instead
		}
		switch r := readings[i]; {
		case len(r.values) > 0:
		case arg.Kind == kb.Atom && !r.instead.Fixed():
			open = true
		default:
			instead, lacking = instead.And(r.instead), true
		}
	}
	switch {
	case lacking && (!open || !certainty.Holds(instead.Hi)):
		return nil, instead
	case open:
		return nil, certainty.Anything
	}
	return readings, instead
}

func (e *Evaluator) readParam(s *scope, c *kb.Cond) reading {
	t := e.complete(c.Pred, e.Bindings.Resolve(c.Atom, s.Frame), Holding)
	if e.fault = t.fault; t.fault != nil {
		return reading{}
	}
	r := reading{instead: certainty.Unknown}
	for i, value := range t.keys {
		switch grade := t.grade(i); {
		case !certainty.Holds(grade.Hi):
		case !grade.Fixed() || !value.IsGround():
			return reading{instead: e.unsure()}
		default:
			r.values = append(r.values, kb.Weighted{Value: value, CF: grade.Lo})
		}
	}
	return r
}

// combinations binds what the reads stand for to each choice of their values.
func (e *Evaluator) combinations(at Site, reads []*kb.Cond, readings []reading, cf float64, visit func(cf float64) bool) bool {
	if len(reads) == 0 {
		return e.Budget.Tick() && visit(cf)
	}
	for _, w := range readings[0].values {
		mark := e.Bindings.Mark()
		more := !e.Bindings.Unify(reads[0].Value, at.Frame, w.Value, 0) ||
			e.combinations(at, reads[1:], readings[1:], min(cf, w.CF), visit)
		if e.Bindings.Undo(mark); !more {
			return false
		}
	}
	return true
}

// EachReading calls visit for each choice of values for what the comparison c
// reads, with those bound, their least certainty, and whether they pass.
func (e *Evaluator) EachReading(at Site, c *kb.Cond, visit func(cf float64, passes bool) bool) {
	s := scope{Site: at}
	if !e.allGround(&s, c.Needs) {
		return
	}
	if readings, _ := e.read(&s, c); e.takeFault() == nil && readings != nil {
		e.combinations(at, c.Args, readings, 1, func(cf float64) bool {
			passes := false
			err := e.test(at, c, func() bool { passes = true; return false })
			return err != nil || visit(cf, passes)
		})
	}
}

// side returns the term that one side of a comparison stands for, to be read in the rule's frame.
func (e *Evaluator) side(at Site, x *kb.Expr) (term.Value, error) {
	if x.IsTerm() {
		return x.Term, nil
	}
	return x.Eval(&e.Bindings, at.Frame, e.Memory.Today)
}

// test calls passed for each way in which a comparison holds, until that returns false.
func (e *Evaluator) test(at Site, c *kb.Cond, passed func() bool) error {
	left, err := e.side(at, c.Left)
	if err != nil {
		return err
	}
	right, err := e.side(at, c.Right)
	if err != nil {
		return err
	}
	b := &e.Bindings
	mark := b.Mark()
	switch c.Op {
	case lang.Equal, lang.NotEqual:
		equal := b.Unify(left, at.Frame, right, at.Frame)
		if c.Op == lang.NotEqual {
			b.Undo(mark)
		}
		if equal == (c.Op == lang.Equal) {
			passed()
		}
		b.Undo(mark)
	case lang.In:
		list := b.Resolve(right, at.Frame)
		items, tail := e.terms.Items(list)
		if tail != term.Nil {
			return fmt.Errorf("in needs a list, and %s is not one", e.terms.Format(list))
		}
		for _, item := range items {
			more := !b.Unify(left, at.Frame, item, 0) || passed()
			if b.Undo(mark); !more {
				break
			}
		}
	default:
		order, err := builtin.Order(e.terms, b.Resolve(left, at.Frame), b.Resolve(right, at.Frame))
		if err != nil {
			return err
		}
		if builtin.Ordered(c.Op, order) {
			passed()
		}
	}
	return nil
}
