package plan

import (
	"slices"

	"example.com/forwhy/kb"
	"example.com/forwhy/kb/relation"
	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

// An orderer plans the conditions of one rule.
type orderer struct {
	planner *Planner
	terms   *term.Table
	sizes   Sizes             // set for a join, which takes only ground terms: then nothing else is safe
	leader  *kb.Cond          // the atom to scan first
	tried   map[trial]outcome // so that trying out nested conditions is not exponential
}

type trial struct {
	cond   *kb.Cond
	ground string
}

// An outcome is a condition in running order, whether it is safe, and which of its variables it leaves ground.
type outcome struct {
	cond  *kb.Cond
	safe  bool
	binds []int
}

// order plans c, marks in ground what it binds, and reports whether it is safe.
func (o *orderer) order(c *kb.Cond, ground variables) (*kb.Cond, bool) {
	switch c.Kind {
	case kb.And:
		return o.conjunction(c, ground)
	case kb.Atom:
		return c, o.atom(c, ground)
	}
	out := o.try(c, ground)
	for _, slot := range out.binds {
		ground[slot] = true
	}
	return out.cond, out.safe
}

func (o *orderer) atom(c *kb.Cond, ground variables) bool {
	args := o.terms.Args(c.Atom)
	safe := c.Pred.Function == nil || ground.all(c.Needs)
	mode := o.mode(c, ground.columns(o.terms, args))
	for i, arg := range args {
		if mode.Ground.Has(i) || mode.Ground == everything {
			ground.bind(o.terms, arg)
		}
	}
	ground.bind(o.terms, c.Value)
	return safe && mode.Safe && (o.sizes == nil || ground.all(c.Vars))
}

func (o *orderer) mode(c *kb.Cond, bound relation.Columns) Mode {
	if o.isStored(c) {
		return Mode{true, everything}
	}
	return o.planner.mode(o.terms, c.Pred, bound)
}

func (o *orderer) isStored(c *kb.Cond) bool {
	if o.sizes == nil || c.Kind != kb.Atom {
		return false
	}
	_, stored := o.sizes(c, 0)
	return stored
}

// try plans a compound condition without committing to it.
func (o *orderer) try(c *kb.Cond, ground variables) outcome {
	state := make([]byte, len(c.Vars))
	for i, slot := range c.Vars {
		if ground[slot] {
			state[i] = 1
		}
	}
	key := trial{c, string(state)}
	out, ok := o.tried[key]
	if !ok {
		if out = o.compound(c, ground); o.tried == nil {
			o.tried = map[trial]outcome{}
		}
		o.tried[key] = out
	}
	return out
}

func (o *orderer) compound(c *kb.Cond, before variables) outcome {
	out := outcome{safe: c.Kind == kb.Range || before.all(c.Needs)}
	ground := slices.Clone(before)
	for _, slot := range c.Needs {
		ground[slot] = ground[slot] || c.Kind != kb.Range // it will not run until they are
	}
	args := make([]*kb.Cond, len(c.Args))
	if c.Kind == kb.Or {
		out.binds = slices.Clone(c.Vars)
	}
	for i, arg := range c.Args {
		after, safe := slices.Clone(ground), false
		args[i], safe = o.order(arg, after)
		out.safe = out.safe && safe
		out.binds = slices.DeleteFunc(out.binds, func(slot int) bool { return !after[slot] })
		if c.Kind == kb.Aggregate {
			out.safe = out.safe && after.covers(o.terms, c.Atom)
		}
	}
	switch c.Kind {
	case kb.Range:
		out.binds = c.Vars
	case kb.Compare:
		if o.isGround(c.Left, ground) || o.isGround(c.Right, ground) {
			out.binds = c.Vars
		}
	}
	out.cond = withArgs(c, args)
	if o.sizes != nil && (c.Kind == kb.Or || c.Kind == kb.Compare) {
		out.safe = out.safe && len(out.binds) == len(c.Vars)
	}
	return out
}

// isGround reports whether a side of a comparison is ground once what it needs is.
func (o *orderer) isGround(e *kb.Expr, ground variables) bool {
	return !e.IsTerm() || e.Read != nil || ground.covers(o.terms, e.Term)
}

func withArgs(c *kb.Cond, args []*kb.Cond) *kb.Cond {
	if slices.Equal(args, c.Args) {
		return c
	}
	planned := *c
	planned.Args = args
	return &planned
}

func (o *orderer) conjunction(c *kb.Cond, ground variables) (*kb.Cond, bool) {
	waiting := slices.Clone(c.Args)
	args := make([]*kb.Cond, 0, len(waiting))
	allSafe := true
	for len(waiting) > 0 {
		i := o.choose(waiting, ground)
		planned, safe := o.order(waiting[i], ground)
		args, allSafe = append(args, planned), allSafe && safe
		copy(waiting[1:], waiting[:i])
		waiting = waiting[1:]
	}
	return withArgs(c, args), allSafe
}

// Costs rank the conditions that could run next. Those of atoms lie between binding and scanning.
const (
	testing  = 0.0
	binding  = 0.5
	scanning = 1e18
	blocked  = 1e19
)

// choose returns the position of the condition to run next.
func (o *orderer) choose(waiting []*kb.Cond, ground variables) int {
	best, least, firstReady := -1, blocked, -1
	for i, c := range waiting {
		if c == o.leader {
			return i
		}
		pinned := i > 0 && (c.Asks || c.Risky) && !o.isStored(c)
		if pinned && (best >= 0 || firstReady >= 0 && !computes(waiting[firstReady])) {
			continue
		}
		cost := o.cost(c, ground)
		switch {
		case cost == blocked:
		case pinned:
			// Arithmetic goes last of these, since what is waiting may be its guard.
			if firstReady < 0 || !computes(c) {
				firstReady = i
			}
		case cost == testing:
			return i
		case cost < least:
			best, least = i, cost
		}
	}
	switch {
	case best >= 0:
		return best
	case firstReady >= 0:
		return firstReady
	}
	// Nothing is sure to work: unify partial terms, or have a parameter list what it has values for.
	return max(0, slices.IndexFunc(waiting, func(c *kb.Cond) bool {
		return c.Kind == kb.Atom && c.Pred.Param != nil || c.Kind != kb.Atom && c.Kind != kb.Or && ground.all(c.Needs)
	}))
}

func computes(c *kb.Cond) bool { return c.Kind == kb.Compare }

func (o *orderer) cost(c *kb.Cond, ground variables) float64 {
	switch {
	case c.Kind == kb.Range:
		return binding
	case !ground.all(c.Needs):
		return blocked
	case c.Kind == kb.Atom:
		return o.atomCost(c, ground)
	}
	out := o.try(c, ground)
	switch {
	case !out.safe || c.Kind == kb.Compare && len(out.binds) < len(c.Vars):
		return blocked
	case ground.all(c.Vars):
		return testing
	case c.Kind == kb.Compare && c.Op == lang.Equal:
		return binding
	case c.Kind == kb.Compare || slices.ContainsFunc(c.Vars, func(slot int) bool { return ground[slot] }):
		return narrowed
	}
	return scanning
}

// narrowed is the cost of an atom with one argument bound and one free.
const narrowed = 10.0

func (o *orderer) atomCost(c *kb.Cond, ground variables) float64 {
	args := o.terms.Args(c.Atom)
	bound := ground.columns(o.terms, args)
	switch {
	case !o.mode(c, bound).Safe:
		return blocked
	case ground.all(c.Vars):
		return testing
	case c.Pred.Param != nil:
		return binding
	case o.isStored(c):
		estimate, _ := o.sizes(c, bound)
		if bound == 0 {
			return scanning/4 + estimate.Rows*1e6
		}
		return 1 + estimate.Rows
	case bound == 0 && len(c.Pred.Rules) == 0:
		return scanning / 2
	case bound == 0:
		return scanning
	}
	cost := narrowed * float64(max(1, len(args)-bound.Count())) / float64(bound.Count())
	if len(c.Pred.Rules) > 0 {
		cost *= 2 // looking up facts first makes the call narrower
	}
	return cost
}
