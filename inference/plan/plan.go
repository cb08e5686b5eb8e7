// Package plan is the join planner that every engine shares.
//
// A plan is a rule's body with the operands of each "and" put in the order to
// run them, for one choice of the head's arguments that the caller binds. The
// planner is greedy: tests as soon as their variables are bound, then the atom
// that the bound variables narrow the most.
//
// Only pure conditions move forward. One that asks a question, or that could
// raise an error or run on for ever, stays behind all that is written to its
// left, since the author may have put a guard there. It is passed only while it
// waits for a variable.
//
// Whether a call can run at all with some arguments free, and which arguments
// it then binds, is its Mode. Modes of recursive predicates are found by
// assuming the best and weakening the assumption until it confirms itself.
package plan

import (
	"slices"
	"sync"
	"sync/atomic"

	"example.com/forwhy/kb"
	"example.com/forwhy/kb/relation"
	"example.com/forwhy/lang/term"
)

// A Planner plans the rules of one Base, and may be shared by its sessions.
type Planner struct {
	plans []atomic.Pointer[[]*Plan] // by rule

	mutex sync.Mutex
	modes map[call]Mode
	log   []call // the modes in the order they were first wanted
}

// A Plan is a rule's body in running order.
type Plan struct {
	Body *kb.Cond
	Mode

	bound relation.Columns
}

// A Mode says what is sure about a call or a rule, given which arguments are bound.
type Mode struct {
	Safe   bool             // no condition is left waiting for a variable
	Ground relation.Columns // the arguments that are bound afterwards
}

type call struct {
	pred  *kb.Predicate
	bound relation.Columns
}

const everything = ^relation.Columns(0)

// New returns a planner for a Base.
func New(base *kb.Base) *Planner {
	return &Planner{plans: make([]atomic.Pointer[[]*Plan], len(base.Rules)), modes: map[call]Mode{}}
}

// Rule returns the plan for r when the given arguments of its head are ground.
func (p *Planner) Rule(terms *term.Table, r *kb.Rule, bound relation.Columns) *Plan {
	var known []*Plan
	if r.ID >= 0 {
		if all := p.plans[r.ID].Load(); all != nil {
			known = *all
		}
	}
	for _, plan := range known {
		if plan.bound == bound {
			return plan
		}
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	plan := p.rule(terms, r, bound)
	if r.ID >= 0 {
		known = append(slices.Clip(known), plan)
		p.plans[r.ID].Store(&known)
	}
	return plan
}

func (p *Planner) rule(terms *term.Table, r *kb.Rule, bound relation.Columns) *Plan {
	o := &orderer{planner: p, terms: terms}
	ground := make(variables, len(r.Vars))
	head := terms.Args(r.Head)
	for i, arg := range head {
		if bound.Has(i) {
			ground.bind(terms, arg)
		}
	}
	body, safe := o.order(r.Body, ground)
	return &Plan{Body: body, Mode: Mode{safe, ground.columns(terms, head) | everything<<len(head)}, bound: bound}
}

// Sizes estimates an atom with some columns bound. It reports false for a predicate that is not stored but called.
type Sizes func(atom *kb.Cond, bound relation.Columns) (estimate Estimate, stored bool)

// An Estimate says how many rows fit an atom, and how many must be put into an index to find them.
type Estimate struct{ Rows, Indexed float64 }

// Join plans a condition of r over stored relations, given which variables are
// bound. It reports whether every step, and the head, is then left with no unbound variable.
func (p *Planner) Join(terms *term.Table, r *kb.Rule, c *kb.Cond, bound []bool, sizes Sizes) (*kb.Cond, bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	o := &orderer{planner: p, terms: terms, sizes: sizes}
	ground := make(variables, len(r.Vars))
	copy(ground, bound)
	if !slices.Contains(ground, true) {
		c = o.lead(c, r)
	}
	body, safe := o.order(c, ground)
	return body, safe && ground.covers(terms, r.Head) && ground.covers(terms, r.Value)
}

// mode is what holds of a call to pred, whichever rule answers it.
func (p *Planner) mode(terms *term.Table, pred *kb.Predicate, bound relation.Columns) Mode {
	best := Mode{true, everything}
	if len(pred.Rules) == 0 || pred.Param != nil {
		return best
	}
	key := call{pred, bound}
	if m, ok := p.modes[key]; ok {
		return m
	}
	p.log = append(p.log, key)
	for since := len(p.log); ; {
		p.modes[key] = best
		found := best
		for _, r := range pred.Rules {
			m := p.rule(terms, r, bound).Mode
			found = Mode{found.Safe && m.Safe, found.Ground & m.Ground}
		}
		if p.modes[key] = found; found == best || !pred.Group.Recursive {
			return found
		}
		// What was worked out meanwhile in this group rested on too good an assumption.
		for _, later := range p.log[since:] {
			if later.pred.Group == pred.Group {
				delete(p.modes, later)
			}
		}
		p.log, best = p.log[:since], found
	}
}

// variables says, by slot, which variables of a rule are ground.
type variables []bool

func (g variables) bind(terms *term.Table, v term.Value) {
	terms.EachVariable(v, func(slot int) { g[slot] = true })
}

func (g variables) all(slots []int) bool {
	return !slices.ContainsFunc(slots, func(slot int) bool { return !g[slot] })
}

func (g variables) covers(terms *term.Table, v term.Value) bool {
	ground := true
	terms.EachVariable(v, func(slot int) { ground = ground && g[slot] })
	return ground
}

func (g variables) columns(terms *term.Table, args []term.Value) relation.Columns {
	var c relation.Columns
	for i, arg := range args {
		if g.covers(terms, arg) {
			c = c.With(i)
		}
	}
	return c
}
