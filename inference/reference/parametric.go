package reference

import (
	"fmt"
	"maps"
	"slices"

	"pgregory.net/rapid"
)

var (
	colours = []Term{"red", "green", "blue"}
	numbers = []Term{"0", "1", "2", "3", otherNumber}
)

// A parametric draws a program of parameters. Each is about nothing, the patient, a culture or a thing.
type parametric struct {
	*source
	program Program
	// binders are the contexts and the relation of things, by the name of their column.
	binders map[string]*Pred
	// instances are those that facts may name, by the name of their column.
	instances map[string][]Term
	params    []*Pred
}

// A scope is what a condition can use: the predicates, and a term for each kind of instance.
type scope struct {
	lower, usable []*Pred // as in a relational
	instance      map[string]Term
	implied       []string // the kinds whose instance can be left out of the text
}

// Parametric draws a program of parameters, propositions, rules, tables, facts and goals.
// If it has contexts, its facts may leave their instances to a consultation only where that is allowed.
func Parametric(allowOpenContexts bool) *rapid.Generator[Program] {
	return rapid.Custom(func(t *rapid.T) Program {
		g := &parametric{source: newSource(t), binders: map[string]*Pred{}, instances: map[string][]Term{}}
		if g.oneIn(3) {
			g.contexts(allowOpenContexts && g.oneIn(2))
		}
		if g.oneIn(4) {
			g.things()
		}
		for range 2 + g.below(2) {
			g.group(g.declare(pick(g.source, First, AfterRules, AfterRules, First, Never), YesNo, YesNo, OneOf, AnyOf, Number))
		}
		for range 1 + g.below(4) {
			if g.oneIn(4) {
				g.group(g.declare(Never, YesNo, AnyOf, Relation), g.declare(Never, YesNo, AnyOf, Relation))
			} else {
				g.group(g.declare(pick(g.source, Never, Never, AfterRules, First), YesNo, YesNo, OneOf, AnyOf, Number, Relation))
			}
		}
		for i, p := range slices.Backward(g.params) {
			if (i == len(g.params)-1 || g.oneIn(4)) && (kindOf(p) != "thing" || !p.IsParam()) {
				g.program.Goals = append(g.program.Goals, p)
			}
		}
		p := g.program
		if len(p.Goals) == 0 {
			p.Goals = []*Pred{g.binders["thing"]}
		}
		p.Rules, p.Tables, p.Lists = thin(t, p.Rules, never), thin(t, p.Tables, never), thin(t, p.Lists, never)
		p.Facts = thin(t, p.Facts, func(f Fact) bool { return g.binders[f.Atom.Pred.Name] != nil })
		first := p.Goals[0]
		p.Goals = thin(t, p.Goals, func(goal *Pred) bool { return goal == first })
		return p
	})
}

func (g *parametric) addBinder(p *Pred, stated ...[]Term) {
	g.program.Preds, g.binders[p.Name] = append(g.program.Preds, p), p
	for _, args := range stated {
		g.program.Facts = append(g.program.Facts, Fact{Atom{Pred: p, Args: args}, 1})
		g.instances[p.Name] = append(g.instances[p.Name], args[0])
	}
}

func (g *parametric) contexts(open bool) {
	patient, culture := &Pred{Name: "patient", Kind: Context}, &Pred{Name: "culture", Kind: Context}
	patient.Columns = []Column{{"patient", []Term{"patient_1"}, patient}}
	culture.Columns = []Column{{"culture", []Term{"culture_1", "culture_2"}, culture}, patient.Columns[0]}
	if open {
		g.addBinder(patient)
		g.addBinder(culture)
		return
	}
	cultures := [][]Term{{"culture_1", "patient_1"}, {"culture_2", "patient_1"}}[:pick(g.source, 1, 2, 2, 2, 0)]
	g.addBinder(patient, []Term{"patient_1"})
	if g.addBinder(culture, cultures...); len(cultures) == 0 {
		g.program.Barren = []Atom{{Pred: culture, Args: []Term{"_", "patient_1"}}}
	}
}

func (g *parametric) things() {
	g.addBinder(&Pred{Name: "thing", Columns: []Column{{"thing", []Term{"a", "b"}, nil}}}, []Term{"a"}, []Term{"b"})
}

// kindOf names the kind of instance that p is about, if any.
func kindOf(p *Pred) string {
	if len(p.Columns) == 0 {
		return ""
	}
	return p.Columns[0].Name
}

func (g *parametric) declare(asking Asking, kinds ...Kind) *Pred {
	p := &Pred{Name: fmt.Sprint("p", len(g.program.Preds)), Kind: pick(g.source, kinds...)}
	p.Values = map[Kind][]Term{OneOf: colours, AnyOf: colours, Number: numbers}[p.Kind]
	if p.IsParam() {
		p.Asking = asking
	}
	if binder := g.binders[pick(g.source, "", "patient", "culture", "culture", "thing", "thing")]; binder != nil && (p.IsParam() || binder.Kind == Relation) {
		p.Columns = binder.Columns[:1]
	}
	g.program.Preds = append(g.program.Preds, p)
	return p
}

// group gives predicates their facts and rules. If there are several, the rules may be recursive.
func (g *parametric) group(preds ...*Pred) {
	for _, p := range preds {
		if len(preds) == 1 && p.IsParam() && g.oneIn(4) {
			if p.Default = g.value(p); p.Kind == YesNo {
				p.Default = pick[Term](g.source, "no", "yes")
			}
		}
		g.facts(p)
		if len(preds) == 1 && p.IsParam() && p.Kind != AnyOf && kindOf(p) != "thing" && g.oneIn(5) && g.table(p) || len(g.params) == 0 {
			continue
		}
		rule := func() Rule { return g.rule(p, preds) }
		if len(g.params) >= 2 || g.oneIn(4) {
			g.program.Rules = append(append(g.program.Rules, rule()), several(g.source, 3, rule)...)
		}
	}
	g.params = append(g.params, preds...)
}

func (s *source) value(p *Pred) Term {
	switch p.Kind {
	case Number:
		return pick(s, numbers[:len(numbers)-1]...)
	case OneOf, AnyOf:
		return pick(s, p.Values...)
	}
	return ""
}

func (g *parametric) facts(p *Pred) {
	for _, s := range p.Subjects() {
		known := g.instances[kindOf(p)]
		if len(s.Args) > 0 && !slices.Contains(known, s.Args[0]) || !g.oneIn(2+len(g.params)/2) {
			continue
		}
		s.Bare = len(known) == 1 && g.oneIn(2)
		if p.Kind == AnyOf && p.Asking != Never && g.oneIn(2) {
			g.program.Lists = append(g.program.Lists, List{s, subset(g.source, p.Values)})
			continue
		}
		for range pick(g.source, 1, 1, 2) {
			g.program.Facts = append(g.program.Facts, Fact{s.With(g.value(p)), g.weight()})
		}
	}
}

// implicit starts a rule or a table about p whose instances are left out of the text.
func (g *parametric) implicit(p *Pred) (sc scope, vars []Variable, exist And) {
	sc = scope{lower: g.params, usable: g.params, instance: map[string]Term{}}
	binder := g.binders[kindOf(p)]
	if binder == nil {
		return sc, nil, nil
	}
	membership := Atom{Pred: binder}
	for _, column := range binder.Columns {
		v := g.variable("?i", column.Range)
		vars, membership.Args = append(vars, v), append(membership.Args, v.Name)
		sc.instance[column.Name], sc.implied = v.Name, append(sc.implied, column.Name)
	}
	return sc, vars, And{membership}
}

func (g *parametric) rule(p *Pred, group []*Pred) Rule {
	sc, vars, exist := g.implicit(p)
	explicit := len(exist) > 0 && (kindOf(p) == "thing" || g.oneIn(4))
	if explicit {
		sc.implied = nil
	}
	recursive := len(group) > 1 && g.below(3) > 0
	if recursive {
		sc.usable = slices.Concat(g.params, group, group, group)
	}
	r := Rule{Vars: vars, Scope: exist, If: g.cond(sc, 2)}
	if explicit {
		r.Scope, r.If = nil, append(exist, r.If)
	}
	for range pick(g.source, 1, 1, 1, 1, 2) {
		then := Conclusion{Atom: sc.subject(p).With(g.value(p)), CF: g.strength()}
		if !recursive {
			then.CF = g.weight()
		}
		if inputs := sc.within(Number); p.Kind == Number && len(inputs) > 0 && g.oneIn(2) {
			then.Atom.Value, then.Computed = "", Arithmetic{"mod", g.arithmetic(sc, inputs), Term("4")}
		}
		r.Then = append(r.Then, then)
	}
	return r
}

// table gives p a decision table, if there is anything for it to read.
func (g *parametric) table(p *Pred) bool {
	sc, vars, exist := g.implicit(p)
	inputs := subset(g.source, sc.within(YesNo, OneOf, Number))
	if len(inputs) == 0 {
		return false
	}
	t := Table{Vars: vars, Scope: exist, Subject: sc.subject(p)}
	for _, input := range inputs {
		t.Inputs = append(t.Inputs, sc.subject(input))
	}
	for range 1 + g.below(3) {
		row := Row{Value: g.cell(p).Value}
		for _, input := range inputs {
			if row.Cells = append(row.Cells, Cell{}); g.below(3) > 0 {
				row.Cells[len(row.Cells)-1] = g.cell(input)
			}
		}
		t.Rows = append(t.Rows, row)
	}
	g.program.Tables = append(g.program.Tables, t)
	return true
}

func (g *parametric) cell(p *Pred) Cell {
	switch {
	case p.Kind == YesNo:
		return Cell{Value: pick[Term](g.source, "yes", "no")}
	case p.Kind == Number && g.below(4) > 0:
		return Cell{pick(g.source, orderOps...), g.value(p)}
	}
	return Cell{Value: g.value(p)}
}

func (sc scope) reaches(p *Pred) bool { return kindOf(p) == "" || sc.instance[kindOf(p)] != "" }

func (sc scope) subject(p *Pred) Atom {
	if kindOf(p) == "" {
		return Atom{Pred: p}
	}
	return Atom{Pred: p, Args: []Term{sc.instance[kindOf(p)]}, Bare: slices.Contains(sc.implied, kindOf(p))}
}

// within lists the parameters of some kinds that can be read with no further instance.
func (sc scope) within(kinds ...Kind) []*Pred {
	return slices.DeleteFunc(slices.Clone(sc.lower), func(p *Pred) bool { return !sc.reaches(p) || !slices.Contains(kinds, p.Kind) })
}

// enter brings in a variable for the instances that p is about.
func (g *parametric) enter(sc scope, p *Pred) (scope, []Variable, Atom) {
	binder := Atom{Pred: g.binders[kindOf(p)]}
	var vars []Variable
	for i, column := range binder.Pred.Columns {
		vars = append(vars, g.variable([]string{"?i", "_"}[i], column.Range))
		binder.Args = append(binder.Args, vars[i].Name)
	}
	sc.instance = maps.Clone(sc.instance)
	sc.instance[kindOf(p)] = vars[0].Name
	return sc, vars, binder
}

func (g *parametric) cond(sc scope, depth int) Cond {
	if depth == 0 {
		return g.test(sc, pick(g.source, sc.usable...))
	}
	under := sc
	under.usable = sc.lower
	switch g.below(10) {
	case 3, 4, 5:
		return And{g.cond(sc, depth-1), g.cond(sc, depth-1)}
	case 6, 7:
		return Or{g.cond(sc, depth-1), g.cond(sc, depth-1)}
	case 8:
		return Not{g.cond(under, depth-1)}
	case 9:
		return Unless{g.cond(under, depth-1)}
	}
	return g.cond(sc, 0)
}

// test draws a condition about p.
func (g *parametric) test(sc scope, p *Pred) Cond {
	acyclic := slices.Contains(sc.lower, p)
	if !sc.reaches(p) {
		inner, vars, binder := g.enter(sc, p)
		if acyclic && p.IsParam() && g.oneIn(3) {
			e := Aggregate{Op: "count", Vars: vars, From: binder, Filter: And{inner.subject(p).With(g.value(p))}}
			return Compare{pick(g.source, ">=", "=", "<"), e, pick[Term](g.source, "1", "2")}
		}
		return Some{vars, And{binder, g.test(inner, p)}}
	}
	s := sc.subject(p)
	switch form := g.below(10); {
	case form == 9 && acyclic && p.IsParam():
		return Known{s}
	case form == 8 && acyclic:
		return Not{s.With(g.value(p))}
	case form == 7 && len(p.Values) > 0:
		return In{s, []Term{g.value(p), g.value(p)}}
	case form == 6 && p.Kind == AnyOf && acyclic:
		v := g.variable("?v", p.Values)
		return Compare{pick(g.source, ">=", "=", "<"), Aggregate{Op: "count", Vars: []Variable{v}, From: s.With(v.Name)}, Term("1")}
	case form == 5 && len(p.Values) > 0:
		v := g.variable("?v", p.Values)
		return Some{[]Variable{v}, And{s.With(v.Name), Compare{"!=", v.Name, g.value(p)}}}
	case form >= 3 && p.Kind == Number:
		return Compare{pick(g.source, orderOps...), g.arithmetic(sc, sc.within(Number)), s}
	case form >= 1 && p.Kind == Number:
		return Compare{pick(g.source, orderOps...), s, g.value(p)}
	}
	return s.With(g.value(p))
}

func (g *parametric) arithmetic(sc scope, inputs []*Pred) Expr {
	x := sc.subject(pick(g.source, inputs...))
	if g.oneIn(2) {
		return Arithmetic{pick(g.source, "+", "-", "*", "min"), x, sc.subject(pick(g.source, inputs...))}
	}
	return Arithmetic{pick(g.source, "+", "-", "div"), x, pick[Term](g.source, "1", "2")}
}
