package kb

import (
	"maps"
	"slices"

	"example.com/forwhy/kb/relation"
	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

// A Memory is the working memory of one session: a Base, with the facts told and retracted and the answers given.
type Memory struct {
	Base  *Base
	Terms *term.Table
	Today term.Value

	// Changes only grows. An engine remembers how much of it it has seen, and so keeps its results current.
	Changes []Change

	lent    *Memory // what this is a Fork of
	own     map[*Predicate]*Facts
	made    map[term.Value]bool // instances that a consultation made before any fact mentioned them
	answers []*Answer
	answer  map[term.Value]*Answer
	census  *Census // nil when it is out of date
}

// A Change says that a predicate's facts or answers are different. A nil Pred says that anything may be.
type Change struct {
	Pred *Predicate
	Row  int // the row of its Facts, or -1
}

// An Answer is the reply to a question about a parameter or an instance.
type Answer struct {
	Pred    *Predicate
	Atom    term.Value // for a context, the fact that a yes would state
	Values  []Weighted
	Unknown bool
	Number  int // its place among the answers, from 1
}

// NewMemory starts a session. Today is the session's date, unless the Base states one.
func NewMemory(base *Base, today term.Value) *Memory {
	if base.Today != term.None {
		today = base.Today
	}
	return &Memory{Base: base, Terms: base.Terms.Overlay(), Today: today, census: base.census}
}

// Fork returns a Memory to try changes in, and to drop before m changes again. It shares m's Terms.
func (m *Memory) Fork() *Memory {
	return &Memory{
		Base: m.Base, Terms: m.Terms, Today: m.Today, census: m.census, lent: m,
		answers: slices.Clone(m.answers), answer: maps.Clone(m.answer), made: maps.Clone(m.made),
	}
}

var noFacts = &Facts{Table: relation.New(0)}

// Facts returns the stated rows of a predicate. They must not be changed.
func (m *Memory) Facts(p *Predicate) *Facts {
	for ; m != nil; m = m.lent {
		if f := m.own[p]; f != nil {
			return f
		}
	}
	if p.facts != nil {
		return p.facts
	}
	return noFacts
}

// Own copies a predicate's facts now, so that the first change to them does not have to.
func (m *Memory) Own(p *Predicate) { m.writable(p) }

func (m *Memory) writable(p *Predicate) *Facts {
	f := m.own[p]
	if f != nil {
		return f
	}
	if f = m.Facts(p); f == noFacts {
		f = newFacts(p)
	} else {
		f = f.clone()
	}
	if m.own == nil {
		m.own = map[*Predicate]*Facts{}
	}
	m.own[p] = f
	return f
}

// Tell states a ground fact, and reports whether it is new.
func (m *Memory) Tell(f Fact) bool {
	if f.Pred == nil {
		return m.SetToday(f.Row[0])
	}
	row, changed := m.writable(f.Pred).add(f)
	if changed {
		m.changed(f.Pred, row)
	}
	return changed
}

// Situate fits a fact about to be told to the consultation under way: it names
// the only instance, and sees that mentioning a made instance does not make it anew.
func (m *Memory) Situate(f Fact) (Fact, error) {
	if f.Pred == nil || f.Pred.Param == nil || len(m.answers) == 0 {
		return f, nil
	}
	f.Row = slices.Clone(f.Row)
	for i, arg := range f.Pred.Param.Args {
		if arg.Context == nil {
			continue
		}
		roll := m.Census().Of(arg.Context)
		if f.Row[i] == term.Sole && len(roll.Instances) > 1 {
			return f, lang.Diagnostics{{Pos: f.Origin.Pos, Severity: lang.Error, Code: "instance", Message: roll.Several(m.Terms)}}
		}
		if f.Row[i] == term.Sole && len(roll.Instances) == 1 {
			f.Row[i] = roll.Instances[0].Name
		}
		if instance := roll.Named(f.Row[i]); instance != nil && instance.Pos.Source == nil {
			m.KeepMade(instance.Name)
		}
	}
	return f, nil
}

// KeepMade says that facts which mention an instance are about the one that a consultation makes under that name.
func (m *Memory) KeepMade(name term.Value) {
	if m.made == nil {
		m.made = map[term.Value]bool{}
	}
	m.made[name] = true
}

// Made lists the names given to KeepMade.
func (m *Memory) Made() []term.Value { return slices.Sorted(maps.Keys(m.made)) }

// SetToday sets the session's date, and reports whether that changed it.
func (m *Memory) SetToday(date term.Value) bool {
	if date == m.Today {
		return false
	}
	m.Today, m.Changes = date, append(m.Changes, Change{nil, -1})
	return true
}

// Retract takes back the stated facts that fit a pattern and whose statements pass a test. It returns them.
func (m *Memory) Retract(pattern Fact, drop func(Stated) bool) []Fact {
	var removed []Fact
	for _, row := range m.matching(pattern) {
		facts := m.writable(pattern.Pred)
		for _, s := range facts.Statements(row, nil) {
			if drop(s) {
				removed = append(removed, Fact{pattern.Pred, slices.Clone(facts.Row(row)), s.CF, s.Origin})
			}
		}
		if facts.remove(row, drop) {
			m.changed(pattern.Pred, row)
		}
	}
	return removed
}

// matching returns the stated rows that fit a pattern, however the only instance was written.
func (m *Memory) matching(pattern Fact) []int {
	var rows []int
	b := term.Bindings{Terms: m.Terms}
	facts := m.Facts(pattern.Pred)
	for _, key := range m.Census().Spellings(pattern.Pred, pattern.Row) {
		wanted := m.Terms.Compound(term.Yes, key...)
		facts.Select(relation.GroundColumns(key), key, func(row int) bool {
			if b.Unifiable(wanted, m.Terms.Compound(term.Yes, facts.Row(row)...)) {
				rows = append(rows, row)
			}
			return true
		})
	}
	return rows
}

func (m *Memory) changed(p *Predicate, row int) {
	m.Changes = append(m.Changes, Change{p, row})
	names := p.Context != nil
	if p.Param != nil && row >= 0 {
		names = slices.ContainsFunc(p.Param.Args, func(a Argument) bool { return a.Context != nil })
	}
	if !names {
		return
	}
	m.census = nil
	for _, c := range m.Base.Contexts {
		m.Changes = append(m.Changes, Change{c.Pred, -1})
	}
	if row >= 0 {
		m.Changes = append(m.Changes, Change{nil, -1}) // which instance is "the only one" may be different
	}
}

// Answers returns the answers in the order they were given.
func (m *Memory) Answers() []*Answer { return m.answers }

// AnswerTo returns the answer about an atom, or nil.
func (m *Memory) AnswerTo(atom term.Value) *Answer { return m.answer[atom] }

// AddAnswer records the answer to a question that has none.
func (m *Memory) AddAnswer(a *Answer) {
	if m.answer == nil {
		m.answer = map[term.Value]*Answer{}
	}
	m.answers, m.answer[a.Atom] = append(m.answers, a), a
	m.changed(a.Pred, -1)
}

// SetAnswers replaces all the answers.
func (m *Memory) SetAnswers(answers []*Answer) {
	was := m.answer
	m.answers, m.answer = slices.Clip(answers), make(map[term.Value]*Answer, len(answers))
	for _, a := range answers {
		if m.answer[a.Atom] = a; was[a.Atom] != a {
			m.changed(a.Pred, -1)
		}
	}
	for atom, a := range was {
		if m.answer[atom] == nil {
			m.changed(a.Pred, -1)
		}
	}
}

// Census returns the instances of the contexts.
func (m *Memory) Census() *Census {
	if m.census == nil {
		m.census = takeCensus(m)
	}
	return m.census
}
