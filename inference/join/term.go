package join

import "example.com/forwhy/lang/term"

// An operand gives a value: that of a register, a constant, or one that must be computed.
type operand struct {
	register int // or -1
	constant term.Value
	compute  func(*frame) term.Value // it returns None after an error
}

func (o *operand) isRegister() bool { return o.register >= 0 }

func (o *operand) get(f *frame) term.Value {
	if o.register >= 0 {
		return f.r[o.register]
	}
	return o.other(f)
}

func (o *operand) other(f *frame) term.Value {
	if o.compute != nil {
		return o.compute(f)
	}
	return o.constant
}

func computed(compute func(*frame) term.Value) operand {
	return operand{register: -1, compute: compute}
}

func (c *compiler) isBound(v term.Value) bool {
	bound := true
	c.terms.EachVariable(v, func(slot int) { bound = bound && c.bound[slot] })
	return bound
}

func (c *compiler) operands(terms []term.Value) []operand {
	operands := make([]operand, len(terms))
	for i, v := range terms {
		operands[i] = c.operand(v)
	}
	return operands
}

// operand compiles the building of a term whose variables are bound.
func (c *compiler) operand(v term.Value) operand {
	switch {
	case v.IsGround():
		return operand{register: -1, constant: v}
	case v.IsVariable():
		return operand{register: c.register[v.Slot()]}
	}
	c.serial = true
	terms := c.terms
	functor, patterns := terms.Split(v)
	parts, args := c.operands(patterns), make([]term.Value, len(patterns))
	return computed(func(f *frame) term.Value {
		for i := range parts {
			args[i] = parts[i].get(f)
		}
		return terms.Compound(functor, args...)
	})
}

// A matcher fits a pattern to a value, and fills the registers of the pattern's new variables.
type matcher func(f *frame, v term.Value) bool

func (c *compiler) matcher(pattern term.Value) matcher {
	switch {
	case pattern.IsGround():
		return func(_ *frame, v term.Value) bool { return v == pattern }
	case pattern.IsVariable() && c.bound[pattern.Slot()]:
		register := c.register[pattern.Slot()]
		return func(f *frame, v term.Value) bool { return f.r[register] == v }
	case pattern.IsVariable():
		register := c.register[pattern.Slot()]
		c.bound[pattern.Slot()] = true
		return func(f *frame, v term.Value) bool {
			f.r[register] = v
			return true
		}
	}
	c.serial = true
	terms := c.terms
	functor, patterns := terms.Split(pattern)
	moves, checks := c.unpack(patterns, nil)
	return func(f *frame, v term.Value) bool {
		name, args := terms.Split(v)
		return name == functor && len(args) == len(patterns) && fit(f, args, moves, checks)
	}
}

// unpack compiles the matching of some columns of a row, or of all if wanted is nil.
func (c *compiler) unpack(patterns []term.Value, wanted func(column int) bool) (moves []move, checks []check) {
	for column, pattern := range patterns {
		switch {
		case wanted != nil && !wanted(column):
		case pattern.IsVariable() && !c.bound[pattern.Slot()]:
			moves, c.bound[pattern.Slot()] = append(moves, move{column, c.register[pattern.Slot()]}), true
		default:
			checks = append(checks, check{column, c.matcher(pattern)})
		}
	}
	return moves, checks
}

func fit(f *frame, row []term.Value, moves []move, checks []check) bool {
	for _, m := range moves {
		f.r[m.register] = row[m.column]
	}
	for _, c := range checks {
		if !c.match(f, row[c.column]) {
			return false
		}
	}
	return true
}
