package backward

import (
	"fmt"
	"slices"

	"example.com/forwhy/kb"
	"example.com/forwhy/kb/relation"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

func (e *Evaluator) atom(s *scope, c *kb.Cond, p progress, yield Yield) bool {
	switch pred := c.Pred; {
	case pred.Context != nil:
		return e.instances(s, c, p, yield)
	case pred.Function != nil && !e.allGround(s, c.Needs), pred.Param != nil && !e.knowsInstances(s, c):
		return e.fail(s, c, p, e.unbound(s.Site, c.Pos, c.Needs), yield)
	case len(pred.Rules) == 0 && !pred.Graded && pred.Function == nil:
		if e.Trace != nil {
			return e.tracedRows(s, c, e.Memory.Facts(pred).Table, p, yield)
		}
		return e.rows(s, c, e.Memory.Facts(pred).Table, p, yield)
	case e.Stored != nil && e.Trace == nil && !pred.Graded:
		if parts := e.Stored(pred); parts != nil {
			return !slices.ContainsFunc(parts, func(rows *relation.Table) bool { return !e.rows(s, c, rows, p, yield) })
		}
	}
	return e.call(s, c, p, yield)
}

// rows solves an atom by the rows of a table, which are certain.
func (e *Evaluator) rows(s *scope, c *kb.Cond, rows *relation.Table, p progress, yield Yield) bool {
	args := e.terms.Args(c.Atom)
	key := make([]term.Value, 0, 8)
	for _, arg := range args {
		v, f := e.Bindings.Walk(arg, s.Frame)
		if v.IsCompound() {
			v = e.Bindings.Resolve(v, f)
		}
		key = append(key, v)
	}
	bound := relation.GroundColumns(key)
	if bound.Count() == len(key) && rows.End() > 0 {
		return !rows.Has(key) || e.conjoin(s, p, yield)
	}
	return rows.Select(bound, key, func(id int) bool {
		mark, fits := e.Bindings.Mark(), true
		for i, v := range rows.Row(id) {
			fits = fits && (bound.Has(i) || e.Bindings.Unify(args[i], s.Frame, v, 0))
		}
		more := !fits || e.conjoin(s, p, yield)
		e.Bindings.Undo(mark)
		return more
	})
}

// call solves an atom by its table.
func (e *Evaluator) call(s *scope, c *kb.Cond, p progress, yield Yield) bool {
	goal := e.Bindings.Resolve(c.Atom, s.Frame)
	var t *table
	if c.Recursive && s.target != nil {
		if t = s.target.run.tableFor(c.Pred, goal, s.need, s.guards(p)); t.run != nil {
			t.suspend(e, s, c, p)
			return true
		}
	} else {
		t = e.complete(c.Pred, goal, s.need)
	}
	switch {
	case t.fault != nil || e.Budget.Stopped():
		return e.fail(s, c, p, t.fault, yield)
	case t.ofValues():
		return e.values(s, c, t, p, yield)
	}
	for i := range t.keys {
		if !e.deliver(s, c, t, i, p, yield) {
			return false
		}
	}
	return true
}

// deliver goes on from the atom c with one entry of its table.
func (e *Evaluator) deliver(s *scope, c *kb.Cond, t *table, i int, p progress, yield Yield) bool {
	key, grade := t.keys[i], t.grade(i)
	switch {
	case c.Pred.Param == nil && t.ledger != nil && t.entries[i].borrowed && key != t.goal:
	case !s.need.Admits(grade):
		return true
	case t.ofValues():
		return e.deliverValue(s, c, t, i, p, yield)
	case c.Pred.Param == nil || !key.IsGround():
		return e.accept(s, c, c.Atom, key, grade, p, yield)
	}
	// The entry only names something that a parameter may have a value for, or that a narrower call must judge.
	mark := e.Bindings.Mark()
	more := !e.Bindings.Match(c.Atom, s.Frame, key) || e.call(s, c, p, yield)
	e.Bindings.Undo(mark)
	return more
}

// knowsInstances reports whether those arguments of a parameter that are instances are bound.
func (e *Evaluator) knowsInstances(s *scope, c *kb.Cond) bool {
	if c.Atom.IsGround() {
		return true
	}
	for i, arg := range e.terms.Args(c.Atom) {
		if c.Pred.Param.Args[i].Context != nil && !e.Bindings.IsGround(arg, s.Frame) {
			return false
		}
	}
	return true
}

// instances solves an atom of a context: by its instances, and then by those it may yet have.
func (e *Evaluator) instances(s *scope, c *kb.Cond, p progress, yield Yield) bool {
	roll := e.Memory.Census().Of(c.Pred.Context)
	if c.Only && len(roll.Instances) > 1 {
		return e.fail(s, c, p, &Fault{Message: roll.Several(e.terms)}, yield)
	}
	if !e.rows(s, c, roll.Table, p, yield) {
		return false
	}
	return e.EachVacancy(s.Site, c, func(v *kb.Vacancy) bool {
		grade := certainty.Unknown
		if v.Answer == nil && e.Open {
			grade = certainty.Anything
		} else if v.Answer == nil && v.Presumed {
			return true
		}
		return !s.need.Admits(grade) || e.proceedFor(s, c, p, grade, yield)
	})
}

// EachVacancy visits the places where a new instance would be a new solution of
// the atom c of a context, innermost first. The parent is bound during the call, if it exists.
func (e *Evaluator) EachVacancy(at Site, c *kb.Cond, visit func(*kb.Vacancy) bool) bool {
	args, census := e.terms.Args(c.Atom), e.Memory.Census()
	if e.Bindings.IsGround(args[0], at.Frame) || c.Only && len(census.Of(c.Pred.Context).Instances) > 0 {
		return true
	}
	for context := c.Pred.Context; context != nil; context = context.Parent {
		vacancies := census.Of(context).Vacancies
		for i := range vacancies {
			v, mark := &vacancies[i], e.Bindings.Mark()
			fits := context != c.Pred.Context || v.Parent == nil || e.Bindings.Unify(args[1], at.Frame, v.Parent.Name, 0)
			more := !fits || visit(v)
			if e.Bindings.Undo(mark); !more {
				return false
			}
		}
		if len(args) > 1 && e.Bindings.IsGround(args[1], at.Frame) {
			break
		}
	}
	return true
}

// invoke calls a registered Go function. A panic in it is its error.
func (e *Evaluator) invoke(t *table) {
	defer func() {
		if r := recover(); r != nil {
			e.fault = &Fault{Message: fmt.Sprintf("the Go function %s panicked: %v", t.pred.Name, r)}
		}
	}()
	holds, err := t.pred.Function(e.Budget.Context(), e.terms, e.terms.Args(t.goal))
	if err != nil {
		e.fault = &Fault{Message: fmt.Sprintf("the Go function %s failed: %v", t.pred.Name, err), Cause: err}
	} else if holds {
		t.insert(t.goal)
	}
}
