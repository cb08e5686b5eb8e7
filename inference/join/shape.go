package join

import (
	"slices"

	"example.com/forwhy/kb"
	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

// A shape is the kind of recursion that a procedure has, which decides how it is run.
type shape uint8

const (
	// general recursion remembers the answers of each call, so that nothing is proved twice.
	general shape = iota
	// descending recursion only walks down a term. It must end, and passes each answer on as it comes.
	descending
	// leftLinear recursion starts by calling itself just as it was called. Each answer is fed back until there are no more.
	leftLinear
	// rightLinear recursion ends by calling itself for its own answers. The answers of all the calls it leads to are pooled.
	rightLinear
)

func (p *procedure) findShape(terms *term.Table) shape {
	if !p.pred.Group.Recursive || len(p.pred.Group.Predicates) > 1 {
		return general
	}
	all := func(fits func(r *kb.Rule, body []*kb.Cond) bool) bool {
		for i, r := range p.pred.Rules {
			if r.Recursive && !fits(r, p.bodies[i].Args) {
				return false
			}
		}
		return true
	}
	rules := 0
	switch {
	case all(func(r *kb.Rule, body []*kb.Cond) bool { rules++; return rules == 1 && p.descends(terms, r, body) }):
		return descending
	case all(func(r *kb.Rule, body []*kb.Cond) bool { return p.repeats(terms, r, body) }):
		return leftLinear
	case all(func(r *kb.Rule, body []*kb.Cond) bool { return p.passesOn(terms, r, body) }):
		return rightLinear
	}
	return general
}

// onlyCall returns the position of a body's one recursive condition, if that is an atom, or else -1.
func onlyCall(body []*kb.Cond) int {
	recursive := func(c *kb.Cond) bool { return c.Recursive }
	i := slices.IndexFunc(body, recursive)
	if body[i].Kind != kb.Atom || slices.ContainsFunc(body[i+1:], recursive) {
		return -1
	}
	return i
}

// descends reports whether a rule's call is on a strict part of a bound argument, with nothing beside it that could multiply the work.
func (p *procedure) descends(terms *term.Table, r *kb.Rule, body []*kb.Cond) bool {
	at := onlyCall(body)
	if at < 0 || slices.ContainsFunc(body, func(c *kb.Cond) bool {
		return !c.Recursive && c.Kind != kb.Not && c.Kind != kb.Unless && (c.Kind != kb.Compare || c.Op == lang.In)
	}) {
		return false
	}
	for i, whole := range terms.Args(r.Head) {
		if part := terms.Args(body[at].Atom)[i]; p.bound.Has(i) && whole.IsCompound() && part.IsVariable() && occurrences(terms, whole, part) > 0 {
			return true
		}
	}
	return false
}

func occurrences(terms *term.Table, in, variable term.Value) int {
	n := 0
	terms.EachVariable(in, func(slot int) {
		if slot == variable.Slot() {
			n++
		}
	})
	return n
}

// repeats reports whether a rule starts with the very call that it answers.
func (p *procedure) repeats(terms *term.Table, r *kb.Rule, body []*kb.Cond) bool {
	if onlyCall(body) != 0 {
		return false
	}
	for i, arg := range terms.Args(r.Head) {
		if p.bound.Has(i) && arg != terms.Args(body[0].Atom)[i] {
			return false
		}
	}
	return true
}

// passesOn reports whether a rule ends with a call of the same pattern, whose answers are its own as they stand.
func (p *procedure) passesOn(terms *term.Table, r *kb.Rule, body []*kb.Cond) bool {
	last := len(body) - 1
	if onlyCall(body) != last {
		return false
	}
	elsewhere := func(slot int) bool {
		return slices.ContainsFunc(body[:last], func(c *kb.Cond) bool { return slices.Contains(c.Vars, slot) })
	}
	head, call, fits := terms.Args(r.Head), body[last].Atom, true
	for i, arg := range terms.Args(call) {
		if !p.bound.Has(i) {
			fits = fits && arg.IsVariable() && arg == head[i] && !elsewhere(arg.Slot()) &&
				occurrences(terms, r.Head, arg) == 1 && occurrences(terms, call, arg) == 1
			continue
		}
		terms.EachVariable(arg, func(slot int) {
			fits = fits && (elsewhere(slot) || occurrences(terms, r.Head, term.Variable(slot)) > 0)
		})
	}
	return fits
}
