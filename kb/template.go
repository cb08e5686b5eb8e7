package kb

import (
	"maps"
	"slices"
	"strings"

	"example.com/forwhy/kb/builtin"
	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

// A Template is displayed text with holes in it.
type Template struct{ parts []part }

type part struct {
	literal string // for a hole, what stands between its braces
	hole    *hole
	places  int
}

// A hole is today's date; or a parameter of args; or an instance of context;
// or else a term. The instance is the ancestor of term, an instance of from, or the only one.
type hole struct {
	today         bool
	param         *Predicate
	args          []*hole
	context, from *Context
	term          term.Value
}

func (cl *clause) template(text *lang.Text) *Template {
	if text == nil {
		return nil
	}
	pieces, problems := lang.ParseTemplate(*text)
	cl.problems = append(cl.problems, problems...)
	t := &Template{}
	for _, piece := range pieces {
		if piece.Literal != "" {
			t.parts = append(t.parts, part{literal: piece.Literal})
		}
		if piece.Hole != nil {
			t.parts = append(t.parts, part{lang.FormatExpr(piece.Hole), cl.hole(piece.Hole), piece.Places})
		}
	}
	return t
}

func (cl *clause) hole(e lang.Expr) *hole {
	name, args := nameAndArgs(e)
	written := lang.FormatExpr(e)
	if slot, ok := cl.named[written]; ok {
		return &hole{term: term.Variable(slot)}
	}
	switch {
	case isToday(e):
		return &hole{today: true}
	case name != nil && len(args) == 0 && cl.base.context(name.Text) != nil:
		return cl.instanceHole(cl.base.context(name.Text), name.Pos)
	case cl.paramNamed(e) != nil:
		return cl.paramHole(cl.paramNamed(e), name, args)
	}
	known := slices.Concat(slices.Sorted(maps.Keys(cl.named)), cl.contextNames(), cl.paramNames())
	cl.problems.Errorf(e.Start(), "text", "{%s} is not a variable, an argument or a parameter here%s",
		written, suggest(written, known, "; write {{ and }} for plain braces"))
	return &hole{term: term.Nil}
}

func (cl *clause) paramHole(p *Predicate, name *lang.Name, args []lang.Expr) *hole {
	h := &hole{param: p}
	for i, declared := range p.Param.Args {
		slot, shared := cl.named[declared.Name]
		switch {
		case len(args) == p.Arity:
			h.args = append(h.args, cl.argumentHole(args[i]))
		case len(args) == 0 && declared.Context != nil:
			h.args = append(h.args, cl.instanceHole(declared.Context, name.Pos))
		case len(args) == 0 && shared:
			h.args = append(h.args, &hole{term: term.Variable(slot)})
		}
	}
	if len(h.args) != p.Arity || len(args) > p.Arity {
		cl.problems.Errorf(name.Pos, "arity", "the parameter is declared as %s", p.Param.heading())
	}
	return h
}

func (cl *clause) argumentHole(e lang.Expr) *hole {
	_, variable := e.(*lang.Variable)
	written := lang.FormatExpr(e)
	if _, named := cl.named[written]; variable || named || cl.base.context(written) != nil {
		return cl.hole(e)
	}
	return &hole{term: cl.newClause(inFact).term(e)}
}

func (cl *clause) instanceHole(context *Context, pos lang.Pos) *hole {
	if cl.role == inTour {
		return &hole{term: cl.instance(context, context.Pred, pos)}
	}
	from, _ := cl.anchorWithin(context)
	if from != nil {
		return &hole{context: context, from: from.context, term: from.instance}
	}
	if context.Parent != nil {
		cl.problems.Errorf(pos, "text", "this text is not about any one %s", context.Pred.Name)
	}
	return &hole{context: context}
}

// variables lists the variables that the holes show.
func (t *Template) variables() []term.Value {
	var vars []term.Value
	var collect func(h *hole)
	collect = func(h *hole) {
		if h.term.IsVariable() {
			vars = append(vars, h.term)
		}
		for _, arg := range h.args {
			collect(arg)
		}
	}
	for _, p := range t.parts {
		if p.hole != nil {
			collect(p.hole)
		}
	}
	return vars
}

// Literal is the text with its holes left unfilled.
func (t *Template) Literal() string {
	var text strings.Builder
	for _, p := range t.parts {
		if p.hole != nil {
			text.WriteString("{" + p.literal + "}")
		} else {
			text.WriteString(p.literal)
		}
	}
	return text.String()
}

// A Filling supplies what the holes of a Template need.
type Filling struct {
	Memory *Memory
	Values []term.Value          // the variables of the rule or saying, or the arguments of the parameter
	Name   func(slot int) string // words for a variable in Values that is not bound
	// Param returns the values that hold for a parameter's atom.
	Param func(p *Predicate, atom term.Value) []term.Value
}

// Fill returns the text with its holes filled.
func (t *Template) Fill(f Filling) string {
	var text strings.Builder
	for _, p := range t.parts {
		if p.hole == nil {
			text.WriteString(p.literal)
			continue
		}
		values := f.values(p.hole)
		if len(values) == 0 {
			text.WriteString(f.missing(p))
		}
		for i, v := range values {
			if i > 0 {
				text.WriteString(", ")
			}
			text.WriteString(f.spell(v, p.places))
		}
	}
	return text.String()
}

func (f Filling) missing(p part) string {
	if p.hole.param == nil || f.Param == nil {
		return "the " + p.literal
	}
	return "unknown"
}

func (f Filling) spell(v term.Value, places int) string {
	terms := f.Memory.Terms
	switch {
	case v.IsNumber() && places >= 0:
		return builtin.Fixed(terms.Number(v), places)
	case v.IsGround():
		return terms.Plain(v)
	}
	return terms.FormatWith(v, f.Name)
}

// values returns what fills a hole: nothing if it is not known, and perhaps several values of a parameter.
func (f Filling) values(h *hole) []term.Value {
	v := h.term
	if v.IsVariable() {
		v = f.Values[v.Slot()]
	}
	switch {
	case h.today:
		v = f.Memory.Today
	case h.param != nil:
		var args []term.Value
		for _, arg := range h.args {
			args = append(args, f.values(arg)...)
		}
		atom := f.Memory.Terms.Compound(h.param.Symbol, args...)
		if len(args) != h.param.Arity || !atom.IsGround() || f.Param == nil {
			return nil
		}
		return f.Param(h.param, atom)
	case h.context != h.from:
		if v = f.Memory.Census().relative(h.from, v, h.context); v == term.None {
			return nil
		}
	}
	return []term.Value{v}
}
