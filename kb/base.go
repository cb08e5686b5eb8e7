package kb

import (
	"context"
	"slices"
	"strconv"

	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

// A Base is compiled knowledge. Nothing changes it once Compile has returned.
type Base struct {
	Terms      *term.Table
	Title      string
	Predicates []*Predicate // by ID
	Rules      []*Rule      // by ID, in file order
	Contexts   []*Context   // parents before children
	Goals      []*Goal
	Advice     []*Advice
	Cases      []*lang.Case
	Today      term.Value // None unless a fact states it
	Shelf      Shelf
	Warnings   lang.Diagnostics

	named   map[string][]*Predicate // one for each arity
	letters map[string]bool         // the names from u to z that facts and parameters use as values
	census  *Census
}

// A Predicate is a relation, a parameter, a context or a registered function.
type Predicate struct {
	ID     int // -1 for a name that only a query mentions
	Name   string
	Symbol term.Value
	Arity  int // a parameter's value is not counted

	Param    *Param
	Context  *Context
	Function Function
	Rules    []*Rule // those that conclude it, with any facts that hold variables
	Readers  []*Rule // those that test it
	Sayings  []*Saying
	Group    *Group
	Hidden   bool // made by the compiler
	Traits

	facts   *Facts
	byHead  ruleIndex
	doubted bool    // some rule for it has a cf other than 1
	defined bool    // a fact or a rule gives it a meaning
	general []*Rule // those of its Rules that are facts
}

// A Function is Go code that stands as a condition.
type Function func(ctx context.Context, terms *term.Table, args []term.Value) (bool, error)

// Traits say what may lie beneath a predicate or a condition.
type Traits struct {
	Graded bool // a value other than 1 and -1: a certainty factor, a parameter or a context
	Asks   bool // a question
	Risky  bool // something that can fail with an error or run on for ever, and so relies on the conditions to its left
}

func (t *Traits) include(u Traits) {
	t.Graded, t.Asks, t.Risky = t.Graded || u.Graded, t.Asks || u.Asks, t.Risky || u.Risky
}

// A Group is a set of predicates that each depend on all the others.
type Group struct {
	Index      int // a group depends only on those with a lower one
	Predicates []*Predicate
	Recursive  bool
}

// Columns is the width of the predicate's facts: its arguments and, for a parameter, the value.
func (p *Predicate) Columns() int {
	if p.Param != nil {
		return p.Arity + 1
	}
	return p.Arity
}

// Signature is the name with the arity, as in parent/2.
func (p *Predicate) Signature() string { return lang.QuoteName(p.Name) + "/" + strconv.Itoa(p.Arity) }

// Named returns the predicates with a name, one for each arity.
func (b *Base) Named(name string) []*Predicate { return b.named[name] }

// Lookup returns the predicate with a name and arity, or nil.
func (b *Base) Lookup(name string, arity int) *Predicate {
	for _, p := range b.named[name] {
		if p.Arity == arity {
			return p
		}
	}
	return nil
}

// Parameter returns the parameter with a name, or nil.
func (b *Base) Parameter(name string) *Predicate {
	if all := b.named[name]; len(all) > 0 && all[0].Param != nil {
		return all[0]
	}
	return nil
}

func (b *Base) context(name string) *Context {
	if all := b.named[name]; len(all) > 0 {
		return all[0].Context
	}
	return nil
}

// Names lists, in order and once each, the names of the predicates that pass a test.
func (b *Base) Names(keep func(*Predicate) bool) []string {
	var names []string
	for _, p := range b.Predicates {
		if !p.Hidden && keep(p) {
			names = append(names, p.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// A Goal is something that a consultation sets out to find.
type Goal struct {
	Query      *Rule // its body picks the instances, then tests Target
	Target     *Cond
	SameTour   bool // it is about the same instances as the goal before, and is asked about along with it
	By         int  // the variable that orders the findings, or -1 for their certainty
	Descending bool
	Top        int // 0 for all
}

// Advice is a text to show, after a consultation, for each solution of a condition.
type Advice struct {
	Query *Rule
	Text  *Template
}

// A Saying is how explanations word the atoms that fit a pattern.
type Saying struct {
	Atom, Value term.Value
	Variables   int
	Negated     bool
	Text        *Template
}
