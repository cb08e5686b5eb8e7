package reference

import (
	"fmt"
	"slices"

	"pgregory.net/rapid"
)

// Features choose what a relational program may hold, beyond joins, or, comparisons and recursion.
type Features struct {
	Negation     bool // not and unless
	Aggregates   bool
	Certainty    bool // on facts and rules, and facts that deny
	GeneralFacts bool // facts with variables
}

// AnyFeatures draws a mix of features.
func AnyFeatures() *rapid.Generator[Features] {
	return rapid.Custom(func(t *rapid.T) Features {
		s := newSource(t)
		return Features{s.below(4) > 0, s.oneIn(2), s.oneIn(2), s.oneIn(4)}
	})
}

// A relational draws conditions over relations whose columns all have the same range.
type relational struct {
	*source
	Features
	universe  []Term  // the last is the constant that is never mentioned
	lower     []*Pred // may stand anywhere
	countable []*Pred // may be aggregated over
	usable    []*Pred // may stand where recursion is allowed
}

// Relational draws a stratified program of facts and rules over three names or three numbers.
func Relational(f Features) *rapid.Generator[Program] {
	return rapid.Custom(func(t *rapid.T) Program {
		g := &relational{source: newSource(t), Features: f}
		g.universe = pick(g.source, []Term{"a", "b", "c", otherName}, []Term{"0", "1", "2", otherNumber})
		var p Program
		for stratum := range 2 + g.below(3) {
			g.lower, g.countable = slices.Clone(p.Preds), countable(p)
			for range 1 + g.below(2) {
				columns := slices.Repeat([]Column{{Range: g.universe}}, pick(g.source, 1, 1, 2, 2, 2, 0))
				p.Preds = append(p.Preds, &Pred{Name: fmt.Sprint("r", len(p.Preds)), Columns: columns})
			}
			for _, pred := range p.Preds[len(g.lower):] {
				if stratum == 0 {
					p.Facts = append(append(p.Facts, g.fact(pred)), several(g.source, 4*len(pred.Columns), func() Fact { return g.fact(pred) })...)
					continue
				}
				rule := func() Rule { return g.rule(pred, p.Preds) }
				p.Rules = append(append(p.Rules, rule()), several(g.source, 3, rule)...)
				p.Facts = append(p.Facts, several(g.source, 1, func() Fact { return g.fact(pred) })...)
			}
		}
		p.Rules, p.Facts = thin(t, p.Rules, never), thin(t, p.Facts, never)
		return p
	})
}

// countable lists the relations with finitely many solutions whose rules read nothing open.
// Only for them does it follow from the values of ground atoms which solutions the rules name.
func countable(p Program) []*Pred {
	d := p.definitions()
	isOpen := func(q *Pred) bool { return slices.ContainsFunc(d[q], func(c clause) bool { return !c.closes() }) }
	isEndless := func(q *Pred) bool {
		return slices.ContainsFunc(p.Facts, func(f Fact) bool { return f.Atom.Pred == q && f.isGeneral() }) ||
			slices.ContainsFunc(d[q], func(c clause) bool { return computesOnAggregate(c.premise) })
	}
	return slices.DeleteFunc(slices.Clone(p.Preds), func(q *Pred) bool {
		return slices.ContainsFunc(d.beneath(q), isEndless) || slices.ContainsFunc(d[q], func(c clause) bool { return slices.ContainsFunc(d.beneath(mentions(c.premise)...), isOpen) })
	})
}

// computesOnAggregate reports whether a variable takes its value from an aggregate. If that is uncertain, no other value is ruled out.
func computesOnAggregate(c Cond) bool {
	if e, ok := c.(Arithmetic); ok {
		_, found := e.X.(Aggregate)
		return found
	}
	return slices.ContainsFunc(parts(c), computesOnAggregate)
}

func over(t *rapid.T, p Program, f Features) *relational {
	g := &relational{source: newSource(t), Features: f, universe: []Term{"a", otherName}, lower: p.Preds, countable: countable(p), usable: p.Preds}
	for _, pred := range p.Preds {
		if len(pred.Columns) > 0 {
			g.universe = pred.Columns[0].Range
		}
	}
	return g
}

// Facts draws one more fact for a relational program.
func Facts(p Program, f Features) *rapid.Generator[Fact] {
	return rapid.Custom(func(t *rapid.T) Fact {
		g := over(t, p, f)
		return g.fact(pick(g.source, p.Preds...))
	})
}

// Queries draws a compound query about a relational program.
func Queries(p Program, f Features) *rapid.Generator[Query] {
	return rapid.Custom(func(t *rapid.T) Query {
		body, vars := over(t, p, f).body()
		return Query{vars, body}
	})
}

// Patterns lists the queries of one atom about a relation, with each argument a constant, a variable or a repeated one.
// The first has all its arguments free.
func Patterns(p *Pred) []Query {
	patterns := []Query{{Cond: Atom{Pred: p}}}
	for i, column := range p.Columns {
		var longer []Query
		for _, q := range patterns {
			with := func(arg Term, vars ...Variable) {
				longer = append(longer, Query{slices.Concat(q.Vars, vars), Atom{Pred: p, Args: append(slices.Clone(q.Cond.(Atom).Args), arg)}})
			}
			fresh := Variable{Term(fmt.Sprint("?q", i)), column.Range}
			with(fresh.Name, fresh)
			for _, v := range q.Vars {
				with(v.Name)
			}
			for _, c := range column.Range[:len(column.Range)-1] {
				with(c)
			}
		}
		patterns = longer
	}
	return patterns
}

func (g *relational) numeric() bool  { return g.universe[0] == "0" }
func (g *relational) constant() Term { return pick(g.source, g.universe[:len(g.universe)-1]...) }

func (g *relational) fact(p *Pred) Fact {
	f := Fact{Atom{Pred: p}, 1}
	for range p.Columns {
		if f.Atom.Args = append(f.Atom.Args, g.constant()); g.GeneralFacts && g.oneIn(5) {
			f.Atom.Args[len(f.Atom.Args)-1] = "_" + Term(fmt.Sprint(len(f.Atom.Args)))
		}
	}
	if g.GeneralFacts && len(p.Columns) == 2 && g.oneIn(10) {
		f.Atom.Args = []Term{"?same", "?same"}
	}
	if g.Certainty && g.oneIn(2) {
		f.CF = g.weight()
	}
	return f
}

func (g *relational) rule(head *Pred, all []*Pred) Rule {
	recursive := g.oneIn(2)
	if g.usable = g.lower; recursive {
		g.usable = append(slices.Clone(all), all[len(g.lower):]...)
	}
	body, vars := g.body()
	then := Conclusion{Atom: Atom{Pred: head}, CF: 1}
	for range head.Columns {
		then.Atom.Args = append(then.Atom.Args, g.bound(vars))
	}
	if g.Certainty && g.oneIn(3) {
		if then.CF = g.strength(); !recursive {
			then.CF = g.weight()
		}
	}
	return Rule{Vars: vars, If: body, Then: []Conclusion{then}}
}

// bound draws a constant or one of vars.
func (g *relational) bound(vars []Variable) Term {
	if len(vars) == 0 || g.oneIn(6) {
		return g.constant()
	}
	return pick(g.source, vars...).Name
}

// atom draws an atom that may bring in variables until there are three, and returns those too.
func (g *relational) atom(preds []*Pred, vars []Variable) (Atom, []Variable) {
	a := Atom{Pred: pick(g.source, preds...)}
	var added []Variable
	for range a.Pred.Columns {
		if n := len(vars) + len(added); n < 3 && g.below(4) >= max(n, 1) {
			added = append(added, g.variable("?v", g.universe))
			a.Args = append(a.Args, added[len(added)-1].Name)
		} else {
			a.Args = append(a.Args, g.bound(slices.Concat(vars, added)))
		}
	}
	return a, added
}

// probe draws an atom that binds nothing: its other arguments are wildcards.
func (g *relational) probe(preds []*Pred, vars []Variable) Some {
	a := Atom{Pred: pick(g.source, preds...)}
	var wildcards []Variable
	for i := range a.Pred.Columns {
		if a.Args = append(a.Args, g.bound(vars)); g.oneIn(4) {
			wildcards = append(wildcards, g.variable("_", g.universe))
			a.Args[i] = wildcards[len(wildcards)-1].Name
		}
	}
	return Some{wildcards, a}
}

// body draws a conjunction that binds all of the variables that it returns, though not always before it tests them.
func (g *relational) body() (And, []Variable) {
	var body And
	var vars []Variable
	for range 1 + g.below(2) {
		a, added := g.atom(g.usable, vars)
		if body = append(body, a); g.oneIn(5) {
			body[len(body)-1] = Or{a, g.alternative(vars, added)}
		}
		vars = append(vars, added...)
	}
	if g.numeric() && len(vars) < 3 && g.oneIn(4) {
		v := g.variable("?v", g.universe)
		body, vars = append(body, Compare{"=", v.Name, Arithmetic{"mod", g.number(vars), Term("3")}}), append(vars, v)
	}
	for _, test := range several(g.source, 2, func() Cond { return g.test(vars) }) {
		at := len(body)
		if g.oneIn(5) {
			at = g.below(len(body))
		}
		body = slices.Insert(body, at, test)
	}
	return body, vars
}

// alternative draws another way to bind the added variables.
func (g *relational) alternative(vars, added []Variable) Cond {
	var other And
	for _, v := range added {
		probe := g.probe(g.usable, vars)
		if a := probe.Cond.(Atom); len(a.Args) > 0 {
			a.Args[g.below(len(a.Args))] = v.Name
			other = append(other, probe)
		} else {
			other = append(other, Compare{"=", v.Name, g.constant()})
		}
	}
	if len(other) == 0 {
		return g.probe(g.usable, vars)
	}
	return other
}

// test draws a condition that binds nothing.
func (g *relational) test(vars []Variable) Cond {
	switch kind := g.below(8); {
	case kind == 1 || kind == 2:
		return g.comparison(vars)
	case kind == 3:
		return Or{g.test(vars), g.probe(g.usable, vars)}
	case (kind == 4 || kind == 5) && g.Negation:
		return Not{g.negated(vars)}
	case kind == 6 && g.Negation:
		return Unless{g.negated(vars)}
	case kind == 7 && g.Aggregates && len(g.countable) > 0:
		return Compare{pick(g.source, ">=", "=", "<", "!="), g.aggregate(vars), pick[Term](g.source, "1", "0", "2")}
	}
	return g.probe(g.usable, vars)
}

func (g *relational) comparison(vars []Variable) Cond {
	if g.numeric() && g.oneIn(2) {
		return Compare{pick(g.source, orderOps...), g.bound(vars), g.bound(vars)}
	}
	return Compare{pick(g.source, "!=", "!=", "="), g.bound(vars), g.bound(vars)}
}

// negated draws what stands under not or unless, where new variables are local.
func (g *relational) negated(vars []Variable) Cond {
	if !g.oneIn(3) {
		return g.probe(g.lower, vars)
	}
	a, local := g.atom(g.lower, vars)
	return Some{local, And{a, g.filter(slices.Concat(vars, local))}}
}

// filter draws a test in which there can be no recursion.
func (g *relational) filter(vars []Variable) Cond {
	inner := *g
	inner.usable = g.lower
	return inner.test(vars)
}

func (g *relational) number(vars []Variable) Expr {
	if g.Aggregates && len(g.countable) > 0 && g.oneIn(2) {
		if e := g.aggregate(vars); e.Op != "mean" {
			return e
		}
	}
	return Arithmetic{pick(g.source, "+", "-", "*", "max"), g.bound(vars), g.bound(vars)}
}

func (g *relational) aggregate(vars []Variable) Aggregate {
	e := Aggregate{Op: "count"}
	if g.oneIn(2) {
		probe := g.probe(g.countable, vars)
		e.From, e.Vars = probe.Cond.(Atom), probe.Vars
		return e
	}
	e.From, e.Vars = g.atom(g.countable, vars)
	all := slices.Concat(vars, e.Vars)
	if g.numeric() && len(e.Vars) > 0 && g.below(3) > 0 {
		e.Op, e.Of = pick(g.source, "sum", "min", "max", "mean"), pick(g.source, e.Vars...).Name
	}
	// A wildcard in the filter would count as a variable of the aggregate, so it stands only under not.
	if g.oneIn(3) {
		e.Filter = And{g.comparison(all)}
	} else if g.Negation && g.oneIn(2) {
		e.Filter = And{Not{g.probe(g.lower, all)}}
	}
	return e
}
