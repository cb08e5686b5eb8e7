package join

import (
	"math/bits"

	"example.com/forwhy/kb"
	"example.com/forwhy/kb/relation"
	"example.com/forwhy/lang/term"
)

// A procedure answers calls to one predicate with the same arguments bound: backward chaining on ground terms.
// If it meets a call that it is still answering, that takes real tabling, and the run ends with a Loop.
type procedure struct {
	callPattern
	bodies []*kb.Cond
	shape  shape

	// These are compiled at the first call. The rules that are run by the shape, and not by a call, come last.
	clauses, feedback []clause
	compiled          bool
	size              int // of a frame, which starts with the arguments

	calls   *relation.Table
	spans   []span // by call
	answers []term.Value
}

type callPattern struct {
	pred  *kb.Predicate
	bound relation.Columns
}

// A clause is one way to answer a call. Most are ruled out by one argument, which is tested without calling anything.
type clause struct {
	column  int // or -1
	functor term.Value
	arity   int
	moves   []move // from that argument's own arguments
	rest    step
}

// Forget drops what the machine remembers of calls. It reports whether any program makes calls, and so must be compiled again.
func (m *Machine) Forget() bool {
	made := len(m.procedures) > 0
	m.procedures = nil
	return made
}

func (m *Machine) procedure(pattern callPattern) *procedure {
	p, known := m.procedures[pattern]
	if known {
		return p
	}
	if bodies := m.Host.Callable(pattern.pred, pattern.bound); bodies != nil {
		p = &procedure{callPattern: pattern, bodies: bodies, calls: relation.New(pattern.bound.Count())}
		p.shape = p.findShape(m.Memory.Terms)
	}
	if m.procedures == nil {
		m.procedures = map[callPattern]*procedure{}
	}
	m.procedures[pattern] = p
	return p
}

func (m *Machine) compileProcedure(p *procedure) {
	p.clauses, p.feedback, p.compiled, p.size = nil, nil, true, p.pred.Arity+1
	add := func(list *[]clause, r *kb.Rule, head []term.Value, body func(c *compiler) step) {
		c := m.newCompiler(r, p.pred.Arity)
		c.bulk = p.shape == leftLinear || p.shape == rightLinear
		*list = append(*list, c.clause(p, head, func() step { return body(c) }))
		p.size = max(p.size, c.size)
		for _, s := range c.scans {
			s.prime(false, 0, 1)
		}
	}
	if facts := m.Host.Stated(p.pred); facts.Len() > 0 {
		head := make([]term.Value, p.pred.Arity)
		for i := range head {
			head[i] = term.Variable(i)
		}
		add(&p.clauses, &kb.Rule{Vars: make([]kb.Var, len(head))}, head, func(c *compiler) step {
			return c.scan(head, Source{Relation: facts}, false, func() step { return c.answer(p, head) })
		})
	}
	for _, recursive := range []bool{false, true} {
		for i, r := range p.pred.Rules {
			list := &p.clauses
			if r.Recursive && p.shape == leftLinear {
				list = &p.feedback
			}
			if r.Recursive == recursive {
				add(list, r, m.Memory.Terms.Args(r.Head), func(c *compiler) step { return c.body(p, p.bodies[i].Args) })
			}
		}
	}
}

// clause compiles the matching of a call's bound arguments against a head, and then the body.
func (c *compiler) clause(p *procedure, head []term.Value, body func() step) clause {
	cl, done := clause{column: -1}, ^p.bound
	for i, arg := range head {
		if p.bound.Has(i) && arg.IsVariable() && !c.bound[arg.Slot()] {
			c.register[arg.Slot()], c.bound[arg.Slot()], done = i, true, done.With(i)
		}
	}
	var inner []check
	for i, arg := range head {
		if functor, args := c.terms.Split(arg); cl.column < 0 && p.bound.Has(i) && !arg.IsVariable() {
			cl.column, cl.functor, cl.arity, done = i, functor, len(args), done.With(i)
			cl.moves, inner = c.unpack(args, nil)
		}
	}
	moves, checks := c.unpack(head, func(i int) bool { return p.bound.Has(i) && !done.Has(i) })
	if cl.rest = body(); len(inner)+len(moves)+len(checks) > 0 {
		terms, column, rest := c.terms, cl.column, cl.rest
		cl.rest = func(f *frame) bool {
			return len(inner) > 0 && !fit(f, terms.Args(f.r[column]), nil, inner) || !fit(f, f.r, moves, checks) || rest(f)
		}
	}
	return cl
}

// try runs each clause that fits the arguments in a frame.
func (m *Machine) try(clauses []clause, f *frame) bool {
	for i := range clauses {
		c := &clauses[i]
		if c.column >= 0 && c.arity == 0 {
			if f.r[c.column] != c.functor {
				continue
			}
		} else if c.column >= 0 {
			functor, args := m.Memory.Terms.Split(f.r[c.column])
			if functor != c.functor || len(args) != c.arity {
				continue
			}
			for _, m := range c.moves {
				f.r[m.register] = args[m.column]
			}
		}
		if !c.rest(f) {
			return false
		}
	}
	return true
}

// split divides the arguments of a call into those that are bound and the others.
func (p *procedure) split(args []term.Value) (bound, free []term.Value) {
	for i, arg := range args {
		if p.bound.Has(i) {
			bound = append(bound, arg)
		} else {
			free = append(free, arg)
		}
	}
	return bound, free
}

// place puts the bound arguments of a call into a frame.
func (p *procedure) place(f *frame, inputs []term.Value) {
	for rest := uint64(p.bound); rest != 0; rest, inputs = rest&(rest-1), inputs[1:] {
		f.r[bits.TrailingZeros64(rest)] = inputs[0]
	}
}

// body compiles a rule's conditions, and what the procedure's shape does with a solution.
func (c *compiler) body(p *procedure, conds []*kb.Cond) step {
	answer := func() step { return c.answer(p, c.terms.Args(c.rule.Head)) }
	switch {
	case !c.rule.Recursive || p.shape == general:
	case p.shape == leftLinear:
		_, free := p.split(c.terms.Args(conds[0].Atom))
		moves, checks := c.unpack(free, nil)
		rest := c.sequence(conds[1:], false, answer)
		return func(f *frame) bool { return !fit(f, f.fed, moves, checks) || rest(f) }
	case p.shape == rightLinear || p.passesOn(c.terms, c.rule, conds):
		return c.sequence(conds[:len(conds)-1], false, func() step { return c.passOn(p, conds[len(conds)-1]) })
	}
	return c.sequence(conds, false, answer)
}

// passOn compiles a last call whose answers are the rule's own. A descent makes it in the same frame.
func (c *compiler) passOn(p *procedure, call *kb.Cond) step {
	bound, _ := p.split(c.terms.Args(call.Atom))
	operands, inputs := c.operands(bound), make([]term.Value, len(bound))
	if loads, ok := p.inPlace(operands); ok && p.shape == descending {
		return func(f *frame) bool {
			for _, m := range loads {
				f.r[m.column] = f.r[m.register]
			}
			f.again = true
			return true
		}
	}
	return func(f *frame) bool {
		if fill(inputs, operands, f); p.shape == descending {
			p.place(f, inputs)
			f.again = true
		} else {
			f.agenda.Add(inputs)
		}
		return true
	}
}

// inPlace returns the copies that put a call's arguments where the frame's own are, if none of them overwrites another's source.
func (p *procedure) inPlace(operands []operand) (moves []move, ok bool) {
	for column := range p.pred.Arity {
		if !p.bound.Has(column) {
			continue
		}
		o := operands[0]
		if operands = operands[1:]; !o.isRegister() || o.register < p.pred.Arity && o.register != column {
			return nil, false
		} else if o.register != column {
			moves = append(moves, move{column, o.register})
		}
	}
	return moves, true
}

func (c *compiler) answer(p *procedure, head []term.Value) step {
	_, free := p.split(head)
	results := c.operands(free)
	switch {
	case p.shape != descending:
		return func(f *frame) bool {
			f.into.gather(f, results)
			return true
		}
	case len(results) == 0:
		return func(f *frame) bool {
			f.found = true
			return true
		}
	}
	return func(f *frame) bool {
		fill(f.results[:len(results)], results, f)
		return f.resume(f)
	}
}
