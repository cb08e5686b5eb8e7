// Package how rebuilds proofs on demand.
//
// The engines keep no record of how they derived anything. To explain an atom,
// its rules are solved again with the atom as their head, against what the
// evaluator knows by now. Where there are several derivations, a breadth-first
// search of them all (height.go) picks a shallowest, which also keeps a proof
// from resting on itself. An atom that does not hold is explained by the nearest
// miss of each of its rules and, in a long recursion, by where that runs out.
package how

import (
	"cmp"
	"errors"
	"slices"

	"example.com/forwhy/explain"
	"example.com/forwhy/inference/backward"
	"example.com/forwhy/kb"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

// A Builder makes the steps of one proof.
type Builder struct {
	e     *backward.Evaluator
	words explain.Words
	steps []explain.Step

	built        map[claim]int
	heights      *heights
	ofRoots      *heights       // kept from one root to the next, since they often rest on the same atoms
	followed     *kb.Group      // the recursion whose frontier is being explained
	opened       claim          // the one goal of it that is followed further
	explaining   map[claim]bool // the failures that are being explained
	failures     int            // how many levels of failure may still be opened
	failureSteps int
	fault        *backward.Fault
	places       map[*kb.Rule]string
}

// A claim is an atom, with a value if it is a parameter's.
type claim struct {
	pred        *kb.Predicate
	atom, value term.Value
}

// How far down failures are followed: a little way under a "not", and further when they are what was asked about.
const (
	failuresInProof  = 2
	failuresInWhyNot = 12
)

// New returns a builder over an evaluator for which Begin has been called.
func New(e *backward.Evaluator, words explain.Words) *Builder {
	return &Builder{e: e, words: words, built: map[claim]int{}, explaining: map[claim]bool{}, failures: failuresInProof, places: map[*kb.Rule]string{}}
}

// Steps returns the steps made so far.
func (b *Builder) Steps() []explain.Step { return b.steps }

// Err returns a fault that keeps something which holds from being proved. The narrow
// calls of a proof can run into one that the call which found the answer was led past.
func (b *Builder) Err() error {
	if b.fault == nil {
		return nil
	}
	return b.fault
}

func (b *Builder) add(s explain.Step) int {
	s.ID, s.CF = len(b.steps), certainty.Round(s.CF)
	if len(b.steps) == cap(b.steps) {
		b.steps = slices.Grow(b.steps, len(b.steps)) // append grows a long slice by so little that copying would be most of the work
	}
	b.steps = append(b.steps, s)
	return s.ID
}

// addAt adds a step that is about a use of a rule.
func (b *Builder) addAt(at backward.Site, s explain.Step) int {
	if values := b.snapshot(at); len(values) > 0 {
		s.Values = make([]string, len(values))
		for slot, v := range values {
			s.Values[slot] = b.e.Memory.Terms.Format(v)
		}
	}
	return b.add(s)
}

// certainties returns those of some steps.
func (b *Builder) certainties(ids []int) []float64 {
	cfs := make([]float64, len(ids))
	for i, id := range ids {
		cfs[i] = b.steps[id].CF
	}
	return cfs
}

// least is the certainty of a conjunction of steps.
func (b *Builder) least(ids []int) float64 {
	cf := 1.0
	for _, id := range ids {
		cf = min(cf, b.steps[id].CF)
	}
	return cf
}

// Answer proves one answer to a query, and returns its step.
func (b *Builder) Answer(query *kb.Rule, answer backward.Answer) int {
	defer b.e.Bindings.Undo(b.e.Bindings.Mark())
	frame, _ := query.Fit(&b.e.Bindings, answer.Head, term.None)
	at := backward.Site{Rule: query, Frame: frame}
	if fault, ok := errors.AsType[*backward.Fault](b.e.Solve(at, backward.Holding, func(certainty.Range) bool { return true })); ok {
		b.fault = cmp.Or(b.fault, fault)
	}
	return b.solution(at, query.Body, b.e.Body(at), query.Head)
}

// Failure explains why a query has no answer, and returns its step.
func (b *Builder) Failure(query *kb.Rule) int {
	b.failures = failuresInWhyNot
	return b.Value(query)
}

// Value returns the step that gives a query its value, whether it holds or not.
func (b *Builder) Value(query *kb.Rule) int {
	defer b.e.Bindings.Undo(b.e.Bindings.Mark())
	at := b.e.Enter(query)
	return b.conjunction(at, query.Body, b.e.Body(at))
}

// Contradiction proves both sides of one, and returns their steps.
func (b *Builder) Contradiction(f *backward.Fault) []int {
	sides := []claim{{f.Pred, f.Atom, f.Values[0]}, {f.Pred, f.Atom, f.Values[1]}}
	cfs := []float64{1, 1}
	if f.Values[0] == f.Values[1] {
		cfs[1] = -1
	}
	// The premises of a recursive rule lie in the very tables that the contradiction spoils.
	b.e.Forget()
	b.e.Tolerant = true
	defer func() {
		b.e.Tolerant = false
		b.e.Forget()
	}()
	var roots []int
	for i, side := range sides {
		b.heights = nil
		roots = append(roots, b.supported(side, b.anySource(side, cfs[i])))
	}
	return roots
}

func (b *Builder) claimOf(at backward.Site, c *kb.Cond) claim {
	return claim{c.Pred, b.e.Bindings.Resolve(c.Atom, at.Frame), b.e.Bindings.Resolve(c.Value, at.Frame)}
}

func (b *Builder) snapshot(at backward.Site) []term.Value {
	return b.e.Bindings.Snapshot(at.Frame, len(at.Rule.Vars))
}

func (b *Builder) scene(at backward.Site) explain.Scene { return b.words.In(at.Rule, b.snapshot(at)) }

// restored calls f at a use of the rule whose variables are as in a snapshot.
func (b *Builder) restored(r *kb.Rule, snapshot []term.Value, f func(at backward.Site)) {
	mark := b.e.Bindings.Mark()
	f(backward.Site{Rule: r, Frame: b.e.Bindings.Restore(snapshot)})
	b.e.Bindings.Undo(mark)
}
