package reference

import (
	"math"
	"slices"
	"strconv"
)

// subjects lists the distinct parameters in an expression, outside any aggregate.
func subjects(e Expr, b Binding, found []Atom) []Atom {
	switch e := e.(type) {
	case Atom:
		if s := b.Apply(e); !slices.ContainsFunc(found, func(a Atom) bool { return a.String() == s.String() }) {
			return append(found, s)
		}
	case Arithmetic:
		return subjects(e.Y, b, subjects(e.X, b, found))
	}
	return found
}

// compare tries a comparison on every choice of one holding value for each of its parameters.
func (m *Model) compare(c Compare, b Binding) float64 {
	params := subjects(c.Y, b, subjects(c.X, b, nil))
	var choices []Variable // a parameter's text serves as the name of its chosen value
	for _, s := range params {
		holding := slices.DeleteFunc(slices.Clone(s.Pred.Values), func(v Term) bool { return !Holds(m.Grade(s.With(v), nil)) })
		choices = append(choices, Variable{Term(s.String()), holding})
	}
	pass, fail := 0.0, 0.0
	for chosen := range b.Extend(choices) {
		x, gx := m.evaluate(c.X, chosen)
		y, gy := m.evaluate(c.Y, chosen)
		switch cf := min(gx, gy); {
		case !Holds(cf):
		case x != "" && y != "" && passes(c.Op, x, y):
			pass = max(pass, cf)
		default:
			fail = max(fail, cf)
		}
	}
	if pass > 0 {
		return pass
	}
	return -fail
}

func passes(op string, x, y Term) bool {
	if op == "=" || op == "!=" {
		return (x == y) == (op == "=")
	}
	a, b := x.number(), y.number()
	return map[string]bool{"<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b}[op]
}

func (t Term) number() float64 {
	n, err := strconv.ParseFloat(string(t), 64)
	if err != nil {
		panic("reference: arithmetic on " + t)
	}
	return n
}

func numeral(n float64) Term { return Term(strconv.FormatFloat(n+0, 'f', -1, 64)) }

// evaluate gives the value of an expression, and how certain that is. The value is empty if an aggregate fails.
func (m *Model) evaluate(e Expr, b Binding) (Term, float64) {
	switch e := e.(type) {
	case Atom:
		s := b.Apply(e)
		value := b[Term(s.String())]
		return value, m.Grade(s.With(value), nil)
	case Aggregate:
		return m.aggregate(e, b)
	case Arithmetic:
		x, gx := m.evaluate(e.X, b)
		y, gy := m.evaluate(e.Y, b)
		g := min(gx, gy)
		if x == "" || y == "" {
			return "", g
		}
		return numeral(operate(e.Op, x.number(), y.number())), g
	}
	return b.of(e.(Term)), 1
}

func operate(op string, x, y float64) float64 {
	return map[string]float64{
		"+": x + y, "-": x - y, "*": x * y, "min": min(x, y), "max": max(x, y),
		"div": math.Floor(x / y), "mod": x - y*math.Floor(x/y),
	}[op]
}

func (m *Model) aggregate(e Aggregate, b Binding) (Term, float64) {
	least, count := 1.0, 0.0
	var numbers []float64
	for solution := range b.Extend(e.Vars) {
		g := m.Grade(And{e.From, e.Filter}, solution)
		if !m.isCandidate(solution.Apply(e.From)) {
			continue
		}
		least = min(least, math.Abs(g))
		if Holds(g) {
			count++
			if e.Of != "" {
				numbers = append(numbers, solution.of(e.Of).number())
			}
		}
	}
	sum := 0.0
	for _, n := range numbers {
		sum += n
	}
	switch {
	case e.Op == "count":
		return numeral(count), least
	case e.Op == "sum":
		return numeral(sum), least
	case count == 0:
		return "", least
	}
	return numeral(map[string]float64{"min": slices.Min(numbers), "max": slices.Max(numbers), "mean": sum / count}[e.Op]), least
}

// isCandidate reports whether an aggregate has to take an atom into account.
func (m *Model) isCandidate(a Atom) bool {
	if a.Pred.single() && m.known(a.With("")) {
		return Holds(m.Grade(a, nil))
	}
	return a.Pred.IsParam() || m.named[a.String()]
}
