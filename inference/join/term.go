package join

import "example.com/forwhy/lang/term"

// An operand gives a value: that of a register, a constant, or one that must be computed.
type operand struct {
	register int
	mask     term.Value // all ones for a register, so that reading either it or a constant takes no branch
	constant term.Value
	compute  func(*frame) term.Value // it returns None after an error
	sum      *sum                    // if set, a short cut for compute
}

func inRegister(register int) operand { return operand{register: register, mask: ^term.None} }

func (o *operand) isRegister() bool { return o.mask != 0 }

// peek is get for an operand that is not computed.
func (o *operand) peek(f *frame) term.Value { return f.r[o.register]&o.mask | o.constant }

func (o *operand) get(f *frame) term.Value {
	if o.compute != nil {
		return o.compute(f)
	}
	return o.peek(f)
}

func fill(row []term.Value, operands []operand, f *frame) {
	for i := range operands {
		if o := &operands[i]; o.compute == nil {
			row[i] = o.peek(f)
		} else {
			row[i] = o.compute(f)
		}
	}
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
		return operand{constant: v}
	case v.IsVariable():
		return inRegister(c.register[v.Slot()])
	}
	c.serial = true
	terms := c.terms
	functor, patterns := terms.Split(v)
	parts, args := c.operands(patterns), make([]term.Value, len(patterns))
	if len(parts) != 2 {
		return operand{compute: func(f *frame) term.Value {
			fill(args, parts, f)
			return terms.Compound(functor, args...)
		}}
	}
	// A search builds the same few list cells over and over, and a small cache finds them sooner than the table can.
	const cacheBits = 12
	var cache *[1 << cacheBits][3]term.Value
	misses := 0
	return operand{compute: func(f *frame) term.Value {
		if fill(args, parts, f); cache == nil {
			if misses++; misses > 1<<cacheBits {
				cache = new([1 << cacheBits][3]term.Value)
			}
			return terms.Compound(functor, args...)
		}
		entry := &cache[uint32(args[0]*0x85EBCA6B+args[1]*0x9E3779B1)>>(32-cacheBits)]
		if entry[0] != args[0] || entry[1] != args[1] {
			*entry = [3]term.Value{args[0], args[1], terms.Compound(functor, args...)}
		}
		return entry[2]
	}}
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
