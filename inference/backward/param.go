package backward

import (
	"slices"

	"example.com/forwhy/kb"
	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

// A Basis says where a parameter's value has its certainty from.
type Basis uint8

// The bases.
const (
	Weighed  Basis = iota // its facts, answer and rules, or the lack of any
	Excluded              // another value is certain
	LeftOut               // it is not in a closed list
	Assumed               // the default
)

// fillValues decides the values of one instance's parameter.
func (e *Evaluator) fillValues(t *table) {
	param := t.pred.Param
	if t.need != Holding && param.Kind != lang.YesNo {
		e.entry(t, anyValue)
	} else if t.need != Holding {
		e.entry(t, term.Yes)
	}
	if param.Ask != nil && e.Loose != nil && e.Loose(t.goal) {
		e.loosen(t)
		return
	}
	given := e.Memory.Given(t.pred, t.goal)
	for _, g := range given.Values {
		e.record(t, offer{key: g.Value, cf: g.CF})
		t.entries[t.find(g.Value)].stated = param.Ask != nil
	}
	pending := e.Open && given.Askable
	if !given.ReplacesRules && (!pending || !param.AskFirst) {
		e.applyRules(t)
	}
	e.total(t)
	if given.Closed {
		t.leaveOut(func(value term.Value) bool { return given.Lists(value) })
	}
	if pending && (param.AskFirst || !certainty.Holds(t.settled(true).Lo)) {
		e.loosen(t)
		return
	}
	if t.run == nil && param.Single() {
		e.exclude(t)
	}
	if param.Default != nil {
		e.assume(t)
	}
}

// loosen makes the table say that any answer may come. It combines with what is stated, so only a certainty stays.
func (e *Evaluator) loosen(t *table) {
	t.pending = true
	for i := range t.entries {
		if n := &t.entries[i]; !n.stated || n.grade != certainty.Yes && n.grade != certainty.No {
			n.grade = certainty.Anything
		}
	}
}

func (t *table) leaveOut(listed func(term.Value) bool) {
	for i, value := range t.keys {
		if !listed(value) {
			t.entries[i].grade, t.entries[i].basis = certainty.No, LeftOut
		}
	}
}

// settled is 1 if the parameter is settled, else -1. With byRules, what is stated does not count.
func (t *table) settled(byRules bool) certainty.Range {
	settled := certainty.No
	for i := range t.entries {
		switch n := &t.entries[i]; {
		case byRules && n.stated:
		case t.pred.Param.Kind == lang.YesNo:
			settled = settled.Or(n.grade.Settled())
		default:
			settled = settled.Or(n.grade.Holding())
		}
	}
	return settled
}

// exclude makes a certain value of a single-valued parameter rule out the
// others. It returns that value, if there is one, and whether any other changed.
func (e *Evaluator) exclude(t *table) (certain term.Value, changed bool) {
	possible := 0
	for i, value := range t.keys {
		grade := t.entries[i].grade
		if grade.Hi == 1 {
			possible++
		}
		if grade.Hi == 1 && !value.IsGround() {
			possible++ // it stands for many
		}
		if grade.Lo == 1 && certain != term.None && e.Tolerant {
			return term.None, false
		}
		if grade.Lo == 1 && certain != term.None && e.fault == nil {
			e.fault = e.contradiction(t, certain, value)
		}
		if grade.Lo == 1 {
			certain = value
		}
	}
	for i := range t.entries {
		n := &t.entries[i]
		switch {
		case possible == 0 || possible == 1 && n.grade.Hi == 1:
		case certain != term.None && n.grade.Hi < 1:
			changed = changed || n.grade != certainty.No
			n.grade, n.basis = certainty.No, Excluded
		default:
			n.grade.Lo = -1 // a rival may yet be certain
		}
	}
	t.certain = certain
	return certain, changed
}

// assume applies the default, if nothing settles the parameter or speaks against the value.
func (e *Evaluator) assume(t *table) {
	param := t.pred.Param
	applies := t.settled(false).Not()
	var assumed []term.Value
	closes, anyApplies := param.Single(), certainty.No
	for _, d := range param.Default {
		if d.Value == term.Nil {
			closes, anyApplies = true, applies
			continue
		}
		i := t.find(d.Value)
		if i < 0 {
			grade := t.grade(t.find(anyValue))
			i = e.entry(t, d.Value)
			t.entries[i].grade = grade
		}
		support := t.entries[i].grade
		if d.CF < 0 {
			support = support.Not()
		}
		unopposed := certainty.Range{Lo: notBelowZero(support.Lo), Hi: notBelowZero(support.Hi)}
		t.entries[i].suppose(applies.And(unopposed), d.CF, Assumed)
		assumed, anyApplies = append(assumed, d.Value), anyApplies.Or(applies.And(unopposed))
	}
	for i, value := range t.keys {
		if closes && !slices.Contains(assumed, value) {
			t.entries[i].suppose(anyApplies, -1, Assumed)
		}
	}
}

func notBelowZero(x float64) float64 {
	if x < -certainty.Tolerance {
		return -1
	}
	return 1
}

// suppose gives the entry a value where a condition, which is 1 or -1, is 1.
func (n *entry) suppose(condition certainty.Range, value float64, basis Basis) {
	switch {
	case condition.Lo == 1:
		n.grade, n.basis = certainty.Exactly(value), basis
	case condition.Hi == 1:
		n.grade = n.grade.Hull(certainty.Exactly(value))
	}
}

// concludedValue returns the key for the value that a rule gives, or None if it is not one.
func (e *Evaluator) concludedValue(t *table, at Site, premise certainty.Range) term.Value {
	r, guarded := at.Rule, !t.unguarded && certainty.Holds(premise.Lo)
	if r.Value.IsGround() {
		return r.Value
	}
	value := e.Bindings.Resolve(r.Value, at.Frame)
	if !value.IsGround() {
		if guarded && (r.Kind != kb.GeneralFact || r.CF > 0 && t.pred.Param.Single()) {
			var slots []int
			e.terms.EachVariable(r.Value, func(slot int) { slots = append(slots, slot) })
			e.fault = e.unbound(at, r.Pos, slots)
			return term.None
		}
		return anyValue
	}
	value = t.pred.Param.Coerce(e.terms, value)
	if err := t.pred.Param.Check(e.terms, value); err != nil {
		if guarded {
			e.fault = &Fault{Rule: r, Pos: r.Pos, Message: err.Error()}
		}
		return term.None
	}
	return value
}

// values solves a test of a parameter by its complete table.
func (e *Evaluator) values(s *scope, c *kb.Cond, t *table, p progress, yield Yield) bool {
	if c.Value == term.None {
		return e.proceed(s, p, t.best(), yield)
	}
	if value := e.Bindings.Resolve(c.Value, s.Frame); value.IsGround() {
		return e.proceed(s, p, e.gradeOf(t, value), yield)
	}
	// For an aggregate, a single-valued parameter has the values that hold, or else one that is unknown.
	one := s.need == Candidates && t.pred.Param.Single()
	if one && !certainty.Holds(t.best().Lo) {
		return e.proceedFor(s, c, p, t.best(), yield)
	}
	for i := range t.keys {
		if (!one || certainty.Holds(t.grade(i).Hi)) && !e.deliver(s, c, t, i, p, yield) {
			return false
		}
	}
	return true
}

func (t *table) best() certainty.Range {
	best := certainty.No
	for i := range t.entries {
		best = best.Or(t.entries[i].grade)
	}
	return best
}

// place returns the entry that speaks for a value of a parameter, or -1.
func (e *Evaluator) place(t *table, value term.Value) int {
	if i := t.find(value); i >= 0 {
		return i
	}
	if value.IsGround() && !t.pred.Param.Takes(e.terms, value) {
		return -1
	}
	return t.find(anyValue)
}

func (e *Evaluator) gradeOf(t *table, value term.Value) certainty.Range {
	if i := e.place(t, value); i >= 0 {
		return t.entries[i].grade
	}
	return certainty.No
}

// deliverValue goes on from the test c of a parameter with one entry of its table.
func (e *Evaluator) deliverValue(s *scope, c *kb.Cond, t *table, i int, p progress, yield Yield) bool {
	key, grade := t.keys[i], t.grade(i)
	wanted := e.Bindings.Resolve(c.Value, s.Frame)
	switch choices := t.pred.Param.Choices; {
	case wanted.IsGround():
		return e.place(t, wanted) != i || e.proceed(s, p, grade, yield)
	case key == anyValue && len(choices) > 0:
		for _, value := range choices {
			if t.find(value) < 0 && !e.accept(s, c, c.Value, value, grade, p, yield) {
				return false
			}
		}
		return true
	}
	return e.accept(s, c, c.Value, key, grade, p, yield)
}

// fillSubjects lists what a parameter may have a value for, when its arguments are not all bound.
func (e *Evaluator) fillSubjects(t *table) {
	param := t.pred.Param
	if slices.ContainsFunc(param.Default, func(d kb.Weighted) bool { return d.CF > 0 && d.Value != term.Nil }) {
		e.fault = &Fault{Kind: Unbound, Message: t.pred.Name + " has a default for everything, so other conditions must bind its arguments"}
		return
	}
	for _, subject := range e.Memory.Subjects(t.pred, t.goal) {
		if e.Bindings.Unifiable(t.goal, subject) {
			e.nominate(t, subject, certainty.Yes)
		}
	}
	e.applyRules(t)
	if e.Open && param.Ask != nil {
		e.nominate(t, t.goal, certainty.Anything)
	} else if t.need == Exact {
		e.nominate(t, t.goal, certainty.Unknown)
	}
}

func (e *Evaluator) nominate(t *table, subject term.Value, grade certainty.Range) {
	i := e.entry(t, subject)
	if n := &t.entries[i]; n.grade.Or(grade) != n.grade {
		if n.grade = n.grade.Or(grade); t.run != nil {
			t.news = append(t.news, int32(i))
			t.announce()
		}
	}
}

func (e *Evaluator) concludeSubject(t *table, at Site, subject term.Value, premise certainty.Range) bool {
	switch {
	case subject.IsGround():
		e.nominate(t, subject, certainty.Yes)
	case at.Rule.CF < 0:
	case certainty.Holds(premise.Lo) && !t.unguarded:
		e.fault = &Fault{Kind: Unbound, Message: t.pred.Name + " holds for anything here, so other conditions must bind its arguments"}
	default:
		e.nominate(t, subject, e.unsure())
	}
	return e.fault == nil
}
