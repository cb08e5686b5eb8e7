package reference

import (
	"fmt"
	"slices"
)

// Grade is the certainty of a condition whose free variables are bound.
func (m *Model) Grade(c Cond, b Binding) float64 {
	if waitsInVain(c, b) {
		return 0
	}
	switch c := c.(type) {
	case Atom:
		if cf, ok := m.grades[b.Apply(c).String()]; ok {
			return cf
		}
		return -1 // outside the parameter's type
	case And:
		least := 1.0
		for _, part := range c {
			least = min(least, m.Grade(part, b))
		}
		return least
	case Or:
		best := -1.0
		for _, part := range c {
			best = max(best, m.Grade(part, b))
		}
		return best
	case Some:
		best := -1.0
		for wider := range b.Extend(c.Vars) {
			best = max(best, m.Grade(c.Cond, wider))
		}
		return best
	case Not:
		return -m.Grade(c.Cond, b)
	case Unless:
		return truth(!Holds(m.Grade(c.Cond, b)))
	case Known:
		return truth(m.known(b.Apply(c.Subject)))
	case In:
		return m.Grade(c.alternatives(), b)
	case Compare:
		return m.compare(c, b)
	}
	panic(fmt.Sprintf("reference: %v is not a condition", c))
}

// waitsInVain reports whether a test needs a variable that stands for all the constants never mentioned. It is then unknown.
func waitsInVain(c Cond, b Binding) bool {
	switch c := c.(type) {
	case Not, Unless:
		return isVague(c, b)
	case Compare:
		return slices.ContainsFunc(parts(c), func(side Cond) bool {
			_, unified := side.(Term)
			return (!unified || c.Op != "=") && isVague(side, b)
		})
	}
	return false
}

func isVague(c Cond, b Binding) bool {
	switch c := c.(type) {
	case Term:
		return b[c] == otherName || b[c] == otherNumber
	case Atom:
		return slices.ContainsFunc(c.Args, func(arg Term) bool { return isVague(arg, b) })
	}
	return slices.ContainsFunc(parts(c), func(part Cond) bool { return isVague(part, b) })
}

func truth(so bool) float64 {
	if so {
		return 1
	}
	return -1
}

func (c In) alternatives() Or {
	var each Or
	for _, v := range c.Values {
		each = append(each, c.Subject.With(v))
	}
	return each
}

func (m *Model) known(subject Atom) bool {
	var values []float64
	for _, a := range subject.Claims() {
		values = append(values, m.Grade(a, nil))
	}
	return settled(subject.Pred, values)
}
