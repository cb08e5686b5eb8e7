package backward

import (
	"slices"

	"example.com/forwhy/kb"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

// A scope is what stays the same while one conjunction is solved.
type scope struct {
	Site
	need    Need
	guarded bool   // everything to the left of this conjunction holds
	open    bool   // something to its left waits for an answer
	target  *table // for the body of a recursive rule: the table it answers
}

// progress is how far a conjunction has come.
type progress struct {
	steps   []*kb.Cond
	waiting []waiter
	grade   certainty.Range
	open    bool // one of the conditions solved waits for an answer
}

// A waiter is a condition put aside until more of its variables are bound.
// If they never are, it has the given grade, or else the given fault.
type waiter struct {
	cond  *kb.Cond
	state term.Value
	grade certainty.Range
	fault *Fault
}

func (p progress) wait(w waiter) progress {
	p.waiting = append(slices.Clip(p.waiting), w)
	return p
}

// guards reports whether all that has been solved so far holds for sure.
func (s *scope) guards(p progress) bool { return s.guarded && certainty.Holds(p.grade.Lo) }

// inner is the scope of a condition nested at p.
func (s *scope) inner(p progress, need Need) scope {
	return scope{Site: s.Site, need: need, guarded: s.guards(p), open: s.open || p.open}
}

// unjudged is the value of a condition at p that cannot be judged: unknown, unless an answer may yet allow it.
func (s *scope) unjudged(p progress) certainty.Range {
	if s.open || p.open {
		return certainty.Anything
	}
	return certainty.Unknown
}

func (e *Evaluator) solve(s *scope, c *kb.Cond, yield Yield) bool {
	if c.Kind == kb.And {
		return e.conjoin(s, progress{steps: c.Args, grade: certainty.Yes}, yield)
	}
	return e.step(s, c, progress{grade: certainty.Yes}, yield)
}

func (e *Evaluator) best(s *scope, c *kb.Cond) certainty.Range {
	best := certainty.No
	e.solve(s, c, func(grade certainty.Range) bool {
		best = best.Or(grade)
		// A later solution cannot be better, but it may bring a fault to light.
		return c.Graded || c.Risky
	})
	return best
}

// proceed goes on after a solution of one condition, unless the conjunction has failed.
func (e *Evaluator) proceed(s *scope, p progress, grade certainty.Range, yield Yield) bool {
	p.grade, p.open = p.grade.And(grade), p.open || !grade.Fixed()
	return !s.need.Admits(p.grade) || e.conjoin(s, p, yield)
}

// proceedFor goes on after a solution that leaves variables of c unbound. It
// stands for whatever has no solution of its own, so c is judged again if they are bound later.
func (e *Evaluator) proceedFor(s *scope, c *kb.Cond, p progress, grade certainty.Range, yield Yield) bool {
	p = p.wait(waiter{cond: c, state: e.state(s, c), grade: grade})
	if certainty.Holds(grade.Lo) {
		grade = certainty.Yes
	}
	return e.proceed(s, p, grade, yield)
}

func (e *Evaluator) conjoin(s *scope, p progress, yield Yield) bool {
	if !e.Budget.Tick() {
		return false
	}
	for i, w := range p.waiting {
		if e.state(s, w.cond) != w.state {
			p.waiting = slices.Delete(slices.Clone(p.waiting), i, i+1)
			return e.step(s, w.cond, p, yield)
		}
	}
	if len(p.steps) > 0 {
		c := p.steps[0]
		p.steps = p.steps[1:]
		return e.step(s, c, p, yield)
	}
	var fault *Fault
	for _, w := range slices.Backward(p.waiting) {
		if w.fault != nil {
			fault = w.fault
		} else {
			p.grade = p.grade.And(w.grade)
		}
	}
	if fault != nil && s.guards(p) {
		e.fault = fault
		return false
	}
	if fault != nil {
		p.grade = p.grade.And(s.unjudged(p))
	}
	return !s.need.Admits(p.grade) || yield(p.grade)
}

// state is what is bound of the variables of c, as one word.
func (e *Evaluator) state(s *scope, c *kb.Cond) term.Value {
	return e.Bindings.Resolve(e.tuple(c.Vars), s.Frame)
}

func (e *Evaluator) tuple(slots []int) term.Value {
	vars := make([]term.Value, 0, 8)
	for _, slot := range slots {
		vars = append(vars, term.Variable(slot))
	}
	return e.terms.Compound(term.Yes, vars...)
}

func (e *Evaluator) allGround(s *scope, slots []int) bool {
	for _, slot := range slots {
		if !e.Bindings.IsGround(term.Variable(slot), s.Frame) {
			return false
		}
	}
	return true
}

// step solves one condition, and then the rest.
func (e *Evaluator) step(s *scope, c *kb.Cond, p progress, yield Yield) bool {
	switch {
	case c.Kind == kb.Atom:
		return e.atom(s, c, p, yield)
	case c.Kind == kb.And:
		p.steps = slices.Concat(c.Args, p.steps)
		return e.conjoin(s, p, yield)
	case c.Kind == kb.Or:
		return e.disjunction(s, c, p, yield)
	case c.Kind == kb.Range && e.allGround(s, c.Needs):
		return e.conjoin(s, p, yield)
	case c.Kind == kb.Range:
		return e.step(s, c.Args[0], p, yield)
	case !e.allGround(s, c.Needs):
		return e.fail(s, c, p, e.unbound(s.Site, c.Pos, c.Needs), yield)
	case c.Kind == kb.Compare:
		return e.comparison(s, c, p, yield)
	}
	grade := e.negation(s, c, p)
	if e.fault != nil || e.Budget.Stopped() {
		return e.fail(s, c, p, e.takeFault(), yield)
	}
	return e.proceed(s, p, grade, yield)
}

// negation is the value of a Not, an Unless or a Known.
func (e *Evaluator) negation(s *scope, c *kb.Cond, p progress) certainty.Range {
	inner := s.inner(p, Exact)
	switch arg := c.Args[0]; {
	case c.Kind == kb.Not:
		return e.best(&inner, arg).Not()
	case c.Kind == kb.Unless:
		inner.need = Holding
		return e.best(&inner, arg).Holding().Not()
	case arg.Kind == kb.Atom && arg.Pred.Param != nil && arg.Value == term.None:
		inner.need = Holding
		return e.best(&inner, arg).Holding()
	default:
		return e.best(&inner, arg).Settled()
	}
}

// disjunction gathers the distinct solutions of all the alternatives before it
// goes on, so that a row of "or"s is never multiplied out.
func (e *Evaluator) disjunction(s *scope, c *kb.Cond, p progress, yield Yield) bool {
	if c.Recursive && s.target != nil {
		return e.call(s, c, p, yield)
	}
	inner := s.inner(p, s.need)
	tuple := term.Yes
	if !e.allGround(s, c.Vars) {
		tuple = e.tuple(c.Vars)
	}
	var found solutions
	for _, alternative := range c.Args {
		e.solve(&inner, alternative, func(grade certainty.Range) bool {
			found.add(e.Bindings.Resolve(tuple, s.Frame), grade)
			return true
		})
		if e.fault != nil || e.Budget.Stopped() {
			return e.fail(s, c, p, e.takeFault(), yield)
		}
		if c.InOrder && tuple == term.Yes && len(found.keys) > 0 && found.grades[0].Lo == 1 {
			break
		}
	}
	for i, key := range found.keys {
		if !e.accept(s, c, tuple, key, found.grades[i], p, yield) {
			return false
		}
	}
	return true
}

// accept unifies a pattern of c with one of its answers, and goes on.
func (e *Evaluator) accept(s *scope, c *kb.Cond, pattern, answer term.Value, grade certainty.Range, p progress, yield Yield) bool {
	mark, more := e.Bindings.Mark(), true
	switch {
	case !e.Bindings.Match(pattern, s.Frame, answer):
	case c.Graded && !answer.IsGround():
		more = e.proceedFor(s, c, p, grade, yield)
	default:
		more = e.proceed(s, p, grade, yield)
	}
	e.Bindings.Undo(mark)
	return more
}
