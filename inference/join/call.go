package join

import (
	"slices"

	"example.com/forwhy/inference/budget"
	"example.com/forwhy/kb"
	"example.com/forwhy/kb/relation"
	"example.com/forwhy/lang/term"
)

// A Loop is the error of a call that leads back to itself.
type Loop struct{ Pred *kb.Predicate }

func (l *Loop) Error() string { return l.Pred.Name + " calls itself" }

// A span says where the answers to a call lie, and how many there are: -1 while it is being answered.
type span struct{ start, count int32 }

// maxPooled is how many calls of a rightLinear procedure are answered by pooling.
// That shares nothing between them, so later ones go back to remembering each call.
const maxPooled = 16

func (c *compiler) call(atom *kb.Cond, next func() step) step {
	m, args := c.Machine, c.terms.Args(atom.Atom)
	pattern := callPattern{pred: atom.Pred}
	for i, arg := range args {
		if c.isBound(arg) {
			pattern.bound = pattern.bound.With(i)
		}
	}
	p := m.procedure(pattern)
	if p == nil {
		return c.delegate(atom, next)
	}
	c.serial = true
	bound, free := p.split(args)
	operands, inputs := c.operands(bound), make([]term.Value, len(bound))
	moves, checks := c.unpack(free, nil)
	rest := next()
	switch {
	case p.shape != descending:
		return func(f *frame) bool {
			m.ready(p)
			fill(inputs, operands, f)
			answers, ok := m.recall(p, inputs)
			for i := 0; ok && i < int(answers.count); i++ {
				ok = m.Budget.Tick() && (!fit(f, p.answers[int(answers.start)+i*len(free):], moves, checks) || rest(f))
			}
			return ok
		}
	case len(free) == 0:
		return func(f *frame) bool {
			m.ready(p)
			fill(inputs, operands, f)
			callee := m.enter(p, inputs)
			callee.found = false
			return m.run(p, callee) && (!callee.found || rest(f))
		}
	}
	resume := func(callee *frame) bool {
		return !fit(callee.caller, callee.results, moves, checks) || rest(callee.caller)
	}
	return func(f *frame) bool {
		m.ready(p)
		fill(inputs, operands, f)
		callee := m.enter(p, inputs)
		callee.caller, callee.resume = f, resume
		return m.run(p, callee)
	}
}

// ready compiles a procedure if need be. That may derive relations, and so run any other step.
func (m *Machine) ready(p *procedure) {
	if !p.compiled {
		m.compileProcedure(p)
	}
}

// enter takes a frame for a call, with the bound arguments in it.
func (m *Machine) enter(p *procedure, inputs []term.Value) *frame {
	if m.depth == len(m.frames) {
		m.frames = append(m.frames, &frame{grade: 1})
	}
	f := m.frames[m.depth]
	if m.depth++; len(f.r) < p.size || len(f.results) < p.pred.Arity {
		words := make([]term.Value, p.size+p.pred.Arity)
		f.r, f.results = words[:p.size], words[p.size:]
	}
	p.place(f, inputs)
	return f
}

// run answers the call in a frame, and then leaves the frame.
func (m *Machine) run(p *procedure, f *frame) (ok bool) {
	if m.Budget.Descend() {
		ok = m.answerOnNewStack(p, f)
	} else {
		ok = m.answer(p, f)
	}
	m.Budget.Ascend()
	m.depth--
	if !ok && p.pred.Group.Recursive && m.Budget.Stopped() {
		m.Budget.Blame(p.pred.Rules[max(0, slices.IndexFunc(p.pred.Rules, func(r *kb.Rule) bool { return r.Recursive }))].Suspicion)
	}
	return ok
}

func (m *Machine) answerOnNewStack(p *procedure, f *frame) (ok bool) {
	budget.OnNewStack(func() { ok = m.answer(p, f) })
	return ok
}

func (m *Machine) answer(p *procedure, f *frame) bool {
	for f.again = true; f.again; {
		if f.again = false; !m.Budget.Tick() || !m.try(p.clauses, f) {
			return false
		}
	}
	switch p.shape {
	case leftLinear:
		for i := 0; i < len(f.into.grades); i++ {
			if f.fed = f.into.row(i); !m.Budget.Tick() || !m.try(p.feedback, f) {
				return false
			}
		}
	case rightLinear:
		for i := 1; i < f.agenda.End(); i++ {
			if p.place(f, f.agenda.Row(i)); !m.Budget.Tick() || !m.try(p.clauses, f) {
				return false
			}
		}
	}
	return true
}

// recall returns the answers to a call, which are worked out the first time.
func (m *Machine) recall(p *procedure, inputs []term.Value) (span, bool) {
	id, isNew := p.calls.Insert(inputs)
	if !isNew {
		return p.spans[id], p.spans[id].count >= 0 || m.fail(&Loop{p.pred})
	}
	if p.spans = append(p.spans, span{count: -1}); p.shape == rightLinear && id >= maxPooled {
		p.shape, inputs = general, p.calls.Row(id)
		m.compileProcedure(p)
	}
	callee, found := m.enter(p, inputs), m.takeBag(p.pred.Arity-len(inputs))
	if callee.into = found; p.shape == rightLinear {
		callee.agenda = relation.New(len(inputs))
		callee.agenda.Add(inputs)
	}
	ok := m.run(p, callee)
	if callee.agenda = nil; ok {
		p.spans[id], p.answers = span{int32(len(p.answers)), int32(len(found.grades))}, append(p.answers, found.words...)
	}
	m.giveBack(found)
	return p.spans[id], ok
}
