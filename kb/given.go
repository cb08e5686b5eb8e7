package kb

import (
	"slices"

	"example.com/forwhy/kb/relation"
	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

// Given is what facts and the answer say about one instance's parameter.
type Given struct {
	Values []GivenValue
	Answer *Answer // nil if it has not been asked

	Closed        bool   // an "any of" has no values but those listed
	ClosedBy      Origin // the fact that says so, if it is not the Answer
	ReplacesRules bool
	Askable       bool // it has a question, to which none of this is an answer
}

// A GivenValue is one statement of a value.
type GivenValue struct {
	Weighted
	Origin   Origin // of the fact
	Answered bool   // it comes from the Answer instead
}

// Lists reports whether something is said of a value.
func (g *Given) Lists(value term.Value) bool {
	return slices.ContainsFunc(g.Values, func(v GivenValue) bool { return v.Value == value })
}

func (g *Given) add(v GivenValue) {
	if v.Value == term.Nil {
		g.Closed, g.ClosedBy = true, v.Origin
	} else if !slices.ContainsFunc(g.Values, func(w GivenValue) bool { return w.Weighted == v.Weighted }) {
		g.Values = append(g.Values, v)
	}
}

// Given gathers what is said about a ground atom of the parameter p.
func (m *Memory) Given(p *Predicate, atom term.Value) Given {
	g := Given{Answer: m.answer[atom]}
	m.eachRow(p, atom, func(facts *Facts, id int) {
		for _, s := range facts.Statements(id, nil) {
			g.add(GivenValue{Weighted: Weighted{facts.Row(id)[p.Arity], s.CF}, Origin: s.Origin})
		}
	})
	if p.Param.Ask == nil {
		return g
	}
	m.addGeneral(&g, p, atom)
	if g.Answer != nil && !g.Answer.Unknown {
		for _, w := range g.Answer.Values {
			g.add(GivenValue{Weighted: w, Answered: true})
		}
		g.Closed = p.Param.Kind == lang.AnyOf
	}
	// Ruling values out, or giving some of an "any of", leaves the question open.
	answered := g.Closed || p.Param.Kind != lang.AnyOf &&
		slices.ContainsFunc(g.Values, func(v GivenValue) bool { return v.CF >= 0 || p.Param.Kind == lang.YesNo })
	g.ReplacesRules = g.Closed || p.Param.Kind != lang.AnyOf && len(g.Values) > 0
	g.Askable = g.Answer == nil && !answered
	return g
}

// addGeneral adds the facts with variables, such as "not has(_)", which answer many questions at once.
func (m *Memory) addGeneral(g *Given, p *Predicate, atom term.Value) {
	for _, r := range p.general {
		if b := (term.Bindings{Terms: m.Terms}); r.Value.IsGround() && b.Unifiable(r.Head, atom) {
			g.add(GivenValue{Weighted: Weighted{r.Value, r.CF}, Origin: Origin{Pos: r.Pos}})
		}
	}
}

// eachRow visits the stated rows of a parameter that agree with the ground arguments of atom.
func (m *Memory) eachRow(p *Predicate, atom term.Value, visit func(facts *Facts, id int)) {
	facts := m.Facts(p)
	if facts.Len() == 0 {
		return
	}
	for _, key := range m.Census().Spellings(p, m.Terms.Args(atom)) {
		facts.Select(relation.GroundColumns(key), key, func(id int) bool {
			visit(facts, id)
			return true
		})
	}
}

// Subjects returns at least those atoms of the parameter p that fit a pattern and have a fact or an answer.
func (m *Memory) Subjects(p *Predicate, pattern term.Value) []term.Value {
	var subjects []term.Value
	m.eachRow(p, pattern, func(facts *Facts, id int) {
		args := slices.Clone(m.Terms.Args(pattern))
		for i, v := range args {
			if !v.IsGround() {
				args[i] = facts.Row(id)[i]
			}
		}
		subjects = append(subjects, m.Terms.Compound(p.Symbol, args...))
	})
	for _, a := range m.answers {
		if a.Pred == p {
			subjects = append(subjects, a.Atom)
		}
	}
	return subjects
}
