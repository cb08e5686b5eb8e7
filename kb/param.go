package kb

import (
	"fmt"
	"slices"
	"strings"

	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

// A Param is the declaration of a parameter.
type Param struct {
	Name     string
	Pos      lang.Pos
	Args     []Argument
	Kind     lang.TypeKind // zero, for any single value, where only a table declares it
	Choices  []term.Value
	Min, Max term.Value // None without a range

	// The holes of these templates are filled from the parameter's arguments.
	Ask, Help, Means *Template
	AskFirst         bool

	Default []Weighted // as the facts that would state it; nil if there is none

	choice map[term.Value]bool
}

// An Argument of a parameter is an instance of a Context or, where that is nil, anything.
type Argument struct {
	Name    string
	Context *Context
}

// A Weighted is a value with its certainty. The only value of a yes_no is Yes, and no is a negative certainty.
type Weighted struct {
	Value term.Value
	CF    float64
}

// IsYesNo reports whether the parameter is yes or no.
func (p *Param) IsYesNo() bool { return p.Kind == lang.YesNo }

// Single reports whether a certain value rules out the others.
func (p *Param) Single() bool { return p.Kind != lang.AnyOf && p.Kind != lang.YesNo }

// Implicit reports whether the parameter can be written without its arguments.
func (p *Param) Implicit() bool {
	return !slices.ContainsFunc(p.Args, func(a Argument) bool { return a.Context == nil })
}

// Coerce returns v in the form that the parameter keeps it. A text that spells
// a number or a date is that number or date, however it was typed or quoted.
func (p *Param) Coerce(terms *term.Table, v term.Value) term.Value {
	if p.Kind != lang.TextType || !v.IsName() {
		return v
	}
	text := terms.Text(v)
	if n, err := term.ParseNumber(text); err == nil && n.String() == text {
		return terms.FromNumber(n)
	}
	if date, err := term.ParseDate(text); err == nil {
		return date
	}
	return v
}

// Check says why the ground term v cannot be a value of the parameter, if it cannot.
func (p *Param) Check(terms *term.Table, v term.Value) error {
	if p.Takes(terms, v) {
		return nil
	}
	message := fmt.Sprintf("%s is not a value of %s", terms.Format(v), lang.QuoteName(p.Name))
	if near, ok := lang.Nearest(terms.Plain(v), p.ChoiceNames(terms)); ok {
		return fmt.Errorf("%s; did you mean %s?", message, terms.Format(p.Choices[slices.Index(p.ChoiceNames(terms), near)]))
	}
	return fmt.Errorf("%s, which is %s", message, p.Describe(terms))
}

// Takes reports whether the ground term v can be a value of the parameter.
func (p *Param) Takes(terms *term.Table, v term.Value) bool {
	switch p.Kind {
	case lang.YesNo:
		return v == term.Yes || v == term.No
	case lang.OneOf, lang.AnyOf:
		return p.choice[v]
	case lang.NumberType, lang.IntegerType:
		if !v.IsNumber() {
			return false
		}
		_, whole := terms.Number(v).Int()
		return (whole || p.Kind == lang.NumberType) &&
			(p.Min == term.None || terms.Compare(p.Min, v) <= 0 && terms.Compare(v, p.Max) <= 0)
	case lang.DateType:
		return v.IsDate()
	case lang.TextType:
		return !v.IsCompound() && v != term.Nil
	}
	return true
}

// ChoiceNames spells the choices without quotes.
func (p *Param) ChoiceNames(terms *term.Table) []string {
	names := make([]string, len(p.Choices))
	for i, v := range p.Choices {
		names[i] = terms.Plain(v)
	}
	return names
}

// Describe words the parameter's type, as in "a number from 0 to 120".
func (p *Param) Describe(terms *term.Table) string {
	const shown = 12
	choices := p.ChoiceNames(terms)
	if len(choices) > shown {
		choices = append(choices[:shown], "…")
	}
	span := ""
	if p.Min != term.None {
		span = " from " + terms.Format(p.Min) + " to " + terms.Format(p.Max)
	}
	switch p.Kind {
	case lang.YesNo:
		return "yes or no"
	case lang.OneOf:
		return "one of " + strings.Join(choices, ", ")
	case lang.AnyOf:
		return "any of " + strings.Join(choices, ", ")
	case lang.NumberType:
		return "a number" + span
	case lang.IntegerType:
		return "a whole number" + span
	case lang.DateType:
		return "a date, written as 2024-10-15"
	case lang.TextType:
		return "a text"
	}
	return "any value"
}

// A Context is a kind of thing that a consultation is about.
type Context struct {
	Pred     *Predicate // the relation of an instance to its parent
	Pos      lang.Pos
	Parent   *Context
	Children []*Context
	Params   []*Predicate // those that take one of its instances

	// The holes of these templates are filled from the parent instance.
	Ask, Again *Template
}

// Within reports whether c is outer or one of its descendants.
func (c *Context) Within(outer *Context) bool {
	for c != nil && c != outer {
		c = c.Parent
	}
	return c != nil
}
