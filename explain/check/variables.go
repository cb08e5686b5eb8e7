package check

import (
	"slices"

	"example.com/forwhy/kb"
	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

// leavesFree reports whether the variables that stand for "any" in a negation, a != or an aggregate are unbound, and tied to no other.
func (k *Checker) leavesFree(at site, c *kb.Cond) bool {
	if c.Kind == kb.Atom || c.Kind == kb.And || c.Kind == kb.Or || c.Kind == kb.Compare && c.Op != lang.NotEqual {
		return true
	}
	values := k.values(at)
	uses := map[int]int{}
	for _, v := range values {
		k.terms.EachVariable(v, func(slot int) { uses[slot]++ })
	}
	free := true
	check := func(slot int) {
		free = free && (slices.Contains(c.Vars, slot) || values[slot].IsVariable() && uses[values[slot].Slot()] == 1)
	}
	if c.Kind != kb.Compare {
		k.eachVariable(c, check)
		return free
	}
	for _, side := range []*kb.Expr{c.Left, c.Right} {
		if side.Read == nil {
			k.terms.EachVariable(side.Term, check)
		}
	}
	return free
}

// eachVariable visits the variables of c and of the conditions in it.
func (k *Checker) eachVariable(c *kb.Cond, visit func(slot int)) {
	leaf := func(e *kb.Expr) { k.terms.EachVariable(e.Term, visit) }
	c.Walk(func(inner *kb.Cond) {
		switch inner.Kind {
		case kb.Compare:
			inner.Left.EachTerm(leaf)
			inner.Right.EachTerm(leaf)
		case kb.Atom, kb.Aggregate:
			k.terms.EachVariable(inner.Atom, visit)
			k.terms.EachVariable(inner.Value, visit)
		}
	})
}

func (k *Checker) allGround(at site, slots []int) bool {
	return !slices.ContainsFunc(slots, func(slot int) bool { return !k.b.IsGround(term.Variable(slot), at.frame) })
}

// narrows reports whether inner has the values of outer with perhaps more bound, but none of the variables kept.
func (k *Checker) narrows(outer, inner site, kept []int) bool {
	return k.b.Subsumes(k.terms.Compound(term.Yes, k.values(outer)...), k.terms.Compound(term.Yes, k.values(inner)...)) &&
		k.b.Resolve(k.tuple(kept), outer.frame) == k.b.Resolve(k.tuple(kept), inner.frame)
}

// isInstanceOf reports whether an atom is c with more of its variables bound, but none of those kept.
func (k *Checker) isInstanceOf(at site, c *kb.Cond, a atom, kept []int) bool {
	defer k.b.Undo(k.b.Mark())
	before := k.b.Resolve(k.tuple(kept), at.frame)
	return a.fits(&k.b, c, at.frame) && k.b.Resolve(k.tuple(kept), at.frame) == before &&
		k.b.Resolve(c.Atom, at.frame) == a.atom && (c.Value == term.None || k.b.Resolve(c.Value, at.frame) == a.value)
}

func (k *Checker) tuple(slots []int) term.Value {
	vars := make([]term.Value, len(slots))
	for i, slot := range slots {
		vars[i] = term.Variable(slot)
	}
	return k.terms.Compound(term.Yes, vars...)
}
