package backward

import (
	"cmp"
	"slices"

	"example.com/forwhy/kb"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

// A Verdict is the value of one atom, or of one value of a parameter.
type Verdict struct {
	Grade certainty.Range
	Basis Basis
	// Outside is the combination of the facts and the rules that are not recursive.
	// Where Grade is higher, a recursive rule has raised it.
	Outside certainty.Evidence
	Certain term.Value // the value of a single-valued parameter that has certain evidence, if one has
	Pending bool       // the parameter's question is open
	Fault   *Fault
}

// Judge returns the verdict on a stored atom. For a parameter, the atom is ground and value is one of its values.
func (e *Evaluator) Judge(pred *kb.Predicate, atom, value term.Value, need Need) Verdict {
	t := e.complete(pred, atom, need)
	v := Verdict{Grade: certainty.No, Certain: t.certain, Pending: t.pending, Fault: t.fault}
	i := t.find(atom)
	if t.ofValues() {
		i = e.place(t, value)
	}
	if i >= 0 {
		if v.Grade = t.grade(i); t.ledger != nil {
			v.Basis, v.Outside = t.entries[i].basis, t.entries[i].evidence
		}
	}
	return v
}

// Values returns the values that hold for a ground atom of a parameter, the most
// certain first. A yes_no that is false has the value No.
func (e *Evaluator) Values(pred *kb.Predicate, atom term.Value) []kb.Weighted {
	need := Holding
	if pred.Param.IsYesNo() {
		need = Exact
	}
	t := e.complete(pred, atom, need)
	if t.fault != nil {
		return nil
	}
	var values []kb.Weighted
	for i, value := range t.keys {
		if grade := t.grade(i); certainty.Holds(grade.Lo) && value.IsGround() {
			values = append(values, kb.Weighted{Value: value, CF: grade.Lo})
		} else if need == Exact && certainty.False(grade.Hi) {
			values = append(values, kb.Weighted{Value: term.No, CF: -grade.Hi})
		}
	}
	slices.SortFunc(values, func(a, b kb.Weighted) int {
		return cmp.Or(cmp.Compare(certainty.Round(b.CF), certainty.Round(a.CF)), e.terms.Compare(a.Value, b.Value))
	})
	return values
}

// Mentioned returns the values that facts, answers or rules speak of for a ground atom of a parameter.
// A variable among them stands for all the others.
func (e *Evaluator) Mentioned(pred *kb.Predicate, atom term.Value, need Need) []term.Value {
	return e.complete(pred, atom, need).keys
}

// Undecided reports whether an open question could still change a value of a
// ground atom of a parameter in a way that the need cares about.
func (e *Evaluator) Undecided(pred *kb.Predicate, atom term.Value, need Need) bool {
	t := e.complete(pred, atom, need)
	return t.fault != nil || slices.ContainsFunc(t.entries, func(n entry) bool { return need.Admits(n.grade) && !n.grade.Fixed() })
}

// Shown returns what a text shows for a parameter: its best value or, for an "any of", all that hold.
func (e *Evaluator) Shown(pred *kb.Predicate, atom term.Value) []term.Value {
	var shown []term.Value
	for _, w := range e.Values(pred, atom) {
		if len(shown) == 0 || !pred.Param.Single() {
			shown = append(shown, w.Value)
		}
	}
	return shown
}

// Subjects returns the ground atoms of a parameter that fit a pattern and that facts, answers or rules speak of.
func (e *Evaluator) Subjects(pred *kb.Predicate, pattern term.Value) []term.Value {
	return slices.DeleteFunc(slices.Clone(e.complete(pred, pattern, Exact).keys), func(v term.Value) bool { return !v.IsGround() })
}
