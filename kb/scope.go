package kb

import (
	"slices"

	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

// settle completes a rule once every predicate's group is known: it decides
// which variables are local, adds the Range conditions for instances that
// nothing binds, and gives each recursive "or" its predicate.
func (c *compiler) settle(r *Rule) {
	var g *Group
	if r.Pred != nil {
		g = r.Pred.Group
	}
	if r.Recursive {
		r.Body = liftRecursiveReads(r.Body)
	}
	s := scoper{compiler: c, rule: r, total: make([]int, len(r.Vars)), ranged: map[int]bool{}}
	eachVariable(c.terms, r.Body, true, func(slot int) { s.total[slot]++ })
	c.terms.EachVariable(r.Head, func(slot int) { s.total[slot]++ })
	c.terms.EachVariable(r.Value, func(slot int) { s.total[slot]++ })
	if r.Pred != nil && r.Pred.Param != nil {
		// A call always says which instance it is about.
		s.eachArgument(r.Pred, r.Head, func(slot int, arg Argument) { s.ranged[slot] = arg.Context != nil })
	}
	r.Body = s.scope(r.Body, true)
	if c.markTraits(r.Body, g); r.Recursive {
		c.nameAlternatives(r, r.Body)
	}
}

// liftRecursiveReads turns the parameters that a comparison reads from its own
// group into conditions before it, since their values are not final when it is judged.
func liftRecursiveReads(c *Cond) *Cond {
	if !c.Recursive || c.Kind == Atom {
		return c
	}
	if c.Kind == Compare {
		reads := slices.DeleteFunc(slices.Clone(c.Args), func(read *Cond) bool { return !read.Recursive })
		c.Args = slices.DeleteFunc(c.Args, func(read *Cond) bool { return read.Recursive })
		for _, side := range []*Expr{c.Left, c.Right} {
			side.EachTerm(func(e *Expr) {
				if slices.Contains(reads, e.Read) {
					e.Read = nil
				}
			})
		}
		return conjunction(c.Pos, append(reads, c)...)
	}
	for i, arg := range c.Args {
		c.Args[i] = liftRecursiveReads(arg)
	}
	if c.Kind == And {
		return conjunction(c.Pos, c.Args...)
	}
	return c
}

func (c *compiler) nameAlternatives(r *Rule, cond *Cond) {
	if !cond.Recursive {
		return
	}
	for _, arg := range cond.Args {
		c.nameAlternatives(r, arg)
	}
	if cond.Kind != Or {
		return
	}
	p := c.addHidden(len(cond.Vars))
	p.Group, p.Traits = r.Pred.Group, r.Pred.Traits
	vars := make([]term.Value, len(cond.Vars))
	for i, slot := range cond.Vars {
		vars[i] = term.Variable(slot)
	}
	cond.Pred, cond.Atom = p, c.terms.Compound(p.Symbol, vars...)
	for _, arg := range cond.Args {
		body := conjunction(arg.Pos, arg)
		c.markTraits(body, p.Group)
		c.addRule(&Rule{
			Kind: Branch, Name: r.Name, Pos: r.Pos, Source: r.Source,
			Pred: p, Head: cond.Atom, CF: 1, Body: body, Vars: r.Vars, Recursive: true,
		})
	}
}

// eachVariable visits each occurrence of a variable in c, and with deep those in the conditions inside it too.
func eachVariable(terms *term.Table, c *Cond, deep bool, visit func(slot int)) {
	if c.Kind == Atom || c.Kind == Aggregate {
		terms.EachVariable(c.Atom, visit)
		terms.EachVariable(c.Value, visit)
	}
	if c.Kind == Compare {
		for _, side := range [...]*Expr{c.Left, c.Right} {
			side.EachTerm(func(e *Expr) { terms.EachVariable(e.Term, visit) })
		}
	}
	if deep {
		for _, arg := range c.Args {
			eachVariable(terms, arg, true, visit)
		}
	}
}

// eachOutside visits the variables of c that stand outside its negations and aggregates.
func eachOutside(terms *term.Table, c *Cond, visit func(slot int)) {
	if c.Kind == Not && c.Op != lang.NotEqual || c.Kind == Unless || c.Kind == Aggregate {
		return
	}
	eachVariable(terms, c, false, visit)
	for _, arg := range c.Args {
		eachOutside(terms, arg, visit)
	}
}

// A scoper works out, for one rule, where each variable belongs.
type scoper struct {
	*compiler
	rule   *Rule
	total  []int        // by slot: how often the variable occurs in the whole rule
	ranged map[int]bool // the variables that need no further Range
}

// scope fills in Vars and Needs throughout c. If c encloses, it is where its own variables come into being.
func (s *scoper) scope(c *Cond, encloses bool) *Cond {
	if c.Vars != nil {
		return c // the rows of a table share conditions, which the first row to use them has settled
	}
	if c.Kind == Aggregate {
		s.scopeAggregate(c)
	}
	for i, arg := range c.Args {
		c.Args[i] = s.scope(arg, c.Kind == Or || c.Kind == Unless || c.Kind == Not && c.Op != lang.NotEqual)
	}
	var occurrences []int
	eachVariable(s.terms, c, true, func(slot int) { occurrences = append(occurrences, slot) })
	slices.Sort(occurrences)
	var locals []int
	c.Vars = []int{}
	for len(occurrences) > 0 {
		slot, n := occurrences[0], 1
		for n < len(occurrences) && occurrences[n] == slot {
			n++
		}
		if occurrences = occurrences[n:]; n < s.total[slot] || s.neverLocal(c, slot) {
			c.Vars = append(c.Vars, slot)
		} else {
			locals = append(locals, slot)
		}
	}
	s.markNeeds(c)
	if encloses {
		return s.addRanges(c, locals)
	}
	return c
}

// scopeAggregate scopes an aggregate's condition. Its own variables tell its
// solutions apart, so they count as shared all through it.
func (s *scoper) scopeAggregate(c *Cond) {
	eachOutside(s.terms, c.Args[0], func(slot int) {
		if !s.rule.Vars[slot].Hidden && !slices.Contains(c.Locals, slot) && s.occurrences(c, slot) == s.total[slot] {
			c.Locals = append(c.Locals, slot)
		}
	})
	for _, slot := range c.Locals {
		s.total[slot]++
	}
	c.Args[0] = s.addRanges(s.scope(c.Args[0], false), c.Locals)
	for _, slot := range c.Locals {
		s.total[slot]--
	}
}

// neverLocal reports whether a variable that occurs only in c must still be bound from outside it.
func (s *scoper) neverLocal(c *Cond, slot int) bool {
	switch {
	case c.Kind == Atom:
		return true
	case c.Kind == Compare || c.Kind == Known || c.Op == lang.NotEqual:
		found := false
		eachOutside(s.terms, c, func(other int) { found = found || other == slot })
		v := s.rule.Vars[slot]
		return found && !v.Hidden && v.Name != "_"
	}
	return false
}

func (s *scoper) markNeeds(c *Cond) {
	need := func(slot int) {
		if !slices.Contains(c.Needs, slot) {
			c.Needs = append(c.Needs, slot)
		}
	}
	switch c.Kind {
	case Not, Unless, Known:
		c.Needs = c.Vars
	case Atom:
		if c.Pred.Function != nil || c.Pred.Param != nil {
			s.terms.EachVariable(c.Atom, need)
		}
	case Aggregate:
		c.Needs = slices.DeleteFunc(slices.Clone(c.Vars), func(slot int) bool { return slot == c.Value.Slot() })
	case Compare:
		for _, read := range c.Args {
			for _, slot := range read.Needs {
				need(slot)
			}
		}
		s.markSide(c, c.Left, c.Op == lang.Equal || c.Op == lang.In, need)
		s.markSide(c, c.Right, c.Op == lang.Equal, need)
	}
}

// markSide marks what one side of a comparison needs. A term that is unified needs nothing, nor does _ beside !=.
func (s *scoper) markSide(c *Cond, side *Expr, unified bool, need func(slot int)) {
	side.EachTerm(func(e *Expr) {
		if e.Read != nil || e == side && unified {
			return
		}
		s.terms.EachVariable(e.Term, func(slot int) {
			if e != side || c.Op != lang.NotEqual || s.rule.Vars[slot].Name != "_" {
				need(slot)
			}
		})
	})
}

func (s *scoper) eachArgument(p *Predicate, atom term.Value, visit func(slot int, arg Argument)) {
	for i, v := range s.terms.Args(atom) {
		if v.IsVariable() {
			visit(v.Slot(), p.Param.Args[i])
		}
	}
}

// addRanges puts a Range before c for each of its own variables that is a
// parameter's argument, and that nothing in c binds.
func (s *scoper) addRanges(c *Cond, locals []int) *Cond {
	top := c == s.rule.Body
	var ranges []*Cond
	c.Walk(func(test *Cond) {
		if test.Kind != Atom || test.Pred.Param == nil {
			return
		}
		s.eachArgument(test.Pred, test.Atom, func(slot int, arg Argument) {
			own := top || slices.Contains(locals, slot) || c.Kind == Atom && s.occurrences(c, slot) == s.total[slot]
			if s.ranged[slot] || !own {
				return
			}
			s.ranged[slot] = true
			if s.binds(c, slot) {
				return
			}
			if over := s.domain(c, test, slot, arg); over != nil {
				eachVariable(s.terms, over, false, func(slot int) { over.Vars = append(over.Vars, slot) })
				ranges = append(ranges, &Cond{Kind: Range, Pos: test.Pos, Args: []*Cond{over}, Vars: over.Vars, Needs: []int{slot}, Hidden: true})
			}
		})
	})
	if len(ranges) == 0 {
		return c
	}
	and := conjunction(c.Pos, append(ranges, c)...)
	and.Vars = c.Vars
	return and
}

func (s *scoper) occurrences(c *Cond, slot int) int {
	n := 0
	eachVariable(s.terms, c, true, func(other int) {
		if other == slot {
			n++
		}
	})
	return n
}

// domain returns the condition whose solutions a variable ranges over: the
// instances of its context or, where a comparison reads a parameter, whatever has a value.
func (s *scoper) domain(scope, test *Cond, slot int, arg Argument) *Cond {
	if arg.Context != nil {
		return contextAtom(s.terms, arg.Context, term.Variable(slot), s.newVariable(), test.Pos)
	}
	reads := func(c *Cond) bool { return c.Kind == Compare && slices.Contains(c.Args, test) }
	if !reads(scope) && (scope.Kind != And || !slices.ContainsFunc(scope.Args, reads)) {
		return nil
	}
	return &Cond{Kind: Atom, Pos: test.Pos, Pred: test.Pred, Atom: test.Atom, Value: s.newVariable(), Needs: test.Needs, Hidden: true}
}

func (s *scoper) newVariable() term.Value {
	s.rule.Vars = append(slices.Clip(s.rule.Vars), Var{"_", true})
	s.total = append(s.total, 1)
	return term.Variable(len(s.rule.Vars) - 1)
}

// binds reports whether every solution of c gives a variable its value, other than as a parameter's argument.
func (s *scoper) binds(c *Cond, slot int) bool {
	found := false
	look := func(other int) { found = found || other == slot }
	bound := func(arg *Cond) bool { return s.binds(arg, slot) }
	switch {
	case c.Kind == And:
		return slices.ContainsFunc(c.Args, bound)
	case c.Kind == Or:
		return !slices.ContainsFunc(c.Args, func(arg *Cond) bool { return !bound(arg) })
	case c.Kind == Atom && c.Pred.Param != nil:
		s.terms.EachVariable(c.Value, look)
	case c.Kind == Atom || c.Kind == Compare:
		eachVariable(s.terms, c, false, look)
	}
	return found && !slices.Contains(c.Needs, slot)
}
