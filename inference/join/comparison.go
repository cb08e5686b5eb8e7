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
		return operand{register: -1, constant: c.Memory.Today}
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
	if onSmall := e.Function.OnSmall; onSmall != nil {
		x, y := &parts[0], &parts[1]
		return computed(func(f *frame) term.Value {
			a, b := x.get(f), y.get(f)
			if v := onSmall(a, b); v != term.None {
				return v
			}
			args[0], args[1] = a, b
			return general()
		})
	}
	return computed(func(f *frame) term.Value {
		for i := range parts {
			args[i] = parts[i].get(f)
		}
		return general()
	})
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
			f.r[register] = value.get(f)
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
