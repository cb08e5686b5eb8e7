package kb

import (
	"strings"

	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

// An anchor is an instance that a statement is about, from which bare parameters find theirs.
type anchor struct {
	context  *Context
	instance term.Value
}

// paramNamed returns the parameter that e refers to, or nil.
func (c *compiler) paramNamed(e lang.Expr) *Predicate {
	name, _ := nameAndArgs(e)
	if name == nil {
		return nil
	}
	return c.base.Parameter(name.Text)
}

func nameAndArgs(e lang.Expr) (*lang.Name, []lang.Expr) {
	switch e := e.(type) {
	case *lang.Name:
		return e, nil
	case *lang.Call:
		return &e.Name, e.Args
	}
	return nil, nil
}

// subject compiles a reference to a parameter into an atom with all its arguments.
func (cl *clause) subject(p *Predicate, e lang.Expr) term.Value {
	name, written := nameAndArgs(e)
	args := make([]term.Value, p.Arity)
	switch {
	case len(written) == p.Arity:
		for i, arg := range written {
			args[i] = cl.instanceArgument(p.Param.Args[i].Context, arg)
		}
	case len(written) == 0 && p.Param.Implicit():
		for i, arg := range p.Param.Args {
			args[i] = cl.instance(arg.Context, p, name.Pos)
		}
	default:
		hint := ""
		if len(written) == p.Arity+1 {
			hint = "; its value goes after an = sign"
		}
		cl.problems.Errorf(name.Pos, "arity", "the parameter is declared as %s%s", p.Param.heading(), hint)
		for i := range args {
			args[i] = term.Nil
		}
	}
	return cl.terms.Compound(p.Symbol, args...)
}

// instanceArgument compiles an argument of a parameter. As in the declaration
// and in texts, a context's own name there stands for its implicit instance.
func (cl *clause) instanceArgument(context *Context, e lang.Expr) term.Value {
	if name, ok := e.(*lang.Name); ok && context != nil && !name.Quoted && name.Text == context.Pred.Name {
		return cl.instance(context, context.Pred, name.Pos)
	}
	return cl.argument(e)
}

func (p *Param) heading() string {
	if len(p.Args) == 0 {
		return lang.QuoteName(p.Name) + ", with no arguments"
	}
	names := make([]string, len(p.Args))
	for i, arg := range p.Args {
		names[i] = arg.Name
	}
	return lang.QuoteName(p.Name) + "(" + strings.Join(names, ", ") + ")"
}

// instance returns the instance of a context that the bare name of p, at pos, refers to.
func (cl *clause) instance(context *Context, p *Predicate, pos lang.Pos) term.Value {
	if cl.role == inFact {
		return term.Sole
	}
	if v, ok := cl.instances[context]; ok {
		return v
	}
	if cl.instances == nil {
		cl.instances = map[*Context]term.Value{}
	}
	v := cl.findInstance(context, p, pos)
	cl.instances[context] = v
	return v
}

func (cl *clause) findInstance(context *Context, p *Predicate, pos lang.Pos) term.Value {
	from, several := cl.anchorWithin(context)
	switch {
	case several:
		cl.problems.Errorf(pos, "instance", "the conclusion is about more than one %s; say whose %s is meant, as in %s(?x)",
			context.Pred.Name, p.Name, p.Name)
	case from != nil && from.context == context:
		return from.instance
	case from != nil && !cl.concluding:
		child := from.context
		for child.Parent != context {
			child = child.Parent
		}
		below, v := cl.instance(child, p, pos), cl.hidden("the "+context.Pred.Name)
		cl.guard(child, below, v, pos)
		return v
	case cl.concluding || cl.role == inText:
		v := cl.hidden("the " + context.Pred.Name)
		cl.anchors = append(cl.anchors, anchor{context, v})
		return v
	case cl.role == inTour:
		parent := term.None
		if context.Parent != nil {
			parent = cl.instance(context.Parent, p, pos)
		}
		v := cl.hidden("the " + context.Pred.Name)
		cl.guard(context, v, parent, pos)
		return v
	case cl.role == inRule && context.Parent != nil:
		cl.problems.Errorf(pos, "instance", "%s belongs to each %s, and the conclusion is not about one; say which is meant: %s(?%c, _) and %s(?%[4]c) ...",
			p.Name, context.Pred.Name, context.Pred.Name, []rune(context.Pred.Name)[0], p.Name)
	}
	v := cl.hidden("the " + context.Pred.Name)
	cl.guard(context, v, cl.hidden("_"), pos).Only = true
	return v
}

// anchorWithin returns the anchor that is an instance of context or, failing that, of a descendant.
func (cl *clause) anchorWithin(context *Context) (found *anchor, several bool) {
	for i := range cl.anchors {
		a := &cl.anchors[i]
		switch {
		case !a.context.Within(context):
		case found == nil || a.context == context && found.context != context:
			found, several = a, false
		case a.context == context || found.context != context:
			several = several || a.instance != found.instance
		}
	}
	return found, several
}

func (cl *clause) guard(context *Context, instance, parent term.Value, pos lang.Pos) *Cond {
	c := contextAtom(cl.terms, context, instance, parent, pos)
	cl.guards = append(cl.guards, c)
	return c
}

func contextAtom(terms *term.Table, context *Context, instance, parent term.Value, pos lang.Pos) *Cond {
	args := []term.Value{instance, parent}[:context.Pred.Arity]
	return &Cond{Kind: Atom, Pos: pos, Pred: context.Pred, Atom: terms.Compound(context.Pred.Symbol, args...), Hidden: true}
}
