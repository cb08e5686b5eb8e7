package kb

import (
	"slices"

	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

// A Fact is a row of a predicate with its certainty.
//
// Nil, which is no legal value or instance, closes a list: as the value of an
// "any of" it says that there are no others, and as a context's instance that there are none.
type Fact struct {
	Pred   *Predicate // nil for the fact that gives today's date, which is Row[0]
	Row    []term.Value
	CF     float64
	Origin Origin
}

// Ground reports whether the fact holds no variable.
func (f Fact) Ground() bool {
	return !slices.ContainsFunc(f.Row, func(v term.Value) bool { return !v.IsGround() })
}

// Atom returns the fact's atom and, for a parameter, its value.
func (f Fact) Atom(terms *term.Table) (atom, value term.Value) {
	if f.Pred.Param != nil {
		value = f.Row[f.Pred.Arity]
	}
	return terms.Compound(f.Pred.Symbol, f.Row[:f.Pred.Arity]...), value
}

type generalFact struct {
	atom, value term.Value
	cf          float64
}

func (c *compiler) assertion(s *lang.Assertion) {
	for _, f := range c.facts(s.Claim) {
		c.makeRoom(f)
		switch {
		case f.Pred == nil:
			c.stateToday(f)
		case f.Ground():
			if f.Pred.facts == nil {
				f.Pred.facts = newFacts(f.Pred)
			}
			f.Pred.facts.addNew(&f)
		case slices.Contains(f.Row, term.Sole):
			c.problems.Errorf(f.Origin.Pos, "value", "a fact about the only instance cannot hold variables; name the instance, or write _ for all of them")
		default:
			c.generalFact(s, f)
		}
	}
}

func (c *compiler) stateToday(f Fact) {
	if c.base.Today != term.None && c.base.Today != f.Row[0] {
		c.problems.Errorf(f.Origin.Pos, "redeclared", "today is already stated to be %s", c.terms.Format(c.base.Today))
	}
	c.base.Today = f.Row[0]
}

// makeRoom records what a fact implies about its predicate.
func (c *compiler) makeRoom(f Fact) {
	if f.Pred != nil {
		c.noteStatement(f.Pred, f.Origin.Pos)
		f.Pred.Graded = f.Pred.Graded || f.CF != 1
	}
}

// generalFact stores a fact that holds variables as a rule with no conditions.
func (c *compiler) generalFact(s *lang.Assertion, f Fact) {
	atom, value := f.Atom(c.terms)
	if key := (generalFact{atom, value, f.CF}); !c.general[key] {
		c.general[key] = true
		vars := make([]Var, max(c.terms.Variables(atom), c.terms.Variables(value)))
		for i := range vars {
			vars[i].Name = "_"
		}
		r := &Rule{
			Kind: GeneralFact, Pos: s.Start(), Source: s, Pred: f.Pred, Head: atom, Value: value, CF: f.CF,
			Body: conjunction(s.Start()), Vars: vars,
		}
		c.addRule(r)
		f.Pred.general = append(f.Pred.general, r)
	}
}

// facts compiles a statement of fact. A list of values is a fact for each, and one that closes the list.
func (c *compiler) facts(stated lang.Claim) []Fact {
	cl := clause{compiler: c, role: inFact}
	before := len(c.problems)
	facts := cl.facts(stated)
	if c.problems[before:].HasErrors() {
		return nil
	}
	return facts
}

func (cl *clause) facts(stated lang.Claim) []Fact {
	origin := Origin{Pos: stated.Expr.Start()}
	k, ok := cl.splitClaim(stated.Expr)
	switch {
	case isToday(k.subject) && k.value != nil:
		date := cl.term(k.value)
		if !date.IsDate() || k.sign < 0 || stated.CF != nil {
			cl.problems.Errorf(k.value.Start(), "value", "today is stated as a date: today = 2027-01-02.")
		}
		return []Fact{{Row: []term.Value{date}, CF: 1, Origin: origin}}
	case !ok:
		cl.sentence(stated, k)
		return nil
	}
	cf := k.sign * cl.certainty(stated.CF)
	name, args := nameAndArgs(k.subject)
	p := cl.base.Parameter(name.Text)
	if p == nil {
		return []Fact{cl.relationFact(Fact{cl.relation(name, len(args)), cl.arguments(args), cf, origin})}
	}
	values := []Weighted{{term.Yes, 1}}
	var subject term.Value
	if k.value == nil {
		subject = cl.literal(k.subject).Atom
	} else {
		subject, values = cl.subject(p, k.subject), cl.statedValues(p.Param, k.value)
	}
	var facts []Fact
	for _, w := range values {
		f := Fact{p, append(cl.terms.Args(subject), w.Value), cf * w.CF, origin}
		if w.Value == term.Nil {
			if f.CF = 1; cf < 0 {
				cl.problems.Errorf(origin.Pos, "value", "a list cannot be denied as a whole; deny each value, as in not %s = ...", p.Name)
			}
		}
		facts = append(facts, f)
	}
	return facts
}

func (cl *clause) sentence(stated lang.Claim, k claim) {
	if message := cl.misspeltParam(k); message != "" {
		cl.problems.Errorf(stated.Expr.Start(), "undefined", "%s", message)
		return
	}
	cl.problems.Errorf(stated.Expr.Start(), "unsupported",
		"this is a sentence of logic, which this version of forwhy does not support; state each fact by itself, or write a rule with if")
}

func (cl *clause) relationFact(f Fact) Fact {
	switch {
	case f.Pred.Function != nil:
		cl.problems.Errorf(f.Origin.Pos, "conclusion", "%s is a registered Go function, so it cannot be stated", f.Pred.Name)
	case f.Pred.Context == nil:
	case f.CF == -1 && f.Row[0].IsVariable() && (len(f.Row) == 1 || f.Row[1].IsGround()):
		f.Row[0], f.CF = term.Nil, 1
	case f.CF != 1 || !f.Ground():
		cl.problems.Errorf(f.Origin.Pos, "instance",
			"a fact about the context %s names an instance for certain or, with not and _ for the instance, says that there is none", f.Pred.Name)
	}
	return f
}

// statedValues compiles what stands after the = sign of a fact, or after "default".
func (cl *clause) statedValues(p *Param, e lang.Expr) []Weighted {
	if list, ok := e.(*lang.List); ok && p.Kind == lang.AnyOf && list.Tail == nil {
		var values []Weighted
		for _, item := range list.Items {
			values = append(values, Weighted{cl.value(p, item), 1})
		}
		return append(values, Weighted{term.Nil, 1})
	}
	v := cl.value(p, e)
	if p.Kind == lang.YesNo && v == term.No {
		return []Weighted{{term.Yes, -1}}
	}
	return []Weighted{{v, 1}}
}
