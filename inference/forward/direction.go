package forward

import (
	"slices"

	"example.com/forwhy/inference/join"
	"example.com/forwhy/inference/plan"
	"example.com/forwhy/kb"
	"example.com/forwhy/kb/relation"
	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

// A Direction says which relations are derived in full.
type Direction uint8

// The directions.
const (
	Either   Direction = iota // those for which it looks cheaper
	Forward                   // all that can be
	Backward                  // none
)

// A survey is what is known of a group and all beneath it, before anything is derived.
type survey struct {
	facts     int  // roughly how many stated rows it rests on
	endless   bool // some recursion in it makes new values, and may never stop
	consults  bool // it reads parameters or contexts
	impure    bool // it calls a Go function
	derivable *bool
	domains   map[place]float64
}

type place struct {
	pred   *kb.Predicate
	column int
}

func (e *Engine) survey(g *kb.Group) *survey {
	if s := e.surveys[g]; s != nil {
		return s
	}
	s := &survey{}
	e.surveys[g] = s
	below := 0
	counted := map[*kb.Group]bool{g: true}
	for _, p := range g.Predicates {
		s.facts += e.memory.Facts(p).Len()
		s.consults, s.impure = s.consults || p.Param != nil || p.Context != nil, s.impure || p.Function != nil
		for _, r := range p.Rules {
			s.endless = s.endless || r.Recursive && e.makesValues(r)
			eachAtom(r.Body, func(atom *kb.Cond) {
				if counted[atom.Pred.Group] {
					return
				}
				counted[atom.Pred.Group] = true
				var lower *survey
				e.budget.Deeper(func() { lower = e.survey(atom.Pred.Group) })
				s.endless, s.consults, s.impure = s.endless || lower.endless, s.consults || lower.consults, s.impure || lower.impure
				if len(atom.Pred.Rules) == 0 {
					s.facts += lower.facts
				} else {
					below = max(below, lower.facts)
				}
			})
		}
	}
	s.facts += below
	return s
}

func eachAtom(c *kb.Cond, visit func(*kb.Cond)) {
	c.Walk(func(c *kb.Cond) {
		if c.Kind == kb.Atom {
			visit(c)
		}
	})
}

// makesValues reports whether a rule can conclude something about a value that none of its conditions has read.
func (e *Engine) makesValues(r *kb.Rule) bool {
	isPattern := func(v term.Value) bool { return v.IsCompound() && !v.IsGround() }
	makes := slices.ContainsFunc(e.memory.Terms.Args(r.Head), isPattern)
	r.Body.Walk(func(c *kb.Cond) {
		makes = makes || c.Kind == kb.Compare && c.Op == lang.Equal && c.Risky || c.Kind == kb.Atom && !c.Recursive && len(c.Pred.Rules) > 0 && c.Risky
	})
	return makes
}

// isDerivable reports whether all the rules of a group can run with nothing bound, and on ground terms.
func (e *Engine) isDerivable(g *kb.Group) bool {
	s := e.survey(g)
	if s.derivable == nil {
		sizes := func(atom *kb.Cond, _ relation.Columns) (plan.Estimate, bool) {
			return plan.Estimate{Rows: 1}, atom.Pred.Group == g || isStated(atom.Pred)
		}
		s.derivable = new(!slices.ContainsFunc(g.Predicates, func(p *kb.Predicate) bool {
			return p.Param != nil || p.Context != nil || p.Function != nil || slices.ContainsFunc(p.Rules, func(r *kb.Rule) bool {
				_, ground := e.backward.Planner().Join(e.memory.Terms, r, r.Body, nil, sizes)
				return !ground
			})
		}))
	}
	return *s.derivable
}

// sizes estimates the atoms of a rule, whose recursive atoms see the given windows.
func (e *Engine) sizes(window func(*kb.Cond) join.Window) plan.Sizes {
	return func(atom *kb.Cond, bound relation.Columns) (estimate plan.Estimate, stored bool) {
		s := e.stored(atom.Pred)
		if s == nil {
			return estimate, false
		}
		estimate = plan.Estimate{Rows: s.FanOut(bound), Indexed: float64(s.Unindexed(bound))}
		switch {
		case window == nil:
		case window(atom) == join.Recent:
			estimate.Indexed = float64(s.Recent())
			estimate.Rows *= estimate.Indexed / float64(max(s.Len(), 1))
		case atom.Recursive && s.Len() < worthSharing:
			estimate.Rows = recursiveGrowth * max(estimate.Rows, 1)
		default:
			estimate.Indexed /= roundsPerIndex
		}
		return estimate, true
	}
}

// Guesses at what cannot be measured yet.
const (
	recursiveGrowth = 4  // how much a small recursive relation will yet grow
	roundsPerIndex  = 4  // how many more rounds an index will serve
	answersPerCall  = 4  // of a relation that is not stored
	callCost        = 30 // a relation is derived in full if it would be called for one in so many of the values that it could be
	fewCalls        = 4  // and not for fewer than these
)

// plan decides which of the relations that a body reads to derive in full, derives them, and orders the body.
// It reports whether the result can run on ground terms.
func (e *Engine) plan(r *kb.Rule, body *kb.Cond, bound []bool, window func(*kb.Cond) join.Window) (planned *kb.Cond, ground bool, err error) {
	for {
		planned, ground = e.backward.Planner().Join(e.memory.Terms, r, body, bound, e.sizes(window))
		d := decider{Engine: e, bound: make([]bool, len(r.Vars)), leads: true}
		copy(d.bound, bound)
		if d.visit(planned, 1); d.err != nil || !d.derived {
			return planned, ground, d.err
		}
	}
}

// A decider goes through a planned body, estimating how often each condition is reached.
type decider struct {
	*Engine
	bound   []bool
	leads   bool // no condition has come before
	derived bool
	err     error
}

func (d *decider) visit(c *kb.Cond, reached float64) float64 {
	switch {
	case d.err != nil || join.Delegated(c) && d.Direction != Forward:
	case c.Kind == kb.And:
		for _, arg := range c.Args {
			reached = d.visit(arg, reached)
		}
		return reached
	case c.Kind == kb.Atom:
		reached *= d.atom(c, reached)
	default:
		outer, total := d.bound, 0.0
		for _, arg := range c.Args {
			d.bound = slices.Clone(outer)
			total += d.visit(arg, reached)
		}
		if d.bound = outer; c.Kind == kb.Or {
			reached = total
		}
	}
	for _, slot := range c.Vars {
		d.bound[slot] = true
	}
	d.leads = false
	return reached
}

// atom derives the atom's relation if that is the better way, and estimates how many solutions the atom has.
func (d *decider) atom(c *kb.Cond, reached float64) float64 {
	var bound relation.Columns
	for i, arg := range d.memory.Terms.Args(c.Atom) {
		known := true
		d.memory.Terms.EachVariable(arg, func(slot int) { known = known && d.bound[slot] })
		if known {
			bound = bound.With(i)
		}
	}
	if d.stored(c.Pred) == nil && d.strata[c.Pred.Group] == nil && d.pays(c, bound, reached) && d.isDerivable(c.Pred.Group) {
		d.budget.Deeper(func() { d.err = d.derive(c.Pred.Group) })
		d.derived = true
	}
	estimate, stored := d.sizes(nil)(c, bound)
	switch {
	case bound.Count() == c.Pred.Arity:
		return 1
	case !stored:
		return answersPerCall
	case c.Recursive:
		return max(estimate.Rows, float64(d.survey(c.Pred.Group).facts))
	}
	return estimate.Rows
}

func (d *decider) pays(c *kb.Cond, bound relation.Columns, reached float64) bool {
	s := d.survey(c.Pred.Group)
	switch {
	case d.Direction != Either || c.Recursive:
		return d.Direction == Forward && !c.Recursive
	case s.consults || c.Pred.Arity == 0:
		return false
	case bound == 0:
		return d.leads || !s.endless // behind a guard, it may never be called at all
	}
	if s.endless || reached < fewCalls {
		return false
	}
	possible := 1.0
	for column := range c.Pred.Arity {
		if bound.Has(column) {
			possible *= max(d.domain(c.Pred, column), 1)
		}
	}
	return reached*callCost >= min(possible, float64(s.facts)) && !d.multiplies(c.Pred, reached)
}

// domain estimates how many different values a column has, from the columns of the facts that its values come from.
func (e *Engine) domain(p *kb.Predicate, column int) float64 {
	s, key := e.survey(p.Group), place{p, column}
	if size, known := s.domains[key]; known {
		return size
	}
	if s.domains == nil {
		s.domains = map[place]float64{}
	}
	s.domains[key] = 0 // a recursive rule adds no values of its own
	facts := e.facts(p)
	size := float64(facts.Len()) / max(facts.FanOut(relation.Columns(0).With(column)), 1)
	for _, r := range p.Rules {
		for _, atom := range positiveAtoms(r.Body) {
			v := e.memory.Terms.Args(r.Head)[column]
			if from := slices.Index(e.memory.Terms.Args(atom.Atom), v); from >= 0 && v.IsVariable() {
				e.budget.Deeper(func() { size = max(size, e.domain(atom.Pred, from)) })
			}
		}
	}
	s.domains[key] = size
	return size
}

// multiplies reports whether a rule of p joins conditions that share no variable into far more rows than the calls would visit.
func (d *decider) multiplies(p *kb.Predicate, calls float64) bool {
	return slices.ContainsFunc(p.Rules, func(r *kb.Rule) bool {
		planned, _ := d.backward.Planner().Join(d.memory.Terms, r, r.Body, nil, d.sizes(nil))
		seen, rows, scans := map[int]bool{}, 1.0, 0
		for _, c := range planned.Args {
			if c.Kind == kb.Atom && len(c.Vars) > 0 && !slices.ContainsFunc(c.Vars, func(slot int) bool { return seen[slot] }) {
				rows, scans = rows*float64(max(d.survey(c.Pred.Group).facts, 1)), scans+1
			}
			for _, slot := range c.Vars {
				seen[slot] = true
			}
		}
		return scans > 1 && rows > callCost*calls
	})
}

// maxClauses is the most rules that a call tries one by one. The evaluator has an index for more.
const maxClauses = 32

// callable plans the rules of p for a call, if they can all run on ground terms.
func (e *Engine) callable(p *kb.Predicate, bound relation.Columns) []*kb.Cond {
	if p.Graded || e.loops[p.Group] || len(p.Rules) > maxClauses {
		return nil
	}
	var bodies []*kb.Cond
	for _, r := range p.Rules {
		body, ground, err := e.plan(r, r.Body, e.boundBy(r, e.memory.Terms.Args(r.Head), bound), nil)
		if !ground || err != nil {
			return nil // the evaluator will meet the same error, if it matters
		}
		bodies = append(bodies, body)
	}
	return bodies
}

// boundBy says which variables of r stand in some columns of a pattern.
func (e *Engine) boundBy(r *kb.Rule, pattern []term.Value, columns relation.Columns) []bool {
	bound := make([]bool, len(r.Vars))
	for i, arg := range pattern {
		if columns.Has(i) || columns == everyColumn {
			e.memory.Terms.EachVariable(arg, func(slot int) { bound[slot] = true })
		}
	}
	return bound
}

const everyColumn = ^relation.Columns(0)
