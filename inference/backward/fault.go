package backward

import (
	"fmt"
	"slices"

	"example.com/forwhy/kb"
	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

// A Fault is why a goal has no answer, not even "no".
type Fault struct {
	Kind    FaultKind
	Rule    *kb.Rule
	Pos     lang.Pos
	Message string
	Cause   error // what a Go function returned

	// Of a Contradiction: the atom, and for a parameter its two certain values.
	// They are the same if it is one value that is both certainly so and certainly not.
	Pred   *kb.Predicate
	Atom   term.Value
	Values [2]term.Value
}

// A FaultKind classifies a Fault.
type FaultKind uint8

// The kinds of fault.
const (
	Invalid       FaultKind = iota // bad arithmetic, a value outside its type, or an error in a Go function
	Unbound                        // a condition waits for a variable that nothing binds
	Contradiction                  // two certainties clash
)

// Diagnostic places the fault in the rule that met it.
func (f *Fault) Diagnostic() lang.Diagnostic {
	code := [...]string{Invalid: "evaluation", Unbound: "unbound", Contradiction: "contradiction"}[f.Kind]
	message := f.Message
	if f.Rule != nil && f.Kind != Contradiction {
		message = "in " + f.Rule.Label() + ": " + message
	}
	return lang.Diagnostic{Pos: f.Pos, Severity: lang.Error, Code: code, Message: message}
}

func (f *Fault) Error() string { return f.Diagnostic().Error() }

func (e *Evaluator) takeFault() *Fault {
	fault := e.fault
	e.fault = nil
	return fault
}

// fail handles a fault met at the condition c: it waits, counts as unknown, or unwinds.
func (e *Evaluator) fail(s *scope, c *kb.Cond, p progress, fault *Fault, yield Yield) bool {
	if e.Budget.Stopped() {
		return false
	}
	if fault.Rule == nil {
		placed := *fault
		placed.Rule, placed.Pos, fault = s.Rule, c.Pos, &placed
	}
	if fault.Kind == Unbound {
		return e.conjoin(s, p.wait(waiter{cond: c, state: e.state(s, c), fault: fault}), yield)
	}
	if !s.guards(p) {
		return e.proceed(s, p, s.unjudged(p), yield)
	}
	e.fault = fault
	return false
}

// unbound makes the fault of a condition that waits in vain for one of the given variables.
func (e *Evaluator) unbound(at Site, pos lang.Pos, slots []int) *Fault {
	name := "a variable"
	for _, slot := range slices.Backward(slots) {
		if v := at.Rule.Vars[slot]; !v.Hidden && !e.Bindings.IsGround(term.Variable(slot), at.Frame) {
			name = v.Name
		}
	}
	return &Fault{Kind: Unbound, Rule: at.Rule, Pos: pos, Message: fmt.Sprintf(
		"nothing binds %s, so this cannot be judged; add a condition that gives it a value, or give it one in the query", name)}
}

func (e *Evaluator) contradiction(t *table, key, other term.Value) *Fault {
	f := &Fault{Kind: Contradiction, Pred: t.pred, Atom: key}
	what := e.terms.Format(key)
	if t.ofValues() {
		f.Atom, f.Values = t.goal, [2]term.Value{key, other}
		if what = e.terms.Format(t.goal); t.pred.Param.Kind != lang.YesNo {
			what += " = " + e.terms.Format(key)
		}
	}
	f.Message = "contradiction: " + what + " is both certainly so and certainly not so"
	if key != other {
		f.Message = fmt.Sprintf("contradiction: %s is certainly %s and also certainly %s",
			e.terms.Format(t.goal), e.terms.Format(key), e.terms.Format(other))
	}
	return f
}
