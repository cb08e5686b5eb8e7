package kb

import (
	"fmt"
	"path/filepath"

	"example.com/forwhy/kb/builtin"
	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

// A Rule concludes one atom. A written rule with several conclusions becomes several Rules.
type Rule struct {
	ID      int // -1 for a query
	Kind    RuleKind
	Name    string // empty if it has none
	Pos     lang.Pos
	Source  lang.Statement
	Because *Template

	Pred  *Predicate
	Head  term.Value // the atom concluded
	Value term.Value // the value it gives a parameter; Yes for a yes_no
	CF    float64
	Body  *Cond // always an And
	Vars  []Var // by slot

	// Recursive is set when the body tests the group that the head belongs to.
	Recursive bool
}

// A RuleKind tells where a Rule came from.
type RuleKind uint8

// The kinds of rule.
const (
	Written     RuleKind = iota
	GeneralFact          // a fact that holds variables
	TableRow
	Branch // one alternative of an "or" that takes part in recursion
	Question
)

// A Var is a variable of a rule.
type Var struct {
	Name   string // ?x or _; for a hidden one, the words for what it stands for
	Hidden bool   // made by the compiler
}

// Closes reports whether failing to apply the rule can count as a no.
func (r *Rule) Closes() bool { return r.CF == 1 && r.Kind != TableRow }

// Label is how messages refer to the rule.
func (r *Rule) Label() string {
	switch {
	case r.Kind == Question:
		return "the query"
	case r.Kind == TableRow:
		return r.Name
	case r.Name != "":
		return "rule " + r.Name
	}
	return "the rule at " + ShortPlace(r.Pos)
}

// Citation is the Label, with the rule's place if the label does not give it.
func (r *Rule) Citation() string {
	if r.Name == "" {
		return r.Label()
	}
	return r.Label() + " (" + ShortPlace(r.Pos) + ")"
}

// Suspicion words the rule as the cause of a search that reached a limit.
func (r *Rule) Suspicion() string {
	doing := "while applying " + r.Citation()
	if r.Pred != nil && !r.Pred.Hidden {
		doing += " for " + r.Pred.mention()
	}
	if r.Recursive && r.Pred.Risky {
		return doing + ", whose recursion may have no end"
	}
	return doing
}

// ShortPlace is the file, without its folder, and the line.
func ShortPlace(pos lang.Pos) string {
	if pos.Source == nil {
		return ""
	}
	return fmt.Sprintf("%s:%d", filepath.Base(pos.Source.Name), pos.Line())
}

// A Cond is a condition. Which fields it uses depends on its Kind.
type Cond struct {
	Kind CondKind
	Pos  lang.Pos
	Args []*Cond

	Pred  *Predicate
	Atom  term.Value
	Value term.Value

	Op          lang.Op
	Left, Right *Expr
	Aggregator  builtin.Aggregator

	Vars   []int // the variables it shares with the rest of its rule
	Needs  []int // those of them that must be bound before it can be judged
	Locals []int // of an Aggregate: the variables that tell its solutions apart

	Hidden    bool // it picks an instance that the author left implicit
	Only      bool // of a context's Atom: it is an error if there are several
	Hoisted   bool // of a Compare: it computes an argument that was written as arithmetic
	InOrder   bool // of an Or: the first certain alternative ends it
	Recursive bool // it tests the group of its rule's head
	Traits
}

// A CondKind is the form of a condition.
type CondKind uint8

// The kinds of condition. An And of nothing is true, and an Or of nothing is false.
const (
	// Atom tests Pred on Atom and, for a parameter, Value.
	Atom CondKind = iota
	And
	// Or, when Recursive, is also the Atom of a hidden Pred that has a rule for each of its Args.
	Or
	Not
	Unless
	// Known tests whether its one argument is settled. If that is an Atom with no Value, it is the whole parameter.
	Known
	// Compare applies Op to Left and Right. Its Args are the parameters (each an
	// Atom) and Aggregates that they read, and each binds its Value.
	Compare
	// Aggregate applies Aggregator to Atom over the solutions of its one argument.
	Aggregate
	// Range binds Needs by the solutions of its one argument, unless they are bound already.
	Range
)

// Walk calls visit on c and every condition inside it.
func (c *Cond) Walk(visit func(*Cond)) {
	visit(c)
	for _, arg := range c.Args {
		arg.Walk(visit)
	}
}

// An Expr is a side of a comparison: a function of Args, today's date, or a term.
type Expr struct {
	Function *builtin.Function
	Args     []*Expr
	Today    bool
	Term     term.Value
	Read     *Cond // what binds Term, if it is a parameter's value or an aggregate
}

// IsTerm reports whether there is nothing to compute.
func (e *Expr) IsTerm() bool { return e.Function == nil && !e.Today }

// Eval computes the expression, whose variables are bound in frame f.
func (e *Expr) Eval(b *term.Bindings, f term.Frame, today term.Value) (term.Value, error) {
	switch {
	case e.Today:
		return today, nil
	case e.Function == nil:
		return b.Resolve(e.Term, f), nil
	}
	args := make([]term.Value, len(e.Args))
	for i, arg := range e.Args {
		var err error
		if args[i], err = arg.Eval(b, f, today); err != nil {
			return term.None, err
		}
	}
	return e.Function.Apply(b.Terms, args)
}

// EachTerm calls visit on the leaves of e that are terms.
func (e *Expr) EachTerm(visit func(*Expr)) {
	if e.IsTerm() {
		visit(e)
	}
	for _, arg := range e.Args {
		arg.EachTerm(visit)
	}
}
