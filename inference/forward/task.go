package forward

import (
	"cmp"
	"slices"
	"sync"

	"example.com/forwhy/inference/join"
	"example.com/forwhy/kb"
	"example.com/forwhy/lang/term"
)

// A task is one way of running one rule.
type task struct {
	join.Job
	// sink, if set, makes what receives the conclusions on one machine. That reports whether a conclusion was news.
	sink func(m *join.Machine) func(row []term.Value, premise float64) bool

	// replanned, if set, makes the task anew for a round with many recent rows, where another atom may make a better start.
	replanned func() *task
	// recent, if set, is an atom that sees only the recent rows, of which there are many.
	recent *kb.Cond
	feed   []*task // if set, these fill the driver's relation first

	programs []*join.Program // by machine, compiled when first needed
}

// worthSharing is how many rows a join must start from before a second core is worth waking.
const worthSharing = 1024

func (e *Engine) program(t *task, i int) (*join.Program, error) {
	if t.programs == nil {
		var bound []bool
		if t.Driver.Relation != nil {
			bound = e.boundBy(t.Rule, t.Pattern, everyColumn)
		}
		body, ground, err := e.plan(t.Rule, t.Body, bound, t.Window)
		if err != nil || !ground && len(t.Body.Args) > 0 {
			return nil, cmp.Or(err, join.ErrPartial)
		}
		t.Body = body
	}
	for len(t.programs) <= i {
		m, job := e.machine(len(t.programs)), t.Job
		if t.sink != nil || e.Trace != nil {
			job.Emit = e.emitter(t, m)
		}
		t.programs = append(t.programs, m.Compile(job))
	}
	return t.programs[i], nil
}

func (e *Engine) emitter(t *task, m *join.Machine) func([]term.Value, float64) bool {
	conclude := t.Into.Add
	if t.sink != nil {
		conclude = t.sink(m)
	}
	return func(row []term.Value, premise float64) bool {
		if conclude(row, premise) && e.Trace != nil && t.Rule.Pred != nil {
			e.trace(t, row, premise)
		}
		return m.Err == nil
	}
}

// run does a task, on all cores if it starts from enough rows.
func (e *Engine) run(t *task) error {
	if t.feed != nil {
		t.Driver.Relation.Clear()
		if err := e.runAll(t.feed); err != nil {
			return err
		}
		t.Driver.Relation.Settle()
	}
	first, err := e.program(t, 0)
	if err != nil {
		return err
	}
	m, parts := e.machine(0), len(t.Into.Parts)
	if parts == 1 || e.Trace != nil || first.Serial || first.Width() < worthSharing && t.recent == nil || first.Finds(t.Into) {
		first.Prime(false)
		first.Run()
		return e.outcome(t, m)
	}
	if _, err := e.program(t, parts-1); err != nil {
		return err
	}
	sideBySide(parts, func(i int) { t.programs[i].Index(i, parts) })
	for i, p := range t.programs {
		p.Prime(true)
		if e.machines[i].Parts = parts; i > 0 {
			e.machines[i].Budget = e.budget.Fork()
		}
	}
	sideBySide(parts, func(i int) { t.programs[i].Run() })
	m.Parts = 1
	for _, other := range e.machines[1:parts] {
		e.budget.Join(other.Budget)
		m.Err, other.Err = cmp.Or(m.Err, other.Err), nil
	}
	return e.outcome(t, m)
}

func sideBySide(n int, work func(i int)) {
	var others sync.WaitGroup
	for i := 1; i < n; i++ {
		others.Go(func() { work(i) })
	}
	work(0)
	others.Wait()
}

func (e *Engine) outcome(t *task, m *join.Machine) error {
	err := m.Err
	if m.Err = nil; e.budget.Stopped() {
		e.budget.Blame(t.Rule.Suspicion)
		return e.budget.Err()
	}
	return err
}

func (e *Engine) runAll(tasks []*task) error {
	for _, t := range tasks {
		if err := e.run(t); err != nil {
			return err
		}
	}
	return nil
}

// newTask makes the task that runs a whole rule.
func (e *Engine) newTask(r *kb.Rule, into *join.Relation, sink func(*join.Machine) func([]term.Value, float64) bool) *task {
	return &task{Job: join.Job{Rule: r, Body: r.Body, Head: e.memory.Terms.Args(r.Head), Into: into}, sink: sink}
}

// drivenBy makes the task find only the instances in which an atom of its rule is one of the rows of a source.
func (t *task) drivenBy(terms *term.Table, atom *kb.Cond, source join.Source) *task {
	t.Driver, t.Pattern = source, terms.Args(atom.Atom)
	t.Body = &kb.Cond{Kind: kb.And, Args: without(t.Body, atom)}
	return t
}

// without returns the conjuncts that must hold together with an atom in c. Of an "or", only its alternative counts.
func without(c, atom *kb.Cond) []*kb.Cond {
	var rest []*kb.Cond
	for _, arg := range c.Args {
		switch {
		case slices.Contains(positiveAtoms(arg), atom):
			rest = append(rest, without(arg, atom)...)
		case c.Kind == kb.And:
			rest = append(rest, arg)
		}
	}
	return rest
}

// positiveAtoms lists the atoms of c that stand under nothing but "and" and "or".
func positiveAtoms(c *kb.Cond) []*kb.Cond {
	if c.Kind == kb.Atom {
		return []*kb.Cond{c}
	}
	var atoms []*kb.Cond
	for _, arg := range c.Args {
		if c.Kind == kb.And || c.Kind == kb.Or {
			atoms = append(atoms, positiveAtoms(arg)...)
		}
	}
	return atoms
}
