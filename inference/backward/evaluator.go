// Package backward answers goals by backward chaining with unification and tabling.
//
// Each call to a derived predicate gets a table of its answers, so nothing is
// proved twice, and left recursion and cyclic data come to an end. A call to a
// lower group of predicates is finished before its caller goes on. A recursive
// call instead suspends the rest of the rule, which is resumed for each answer
// as it arrives, until the group has no more (fixpoint.go).
//
// Every solution carries a certainty. Usually only those that hold are wanted,
// but under "not" the exact value matters, down to -1, and then what is unknown
// is a solution too: one of value 0 that leaves its variables unbound. A
// condition that cannot be judged yet waits until more is bound (conjunction.go).
//
// The evaluator never asks. When it is Open, an unanswered question counts as
// anything from -1 to 1, and each value becomes the range of those that answers
// could still bring about. A consultation reads from that what is worth asking.
//
// An error, or a contradiction, counts only where all the conditions to its left
// hold. Elsewhere they guard it, and it counts as unknown.
package backward

import (
	"slices"

	"example.com/forwhy/inference/budget"
	"example.com/forwhy/inference/plan"
	"example.com/forwhy/kb"
	"example.com/forwhy/kb/relation"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

// A Need says which solutions the caller cares about.
type Need uint8

// The needs.
const (
	Holding    Need = iota // those above the threshold
	Exact                  // all above -1
	Candidates             // as Exact, but only those that some fact or rule names: what an aggregate ranges over
)

// Admits reports whether a solution with this value is wanted.
func (n Need) Admits(grade certainty.Range) bool {
	if n == Holding {
		return certainty.Holds(grade.Hi)
	}
	return grade.Hi > -1
}

// An Evaluator answers goals over one Memory, and keeps its tables for as long as they stay right.
type Evaluator struct {
	Memory   *kb.Memory
	Bindings term.Bindings
	Budget   *budget.Budget

	// Open makes each unanswered question count as any answer, not as unknown.
	Open bool
	// Lax lets a table with many rules lag some answers behind. Answers only narrow ranges, so its own stay true but may be wide.
	Lax bool
	// Loose, if set, picks questions that count as any answer even if they have one.
	Loose func(atom term.Value) bool
	// Tolerant lets the positive side of a contradiction stand, so that its proof can be rebuilt.
	Tolerant bool
	// Stored, if set, returns the rows of a relation that has been derived in full, or nil.
	Stored func(*kb.Predicate) []*relation.Table
	// Trace, if set, is told of each step.
	Trace func(Event)

	terms   *term.Table
	planner *plan.Planner
	tables  map[tableKey]*table
	fault   *Fault   // set while a fault unwinds to the table it belongs to
	reader  *history // of the table whose rule is running
	depth   int
	currency
}

// New returns an evaluator. Begin must be called before each use.
func New(m *kb.Memory, planner *plan.Planner) *Evaluator {
	return &Evaluator{
		Memory: m, Bindings: term.Bindings{Terms: m.Terms}, terms: m.Terms, planner: planner,
		tables: map[tableKey]*table{}, currency: currency{seen: len(m.Changes)},
	}
}

// Begin starts a piece of work, and drops the tables that changes to the Memory have outdated.
func (e *Evaluator) Begin(b *budget.Budget) {
	e.Budget = b
	e.catchUp()
}

// Planner is the planner that the evaluator follows.
func (e *Evaluator) Planner() *plan.Planner { return e.planner }

// A Site is one use of a rule: the rule, and the frame in Bindings that holds its variables.
type Site struct {
	Rule  *kb.Rule
	Frame term.Frame
}

// Enter pushes a frame for r. The caller undoes it.
func (e *Evaluator) Enter(r *kb.Rule) Site { return Site{r, e.Bindings.Push(len(r.Vars))} }

// Body returns the body of the rule in running order, given what is bound of its head.
func (e *Evaluator) Body(at Site) *kb.Cond {
	if !slices.ContainsFunc(at.Rule.Vars, func(v kb.Var) bool { return !v.Hidden }) {
		return at.Rule.Body // the compiler has put what binds its own variables in order
	}
	var bound relation.Columns
	for i, arg := range e.terms.Args(at.Rule.Head) {
		if e.Bindings.IsGround(arg, at.Frame) {
			bound = bound.With(i)
		}
	}
	return e.planner.Rule(e.terms, at.Rule, bound).Body
}

// A Yield receives a solution, whose variables are bound during the call. It returns false to stop the search.
type Yield func(grade certainty.Range) bool

// Each calls yield for each solution of a condition of a rule. Whatever cannot
// be judged counts as unknown. It reports whether it ran to the end.
func (e *Evaluator) Each(at Site, c *kb.Cond, need Need, yield Yield) bool {
	return e.solve(&scope{Site: at, need: need}, c, yield)
}

// Best is the value of the best solution of a condition, or -1. Whatever cannot be judged counts as unknown.
func (e *Evaluator) Best(at Site, c *kb.Cond, need Need) certainty.Range {
	return e.best(&scope{Site: at, need: need}, c)
}

// Solve calls yield for each solution of the body of a rule, and returns the fault or the limit that stopped it, if one did.
func (e *Evaluator) Solve(at Site, need Need, yield Yield) error {
	return e.SolvePart(at, e.Body(at), need, yield)
}

// SolvePart is Solve for one condition of a rule, given that all to its left hold.
func (e *Evaluator) SolvePart(at Site, c *kb.Cond, need Need, yield Yield) error {
	e.solve(&scope{Site: at, need: need, guarded: true}, c, yield)
	if fault := e.takeFault(); fault != nil && !e.Budget.Stopped() {
		return fault
	}
	return e.Budget.Err()
}

// An Answer is an instance of a query's head, with its value.
type Answer struct {
	Head  term.Value
	Grade certainty.Range
}

// Answers returns the distinct answers to a query, in the order they were found.
func (e *Evaluator) Answers(query *kb.Rule, need Need) ([]Answer, error) {
	defer e.Bindings.Undo(e.Bindings.Mark())
	at := e.Enter(query)
	var found solutions
	err := e.Solve(at, need, func(grade certainty.Range) bool {
		found.add(e.Bindings.Resolve(query.Head, at.Frame), grade)
		return true
	})
	answers := make([]Answer, len(found.keys))
	for i, head := range found.keys {
		answers[i] = Answer{head, found.grades[i]}
	}
	return answers, err
}

// unsure is the value of something that cannot be judged.
func (e *Evaluator) unsure() certainty.Range {
	if e.Open || e.Loose != nil {
		return certainty.Anything
	}
	return certainty.Unknown
}
