package term

// A Frame is where the variables of one use of a rule or term begin in a Bindings.
type Frame int32

// Bindings is a substitution that can be taken back: a stack of frames, and a
// trail of the variables bound since each Mark.
type Bindings struct {
	Terms *Table
	slots []closure
	trail []int32

	renamed []int32 // the slots that Resolve has numbered so far
	stack   []Value // arguments of the compounds that Resolve is building
}

// A closure is a term together with the frame of its variables. An unbound slot holds None.
type closure struct {
	term  Value
	frame Frame
}

// A Mark is a state of a Bindings to return to.
type Mark struct{ slots, trail int32 }

// Mark returns the present state.
func (b *Bindings) Mark() Mark { return Mark{int32(len(b.slots)), int32(len(b.trail))} }

// Undo unbinds the variables and drops the frames that came after m.
func (b *Bindings) Undo(m Mark) {
	for _, slot := range b.trail[m.trail:] {
		b.slots[slot].term = None
	}
	b.slots, b.trail = b.slots[:m.slots], b.trail[:m.trail]
}

// Push adds a frame of n unbound variables.
func (b *Bindings) Push(n int) Frame {
	f := Frame(len(b.slots))
	for range n {
		b.slots = append(b.slots, closure{})
	}
	return f
}

// Walk follows bindings until it reaches a term that is not a bound variable.
func (b *Bindings) Walk(v Value, f Frame) (Value, Frame) {
	for v.IsVariable() {
		c := b.slots[int(f)+v.Slot()]
		if c.term == None {
			break
		}
		v, f = c.term, c.frame
	}
	return v, f
}

// Unify makes x, read in frame f, equal to y, read in frame g, by their most
// general unifier. When it fails, the caller undoes what it bound.
func (b *Bindings) Unify(x Value, f Frame, y Value, g Frame) bool {
	for {
		x, f = b.Walk(x, f)
		y, g = b.Walk(y, g)
		switch {
		case x.IsVariable():
			return b.bind(int(f)+x.Slot(), y, g)
		case y.IsVariable():
			return b.bind(int(g)+y.Slot(), x, f)
		case x.IsGround() && y.IsGround():
			return x == y
		}
		functor, xs := b.Terms.Split(x)
		other, ys := b.Terms.Split(y)
		if functor != other || len(xs) != len(ys) {
			return false
		}
		last := len(xs) - 1
		for i := range last {
			if !b.Unify(xs[i], f, ys[i], g) {
				return false
			}
		}
		x, y = xs[last], ys[last] // a loop, so that a long list needs no stack
	}
}

// Match unifies x, read in frame f, with a stored term whose variables are its own.
func (b *Bindings) Match(x Value, f Frame, stored Value) bool {
	return b.Unify(x, f, stored, b.Push(b.Terms.Variables(stored)))
}

// Unifiable reports whether two stored terms have a common instance.
func (b *Bindings) Unifiable(x, y Value) bool {
	if x.IsGround() && y.IsGround() {
		return x == y
	}
	defer b.Undo(b.Mark())
	return b.Match(x, b.Push(b.Terms.Variables(x)), y)
}

// Subsumes reports whether the stored term special is an instance of general.
func (b *Bindings) Subsumes(general, special Value) bool {
	defer b.Undo(b.Mark())
	f := b.Push(b.Terms.Variables(special))
	return b.Match(special, f, general) && b.Resolve(special, f) == special
}

func (b *Bindings) bind(slot int, v Value, f Frame) bool {
	if v.IsVariable() && int(f)+v.Slot() == slot {
		return true
	}
	if !v.IsGround() && b.find(v, f, slot) {
		return false // the occurs check
	}
	b.slots[slot] = closure{v, f}
	b.trail = append(b.trail, int32(slot))
	return true
}

// IsGround reports whether v, read in frame f, holds no unbound variable.
func (b *Bindings) IsGround(v Value, f Frame) bool { return v.IsGround() || !b.find(v, f, anySlot) }

const anySlot = -1

// find reports whether the unbound variable in the given slot occurs in v.
func (b *Bindings) find(v Value, f Frame, slot int) bool {
	v, f = b.Walk(v, f)
	if v.IsGround() {
		return false
	}
	if v.IsVariable() {
		return slot == anySlot || slot == int(f)+v.Slot()
	}
	for _, arg := range b.Terms.Args(v) {
		if b.find(arg, f, slot) {
			return true
		}
	}
	return false
}

// Resolve applies the bindings to v and returns a stored term. Its variables
// are numbered in order of appearance, so variants resolve to the same word.
func (b *Bindings) Resolve(v Value, f Frame) Value {
	b.renamed = b.renamed[:0]
	return b.resolve(v, f)
}

// Snapshot resolves the first n variables of a frame together, so that they keep what they share.
func (b *Bindings) Snapshot(f Frame, n int) []Value {
	b.renamed = b.renamed[:0]
	values := make([]Value, n)
	for slot := range values {
		values[slot] = b.resolve(Variable(slot), f)
	}
	return values
}

// Restore pushes a frame that is bound as in a Snapshot.
func (b *Bindings) Restore(values []Value) Frame {
	free := 0
	for _, v := range values {
		free = max(free, b.Terms.Variables(v))
	}
	theirs := b.Push(free)
	f := Frame(len(b.slots))
	for _, v := range values {
		b.slots = append(b.slots, closure{v, theirs})
	}
	return f
}

func (b *Bindings) resolve(v Value, f Frame) Value {
	v, f = b.Walk(v, f)
	if v.IsGround() {
		return v
	}
	if v.IsVariable() {
		return b.rename(int32(f) + int32(v.Slot()))
	}
	functor, args := b.Terms.Split(v)
	start := len(b.stack)
	for _, arg := range args {
		resolved := b.resolve(arg, f)
		b.stack = append(b.stack, resolved)
	}
	v = b.Terms.Compound(functor, b.stack[start:]...)
	b.stack = b.stack[:start]
	return v
}

func (b *Bindings) rename(slot int32) Value {
	for i, seen := range b.renamed {
		if seen == slot {
			return Variable(i)
		}
	}
	b.renamed = append(b.renamed, slot)
	return Variable(len(b.renamed) - 1)
}
