package kb

import (
	"slices"

	"example.com/forwhy/kb/builtin"
	"example.com/forwhy/lang"
)

// compare compiles a comparison that is not a test of one parameter's value.
func (cl *clause) compare(pos lang.Pos, op lang.Op, x, y lang.Expr) *Cond {
	c := &Cond{Kind: Compare, Pos: x.Start(), Op: op}
	side := cl.operand
	if op == lang.Equal || op == lang.NotEqual || op == lang.In {
		side = cl.expr
	}
	c.Left, c.Right = side(x, c), side(y, c)
	if op == lang.In && c.Right.IsTerm() && c.Right.Term.IsGround() {
		if _, isList := y.(*lang.List); !isList {
			cl.problems.Errorf(pos, "value", "%s", cl.withParamSuggestion("in needs a list after it, as in [a, b]", y))
		}
	}
	return c
}

// expr compiles a side of the comparison owner, and adds to it the parameters and aggregates that it reads.
func (cl *clause) expr(e lang.Expr, owner *Cond) *Expr {
	apply := func(f *builtin.Function, args ...lang.Expr) *Expr {
		x := &Expr{Function: f}
		for _, arg := range args {
			x.Args = append(x.Args, cl.operand(arg, owner))
		}
		return x
	}
	if p := cl.paramNamed(e); p != nil && (!isQuoted(e) || owner.Op != lang.In) && !cl.isFunction(e) {
		return cl.readParam(p, e, owner)
	}
	switch e := e.(type) {
	case *lang.Name:
		if isToday(e) {
			return &Expr{Today: true}
		}
	case *lang.Unary:
		if isOperation(e) {
			return apply(builtin.Operator(e.Op), e.X)
		}
	case *lang.Binary:
		if isOperation(e) {
			return apply(builtin.Operator(e.Op), e.X, e.Y)
		}
	case *lang.Call:
		if f := function(e); f != nil {
			return apply(f, e.Args...)
		}
		if aggregator, ok := aggregatorOf(e); ok {
			return cl.readAggregate(aggregator, e, owner)
		}
		if e.Text == "prob" && !e.Quoted {
			cl.unsupported(e.Pos, "prob(...)")
			return &Expr{Term: cl.hidden("prob")}
		}
	}
	switch e.(type) {
	case *lang.Unary, *lang.Binary, *lang.Junction, *lang.Quantified:
		cl.problems.Errorf(e.Start(), "value", "a value is wanted here, not the condition %s", lang.FormatExpr(e))
		return &Expr{Term: cl.terms.Name("")}
	}
	return &Expr{Term: cl.term(e)}
}

// isFunction reports whether e calls a built-in function, although a parameter may have its name: days(a, b) beside days.
func (cl *clause) isFunction(e lang.Expr) bool {
	call, ok := e.(*lang.Call)
	if !ok {
		return false
	}
	if p := cl.base.Parameter(call.Text); p != nil && p.Arity == len(call.Args) {
		return false
	}
	_, aggregates := aggregatorOf(call)
	return aggregates || function(call) != nil
}

func isToday(e lang.Expr) bool {
	name, ok := e.(*lang.Name)
	return ok && !name.Quoted && name.Text == "today"
}

// operand compiles what must turn out to be a number or a date.
func (cl *clause) operand(e lang.Expr, owner *Cond) *Expr {
	before := len(cl.problems)
	x := cl.expr(e, owner)
	name, args := nameAndArgs(e)
	switch {
	case len(cl.problems) > before || !x.IsTerm() || name == nil:
	case x.Read == nil && len(args) > 0 && builtin.Named(name.Text) != nil:
		cl.problems.Errorf(name.Pos, "arithmetic", "%s does not take %d arguments", name.Text, len(args))
	case x.Read == nil:
		known := slices.Concat(cl.paramNames(), builtin.Names(), []string{"today", "count", "sum", "mean"})
		fallback := ""
		if _, ok := cl.named["?"+name.Text]; ok || isLetter(name.Text) {
			known, fallback = nil, "; did you mean ?"+name.Text+"?"
		}
		cl.problems.Errorf(name.Pos, "arithmetic", "%s is not a number, a date or a parameter%s", lang.FormatExpr(e), suggest(name.Text, known, fallback))
	case x.Read.Kind == Atom && !cl.mayBeOrdered(x.Read.Pred.Param):
		cl.problems.Errorf(name.Pos, "arithmetic", "%s is %s, not a number or a date", name.Text, x.Read.Pred.Param.Describe(cl.terms))
	}
	return x
}

func (cl *clause) mayBeOrdered(p *Param) bool {
	for _, v := range p.Choices {
		if !v.IsName() {
			return true
		}
	}
	return len(p.Choices) == 0
}

func (cl *clause) readParam(p *Predicate, e lang.Expr, owner *Cond) *Expr {
	cl.noteTest(p, e.Start())
	if p.Param.Kind == lang.YesNo {
		cl.problems.Errorf(e.Start(), "arithmetic", "%s is yes or no, and has no value to compute with; test it as a condition", p.Name)
	}
	read := cl.paramAtom(p, e, 0)
	// Two mentions of a parameter in one comparison mean the same value of it.
	if i := slices.IndexFunc(owner.Args, func(c *Cond) bool { return c.Kind == Atom && c.Atom == read.Atom }); i >= 0 {
		return &Expr{Term: owner.Args[i].Value, Read: owner.Args[i]}
	}
	read.Value = cl.hidden(lang.FormatExpr(e))
	owner.Args = append(owner.Args, read)
	return &Expr{Term: read.Value, Read: read}
}

func aggregatorOf(call *lang.Call) (builtin.Aggregator, bool) {
	aggregator, ok := builtin.AggregatorNamed(call.Text)
	return aggregator, ok && !call.Quoted && len(call.Args) == 1
}

func (cl *clause) readAggregate(aggregator builtin.Aggregator, call *lang.Call, owner *Cond) *Expr {
	if cl.aggregate == nil {
		cl.aggregate = map[string]int{}
		defer func() { cl.aggregate = nil }()
	}
	defer func(was bool) { cl.concluding = was }(cl.concluding)
	cl.concluding = false
	read := &Cond{Kind: Aggregate, Pos: call.Pos, Aggregator: aggregator}
	over, _ := call.Args[0].(*lang.Binary)
	switch {
	case over != nil && over.Op == lang.For && aggregator == builtin.Count:
		cl.problems.Errorf(call.Pos, "aggregate", "count takes just a condition, and counts its solutions: count(%s)", lang.FormatExpr(over.Y))
	case over != nil && over.Op == lang.For:
		inner := cl.condition(over.Y)
		read.Args = []*Cond{conjunction(inner.Pos, inner, cl.withHoisted(func() *Cond {
			if _, plain := over.X.(*lang.Variable); plain {
				read.Atom = cl.term(over.X)
			} else if cl.isArithmetic(over.X) {
				read.Atom = cl.hoist(over.X)
			} else {
				read.Atom = cl.operand(over.X, read).Term
			}
			return &Cond{Kind: And}
		}))}
	case aggregator == builtin.Count:
		read.Args = []*Cond{conjunction(call.Pos, cl.condition(call.Args[0]))}
	default:
		cl.problems.Errorf(call.Pos, "aggregate", "%s needs a value and a condition, as in %[1]s(?amount for order(_, ?amount))", aggregator)
	}
	read.Value = cl.hidden(lang.FormatExpr(call))
	owner.Args = append(owner.Args, read)
	return &Expr{Term: read.Value, Read: read}
}

// isArithmetic reports whether e, as a side of a comparison, is computed and not taken as it stands.
func (cl *clause) isArithmetic(e lang.Expr) bool {
	return isOperation(e) || isToday(e) || cl.isFunction(e) || cl.paramNamed(e) != nil
}

// reads reports whether the arithmetic e mentions a parameter or an aggregate.
func (cl *clause) reads(e lang.Expr) bool {
	found := false
	lang.Inspect(e, func(e lang.Expr) bool {
		if call, ok := e.(*lang.Call); ok {
			_, aggregates := aggregatorOf(call)
			found = found || aggregates
		}
		found = found || cl.paramNamed(e) != nil && !cl.isFunction(e)
		return !found && cl.isArithmetic(e)
	})
	return found
}

// noteOutside records the variables of e that stand outside every aggregate. Any
// other is local, so that two aggregates side by side can use the same names.
func (cl *clause) noteOutside(e lang.Expr) { cl.noteVariables(e, false) }

func (cl *clause) noteVariables(e lang.Expr, computed bool) {
	lang.Inspect(e, func(inner lang.Expr) bool {
		switch inner := inner.(type) {
		case *lang.Variable:
			if cl.outside == nil {
				cl.outside = map[string]bool{}
			}
			cl.outside[inner.Name] = true
		case *lang.Binary:
			cl.noteVariables(inner.X, true)
			cl.noteVariables(inner.Y, true)
			return false
		case *lang.Call:
			if _, aggregates := aggregatorOf(inner); !aggregates || !computed {
				for _, arg := range inner.Args {
					cl.noteVariables(arg, function(inner) != nil)
				}
			}
			return false
		}
		return true
	})
}
