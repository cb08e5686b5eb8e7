// Package join runs a planned rule body over stored relations.
//
// The body is compiled once into a chain of closures, each of which solves one
// condition and calls the next for every solution. All terms are ground, so
// there is no unification and no trail: a variable is a register, and since the
// plan fixes the order, each step knows which registers it reads and which it fills.
//
// A relation that is not stored is called instead (call.go). Whatever is beyond
// ground terms and plain conditions, such as a parameter or the exact value of
// something uncertain under "not", is handed to the Host.
package join

import (
	"slices"
	"sync"

	"example.com/forwhy/inference/budget"
	"example.com/forwhy/kb"
	"example.com/forwhy/kb/relation"
	"example.com/forwhy/lang/term"
)

// A Host supplies what a join reads.
type Host interface {
	// Stored returns the relation of a predicate, or nil if it must be called.
	Stored(p *kb.Predicate) *Relation
	// Stated returns a plain predicate's facts.
	Stated(p *kb.Predicate) *Relation
	// Callable returns the planned body of each rule of p, if a call with these arguments bound can run on ground terms.
	Callable(p *kb.Predicate, bound relation.Columns) []*kb.Cond
	// Solve yields the variables of r in each solution of c that holds. An unbound variable has the value None.
	Solve(r *kb.Rule, c *kb.Cond, values []term.Value, yield func(values []term.Value, grade float64)) error
}

// A Machine runs joins on one goroutine.
type Machine struct {
	Host   Host
	Memory *kb.Memory
	Budget *budget.Budget

	// While several machines run the same Job, each takes the conclusions of one
	// part of the relation, and they share a Lock on the table of terms.
	Part, Parts int
	Lock        *sync.Mutex

	// Err is what stopped the last run, unless that was the Budget.
	Err error

	procedures map[callPattern]*procedure
	frames     []*frame // those in use first
	depth      int
	bags       []*bag // spare ones
}

// A frame holds the registers of one use of a rule.
type frame struct {
	r     []term.Value
	grade float64

	// In a descending procedure, each answer is handed to the caller.
	caller  *frame
	resume  step
	results []term.Value
	found   bool // it has no free argument, and there is an answer
	again   bool // the frame now holds the next call

	// In any other, they are gathered.
	into   *bag
	fed    []term.Value    // the answer that is being fed back
	agenda *relation.Table // the calls whose answers are pooled
}

// A step solves the rest of a rule. It returns false to stop the search.
type step func(*frame) bool

// A Job is a join to compile.
type Job struct {
	Rule *kb.Rule
	// Driver, if it has a Relation, is scanned first, and its rows are matched against Pattern.
	Driver  Source
	Pattern []term.Value
	Body    *kb.Cond
	// Window says which rows of its relation an atom sees. If it is nil, they all see All.
	Window func(atom *kb.Cond) Window
	Head   []term.Value
	// Bulk says that the job will read much of its relations, so that it pays to lay them out for it.
	Bulk bool
	// Into is the relation that the conclusions go to. Unless there is an Emit, they are simply added.
	Into *Relation
	// Emit receives the Head of each solution, with the least certainty of its conditions. It must not keep the row.
	Emit func(row []term.Value, grade float64) bool
}

// A Program is a Job compiled for one Machine.
type Program struct {
	// Serial says that the Job cannot be shared among machines.
	Serial bool

	start step
	frame frame
	scans []*scan
}

// A compiler makes the steps of one rule.
type compiler struct {
	*Machine
	terms  *term.Table
	rule   *kb.Rule
	window func(*kb.Cond) Window

	register []int // by slot
	bound    []bool
	size     int // of a frame
	bulk     bool
	counting bool // inside an aggregate, where every solution matters
	into     *Relation
	output   *pairOutput
	steps    int // how many have been begun
	serial   bool
	scans    []*scan
	divider  int // the slot whose value decides which machine goes on, until that has been checked; or -1
}

func (m *Machine) newCompiler(r *kb.Rule, reserved int) *compiler {
	c := &compiler{
		Machine: m, terms: m.Memory.Terms, rule: r, divider: -1,
		register: make([]int, len(r.Vars)), bound: make([]bool, len(r.Vars)), size: reserved + len(r.Vars) + 1,
	}
	for slot := range c.register {
		c.register[slot] = reserved + slot
	}
	return c
}

// Compile makes a program of a job.
func (m *Machine) Compile(job Job) *Program {
	c := m.newCompiler(job.Rule, 0)
	c.window, c.into, c.bulk = job.Window, job.Into, job.Bulk
	if len(job.Head) > 0 && job.Head[0].IsVariable() {
		c.divider = job.Head[0].Slot()
	} else {
		c.serial = true
	}
	body := func() step {
		return c.sequence(job.Body.Args, true, func() step { return c.emit(job.Head, job.Emit) })
	}
	var start step
	if job.Driver.Relation == nil {
		start = body()
	} else {
		start = c.scan(job.Pattern, job.Driver, true, body)
	}
	return &Program{Serial: c.serial, start: start, scans: c.scans, frame: frame{r: scratch(c.size)}}
}

// Prime points the program at its relations as they are now, and brings their
// indexes up to date. Programs that will run side by side are all primed first.
func (p *Program) Prime(shared bool) {
	for _, s := range p.scans {
		s.prime(shared, 0, 1)
	}
}

// Index builds what the program needs of one machine's share of the parts. The machines can do that side by side, before Prime.
func (p *Program) Index(part, parts int) {
	for _, s := range p.scans {
		s.prime(false, part, parts)
	}
}

// Run runs a primed program, and reports whether it got to the end.
func (p *Program) Run() bool {
	p.frame.grade = 1
	return p.start(&p.frame)
}

// Registers are the values of the rule's variables, during a call to Emit.
func (p *Program) Registers() []term.Value { return p.frame.r }

// sequence compiles a conjunction, and then what next compiles. Only the outermost is divided among machines.
func (c *compiler) sequence(conds []*kb.Cond, outermost bool, next func() step) step {
	if outermost && c.divider >= 0 && c.bound[c.divider] {
		m, register := c.Machine, c.register[c.divider]
		c.divider = -1
		c.steps++
		rest := c.sequence(conds, outermost, next)
		return func(f *frame) bool { return m.Parts > 1 && PartOf(f.r[register], m.Parts) != m.Part || rest(f) }
	}
	if len(conds) == 0 {
		return next()
	}
	return c.condition(conds[0], func() step { return c.sequence(conds[1:], outermost, next) })
}

// nested compiles a condition whose bindings do not outlast it.
func (c *compiler) nested(cond *kb.Cond, next func() step) step {
	outer := slices.Clone(c.bound)
	defer func() { c.bound = outer }()
	return c.condition(cond, next)
}

func (c *compiler) emit(head []term.Value, emit func([]term.Value, float64) bool) step {
	operands, row := c.operands(head), scratch(len(head))
	if into := c.into; emit == nil && len(head) == 2 && operands[0].isRegister() && operands[1].isRegister() {
		c.output = &pairOutput{c.Machine, into, operands[0].register, operands[1].register, c.steps}
		return c.output.add
	} else if emit == nil {
		emit = func(row []term.Value, _ float64) bool {
			into.PartFor(row).Add(row)
			return true
		}
	}
	return func(f *frame) bool {
		fill(row, operands, f)
		return emit(row, f.grade)
	}
}

func (m *Machine) fail(err error) bool {
	if m.Err == nil {
		m.Err = err
	}
	return false
}

func (m *Machine) stopped() bool { return m.Err != nil || m.Budget.Stopped() }

// A Fault is an error in the arithmetic of a rule.
type Fault struct {
	Rule *kb.Rule
	Cond *kb.Cond
	Err  error
}

func (f *Fault) Error() string { return f.Err.Error() }

// scratch returns words that share no cache line with those of another machine.
func scratch(n int) []term.Value {
	const line = 128 / 4
	return make([]term.Value, n, (n/line+1)*line)
}
