package join

import (
	"fmt"
	"slices"

	"example.com/forwhy/kb"
	"example.com/forwhy/kb/builtin"
	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

func (c *compiler) aggregates(reads []*kb.Cond, next func() step) step {
	if len(reads) == 0 {
		return next()
	}
	return c.aggregate(reads[0], func() step { return c.aggregates(reads[1:], next) })
}

// mayRepeat reports whether a condition can give the same solution twice. Joins of stored relations cannot.
func (c *compiler) mayRepeat(cond *kb.Cond) bool {
	if cond.Kind == kb.And {
		return slices.ContainsFunc(cond.Args, c.mayRepeat)
	}
	return cond.Kind == kb.Atom && c.Host.Stored(cond.Pred) == nil || cond.Op == lang.In
}

func (c *compiler) aggregate(cond *kb.Cond, next func() step) step {
	m, terms, locked := c.Machine, c.terms, c.locked(cond)
	// The condition lies in a lower group, so it cannot come back here, and one set of totals will do.
	var (
		count  int64
		values []term.Value
		seen   *bag
		result term.Value
	)
	wasCounting, repeats := c.counting, c.mayRepeat(cond.Args[0])
	c.counting = true
	search := c.nested(cond.Args[0], func() step {
		locals, of := c.locals(cond.Locals), c.operand(cond.Atom)
		return func(f *frame) bool {
			if repeats {
				if seen.gather(f, locals); len(seen.grades) == int(count) {
					return true
				}
			}
			if count++; cond.Aggregator != builtin.Count {
				values = append(values, of.get(f))
			}
			return true
		}
	})
	if conds := cond.Args[0].Args; cond.Aggregator == builtin.Count && !repeats && len(conds) == 1 && conds[0].Kind == kb.Atom {
		if s := c.scans[len(c.scans)-1]; s.simple && s.columns == 1 {
			s.counter = &count
		}
	}
	c.counting, c.bound[cond.Value.Slot()] = wasCounting, true
	register, rest := c.register[cond.Value.Slot()], next()
	total := func() (err error) {
		if cond.Aggregator == builtin.Count {
			result = terms.FromNumber(term.Int(count))
		} else if result, err = cond.Aggregator.Over(terms, values); err != nil {
			return fmt.Errorf("%s: %w", cond.Aggregator, err)
		}
		return nil
	}
	return func(f *frame) bool {
		count, values, seen = 0, values[:0], m.takeBag(len(cond.Locals))
		ok := search(f)
		m.giveBack(seen)
		if small, fits := term.SmallInt(count); ok && fits && cond.Aggregator == builtin.Count {
			result = small
		} else if !ok || !locked(total) {
			return false
		}
		f.r[register] = result
		return result == term.None || rest(f)
	}
}

// locals returns an operand for each of an aggregate's own variables. One that stays unbound, as _ beside != does, is constant.
func (c *compiler) locals(slots []int) []operand {
	operands := make([]operand, len(slots))
	for i, slot := range slots {
		if operands[i] = c.operand(term.Nil); c.bound[slot] {
			operands[i] = c.operand(term.Variable(slot))
		}
	}
	return operands
}
