package reference

import "slices"

// A clause is a rule with one conclusion, or a row of a table.
type clause struct {
	vars    []Variable
	head    Atom
	premise Cond
	cf      float64
	row     bool
}

// definitions are the clauses that conclude each predicate.
type definitions map[*Pred][]clause

func (p Program) definitions() definitions {
	d := definitions{}
	for _, r := range p.Rules {
		for _, then := range r.Then {
			c := clause{vars: r.Vars, head: then.Atom, premise: append(slices.Clone(r.Scope), r.If), cf: then.CF}
			if then.Computed != nil {
				c.head.Value = "?computed"
				c.vars = append(slices.Clone(c.vars), Variable{c.head.Value, c.head.Pred.Values})
				c.premise = And{c.premise, Compare{"=", c.head.Value, then.Computed}}
			}
			d[c.head.Pred] = append(d[c.head.Pred], c)
		}
	}
	for _, t := range p.Tables {
		earlier := slices.Clone(t.Scope)
		for _, row := range t.Rows {
			test := row.test(t.Inputs)
			c := clause{vars: t.Vars, head: t.Subject.With(row.Value), premise: append(slices.Clone(earlier), test), cf: 1, row: true}
			if t.Subject.Pred.Kind == YesNo {
				c.head, c.cf = t.Subject, sign(row.Value)
			}
			d[c.head.Pred], earlier = append(d[c.head.Pred], c), append(earlier, Not{test})
		}
	}
	return d
}

func (c clause) closes() bool { return c.cf == 1 && !c.row }

func sign(yesOrNo Term) float64 {
	if yesOrNo == "no" {
		return -1
	}
	return 1
}

func (r Row) test(inputs []Atom) And {
	var test And
	for i, cell := range r.Cells {
		switch input := inputs[i]; {
		case cell.Value == "":
		case cell.Op != "":
			test = append(test, Compare{cell.Op, input, cell.Value})
		case cell.Value == "yes":
			test = append(test, input)
		case cell.Value == "no":
			test = append(test, Not{input})
		default:
			test = append(test, input.With(cell.Value))
		}
	}
	return test
}

// parts lists the conditions and expressions directly inside one.
func parts(c Cond) []Cond {
	switch c := c.(type) {
	case And:
		return c
	case Or:
		return c
	case Not:
		return []Cond{c.Cond}
	case Unless:
		return []Cond{c.Cond}
	case Some:
		return []Cond{c.Cond}
	case Known:
		return []Cond{c.Subject}
	case In:
		return []Cond{c.Subject}
	case Compare:
		return []Cond{c.X, c.Y}
	case Arithmetic:
		return []Cond{c.X, c.Y}
	case Aggregate:
		return []Cond{c.From, c.Filter}
	}
	return nil
}

// mentions lists the predicates in a condition.
func mentions(c Cond) []*Pred {
	if a, ok := c.(Atom); ok {
		return []*Pred{a.Pred}
	}
	var preds []*Pred
	for _, part := range parts(c) {
		preds = append(preds, mentions(part)...)
	}
	return preds
}

// beneath lists the given predicates and all that they depend on.
func (d definitions) beneath(preds ...*Pred) []*Pred {
	found := slices.Clone(preds)
	for i := 0; i < len(found); i++ {
		for _, c := range d[found[i]] {
			for _, p := range mentions(c.premise) {
				if !slices.Contains(found, p) {
					found = append(found, p)
				}
			}
		}
	}
	return found
}

// group lists p and the predicates that are recursive with it.
func (d definitions) group(p *Pred) []*Pred {
	return slices.DeleteFunc(d.beneath(p), func(q *Pred) bool { return !slices.Contains(d.beneath(q), p) })
}
