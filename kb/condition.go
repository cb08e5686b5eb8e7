package kb

import (
	"slices"
	"strings"

	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

// conjunction joins conditions into one flat And.
func conjunction(pos lang.Pos, parts ...*Cond) *Cond {
	and := &Cond{Kind: And, Pos: pos, Args: make([]*Cond, 0, len(parts))}
	for _, part := range parts {
		if part.Kind == And {
			and.Args = append(and.Args, part.Args...)
		} else {
			and.Args = append(and.Args, part)
		}
	}
	return and
}

func wrap(kind CondKind, pos lang.Pos, arg *Cond) *Cond {
	return &Cond{Kind: kind, Pos: pos, Args: []*Cond{arg}}
}

// condition compiles a premise or a part of one.
func (cl *clause) condition(e lang.Expr) *Cond {
	switch e := e.(type) {
	case *lang.Truth:
		if e.Value {
			return &Cond{Kind: And, Pos: e.Pos}
		}
		return &Cond{Kind: Or, Pos: e.Pos}
	case *lang.Junction:
		parts := make([]*Cond, len(e.Operands))
		for i, operand := range e.Operands {
			parts[i] = cl.condition(operand)
		}
		if e.Op == lang.And {
			return conjunction(e.Start(), parts...)
		}
		return &Cond{Kind: Or, Pos: e.Start(), Args: parts}
	case *lang.Unary:
		switch e.Op {
		case lang.Not:
			return wrap(Not, e.Pos, cl.condition(e.X))
		case lang.Unless:
			return wrap(Unless, e.Pos, cl.condition(e.X))
		case lang.Known:
			return cl.withHoisted(func() *Cond { return cl.known(e) })
		}
	case *lang.Name, *lang.Call:
		return cl.withHoisted(func() *Cond { return cl.atom(e) })
	case *lang.Binary:
		if lang.Equal <= e.Op && e.Op <= lang.In {
			return cl.withHoisted(func() *Cond { return cl.comparison(e.OpPos, e.Op, e.X, e.Y) })
		}
	}
	cl.notACondition(e)
	return &Cond{Kind: And, Pos: e.Start()}
}

func (cl *clause) notACondition(e lang.Expr) {
	binary, _ := e.(*lang.Binary)
	_, quantified := e.(*lang.Quantified)
	switch {
	case quantified:
		cl.problems.Errorf(e.Start(), "condition", "a quantifier belongs in a sentence of logic; in a condition, a variable such as ?x already means \"some x\"")
	case binary != nil && (binary.Op == lang.Implies || binary.Op == lang.Iff):
		cl.problems.Errorf(binary.OpPos, "condition", "%s belongs in a sentence of logic; a condition is made with and, or and not", binary.Op)
	default:
		cl.problems.Errorf(e.Start(), "condition", "%s is a value, not a condition; compare it with something", lang.FormatExpr(e))
	}
}

// withHoisted compiles a simple condition and puts before it the arithmetic of its arguments.
func (cl *clause) withHoisted(compile func() *Cond) *Cond {
	outer := cl.hoisted
	cl.hoisted = nil
	c := compile()
	if len(cl.hoisted) > 0 {
		c = conjunction(c.Pos, append(cl.hoisted, c)...)
	}
	cl.hoisted = outer
	return c
}

func (cl *clause) known(e *lang.Unary) *Cond {
	p := cl.paramNamed(e.X)
	if p == nil {
		return wrap(Known, e.Pos, cl.condition(e.X))
	}
	whole := cl.paramAtom(p, e.X, term.None)
	if p.Param.Kind == lang.YesNo {
		whole.Value = term.Yes
	}
	return wrap(Known, e.Pos, whole)
}

func (cl *clause) paramAtom(p *Predicate, e lang.Expr, value term.Value) *Cond {
	return &Cond{Kind: Atom, Pos: e.Start(), Pred: p, Atom: cl.subject(p, e), Value: value}
}

func (cl *clause) atom(e lang.Expr) *Cond {
	c := cl.literal(e)
	cl.noteTest(c.Pred, c.Pos)
	return c
}

// literal compiles a relation or a yes_no parameter, tested or concluded.
func (cl *clause) literal(e lang.Expr) *Cond {
	name, args := nameAndArgs(e)
	if p := cl.base.Parameter(name.Text); p != nil {
		if p.Param.Kind != lang.YesNo && len(args) <= p.Arity {
			cl.problems.Errorf(name.Pos, "value", "%s is %s, not yes or no; give it a value, as in %s = %s",
				name.Text, p.Param.Describe(cl.terms), lang.FormatExpr(e), cl.sampleValue(p.Param))
		}
		return cl.paramAtom(p, e, term.Yes)
	}
	p := cl.relation(name, len(args))
	return &Cond{Kind: Atom, Pos: name.Pos, Pred: p, Atom: cl.terms.Compound(p.Symbol, cl.arguments(args)...)}
}

func (cl *clause) sampleValue(p *Param) string {
	if len(p.Choices) > 0 {
		return cl.terms.Format(p.Choices[0])
	}
	return "..."
}

func (c *compiler) relation(name *lang.Name, arity int) *Predicate {
	if p := c.base.Lookup(name.Text, arity); p != nil {
		return p
	}
	if context := c.base.context(name.Text); context != nil {
		form := "?" + name.Text
		if context.Parent != nil {
			form += ", ?" + context.Parent.Pred.Name
		}
		c.problems.Errorf(name.Pos, "arity", "%s is a context, and is written %s(%s)", name.Text, name.Text, form)
	}
	return c.addPredicate(name.Text, arity)
}

func (cl *clause) comparison(pos lang.Pos, op lang.Op, x, y lang.Expr) *Cond {
	switch op {
	case lang.In:
		if c := cl.membership(x, y); c != nil {
			return c
		}
	case lang.Equal, lang.NotEqual:
		if cl.paramNamed(x) == nil || cl.isValueOf(y, x) && !cl.isValueOf(x, y) {
			if cl.paramNamed(y) != nil && !isQuoted(y) {
				x, y = y, x
			}
		}
		if p := cl.paramNamed(x); p != nil {
			c := cl.withHoisted(func() *Cond { return cl.hasValue(p, x, y) })
			if op == lang.NotEqual {
				// Its variables are not local to the negation: gram(?o) != neg is about each ?o.
				c = wrap(Not, c.Pos, c)
				c.Op = lang.NotEqual
			}
			return c
		}
		cl.checkCompared(x, y)
	}
	return cl.compare(pos, op, x, y)
}

func isQuoted(e lang.Expr) bool {
	name, ok := e.(*lang.Name)
	return ok && name.Quoted
}

// isValueOf reports whether value is a name that the parameter written as subject takes as it stands.
func (cl *clause) isValueOf(subject, value lang.Expr) bool {
	p := cl.paramNamed(subject)
	name, ok := value.(*lang.Name)
	return p != nil && ok && (p.Param.choice[cl.terms.Name(name.Text)] || name.Quoted && p.Param.Kind == lang.TextType)
}

// hasValue compiles "subject = value" for a parameter p.
func (cl *clause) hasValue(p *Predicate, subject, value lang.Expr) *Cond {
	cl.noteTest(p, subject.Start())
	if p.Param.Kind == lang.YesNo {
		return cl.hasAnswer(p, subject, value)
	}
	if !cl.isValueOf(subject, value) && cl.reads(value) {
		return cl.compare(subject.Start(), lang.Equal, subject, value)
	}
	if list, ok := value.(*lang.List); ok && p.Param.Kind == lang.AnyOf {
		cl.problems.Errorf(list.Pos, "value", "a condition tests one value of %s at a time; join them with and", p.Name)
		return &Cond{Kind: And, Pos: list.Pos}
	}
	c := cl.paramAtom(p, subject, term.None)
	c.Value = cl.value(p.Param, value)
	return c
}

// hasAnswer compiles "subject = value" for a yes_no parameter, whose only stored value is Yes.
func (cl *clause) hasAnswer(p *Predicate, subject, value lang.Expr) *Cond {
	yes := cl.paramAtom(p, subject, term.Yes)
	no := wrap(Not, yes.Pos, cl.paramAtom(p, subject, term.Yes))
	var ifYes, ifNo *Cond
	if other := cl.paramNamed(value); other != nil && other.Param.Kind == lang.YesNo {
		ifYes, ifNo = cl.atom(value), wrap(Not, value.Start(), cl.atom(value))
	} else {
		v := cl.value(p.Param, value)
		switch v {
		case term.Yes:
			return yes
		case term.No:
			return no
		}
		is := func(answer term.Value) *Cond {
			return &Cond{Kind: Compare, Pos: yes.Pos, Op: lang.Equal, Left: &Expr{Term: v}, Right: &Expr{Term: answer}, Hidden: true}
		}
		ifYes, ifNo = is(term.Yes), is(term.No)
	}
	return &Cond{Kind: Or, Pos: yes.Pos, Args: []*Cond{conjunction(yes.Pos, ifYes, yes), conjunction(yes.Pos, ifNo, no)}}
}

// value compiles a value that is given to a parameter or tested against it.
func (cl *clause) value(p *Param, e lang.Expr) term.Value {
	if truth, ok := e.(*lang.Truth); ok && p.Kind == lang.YesNo {
		if truth.Value {
			return term.Yes
		}
		return term.No
	}
	before := len(cl.problems)
	var v term.Value
	if name, ok := e.(*lang.Name); ok && (p.choice[cl.terms.Name(name.Text)] || name.Quoted && p.Kind == lang.TextType) {
		v = cl.term(e)
	} else if cl.isArithmetic(e) {
		v = cl.hoist(e)
	} else {
		v = cl.term(e)
	}
	if v.IsGround() && len(cl.problems) == before {
		v = p.Coerce(cl.terms, v)
		if err := p.Check(cl.terms, v); err != nil {
			cl.problems.Errorf(e.Start(), "value", "%s", cl.withParamSuggestion(err.Error(), e))
		}
	}
	return v
}

// withParamSuggestion adds to a complaint about a name the parameter that it may be a misspelling of.
func (cl *clause) withParamSuggestion(message string, e lang.Expr) string {
	if name, _ := nameAndArgs(e); name != nil && !strings.HasSuffix(message, "?") {
		return message + suggest(name.Text, cl.paramNames(), "")
	}
	return message
}

// membership compiles "p in [a, b]" and "a in p" as tests of the parameter's values. It returns nil for any other "in".
func (cl *clause) membership(x, y lang.Expr) *Cond {
	if p := cl.paramNamed(y); p != nil && p.Param.Kind == lang.AnyOf {
		return cl.hasValue(p, y, x)
	}
	p := cl.paramNamed(x)
	list, ok := y.(*lang.List)
	if p == nil || !ok || list.Tail != nil {
		return nil
	}
	or := &Cond{Kind: Or, Pos: x.Start()}
	for _, item := range list.Items {
		or.Args = append(or.Args, cl.withHoisted(func() *Cond { return cl.hasValue(p, x, item) }))
	}
	return or
}

// premise compiles a whole premise, noting first which variables stand outside its aggregates.
func (cl *clause) premise(e lang.Expr) *Cond {
	cl.noteOutside(e)
	return cl.condition(e)
}

// body puts the parts of a rule's body after the conditions that find its instances.
func (cl *clause) body(pos lang.Pos, parts ...*Cond) *Cond {
	return conjunction(pos, slices.Concat(cl.guards, parts)...)
}
