package kb

import (
	"slices"

	"example.com/forwhy/lang/term"
)

// A ruleIndex finds the rules whose heads may fit an atom without trying them
// all, by the column in which the heads have the most different constants.
type ruleIndex struct {
	column  int
	byValue map[term.Value][]*Rule // nil if there are too few rules to need it
	general []*Rule                // those with a variable in the column
}

const fewRules = 8

func headColumn(terms *term.Table, atom, value term.Value, column int) term.Value {
	if args := terms.Args(atom); column < len(args) {
		return args[column]
	}
	return value
}

func (p *Predicate) indexRules(terms *term.Table) {
	p.doubted = slices.ContainsFunc(p.Rules, func(r *Rule) bool { return r.Kind != GeneralFact && !r.Closes() })
	if len(p.Rules) <= fewRules {
		return
	}
	for column := range p.Columns() {
		x := ruleIndex{column: column, byValue: map[term.Value][]*Rule{}}
		for _, r := range p.Rules {
			if v := headColumn(terms, r.Head, r.Value, column); v.IsGround() {
				x.byValue[v] = append(x.byValue[v], r)
			} else {
				x.general = append(x.general, r)
			}
		}
		if len(x.byValue) > len(p.byHead.byValue) {
			p.byHead = x
		}
	}
}

// RulesFor returns, in file order, at least those rules whose heads fit an atom
// and value. The value is None for a relation, or for any value of a parameter.
func (p *Predicate) RulesFor(terms *term.Table, atom, value term.Value) []*Rule {
	x := &p.byHead
	if x.byValue == nil {
		return p.Rules
	}
	v := headColumn(terms, atom, value, x.column)
	switch {
	case v == term.None || !v.IsGround():
		return p.Rules
	case len(x.general) == 0:
		return x.byValue[v]
	}
	rules := slices.Concat(x.byValue[v], x.general)
	slices.SortFunc(rules, func(a, b *Rule) int { return a.ID - b.ID })
	return rules
}

// Fit pushes a frame for r in which its head is the stored atom and, unless value is None, gives that value.
func (r *Rule) Fit(b *term.Bindings, atom, value term.Value) (term.Frame, bool) {
	f := b.Push(len(r.Vars))
	return f, b.Match(r.Head, f, atom) && (value == term.None || b.Match(r.Value, f, value))
}

// Closed reports whether an atom with no evidence takes its value from the
// failure of its rules. If it is not closed, it is just unknown.
func (p *Predicate) Closed(b *term.Bindings, atom, value term.Value) bool {
	if p.Param == nil && !p.doubted {
		return true
	}
	if p.Param != nil && (p.Param.Ask != nil || p.Param.Default != nil) {
		return false
	}
	concluded := false
	for _, r := range p.RulesFor(b.Terms, atom, value) {
		mark := b.Mark()
		_, fits := r.Fit(b, atom, value)
		b.Undo(mark)
		if !fits || r.Kind == GeneralFact {
			continue
		}
		if !r.Closes() {
			return false
		}
		if concluded = true; !p.doubted {
			break
		}
	}
	return concluded || p.Param == nil
}
