package join

import (
	"errors"
	"slices"

	"example.com/forwhy/kb"
	"example.com/forwhy/lang/term"
)

// ErrPartial says that a condition left a variable unbound, so that the rule is beyond a join.
var ErrPartial = errors.New("a solution holds variables")

// Delegated reports whether a condition is handed to the Host whole, whichever relations are stored.
func Delegated(c *kb.Cond) bool {
	switch c.Kind {
	case kb.Atom:
		return c.Pred.Param != nil || c.Pred.Context != nil || c.Pred.Function != nil
	case kb.And, kb.Or, kb.Unless:
		return false
	}
	return c.Graded || c.Kind == kb.Known // it needs the value of what does not hold
}

func (c *compiler) condition(cond *kb.Cond, next func() step) step {
	switch c.steps++; {
	case Delegated(cond):
		return c.delegate(cond, next)
	case cond.Kind == kb.And:
		return c.sequence(cond.Args, false, next)
	case cond.Kind == kb.Or:
		return c.disjunction(cond, next)
	case cond.Kind == kb.Compare:
		return c.aggregates(cond.Args, func() step { return c.comparison(cond, next) })
	case cond.Kind != kb.Atom:
		m, exists, rest := c.Machine, c.exists(cond.Args[0]), next()
		return func(f *frame) bool {
			if exists(f) {
				return !m.stopped()
			}
			return !m.stopped() && rest(f)
		}
	}
	if rows := c.Host.Stored(cond.Pred); rows != nil {
		source := Source{Relation: rows}
		if c.window != nil {
			source.Window = c.window(cond)
		}
		return c.scan(c.terms.Args(cond.Atom), source, false, next)
	}
	return c.call(cond, next)
}

// exists compiles the test for whether a condition has a solution.
func (c *compiler) exists(cond *kb.Cond) step {
	defer func(was bool) { c.counting = was }(c.counting)
	c.counting = false
	if !cond.Risky {
		search := c.nested(cond, func() step { return func(*frame) bool { return false } })
		return func(f *frame) bool { return !search(f) }
	}
	// A later solution may raise an error, which must not depend on the order of the rows.
	found := c.size
	c.size++
	search := c.nested(cond, func() step {
		return func(f *frame) bool {
			f.r[found] = term.Yes
			return true
		}
	})
	return func(f *frame) bool {
		f.r[found] = term.No
		return search(f) && f.r[found] == term.Yes
	}
}

// fresh returns the registers of those variables that are not bound yet.
func (c *compiler) fresh(slots []int) (fresh []int, registers []operand) {
	for _, slot := range slots {
		if !c.bound[slot] {
			fresh, registers = append(fresh, slot), append(registers, inRegister(c.register[slot]))
		}
	}
	return fresh, registers
}

func (c *compiler) bindAll(slots []int) {
	for _, slot := range slots {
		c.bound[slot] = true
	}
}

// disjunction gathers the distinct solutions of all the alternatives before it goes on.
func (c *compiler) disjunction(or *kb.Cond, next func() step) step {
	m := c.Machine
	fresh, registers := c.fresh(or.Vars)
	var gathering *bag
	branches := make([]step, len(or.Args))
	for i, branch := range or.Args {
		branches[i] = c.nested(branch, func() step {
			return func(f *frame) bool {
				gathering.gather(f, registers)
				return true
			}
		})
	}
	c.bindAll(fresh)
	rest := next()
	return func(f *frame) bool {
		outer, found := gathering, m.takeBag(len(registers))
		gathering = found
		for i := 0; i < len(branches) && branches[i](f); i++ {
			continue
		}
		gathering = outer
		return m.spill(f, found, registers, rest)
	}
}

// delegate has the Host solve a condition.
func (c *compiler) delegate(cond *kb.Cond, next func() step) step {
	c.serial = true
	m, rule, register, bound := c.Machine, c.rule, slices.Clone(c.register), slices.Clone(c.bound)
	fresh, registers := c.fresh(cond.Vars)
	c.bindAll(fresh)
	rest := next()
	return func(f *frame) bool {
		values, found := make([]term.Value, len(bound)), m.takeBag(len(fresh))
		for slot := range values {
			if bound[slot] {
				values[slot] = f.r[register[slot]]
			}
		}
		err := m.Host.Solve(rule, cond, values, func(values []term.Value, grade float64) {
			for _, slot := range fresh {
				if found.words = append(found.words, values[slot]); !values[slot].IsGround() {
					m.fail(ErrPartial)
				}
			}
			found.keepLast(grade)
		})
		if err != nil && !m.Budget.Stopped() {
			m.fail(err)
		}
		return m.spill(f, found, registers, rest)
	}
}
