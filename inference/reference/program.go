package reference

import (
	"slices"
	"strings"
)

// A Term is a constant or a variable, as it is spelt. A variable such as _3 occurs once, and prints as _.
type Term string

// These stand for all the constants that a program never mentions.
const (
	otherName   Term = "other"
	otherNumber Term = "9"
)

// IsVariable reports whether t is one.
func (t Term) IsVariable() bool {
	return strings.HasPrefix(string(t), "?") || strings.HasPrefix(string(t), "_")
}

// A Variable is a name and the constants that it can stand for.
type Variable struct {
	Name  Term
	Range []Term
}

// A Kind says whether a predicate is a relation, a context or a parameter, and of which type.
type Kind int

// The kinds. Those from YesNo on are parameters.
const (
	Relation Kind = iota
	Context
	YesNo
	OneOf
	AnyOf
	Number
)

// Asking says when a parameter is asked for.
type Asking int

// The ways of asking.
const (
	Never Asking = iota
	AfterRules
	First
)

// A Column is an argument of a predicate.
type Column struct {
	Name  string // in the declaration of a parameter or a context
	Range []Term
	// Context is the one whose instances fill the column, if any.
	Context *Pred
}

// A Pred is a relation, a context or a parameter.
type Pred struct {
	Name    string
	Kind    Kind
	Columns []Column
	Values  []Term // of a OneOf, an AnyOf or a Number
	Asking  Asking
	Default Term // yes, no, one of the Values, or empty
}

// IsParam reports whether p is a parameter.
func (p *Pred) IsParam() bool { return p.Kind >= YesNo }

func (p *Pred) single() bool { return p.Kind == OneOf || p.Kind == Number }

// Subjects lists the ground atoms of p, without values.
func (p *Pred) Subjects() []Atom {
	subjects := []Atom{{Pred: p}}
	for _, column := range p.Columns {
		var longer []Atom
		for _, s := range subjects {
			for _, c := range column.Range {
				longer = append(longer, Atom{Pred: p, Args: append(slices.Clone(s.Args), c)})
			}
		}
		subjects = longer
	}
	return subjects
}

// An Atom is p(args), or p(args) = value. As an Expr it has no Value, and means the parameter's.
type Atom struct {
	Pred  *Pred
	Args  []Term
	Value Term
	// Bare leaves the instance out of the text.
	Bare bool
}

// With returns the atom with another value.
func (a Atom) With(value Term) Atom {
	a.Value = value
	return a
}

// Claims lists what can be so of a subject: each of its values, or else the subject itself.
func (a Atom) Claims() []Atom {
	if len(a.Pred.Values) == 0 {
		return []Atom{a}
	}
	var claims []Atom
	for _, v := range a.Pred.Values {
		claims = append(claims, a.With(v))
	}
	return claims
}

// A Cond is a condition: an Atom, And, Or, Not, Unless, Known, In, Compare or Some.
type Cond interface{ String() string }

// An Expr has a value: a Term, an Atom, an Arithmetic or an Aggregate.
type Expr interface{ String() string }

type (
	// And is a conjunction.
	And []Cond
	// Or is a disjunction.
	Or []Cond
	// Not is the negation of a condition.
	Not struct{ Cond Cond }
	// Unless assumes that a condition is not so.
	Unless struct{ Cond Cond }
	// Known tests whether a parameter is settled.
	Known struct{ Subject Atom }
	// In tests a parameter against a list of values.
	In struct {
		Subject Atom
		Values  []Term
	}
	// Compare is a comparison. With = it also gives a variable its value.
	Compare struct {
		Op   string
		X, Y Expr
	}
	// Some marks the scope of variables that occur nowhere outside Cond. It adds nothing to the text.
	Some struct {
		Vars []Variable
		Cond Cond
	}
	// Arithmetic is one of + - * div mod min max.
	Arithmetic struct {
		Op   string
		X, Y Expr
	}
	// Aggregate is count, sum, min, max or mean over the solutions of From and then Filter. From binds all the Vars.
	Aggregate struct {
		Op     string
		Of     Term // empty for count
		Vars   []Variable
		From   Atom
		Filter And
	}
)

// A Fact states an atom. If that has variables, it states every instance.
type Fact struct {
	Atom Atom
	CF   float64
}

// A List states all the values of an AnyOf.
type List struct {
	Subject Atom
	Values  []Term
}

// A Rule concludes each of Then for every value of Vars.
type Rule struct {
	Vars []Variable
	// Scope is what Bare atoms imply: that the instances exist and belong together. It is not printed.
	Scope And
	If    Cond
	Then  []Conclusion
}

// A Conclusion is an atom with a certainty. If Computed is set, it gives the atom's value.
type Conclusion struct {
	Atom     Atom
	Computed Expr
	CF       float64
}

// A Table is a decision table. Its Vars and Scope are as in a Rule.
type Table struct {
	Vars    []Variable
	Scope   And
	Subject Atom
	Inputs  []Atom
	Rows    []Row
}

// A Row of a Table has a Cell for each input.
type Row struct {
	Cells []Cell
	Value Term
}

// A Cell compares an input with a value, or with no Op equals it. The zero Cell is _.
type Cell struct {
	Op    string
	Value Term
}

// A Program is a knowledge base.
type Program struct {
	Preds  []*Pred
	Facts  []Fact
	Lists  []List
	Rules  []Rule
	Tables []Table
	Goals  []*Pred
	// Barren lists the contexts, with their parents, that are stated to have no instance.
	Barren []Atom
}

// HasGeneralFacts reports whether a fact holds a variable, so that an answer may hold one too.
func (p Program) HasGeneralFacts() bool { return slices.ContainsFunc(p.Facts, Fact.isGeneral) }

func (f Fact) isGeneral() bool { return slices.ContainsFunc(f.Atom.Args, Term.IsVariable) }

// A Query is a condition and the variables that its answers bind.
type Query struct {
	Vars []Variable
	Cond Cond
}

// A Case is what a user would answer, if asked.
type Case struct {
	// Instances are the facts of the contexts that the program leaves open.
	Instances []Atom
	// Replies are by the text of their subject. One that is missing is unknown.
	Replies map[string]Reply
}

// A Reply gives values of one subject, each with a certainty. That of an AnyOf closes the list.
type Reply struct {
	Subject Atom
	Facts   []Fact
}
