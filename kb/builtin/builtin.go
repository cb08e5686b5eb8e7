// Package builtin is the arithmetic of the language: numbers, dates and their order.
//
// Integers are exact, and overflow is an error. Any other number stands for its
// shortest decimal spelling: the operation is done in decimal and rounded once,
// so that sums of money come out as they do on paper.
package builtin

import (
	"cmp"
	"fmt"

	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

// A Function is an operator or a named function on numbers or dates.
type Function struct {
	Name     string
	Op       lang.Op // zero for a named function
	Min, Max int     // how many arguments it takes
	apply    func(t *term.Table, args []term.Value) (term.Value, error)
}

// Apply evaluates the function on ground arguments.
func (f *Function) Apply(t *term.Table, args []term.Value) (term.Value, error) {
	return f.apply(t, args)
}

// Takes reports whether the function accepts n arguments.
func (f *Function) Takes(n int) bool { return f.Min <= n && n <= f.Max }

const many = 1 << 30

var functions = [...]Function{
	{"-", lang.Negate, 1, 1, unary(negate)},
	{"+", lang.Plus, 2, 2, binary(add)},
	{"-", lang.Minus, 2, 2, binary(subtract)},
	{"*", lang.Times, 2, 2, binary(multiply)},
	{"/", lang.Divide, 2, 2, binary(divide)},
	{"div", lang.Div, 2, 2, binary(quotient)},
	{"mod", lang.Mod, 2, 2, binary(modulus)},
	{"abs", 0, 1, 1, unary(absolute)},
	{"floor", 0, 1, 1, unary(floor)},
	{"ceil", 0, 1, 1, unary(ceiling)},
	{"round", 0, 1, 2, round},
	{"min", 0, 2, many, extreme(-1)},
	{"max", 0, 2, many, extreme(1)},
	{"days", 0, 2, 2, between(days)},
	{"months", 0, 2, 2, between(months)},
	{"years", 0, 2, 2, between(years)},
	{"add_days", 0, 2, 2, shift(addDays)},
	{"add_months", 0, 2, 2, shift(addMonths)},
}

// Operator returns the function of an arithmetic operator, or nil.
func Operator(op lang.Op) *Function {
	for i := range functions {
		if functions[i].Op == op {
			return &functions[i]
		}
	}
	return nil
}

// Named returns the function with the given name, or nil.
func Named(name string) *Function {
	for i := range functions {
		if functions[i].Op == 0 && functions[i].Name == name {
			return &functions[i]
		}
	}
	return nil
}

// Names lists the named functions.
func Names() []string {
	var names []string
	for _, f := range functions {
		if f.Op == 0 {
			names = append(names, f.Name)
		}
	}
	return names
}

// Order compares two numbers or two dates.
func Order(t *term.Table, a, b term.Value) (int, error) {
	switch {
	case a.IsNumber() && b.IsNumber():
		return t.Number(a).Compare(t.Number(b)), nil
	case a.IsDate() && b.IsDate():
		return cmp.Compare(a.Day(), b.Day()), nil
	}
	return 0, fmt.Errorf("cannot compare %s with %s: only two numbers or two dates have an order", t.Format(a), t.Format(b))
}

// Ordered reports whether the result of Order satisfies one of < <= > >=.
func Ordered(op lang.Op, order int) bool {
	switch op {
	case lang.Less:
		return order < 0
	case lang.LessEqual:
		return order <= 0
	case lang.Greater:
		return order > 0
	default:
		return order >= 0
	}
}

func number(t *term.Table, v term.Value) (term.Number, error) {
	switch {
	case v.IsNumber():
		return t.Number(v), nil
	case v.IsDate():
		return term.Number{}, fmt.Errorf("%s is a date, not a number; use days, add_days or add_months", t.Format(v))
	}
	return term.Number{}, fmt.Errorf("%s is not a number", t.Format(v))
}

func unary(f func(term.Number) (term.Number, error)) func(*term.Table, []term.Value) (term.Value, error) {
	return func(t *term.Table, args []term.Value) (term.Value, error) {
		n, err := number(t, args[0])
		if err == nil {
			n, err = f(n)
		}
		return t.FromNumber(n), err
	}
}

func binary(f func(a, b term.Number) (term.Number, error)) func(*term.Table, []term.Value) (term.Value, error) {
	return func(t *term.Table, args []term.Value) (term.Value, error) {
		a, err := number(t, args[0])
		if err != nil {
			return term.None, err
		}
		b, err := number(t, args[1])
		if err == nil {
			a, err = f(a, b)
		}
		return t.FromNumber(a), err
	}
}

func round(t *term.Table, args []term.Value) (term.Value, error) {
	if len(args) == 1 {
		args = []term.Value{args[0], t.FromNumber(term.Int(0))}
	}
	return binary(roundTo)(t, args)
}

func extreme(direction int) func(*term.Table, []term.Value) (term.Value, error) {
	return func(t *term.Table, args []term.Value) (term.Value, error) {
		best := args[0]
		for _, v := range args {
			order, err := Order(t, v, best)
			if err != nil {
				return term.None, err
			}
			if order == direction {
				best = v
			}
		}
		return best, nil
	}
}

// OnSmall is a short cut for adding, subtracting or multiplying two integers that fit in a word. It returns None where it does not apply.
func OnSmall(op lang.Op, a, b term.Value) term.Value {
	x, xFits := a.Small()
	y, yFits := b.Small()
	switch op {
	case lang.Plus:
		x += y
	case lang.Minus:
		x -= y
	case lang.Times:
		x *= y
	default:
		return term.None
	}
	if v, fits := term.SmallInt(x); fits && xFits && yFits {
		return v
	}
	return term.None
}
