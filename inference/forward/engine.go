// Package forward derives relations in full, from the facts up, and keeps them current.
//
// Groups of predicates are derived in order, each after those that it reads.
// Within a group the evaluation is semi-naive (seminaive.go): each round joins
// only the rows that are new since the last. A relation is divided by its first
// column into a part for each core, and in a large round every core runs the
// same joins but keeps only the conclusions of its own part. So nothing is
// locked or exchanged, and the result is the same on every run.
//
// Not all that a rule reads need be derived in full. Where few calls with bound
// arguments will do, or a rule needs a caller to bind its variables, the
// predicate is called instead (direction.go).
//
// When facts change, what has been derived is brought up to date by deleting
// and rederiving (maintain.go).
package forward

import (
	"errors"
	"runtime"
	"slices"
	"sync"

	"example.com/forwhy/inference/backward"
	"example.com/forwhy/inference/budget"
	"example.com/forwhy/inference/join"
	"example.com/forwhy/kb"
	"example.com/forwhy/kb/relation"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

// An Engine holds what has been derived in one session.
type Engine struct {
	// Direction is how the relations that are not derived yet will be evaluated.
	Direction Direction
	// Trace, if set, is told of each new conclusion.
	Trace func(Event)
	// Progress, if set, is told now and then how far the derivation of a large relation has come.
	Progress func(p *kb.Predicate, round, rows int)

	memory   *kb.Memory
	backward *backward.Evaluator
	budget   *budget.Budget
	cores    int
	machines []*join.Machine
	lock     sync.Mutex

	strata  map[*kb.Group]*stratum
	stated  map[*kb.Predicate]*stored
	surveys map[*kb.Group]*survey
	loops   map[*kb.Group]bool // their calls have led back to themselves
	seen    int                // how many of the Memory's changes have been dealt with
	round   int
	// generation rises when a program compiled earlier may read the wrong thing.
	generation int
	impure     bool // something derived rests on a Go function
}

// A stored is a relation with how the latest update changed it.
type stored struct {
	*join.Relation
	pred           *kb.Predicate
	added, removed *join.Relation // a row whose value changed is in both
	suspect        *join.Relation // during an update: the rows to derive afresh
	tallies        [][]tally      // by part, while evidence is being gathered
	stirred        bool
	listed         []*relation.Table
}

// maxParts bounds the parts of a relation, since a lookup without the first column tries them all.
const maxParts = 16

// New returns an engine that calls on an evaluator for what it cannot do itself.
func New(e *backward.Evaluator) *Engine {
	engine := &Engine{memory: e.Memory, backward: e, loops: map[*kb.Group]bool{}, cores: min(runtime.GOMAXPROCS(0), maxParts)}
	engine.Forget()
	return engine
}

// Forget drops all that has been derived.
func (e *Engine) Forget() {
	e.strata, e.stated, e.surveys = map[*kb.Group]*stratum{}, map[*kb.Predicate]*stored{}, map[*kb.Group]*survey{}
	if len(e.machines) > 0 {
		e.backward.Forget() // its tables do not know what the relations they read rest on
	}
	e.machines, e.seen, e.impure = nil, len(e.memory.Changes), false
}

// Begin starts a piece of work, after the evaluator's Begin, and brings what has been derived up to date.
// If that fails, it is dropped, so that the error comes up again where it matters.
func (e *Engine) Begin(b *budget.Budget) {
	e.budget = b
	if e.impure || e.catchUp() != nil {
		e.Forget()
	}
}

// machine returns the i-th machine. The first does all the work that is not shared.
func (e *Engine) machine(i int) *join.Machine {
	for len(e.machines) <= i {
		e.machines = append(e.machines, &join.Machine{Host: (*host)(e), Memory: e.memory, Part: len(e.machines), Lock: &e.lock})
	}
	e.machines[0].Budget = e.budget
	return e.machines[i]
}

// Tables returns the rows of a plain relation, if it has been derived in full.
func (e *Engine) Tables(p *kb.Predicate) []*relation.Table {
	s := e.strata[p.Group]
	if s == nil || !s.complete || s.relations[p] == nil {
		return nil
	}
	return s.relations[p].tables()
}

func (s *stored) tables() []*relation.Table {
	s.listed = s.listed[:0]
	for _, part := range s.Parts {
		s.listed = append(s.listed, part.Table)
	}
	return s.listed
}

func isStated(p *kb.Predicate) bool { return len(p.Rules) == 0 && !p.Graded && p.Function == nil }

// stored returns a predicate's relation, or nil if it is not derived.
func (e *Engine) stored(p *kb.Predicate) *stored {
	if isStated(p) {
		return e.facts(p)
	}
	if s := e.strata[p.Group]; s != nil {
		return s.relations[p]
	}
	return nil
}

func (e *Engine) facts(p *kb.Predicate) *stored {
	s := e.stated[p]
	if s == nil {
		s = &stored{Relation: join.NewRelation(p.Arity, 1, false), pred: p}
		e.stated[p] = s
		e.pointAtFacts(s)
		s.Commit()
	}
	return s
}

func (e *Engine) pointAtFacts(s *stored) {
	if table := e.memory.Facts(s.pred).Table; table.End() > 0 {
		s.Parts[0].Table = table
	}
	s.Settle()
}

// A host is an Engine as its machines see it.
type host Engine

func (h *host) Stored(p *kb.Predicate) *join.Relation {
	if s := (*Engine)(h).stored(p); s != nil {
		return s.Relation
	}
	return nil
}

func (h *host) Stated(p *kb.Predicate) *join.Relation { return (*Engine)(h).facts(p).Relation }

func (h *host) Callable(p *kb.Predicate, bound relation.Columns) []*kb.Cond {
	return (*Engine)(h).callable(p, bound)
}

func (h *host) Solve(r *kb.Rule, c *kb.Cond, values []term.Value, yield func([]term.Value, float64)) error {
	b := &h.backward.Bindings
	defer b.Undo(b.Mark())
	at := h.backward.Enter(r)
	for slot, v := range values {
		if v != term.None {
			b.Unify(term.Variable(slot), at.Frame, v, 0)
		}
	}
	return h.backward.SolvePart(at, c, backward.Holding, func(grade certainty.Range) bool {
		for _, slot := range c.Vars {
			values[slot] = b.Resolve(term.Variable(slot), at.Frame)
		}
		yield(values, grade.Lo)
		return true
	})
}

// retrying does some work again each time a call turns out to need tabling.
func (e *Engine) retrying(work func() error) error {
	for {
		err := work()
		if err != nil {
			e.forgetCalls()
		}
		loop, ok := errors.AsType[*join.Loop](err)
		if !ok || e.loops[loop.Pred.Group] {
			return err
		}
		e.loops[loop.Pred.Group] = true
	}
}

// forgetCalls drops what calls have answered, and the programs that would make them.
func (e *Engine) forgetCalls() {
	if len(e.machines) > 0 && e.machines[0].Forget() {
		e.generation++
	}
}

func groupsInOrder[T any](groups map[*kb.Group]T) []*kb.Group {
	list := make([]*kb.Group, 0, len(groups))
	for g := range groups {
		list = append(list, g)
	}
	slices.SortFunc(list, func(a, b *kb.Group) int { return a.Index - b.Index })
	return list
}
