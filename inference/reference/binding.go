package reference

import (
	"iter"
	"maps"
)

// A Binding gives variables their values.
type Binding map[Term]Term

func (b Binding) of(t Term) Term {
	if value, ok := b[t]; ok {
		return value
	}
	return t
}

// Apply replaces the bound variables of an atom, and spells out its instance.
func (b Binding) Apply(a Atom) Atom {
	ground := Atom{Pred: a.Pred, Value: b.of(a.Value)}
	for _, arg := range a.Args {
		ground.Args = append(ground.Args, b.of(arg))
	}
	return ground
}

// Extend goes through every way of adding values for vars.
func (b Binding) Extend(vars []Variable) iter.Seq[Binding] {
	return func(yield func(Binding) bool) {
		if len(vars) == 0 {
			yield(b)
			return
		}
		for _, value := range vars[0].Range {
			wider := Binding{vars[0].Name: value}
			maps.Copy(wider, b)
			for full := range wider.Extend(vars[1:]) {
				if !yield(full) {
					return
				}
			}
		}
	}
}

// match returns the binding that makes a pattern into a ground atom, if there is one.
func match(pattern, ground Atom) (Binding, bool) {
	b := Binding{}
	fits := func(p, g Term) bool {
		if p = b.of(p); p.IsVariable() {
			b[p] = g
			return true
		}
		return p == g
	}
	ok := pattern.Pred == ground.Pred
	for i := 0; ok && i < len(pattern.Args); i++ {
		ok = fits(pattern.Args[i], ground.Args[i])
	}
	return b, ok && fits(pattern.Value, ground.Value)
}
