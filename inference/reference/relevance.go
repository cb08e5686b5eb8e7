package reference

import "slices"

// An inquiry walks down from the goals, past every rule that may still matter, and collects the open questions.
type inquiry struct {
	*Model
	asked   map[string]bool
	prune   bool // skip what has failed or is certain already
	visited map[visit]bool
	found   map[string]bool
}

type visit struct {
	subject  string
	negative bool
}

// MayAsk gives the subjects that a consultation is allowed to ask about next. It errs on the side of too many.
// The model is that of the replies so far, and asked also has the subjects whose answer was unknown.
func (m *Model) MayAsk(asked map[string]bool) map[string]bool {
	q := m.inquire(asked, true)
	for _, goal := range m.program.Goals {
		for _, s := range m.Subjects(goal) {
			q.subject(s, goal.Kind == YesNo)
		}
	}
	return q.found
}

func (m *Model) inquire(asked map[string]bool, prune bool) *inquiry {
	return &inquiry{m, asked, prune, map[visit]bool{}, map[string]bool{}}
}

// final gives the value of a condition if there is no open question beneath it.
func (q *inquiry) final(c Cond, b Binding) (float64, bool) {
	if !q.prune {
		return 0, false
	}
	all := q.inquire(q.asked, false)
	all.cond(c, b, true)
	return q.Grade(c, b), len(all.found) == 0
}

// subject visits a question and its rules. Negative says that it matters how false it is.
func (q *inquiry) subject(s Atom, negative bool) {
	key, p := s.String(), s.Pred
	if q.visited[visit{key, negative}] || p.Asking != Never && !q.open(s) || q.heeded[key] {
		return
	}
	q.visited[visit{key, negative}] = true
	unasked := p.Asking != Never && !q.asked[key]
	if unasked && p.Asking == First && q.prune {
		q.found[key] = true
		return
	}
	if q.prune && !slices.ContainsFunc(q.clauses[p], func(c clause) bool { return c.cf < 0 || p.single() }) && len(p.Values) == 0 && q.proven(s) {
		return
	}
	if unasked {
		q.found[key] = true
	}
	for _, a := range s.Claims() {
		for _, c := range q.clauses[p] {
			if b, ok := match(c.head, a); ok {
				q.cond(c.body(b), b, negative && p.Asking == Never && p.Default == "" && c.closes())
			}
		}
	}
}

// proven reports whether an atom is certain, whatever is answered from now on.
func (q *inquiry) proven(a Atom) bool {
	return slices.Contains(q.stated(a), 1) || slices.ContainsFunc(q.clauses[a.Pred], func(c clause) bool {
		b, ok := match(c.head, a)
		if !ok {
			return false
		}
		cf, final := q.final(c.body(b), b)
		return final && certain(cf*c.cf)
	})
}

func (q *inquiry) cond(c Cond, b Binding, negative bool) {
	decides := func(enough func(cf float64) bool) bool {
		return slices.ContainsFunc(parts(c), func(part Cond) bool {
			cf, final := q.final(part, b)
			return final && enough(cf)
		})
	}
	switch c := c.(type) {
	case Atom:
		q.subject(b.Apply(c).With(""), negative)
		return
	case Some:
		for wider := range b.Extend(c.Vars) {
			q.cond(c.Cond, wider, negative)
		}
		return
	case Aggregate:
		q.cond(Some{c.Vars, And{c.From, c.Filter}}, b, true)
		return
	case And:
		if decides(func(cf float64) bool { return certain(-cf) || !negative && !Holds(cf) }) {
			return
		}
	case Or:
		if decides(certain) {
			return
		}
	case Not, Known:
		negative = true
	case Unless:
		negative = false
	}
	for _, part := range parts(c) {
		q.cond(part, b, negative)
	}
}
