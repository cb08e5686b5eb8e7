package join

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/forwhy/kb"
	"example.com/forwhy/kb/builtin"
	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

// locked runs what reads or writes the table of terms. An error is the fault of cond.
func (c *compiler) locked(cond *kb.Cond) func(work func() error) bool {
	m, rule := c.Machine, c.rule
	return func(work func() error) bool {
		if m.Parts > 1 {
			m.Lock.Lock()
			defer m.Lock.Unlock()
		}
		if err := work(); err != nil {
			return m.fail(&Fault{rule, cond, err})
		}
		return true
	}
}

func (c *compiler) expr(cond *kb.Cond, e *kb.Expr) operand {
	if e.Today {
		return operand{constant: c.Memory.Today}
	}
	if e.Function == nil {
		return c.operand(e.Term)
	}
	parts, args := make([]operand, len(e.Args)), make([]term.Value, len(e.Args))
	for i, arg := range e.Args {
		parts[i] = c.expr(cond, arg)
	}
	terms, locked := c.terms, c.locked(cond)
	var result term.Value
	apply := func() (err error) {
		result, err = e.Function.Apply(terms, args)
		return err
	}
	general := func() term.Value {
		if slices.Contains(args, term.None) || !locked(apply) {
			return term.None
		}
		return result
	}
	compute := func(f *frame) term.Value {
		if fill(args, parts, f); len(args) == 2 {
			if v := builtin.OnSmall(e.Function.Op, args[0], args[1]); v != term.None {
				return v
			}
		}
		return general()
	}
	return operand{compute: compute, sum: sumOf(e.Function.Op, parts)}
}

// A sum is a register plus or minus another or a constant. Rules that count are full of them, so it is worked out in line.
type sum struct {
	x, y           int
	sign, constant int64
}

func sumOf(op lang.Op, parts []operand) *sum {
	if op != lang.Plus && op != lang.Minus || !parts[0].isRegister() {
		return nil
	}
	s := &sum{x: parts[0].register, y: parts[1].register, sign: 1}
	if op == lang.Minus {
		s.sign = -1
	}
	if parts[1].isRegister() {
		return s
	}
	if n, small := parts[1].constant.Small(); small {
		return &sum{x: s.x, y: s.x, constant: s.sign * n}
	}
	return nil
}

// of returns the sum, and whether it and its parts are all integers that fit in a word.
func (s *sum) of(r []term.Value) (term.Value, bool) {
	return term.SmallSum(r[s.x], r[s.y], s.sign, s.constant)
}

func (c *compiler) isReady(e *kb.Expr) bool { return !e.IsTerm() || c.isBound(e.Term) }

func (c *compiler) comparison(cond *kb.Cond, next func() step) step {
	pattern, value := cond.Left, cond.Right
	if cond.Op != lang.In && c.isReady(pattern) && !c.isReady(value) {
		pattern, value = value, pattern
	}
	switch {
	case !c.isReady(value):
		return c.delegate(cond, next)
	case cond.Op == lang.In:
		return c.membership(cond, next)
	case !c.isReady(pattern):
		return c.matching(pattern.Term, c.expr(cond, value), cond.Op == lang.Equal, next)
	}
	left, right, rest := c.expr(cond, cond.Left), c.expr(cond, cond.Right), next()
	if cond.Op == lang.Equal || cond.Op == lang.NotEqual {
		equal := cond.Op == lang.Equal
		if right.sum != nil && left.isRegister() {
			sum, register := *right.sum, left.register
			return func(f *frame) bool {
				b, small := sum.of(f.r)
				if !small {
					b = right.compute(f)
				}
				return b != term.None && ((f.r[register] == b) != equal || rest(f))
			}
		}
		return func(f *frame) bool {
			a, b := left.get(f), right.get(f)
			return a != term.None && b != term.None && ((a == b) != equal || rest(f))
		}
	}
	var a, b term.Value
	order, terms, locked := 0, c.terms, c.locked(cond)
	compare := func() (err error) {
		order, err = builtin.Order(terms, a, b)
		return err
	}
	passes := [3]bool{builtin.Ordered(cond.Op, -1), builtin.Ordered(cond.Op, 0), builtin.Ordered(cond.Op, 1)}
	return func(f *frame) bool {
		a, b = left.get(f), right.get(f)
		x, aSmall := a.Small()
		if y, bSmall := b.Small(); aSmall && bSmall || a.IsDate() && b.IsDate() {
			order = cmp.Compare(x, y)
		} else if a == term.None || b == term.None || !locked(compare) {
			return false
		}
		return !passes[order+1] || rest(f)
	}
}

// matching compiles "pattern = value", or with wanted false its negation.
func (c *compiler) matching(pattern term.Value, value operand, wanted bool, next func() step) step {
	if wanted && pattern.IsVariable() {
		register := c.register[pattern.Slot()]
		c.bound[pattern.Slot()] = true
		rest := next()
		return func(f *frame) bool {
			small := false
			if value.sum != nil {
				f.r[register], small = value.sum.of(f.r)
			}
			if !small {
				f.r[register] = value.get(f)
			}
			return f.r[register] != term.None && rest(f)
		}
	}
	match, rest := c.matcher(pattern), next()
	return func(f *frame) bool {
		v := value.get(f)
		return v != term.None && (match(f, v) != wanted || rest(f))
	}
}

func (c *compiler) membership(cond *kb.Cond, next func() step) step {
	list, terms, locked := c.expr(cond, cond.Right), c.terms, c.locked(cond)
	var items []term.Value
	itemsOf := func(v term.Value) bool {
		return v != term.None && locked(func() error {
			var tail term.Value
			if items, tail = terms.Items(v); tail != term.Nil {
				return fmt.Errorf("in needs a list, and %s is not one", terms.Format(v))
			}
			return nil
		})
	}
	known := list.constant != term.None && cond.Right.Term.IsCompound()
	if known {
		var tail term.Value
		items, tail = terms.Items(list.constant)
		known = tail == term.Nil
	}
	if c.isReady(cond.Left) {
		item, rest := c.expr(cond, cond.Left), next()
		return func(f *frame) bool {
			v := item.get(f)
			return v != term.None && (known || itemsOf(list.get(f))) && (!slices.Contains(items, v) || rest(f))
		}
	}
	m, match, rest := c.Machine, c.matcher(cond.Left.Term), next()
	return func(f *frame) bool {
		return (known || itemsOf(list.get(f))) &&
			!slices.ContainsFunc(items, func(v term.Value) bool { return !m.Budget.Tick() || match(f, v) && !rest(f) })
	}
}
