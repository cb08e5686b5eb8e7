package reference

import (
	"fmt"
	"slices"
	"strings"
)

func join[T fmt.Stringer](items []T, separator string) string {
	var parts []string
	for _, item := range items {
		parts = append(parts, item.String())
	}
	return strings.Join(parts, separator)
}

func (t Term) String() string {
	if strings.HasPrefix(string(t), "_") {
		return "_"
	}
	return string(t)
}

func (a Atom) String() string {
	text := a.Pred.Name
	if len(a.Args) > 0 && !a.Bare {
		text += "(" + join(a.Args, ", ") + ")"
	}
	if a.Value != "" {
		text += " = " + a.Value.String()
	}
	return text
}

func (c And) String() string     { return "(" + join(c, " and ") + ")" }
func (c Or) String() string      { return "(" + join(c, " or ") + ")" }
func (c Unless) String() string  { return "(unless " + c.Cond.String() + ")" }
func (c Known) String() string   { return "known " + c.Subject.String() }
func (c In) String() string      { return c.Subject.String() + " in [" + join(c.Values, ", ") + "]" }
func (c Compare) String() string { return c.X.String() + " " + c.Op + " " + c.Y.String() }
func (c Some) String() string    { return c.Cond.String() }
func (q Query) String() string   { return q.Cond.String() }

func (c Not) String() string {
	if a, ok := c.Cond.(Atom); ok && a.Value != "" {
		return a.With("").String() + " != " + a.Value.String()
	}
	return "not " + c.Cond.String()
}

func (e Arithmetic) String() string {
	if e.Op == "min" || e.Op == "max" {
		return fmt.Sprintf("%s(%s, %s)", e.Op, e.X, e.Y)
	}
	return fmt.Sprintf("(%s %s %s)", e.X, e.Op, e.Y)
}

func (e Aggregate) String() string {
	inner := join(append(And{e.From}, e.Filter...), " and ")
	if e.Of != "" {
		inner = e.Of.String() + " for " + inner
	}
	return e.Op + "(" + inner + ")"
}

func weighed(claim string, cf float64) string {
	switch cf {
	case 1:
		return claim
	case -1:
		return "not " + claim
	}
	return fmt.Sprintf("%s cf %v", claim, cf)
}

func (f Fact) String() string { return weighed(f.Atom.String(), f.CF) + "." }
func (l List) String() string { return l.Subject.String() + " = [" + join(l.Values, ", ") + "]." }

func (c Conclusion) String() string {
	if c.Computed != nil {
		return weighed(c.Atom.String()+" = "+c.Computed.String(), c.CF)
	}
	return weighed(c.Atom.String(), c.CF)
}

func (r Rule) String() string { return "if " + r.If.String() + " then " + join(r.Then, " and ") + "." }

func (c Cell) String() string {
	if c.Value == "" {
		return "_"
	}
	return strings.TrimSpace(c.Op + " " + c.Value.String())
}

func (r Row) String() string { return join(r.Cells, ", ") + " -> " + r.Value.String() }

func (t Table) String() string {
	return fmt.Sprintf("table %s given %s: %s.", t.Subject, join(t.Inputs, ", "), join(t.Rows, "; "))
}

// declaration is the statement that declares p. A relation needs none.
func (p *Pred) declaration() string {
	switch {
	case p.Kind == Relation:
		return ""
	case p.Kind == Context && len(p.Columns) == 1:
		return "context " + p.Name + "."
	case p.Kind == Context:
		return fmt.Sprintf(`context %s of %s ask "Any?" again "Another?".`, p.Name, p.Columns[1].Name)
	}
	text := "param " + p.Name
	if len(p.Columns) > 0 {
		text += "(" + p.Columns[0].Name + ")"
	}
	values := join(p.Values, ", ")
	text += ": " + map[Kind]string{YesNo: "yes_no", OneOf: "one of " + values, AnyOf: "any of " + values, Number: "number"}[p.Kind]
	text += map[Asking]string{AfterRules: ` ask "What?"`, First: ` ask first "What?"`}[p.Asking]
	if p.Default != "" {
		text += " default " + p.Default.String()
	}
	return text + "."
}

// goal is the statement that makes p a goal.
func (p *Pred) goal() string {
	if p.IsParam() {
		return "goal " + p.Name + "."
	}
	pattern := Atom{Pred: p}
	for i := range p.Columns {
		pattern.Args = append(pattern.Args, Term(fmt.Sprint("?g", i)))
	}
	return "goal " + pattern.String() + "."
}

// Statements spells the program, a statement to an item. Their order does not change what it means.
func (p Program) Statements() []string {
	var lines []string
	for _, pred := range p.Preds {
		lines = append(lines, pred.declaration())
	}
	for _, a := range p.Barren {
		lines = append(lines, Fact{a, -1}.String())
	}
	lines = slices.Concat(lines, spell(p.Facts), spell(p.Lists), spell(p.Rules), spell(p.Tables))
	for _, goal := range p.Goals {
		lines = append(lines, goal.goal())
	}
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}

func spell[T fmt.Stringer](statements []T) []string {
	var lines []string
	for _, s := range statements {
		lines = append(lines, s.String())
	}
	return lines
}

// String spells the program as a rule file.
func (p Program) String() string { return strings.Join(p.Statements(), "\n") + "\n" }

// GoString makes a failing test show the rule file.
func (p Program) GoString() string { return "\n" + p.String() }

// GoString makes a failing test show the statement.
func (f Fact) GoString() string { return f.String() }

// GoString makes a failing test show the query's text.
func (q Query) GoString() string { return q.String() }

// GoString makes a failing test show the answers as facts.
func (c Case) GoString() string {
	var replies []string
	for subject, r := range c.Replies {
		replies = append(replies, subject+": "+join(r.Facts, " "))
	}
	slices.Sort(replies)
	return strings.Join(append(spell(c.Instances), replies...), "; ")
}
