package kb

import (
	"strconv"

	"example.com/forwhy/kb/builtin"
	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

// A role is the kind of statement being compiled. It decides what a bare parameter refers to.
type role uint8

const (
	inFact  role = iota // the only instance, whichever that turns out to be
	inRule              // the conclusion's instance, or its ancestor
	inQuery             // the only instance
	inTour              // each instance in turn: goals and advice
	inText              // a question or a saying
)

// A clause holds the variables of one rule, fact, query or text while it is compiled.
type clause struct {
	*compiler
	role  role
	vars  []Var
	named map[string]int

	outside   map[string]bool // the variables that stand outside every aggregate
	aggregate map[string]int  // the others, within the aggregate being compiled

	anchors   []anchor
	instances map[*Context]term.Value
	guards    []*Cond // conditions that find the implicit instances
	hoisted   []*Cond // arithmetic lifted out of the arguments of the condition being compiled

	concluding bool
}

func (c *compiler) newClause(r role) *clause { return &clause{compiler: c, role: r} }

func (cl *clause) newVar(v Var) term.Value {
	cl.vars = append(cl.vars, v)
	return term.Variable(len(cl.vars) - 1)
}

func (cl *clause) hidden(words string) term.Value { return cl.newVar(Var{words, true}) }

func (cl *clause) setNamed(name string, slot int) {
	if cl.named == nil {
		cl.named = map[string]int{}
	}
	cl.named[name] = slot
}

func (cl *clause) variable(v *lang.Variable) term.Value {
	if v.Name == "" {
		return cl.newVar(Var{Name: "_"})
	}
	name := "?" + v.Name
	local := cl.aggregate != nil && !cl.outside[v.Name]
	slot, seen := cl.named[name]
	if local {
		slot, seen = cl.aggregate[name]
	}
	if !seen {
		slot = cl.newVar(Var{Name: name}).Slot()
		if local {
			cl.aggregate[name] = slot
		} else {
			cl.setNamed(name, slot)
		}
	}
	return term.Variable(slot)
}

// term compiles an argument. Arithmetic in it becomes a variable that a hoisted comparison computes.
func (cl *clause) term(e lang.Expr) term.Value {
	switch e := e.(type) {
	case *lang.Name:
		return cl.terms.Name(e.Text)
	case *lang.Variable:
		return cl.variable(e)
	case *lang.Number:
		n, err := term.ParseNumber(e.Text)
		if err != nil {
			cl.problems.Errorf(e.Pos, "number", "%v", err)
		}
		return cl.terms.FromNumber(n)
	case *lang.Date:
		date, err := term.ParseDate(e.Text)
		if err != nil {
			cl.problems.Errorf(e.Pos, "date", "%v", err)
		}
		return date
	case *lang.Truth:
		return cl.terms.Name(strconv.FormatBool(e.Value))
	case *lang.List:
		items, tail := cl.arguments(e.Items), term.Nil
		if e.Tail != nil {
			tail = cl.argument(e.Tail)
		}
		return cl.terms.List(items, tail)
	case *lang.Call:
		if !cl.computes(e) {
			return cl.terms.Compound(cl.terms.Name(e.Text), cl.arguments(e.Args)...)
		}
	}
	return cl.hoist(e)
}

// computes reports whether a call that stands as an argument is arithmetic and not a term.
func (cl *clause) computes(call *lang.Call) bool {
	f := function(call)
	if f == nil {
		return false
	}
	arithmetic := cl.concluding
	for _, arg := range call.Args {
		lang.Inspect(arg, func(e lang.Expr) bool {
			arithmetic = arithmetic || isOperation(e)
			return !arithmetic
		})
	}
	return arithmetic
}

func function(call *lang.Call) *builtin.Function {
	if f := builtin.Named(call.Text); f != nil && !call.Quoted && f.Takes(len(call.Args)) {
		return f
	}
	return nil
}

func isOperation(e lang.Expr) bool {
	switch e := e.(type) {
	case *lang.Unary:
		return e.Op == lang.Negate
	case *lang.Binary:
		return builtin.Operator(e.Op) != nil
	}
	return false
}

func (cl *clause) arguments(args []lang.Expr) []term.Value {
	values := make([]term.Value, len(args))
	for i, arg := range args {
		values[i] = cl.argument(arg)
	}
	return values
}

func (cl *clause) argument(e lang.Expr) term.Value {
	if name, ok := e.(*lang.Name); ok {
		cl.noteName(name)
	}
	return cl.term(e)
}

// hoist compiles arithmetic that stands where a term is wanted.
func (cl *clause) hoist(e lang.Expr) term.Value {
	sum := &Cond{Kind: Compare, Pos: e.Start(), Op: lang.Equal, Hoisted: true}
	before := len(cl.problems)
	sum.Right = cl.expr(e, sum)
	if cl.role == inFact && cl.problems[before:].HasErrors() {
		return term.Nil
	} else if cl.role == inFact {
		return cl.fold(sum)
	}
	sum.Left = &Expr{Term: cl.hidden(lang.FormatExpr(e))}
	cl.hoisted = append(cl.hoisted, sum)
	return sum.Left.Term
}

// fold does the arithmetic of a fact at once.
func (cl *clause) fold(sum *Cond) term.Value {
	if !isConstant(sum.Right) {
		cl.problems.Errorf(sum.Pos, "value", "a fact needs a value that is known now; to compute one, write a rule: ... if true")
		return term.Nil
	}
	v, err := sum.Right.Eval(&term.Bindings{Terms: cl.terms}, 0, term.None)
	if err != nil {
		cl.problems.Errorf(sum.Pos, "arithmetic", "%v", err)
	}
	return v
}

func isConstant(e *Expr) bool {
	for _, arg := range e.Args {
		if !isConstant(arg) {
			return false
		}
	}
	return !e.Today && e.Term.IsGround()
}

// certainty reads a cf, which is 1 where there is none.
func (c *compiler) certainty(n *lang.Number) float64 {
	if n == nil {
		return 1
	}
	cf, err := strconv.ParseFloat(n.Text, 64)
	switch {
	case err == nil && -1 <= cf && cf <= 1:
		return cf
	case err == nil && 1 < cf && cf <= 100:
		c.problems.Errorf(n.Pos, "certainty", "a cf lies between -1 and 1; for %s%% write %g", n.Text, cf/100)
	default:
		c.problems.Errorf(n.Pos, "certainty", "a cf lies between -1 and 1")
	}
	return 1
}
