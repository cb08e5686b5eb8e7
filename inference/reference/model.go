package reference

import (
	"maps"
	"slices"
)

const tolerance = 1e-9

// Holds reports whether a certainty is above the threshold.
func Holds(cf float64) bool { return cf > 0.2+tolerance }

func certain(cf float64) bool { return cf >= 1-tolerance }

// A Model holds the value of every ground atom of a program.
type Model struct {
	program Program
	replies map[string]Reply
	clauses definitions
	grades  map[string]float64
	named   map[string]bool    // some fact or rule makes the atom a candidate for an aggregate
	heeded  map[string]bool    // the subject's reply is in use
	clashes map[*Pred][]string // the subjects that are contradictions
	solved  map[*Pred]bool
}

// Evaluate works out a program in which every question has the answer unknown.
func Evaluate(p Program) *Model { return EvaluateCase(p, Case{}) }

// EvaluateCase works out a program with the answers that a consultation could ask for.
func EvaluateCase(p Program, c Case) *Model {
	p.Facts = slices.Clone(p.Facts)
	for _, instance := range c.Instances {
		p.Facts = append(p.Facts, Fact{instance, 1})
	}
	m := &Model{
		program: p, replies: c.Replies, clauses: p.definitions(), grades: map[string]float64{},
		named: map[string]bool{}, heeded: map[string]bool{}, clashes: map[*Pred][]string{}, solved: map[*Pred]bool{},
	}
	for _, pred := range p.Preds {
		m.solve(pred)
	}
	return m
}

// solve finds the least solution of p's group: everything starts at -1, and is worked out again until nothing moves.
func (m *Model) solve(p *Pred) {
	if m.solved[p] {
		return
	}
	group := m.clauses.group(p)
	var subjects []Atom
	for _, q := range group {
		m.solved[q], subjects = true, append(subjects, q.Subjects()...)
	}
	for _, q := range m.clauses.beneath(p) {
		m.solve(q)
	}
	for _, s := range subjects {
		for _, a := range s.Claims() {
			m.grades[a.String()] = -1
		}
	}
	for moved := true; moved; {
		before := maps.Clone(m.grades)
		for _, s := range subjects {
			m.settle(s, group)
		}
		moved = !maps.Equal(before, m.grades) && !slices.ContainsFunc(group, m.hasClash)
	}
}

// settle gives the claims about one subject their values.
func (m *Model) settle(subject Atom, group []*Pred) {
	p := subject.Pred
	found := m.gather(subject, group, nil)
	if reply, ok := m.replies[subject.String()]; ok && m.open(subject) && (p.Asking == First || !found.contradiction && !m.settledByRules(subject, found.values)) {
		found, m.heeded[subject.String()] = m.gather(subject, group, &reply), true
	}
	if p.Default != "" && !settled(p, found.values) {
		assume(p, found.values)
	}
	if found.contradiction {
		m.clashes[p] = append(m.clashes[p], subject.String())
	}
	for i, a := range subject.Claims() {
		m.grades[a.String()] = found.values[i]
	}
}

func settled(p *Pred, values []float64) bool {
	return slices.ContainsFunc(values, Holds) || p.Kind == YesNo && Holds(-values[0])
}

func (m *Model) settledByRules(subject Atom, values []float64) bool {
	values = slices.Clone(values)
	for i, a := range subject.Claims() {
		if m.isStated(a) {
			values[i] = 0
		}
	}
	return settled(subject.Pred, values)
}

// assume applies a default, unless the evidence is against it.
func assume(p *Pred, values []float64) {
	if p.Kind == YesNo {
		if values[0]*sign(p.Default) > -tolerance {
			values[0] = sign(p.Default)
		}
	} else if i := slices.Index(p.Values, p.Default); values[i] > -tolerance {
		values[i] = 1
		if p.single() {
			exclude(values)
		}
	}
}

// exclude leaves the certain values, and rules out the others.
func exclude(values []float64) {
	for i, v := range values {
		if !certain(v) {
			values[i] = -1
		}
	}
}

// Beneath lists the predicates that a condition mentions, and then all that those depend on.
func (m *Model) Beneath(c Cond) []*Pred { return m.clauses.beneath(mentions(c)...) }

// MayClash reports whether there is a contradiction in any predicate beneath a condition.
// If so, the values of the condition mean nothing.
func (m *Model) MayClash(c Cond) bool {
	return slices.ContainsFunc(m.Beneath(c), m.hasClash)
}

// MustClash reports whether a ground atom's subject is a contradiction, with none in any other predicate beneath it.
func (m *Model) MustClash(a Atom) bool {
	return slices.Contains(m.clashes[a.Pred], a.With("").String()) && !slices.ContainsFunc(m.clauses.beneath(a.Pred)[1:], m.hasClash)
}

func (m *Model) hasClash(p *Pred) bool { return len(m.clashes[p]) > 0 }

// Subjects lists the subjects of p, leaving out those about an instance that does not exist.
func (m *Model) Subjects(p *Pred) []Atom {
	return slices.DeleteFunc(p.Subjects(), func(s Atom) bool {
		return p.IsParam() && len(s.Args) > 0 && p.Columns[0].Context != nil && !slices.ContainsFunc(m.program.Facts, func(f Fact) bool {
			return f.Atom.Pred == p.Columns[0].Context && f.Atom.Args[0] == s.Args[0]
		})
	})
}

// Answers gives the certainty of each solution that holds, by the values of its variables joined with commas.
func (m *Model) Answers(q Query) map[string]float64 {
	answers := map[string]float64{}
	for b := range (Binding{}).Extend(q.Vars) {
		if cf := m.Grade(q.Cond, b); Holds(cf) {
			var values []Term
			for _, v := range q.Vars {
				values = append(values, b[v.Name])
			}
			answers[join(values, ",")] = cf
		}
	}
	return answers
}

// Findings gives the certainty of each finding by its text, as in "p(a) = yes".
func (m *Model) Findings() map[string]float64 {
	findings := map[string]float64{}
	for _, goal := range m.program.Goals {
		for _, s := range m.Subjects(goal) {
			for _, a := range s.Claims() {
				switch cf := m.Grade(a, nil); {
				case Holds(cf) && a.Value != "":
					findings[a.String()] = cf
				case Holds(cf):
					findings[a.With("yes").String()] = cf
				case Holds(-cf) && goal.Kind == YesNo:
					findings[a.With("no").String()] = -cf
				}
			}
		}
	}
	return findings
}
