package kb

import (
	"slices"

	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

// markTraits sets the Traits of c and of the conditions in it, and marks those that test the group g.
func (c *compiler) markTraits(cond *Cond, g *Group) {
	cond.Traits, cond.Recursive = Traits{}, false
	switch cond.Kind {
	case Atom:
		cond.Traits, cond.Recursive = cond.Pred.Traits, cond.Pred.Group == g
		cond.Risky = cond.Risky || cond.Recursive && c.buildsTerms(cond.Atom)
	case Compare:
		unifies := (cond.Op == lang.Equal || cond.Op == lang.NotEqual) && cond.Left.IsTerm() && cond.Right.IsTerm()
		cond.Risky = !unifies || isPattern(cond.Left.Term) || isPattern(cond.Right.Term)
	case Aggregate:
		cond.Risky = true
	}
	for _, arg := range cond.Args {
		c.markTraits(arg, g)
		cond.include(arg.Traits)
		cond.Recursive = cond.Recursive || arg.Recursive
	}
}

// buildsTerms reports whether an atom has an argument that is put together from variables.
func (c *compiler) buildsTerms(atom term.Value) bool {
	return slices.ContainsFunc(c.terms.Args(atom), isPattern)
}

func isPattern(v term.Value) bool { return v.IsCompound() && !v.IsGround() }
