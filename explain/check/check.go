// Package check verifies a proof against a knowledge base. It does not search.
//
// A step that uses a rule says what all the rule's variables are. So the checker
// has only to put those into the real rule and compare: the head with the step's
// claim, and each condition in turn with a premise. Arithmetic and the algebra
// of certainties are done again, facts are looked up, and the English is worded
// anew. A premise is always an earlier step, so nothing can rest on itself.
//
// Steps about atoms are shared, and are checked once each, in order. Any other
// step belongs to one condition of one use of a rule, and is checked with it. The
// checker therefore recurses as deep as a rule's conditions nest, and no deeper.
//
// No proof can show that something is absent: that an atom does not hold, that
// no evidence was left out of a certainty, that an aggregate has no more members.
// For that alone the checker takes the word of a Witness. A proof from plain
// facts and rules never needs it.
package check

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"example.com/forwhy/explain"
	"example.com/forwhy/kb"
	"example.com/forwhy/lang/term"
)

// A Witness knows what a proof cannot show. Whatever it cannot judge counts as unknown.
// A rule's variables are passed as in a snapshot of term.Bindings.
type Witness interface {
	// Weigh judges an atom, with its value if it is a parameter's.
	Weigh(p *kb.Predicate, atom, value term.Value) Verdict
	// Best is the certainty of the best solution of a condition.
	Best(r *kb.Rule, values []term.Value, c *kb.Cond) float64
	// Holds reports whether a condition has a solution that holds.
	Holds(r *kb.Rule, values []term.Value, c *kb.Cond) bool
	// Candidates visits what an aggregate ranges over: the value to aggregate, and the solution's certainty.
	Candidates(r *kb.Rule, values []term.Value, c *kb.Cond, visit func(of term.Value, cf float64))
	// Answers counts the answers to a query.
	Answers(query *kb.Rule) int
}

// A Verdict is the certainty of an atom, all things considered.
type Verdict struct {
	CF       float64
	Evidence bool   // it comes from facts, answers or rules that apply
	Assumed  bool   // it comes from a default
	Excluded bool   // it is ruled out by another value, or by a list
	Fault    string // the error or the contradiction that keeps it from having one
}

// A Problem is a fault in a proof.
type Problem struct {
	Step    *int   `json:"step,omitempty"` // nil if it is about the proof as a whole
	Claim   string `json:"claim,omitempty"`
	Message string `json:"message"`
}

func (p Problem) Error() string {
	if p.Step == nil {
		return p.Message
	}
	return fmt.Sprintf("step %d (%s): %s", *p.Step, explain.Clip(p.Claim, 100), p.Message)
}

// maxProblems is where checking stops. One bad step can spoil all that rest on it.
const maxProblems = 20

// A Checker checks one proof.
type Checker struct {
	proof   *explain.Proof
	words   explain.Words
	memory  *kb.Memory
	terms   *term.Table
	witness Witness
	b       term.Bindings

	atoms  []atom // by step
	owners []int  // by step: the step that it is a condition of, plus one; -1 for a root
	places map[*kb.Rule]string

	// Problems are the faults found so far.
	Problems []Problem
	// Moved counts the steps whose fact or rule is not at the place that they cite.
	Moved int
}

// An atom is what a step about one claims. The pred of any other step is nil.
type atom struct {
	pred        *kb.Predicate
	atom, value term.Value
	rule        *kb.Rule // that the step was found to use
}

// New returns a checker for the knowledge that words are about.
func New(p *explain.Proof, words explain.Words, w Witness) *Checker {
	return &Checker{
		proof: p, words: words, memory: words.Memory, terms: words.Memory.Terms, witness: w, b: term.Bindings{Terms: words.Memory.Terms},
		atoms: make([]atom, len(p.Steps)), owners: make([]int, len(p.Steps)), places: map[*kb.Rule]string{},
	}
}

// Check checks the steps, and that the roots answer the queries: the proof's
// own or, for whatif, one for each change. Its error is that of the context.
func (k *Checker) Check(ctx context.Context, queries []*kb.Rule) error {
	if step, err := k.proof.Disorder(); err != nil {
		k.report(k.wrong(step, "%v", err))
		return nil
	}
	for id := range k.proof.Steps {
		if id%1024 == 0 && ctx.Err() != nil || len(k.Problems) >= maxProblems {
			return ctx.Err()
		}
		if !isCondition(k.step(id).Kind) {
			k.report(k.atomStep(id))
		}
	}
	if k.proof.Verb == "whatif" {
		k.report(k.changes(queries))
	} else {
		k.report(k.answers(queries[0]))
	}
	if len(k.Problems) == 0 {
		k.report(k.strays())
	}
	return ctx.Err()
}

func isCondition(kind explain.Kind) bool {
	switch kind {
	case explain.And, explain.Or, explain.Not, explain.Unless, explain.Known, explain.Comparison, explain.Aggregate, explain.Unjudged:
		return true
	}
	return false
}

func (k *Checker) step(id int) *explain.Step { return &k.proof.Steps[id] }

// whole stands for the step of a problem that is about no one step.
const whole = -1

func (k *Checker) wrong(id int, format string, args ...any) error {
	p := Problem{Message: explain.Clip(fmt.Sprintf(format, args...), 500)}
	if id != whole {
		p.Step, p.Claim = &id, k.step(id).Claim
	}
	return p
}

func (k *Checker) report(err error) {
	if p, ok := errors.AsType[Problem](err); ok && !slices.ContainsFunc(k.Problems, func(q Problem) bool { return q.Error() == p.Error() }) {
		k.Problems = append(k.Problems, p)
	}
}

// strays finds a step that nothing rests on. No condition has told what it should be, so it has not been checked in full.
func (k *Checker) strays() error {
	used := make([]bool, len(k.proof.Steps))
	for _, root := range k.proof.Roots {
		used[root] = true
	}
	for id := range slices.Backward(k.proof.Steps) {
		if !used[id] {
			return k.wrong(id, "nothing rests on it")
		}
		for _, premise := range k.step(id).Premises {
			used[premise] = true
		}
	}
	return nil
}

// agrees compares a step's certainty with what it should be.
func (k *Checker) agrees(id int, cf float64, because string) error {
	if got := k.step(id).CF; !near(got, cf, 1) {
		return k.wrong(id, "its cf is %s, but %s %s", number(got), because, number(cf))
	}
	return nil
}

// near allows for the rounding of a proof's certainties, magnified by 1/room.
func near(x, y, room float64) bool { return max(x-y, y-x)*room <= 2e-9 }

func number(cf float64) string { return strconv.FormatFloat(cf+0, 'g', 10, 64) }

// reads compares one of a step's fields with what it should be.
func (k *Checker) reads(id int, field, got, want string) error {
	if got != want {
		return k.wrong(id, "its %s should read %q, not %q", field, explain.Clip(want, 200), explain.Clip(got, 200))
	}
	return nil
}

// least is the certainty of a conjunction of steps.
func (k *Checker) least(ids []int) float64 {
	cf := 1.0
	for _, id := range ids {
		cf = min(cf, k.step(id).CF)
	}
	return cf
}
