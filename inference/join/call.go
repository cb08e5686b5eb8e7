package join

import (
	"slices"

	"example.com/forwhy/inference/budget"
	"example.com/forwhy/kb"
	"example.com/forwhy/kb/relation"
	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

// A procedure answers calls to one predicate with the same arguments bound: backward chaining on ground terms.
//
// One that only walks down a term passes each answer on as it comes. Any other
// remembers its answers, so that nothing is proved twice. If it meets a call
// that it is still answering, that takes real tabling, and the run ends with a Loop.
type procedure struct {
	callPattern
	bodies  []*kb.Cond
	streams bool

	clauses []step // compiled at the first call
	size    int    // of a frame, which starts with the arguments

	calls   *relation.Table
	spans   []span // by call
	answers []term.Value
}

type callPattern struct {
	pred  *kb.Predicate
	bound relation.Columns
}

// A span says where the answers to a call lie, and how many there are: -1 while it is being answered.
type span struct{ start, count int32 }

// A Loop is the error of a call that leads back to itself.
type Loop struct{ Pred *kb.Predicate }

func (l *Loop) Error() string { return l.Pred.Name + " calls itself" }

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
		p.streams = p.descends(m.Memory.Terms)
	}
	if m.procedures == nil {
		m.procedures = map[callPattern]*procedure{}
	}
	m.procedures[pattern] = p
	return p
}

// descends reports whether the procedure's one recursive call is on a strict part
// of a bound argument, with nothing beside it that could multiply the work.
func (p *procedure) descends(terms *term.Table) bool {
	recursive := slices.DeleteFunc(slices.Clone(p.pred.Rules), func(r *kb.Rule) bool { return !r.Recursive })
	if len(recursive) != 1 || len(p.pred.Group.Predicates) > 1 {
		return false
	}
	calls := slices.DeleteFunc(slices.Clone(recursive[0].Body.Args), func(c *kb.Cond) bool {
		return c.Kind == kb.Not || c.Kind == kb.Unless || c.Kind == kb.Compare && c.Op != lang.In
	})
	if len(calls) != 1 || calls[0].Kind != kb.Atom {
		return false
	}
	for i, whole := range terms.Args(recursive[0].Head) {
		part, inside := terms.Args(calls[0].Atom)[i], false
		terms.EachVariable(whole, func(slot int) { inside = inside || term.Variable(slot) == part })
		if p.bound.Has(i) && whole.IsCompound() && inside {
			return true
		}
	}
	return false
}

func (m *Machine) compileProcedure(p *procedure) {
	p.size = p.pred.Arity
	finish := func(c *compiler, clause step) {
		p.clauses, p.size = append(p.clauses, clause), max(p.size, c.size)
		for _, s := range c.scans {
			s.prime(false)
		}
	}
	if facts := m.Host.Stated(p.pred); facts.Len() > 0 {
		head := make([]term.Value, p.pred.Arity)
		for i := range head {
			head[i] = term.Variable(i)
		}
		c := m.newCompiler(&kb.Rule{Vars: make([]kb.Var, len(head))}, len(head))
		finish(c, c.clause(p, head, func(next func() step) step { return c.scan(head, Source{Relation: facts}, false, next) }))
	}
	for i, r := range p.pred.Rules {
		c := m.newCompiler(r, p.pred.Arity)
		finish(c, c.clause(p, c.terms.Args(r.Head), func(next func() step) step { return c.sequence(p.bodies[i].Args, false, next) }))
	}
}

// clause compiles one way to answer a call: matching the bound arguments, a body, and giving the others.
func (c *compiler) clause(p *procedure, head []term.Value, body func(next func() step) step) step {
	var aliased relation.Columns
	for i, arg := range head {
		if p.bound.Has(i) && arg.IsVariable() && !c.bound[arg.Slot()] {
			c.register[arg.Slot()], c.bound[arg.Slot()], aliased = i, true, aliased.With(i)
		}
	}
	moves, checks := c.unpack(head, func(i int) bool { return p.bound.Has(i) && !aliased.Has(i) })
	rest := body(func() step { return c.answer(p, head) })
	if len(moves) == 0 && len(checks) == 1 {
		only := checks[0]
		return func(f *frame) bool { return !only.match(f, f.r[only.column]) || rest(f) }
	}
	return func(f *frame) bool { return !fit(f, f.r, moves, checks) || rest(f) }
}

func (c *compiler) answer(p *procedure, head []term.Value) step {
	var results []operand
	var loads []load
	for i, arg := range head {
		if !p.bound.Has(i) {
			results, loads = append(results, c.operand(arg)), append(loads, load{i, c.operand(arg)})
		}
	}
	switch {
	case !p.streams:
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
		for i := range loads {
			f.r[loads[i].column] = loads[i].get(f)
		}
		return f.resume(f)
	}
}

// enter takes a frame for a call, with the bound arguments in it.
func (m *Machine) enter(p *procedure, caller *frame, loads []load) *frame {
	if p.clauses == nil {
		m.compileProcedure(p)
	}
	if m.depth == len(m.frames) {
		m.frames = append(m.frames, &frame{grade: 1})
	}
	f := m.frames[m.depth]
	if m.depth++; len(f.r) < p.size {
		f.r = make([]term.Value, p.size)
	}
	for i := range loads {
		f.r[loads[i].column] = loads[i].get(caller)
	}
	return f
}

// run tries each clause in the frame, and then leaves it.
func (m *Machine) run(p *procedure, f *frame) bool {
	ok := m.Budget.Tick()
	if m.Budget.Descend() {
		ok = ok && m.runOnNewStack(p, f)
	} else {
		for i := 0; ok && i < len(p.clauses); i++ {
			ok = p.clauses[i](f)
		}
	}
	m.Budget.Ascend()
	m.depth--
	if !ok && p.pred.Group.Recursive && m.Budget.Stopped() {
		m.Budget.Blame(p.pred.Rules[max(0, slices.IndexFunc(p.pred.Rules, func(r *kb.Rule) bool { return r.Recursive }))].Suspicion)
	}
	return ok
}

func (m *Machine) runOnNewStack(p *procedure, f *frame) (ok bool) {
	budget.OnNewStack(func() { ok = !slices.ContainsFunc(p.clauses, func(clause step) bool { return !clause(f) }) })
	return ok
}

func (c *compiler) call(atom *kb.Cond, next func() step) step {
	m, args := c.Machine, c.terms.Args(atom.Atom)
	pattern := callPattern{pred: atom.Pred}
	var loads []load
	var free []term.Value
	for i, arg := range args {
		if i < relation.MaxColumns && c.isBound(arg) {
			pattern.bound, loads = pattern.bound.With(i), append(loads, load{i, c.operand(arg)})
		} else {
			free = append(free, arg)
		}
	}
	p := m.procedure(pattern)
	if p == nil {
		return c.delegate(atom, next)
	}
	c.serial = true
	if !p.streams {
		moves, checks := c.unpack(free, nil)
		return m.recall(p, loads, moves, checks, next())
	}
	moves, checks := c.unpack(args, func(i int) bool { return !pattern.bound.Has(i) })
	rest := next()
	if len(loads) == len(args) {
		return func(f *frame) bool {
			callee := m.enter(p, f, loads)
			callee.found = false
			return m.run(p, callee) && (!callee.found || rest(f))
		}
	}
	resume := func(callee *frame) bool { return !fit(callee.caller, callee.r, moves, checks) || rest(callee.caller) }
	return func(f *frame) bool {
		callee := m.enter(p, f, loads)
		callee.caller, callee.resume = f, resume
		return m.run(p, callee)
	}
}

// recall makes the step for a call whose answers are remembered.
func (m *Machine) recall(p *procedure, loads []load, moves []move, checks []check, next step) step {
	key, width := make([]term.Value, len(loads)), p.pred.Arity-len(loads)
	return func(f *frame) bool {
		for i := range loads {
			key[i] = loads[i].get(f)
		}
		id, isNew := p.calls.Insert(key)
		if isNew {
			p.spans = append(p.spans, span{count: -1})
			callee, found := m.enter(p, f, nil), m.takeBag(width)
			for i := range loads {
				callee.r[loads[i].column] = key[i]
			}
			if callee.into = found; !m.run(p, callee) {
				return false
			}
			p.spans[id], p.answers = span{int32(len(p.answers)), int32(len(found.grades))}, append(p.answers, found.words...)
			m.giveBack(found)
		}
		s := p.spans[id]
		if s.count < 0 {
			return m.fail(&Loop{p.pred})
		}
		for i := range int(s.count) {
			if !m.Budget.Tick() || fit(f, p.answers[int(s.start)+i*width:], moves, checks) && !next(f) {
				return false
			}
		}
		return true
	}
}
