package reference

import (
	"math"
	"slices"
)

// evidence is what facts and rules say of a subject: a value for each of its claims.
type evidence struct {
	values        []float64
	contradiction bool
}

// gather weighs the evidence about a subject. A reply, if there is one, takes the place of the rules.
func (m *Model) gather(subject Atom, group []*Pred, reply *Reply) evidence {
	p, claims := subject.Pred, subject.Claims()
	listed, closedList := m.listed(subject)
	replaced := reply != nil || p.Asking != Never && (closedList || p.Kind != AnyOf && slices.ContainsFunc(claims, m.isStated))
	var e evidence
	for _, a := range claims {
		weights := m.stated(a)
		if reply != nil {
			closedList = p.Kind == AnyOf
			for _, f := range reply.Facts {
				if f.Atom.Value == a.Value && !slices.Contains(weights, f.CF) {
					weights = append(weights, f.CF)
				}
			}
		}
		if slices.Contains(listed, a.Value) && !slices.Contains(weights, 1) {
			weights = append(weights, 1)
		}
		if closedList && len(weights) == 0 {
			weights = append(weights, -1)
		}
		rules := m.clauses[p]
		if replaced || p.Asking != Never && len(weights) > 0 {
			rules = nil
		}
		e.values = append(e.values, m.weigh(a, weights, rules, group, &e))
	}
	if certainties := slices.DeleteFunc(slices.Clone(e.values), func(v float64) bool { return !certain(v) }); p.single() && len(certainties) > 0 {
		e.contradiction = e.contradiction || len(certainties) > 1
		exclude(e.values)
	}
	return e
}

// weigh combines the stated weights of an atom with the contributions of the rules that conclude it.
func (m *Model) weigh(a Atom, weights []float64, rules []clause, group []*Pred, e *evidence) float64 {
	closed, concluded, named := a.Pred.Asking == Never && a.Pred.Default == "", false, false
	bestPremise, raised := -1.0, math.Inf(-1)
	for _, c := range rules {
		b, ok := match(c.head, a)
		if !ok {
			continue
		}
		premise := m.Grade(c.body(b), b)
		closed, concluded = closed && c.closes(), true
		bestPremise = max(bestPremise, premise)
		named = named || !Holds(-premise) || c.closes() && premise > -1
		switch {
		case !Holds(premise):
		case slices.ContainsFunc(mentions(c.premise), func(p *Pred) bool { return slices.Contains(group, p) }):
			raised = max(raised, premise*c.cf)
		default:
			weights = append(weights, premise*c.cf)
		}
	}
	m.named[a.String()] = named || len(weights) > 0
	denied := slices.ContainsFunc(weights, func(w float64) bool { return certain(-w) })
	switch {
	case denied:
		e.contradiction = e.contradiction || certain(raised) || slices.ContainsFunc(weights, certain)
		return -1
	case len(weights) > 0:
		return max(combine(weights), raised)
	case raised > 0:
		return raised
	case closed && (concluded || !a.Pred.IsParam()):
		return min(bestPremise, 0)
	}
	return 0
}

// body is the premise, for the best values of the variables that matching the head has left free.
func (c clause) body(head Binding) Cond {
	return Some{slices.DeleteFunc(slices.Clone(c.vars), func(v Variable) bool { return head[v.Name] != "" }), c.premise}
}

func combine(weights []float64) float64 {
	if slices.ContainsFunc(weights, certain) {
		return 1
	}
	x := 0.0
	for _, y := range weights {
		switch {
		case x >= 0 && y >= 0:
			x = x + y - x*y
		case x < 0 && y < 0:
			x = x + y + x*y
		default:
			x = (x + y) / (1 - min(math.Abs(x), math.Abs(y)))
		}
	}
	return x
}

// stated lists the certainties of the distinct facts that cover an atom.
func (m *Model) stated(a Atom) []float64 {
	var weights []float64
	seen := map[string]bool{}
	for _, f := range m.program.Facts {
		if _, ok := match(f.Atom, a); ok {
			f.Atom.Bare = false
			if !seen[f.String()] {
				weights, seen[f.String()] = append(weights, f.CF), true
			}
		}
	}
	return weights
}

func (m *Model) isStated(a Atom) bool { return len(m.stated(a)) > 0 }

// listed gives the values of a subject's closed list, if it has one.
func (m *Model) listed(subject Atom) ([]Term, bool) {
	for _, l := range m.program.Lists {
		if _, ok := match(l.Subject, subject); ok {
			return l.Values, true
		}
	}
	return nil, false
}

// open reports whether a subject is askable, and the facts leave it to be asked.
func (m *Model) open(subject Atom) bool {
	p := subject.Pred
	if _, closed := m.listed(subject); closed || p.Asking == Never {
		return false
	}
	return p.Kind == AnyOf || !slices.ContainsFunc(subject.Claims(), func(a Atom) bool {
		return slices.ContainsFunc(m.stated(a), func(w float64) bool { return w > 0 || p.Kind == YesNo })
	})
}
