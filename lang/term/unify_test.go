package term

import (
	"math/rand/v2"
	"slices"
	"testing"
)

const testVariables = 4

func randomTerm(random *rand.Rand, t *Table, depth int) Value {
	switch kind := random.IntN(3 + 2*min(depth, 2)); kind {
	case 0, 1:
		return Variable(random.IntN(testVariables))
	case 2:
		return []Value{t.Name("a"), Nil, t.FromNumber(Float(0.5))}[random.IntN(3)]
	case 3:
		return t.Compound(t.Name("f"), randomTerm(random, t, depth-1))
	default:
		return t.Compound([]Value{t.Name("f"), Cons, Cons}[kind-4], randomTerm(random, t, depth-1), randomTerm(random, t, depth-1))
	}
}

// substitute replaces each variable of v.
func substitute(t *Table, v Value, by func(variable Value) Value) Value {
	if v.IsVariable() {
		return by(v)
	}
	functor, args := t.Split(v)
	args = slices.Clone(args)
	for i := range args {
		args[i] = substitute(t, args[i], by)
	}
	return t.Compound(functor, args...)
}

// disagreement finds the leftmost place where two different terms differ.
func disagreement(t *Table, x, y Value) (Value, Value) {
	f, xs := t.Split(x)
	g, ys := t.Split(y)
	for i := 0; f == g && len(xs) == len(ys) && i < len(xs); i++ {
		if xs[i] != ys[i] {
			return disagreement(t, xs[i], ys[i])
		}
	}
	return x, y
}

// robinson returns the most general common instance of two terms, or None.
func robinson(t *Table, x, y Value) Value {
	for x != y {
		variable, value := disagreement(t, x, y)
		if !variable.IsVariable() {
			variable, value = value, variable
		}
		bind := func(v Value) Value {
			if v == variable {
				return value
			}
			return v
		}
		if !variable.IsVariable() || substitute(t, value, bind) != value {
			return None
		}
		x, y = substitute(t, x, bind), substitute(t, y, bind)
	}
	return renumber(t, x)
}

func renumber(t *Table, v Value) Value {
	var seen []Value
	return substitute(t, v, func(variable Value) Value {
		if !slices.Contains(seen, variable) {
			seen = append(seen, variable)
		}
		return Variable(slices.Index(seen, variable))
	})
}

func TestUnifyAgainstRobinson(t *testing.T) {
	random, terms := rand.New(rand.NewPCG(1, 1)), NewTable().Overlay()
	b := Bindings{Terms: terms}
	f := b.Push(testVariables)
	for range 20000 {
		x, y := randomTerm(random, terms, 3), randomTerm(random, terms, 3)
		mark, got := b.Mark(), None
		if b.Unify(x, f, y, f) {
			if got = b.Resolve(x, f); got != b.Resolve(y, f) || b.IsGround(x, f) != got.IsGround() {
				t.Fatalf("%s and %s differ after unifying", terms.Format(x), terms.Format(y))
			}
		}
		if want := robinson(terms, x, y); got != want {
			t.Fatalf("%s with %s gives %s, want %s", terms.Format(x), terms.Format(y), terms.Format(got), terms.Format(want))
		}
		if b.Undo(mark); b.Resolve(x, f) != renumber(terms, x) {
			t.Fatalf("%s is still bound after Undo", terms.Format(x))
		}
	}
}

func TestStoredTermsHaveTheirOwnVariables(t *testing.T) {
	random, terms := rand.New(rand.NewPCG(2, 2)), NewTable()
	b := Bindings{Terms: terms}
	for range 20000 {
		x, y := renumber(terms, randomTerm(random, terms, 2)), renumber(terms, randomTerm(random, terms, 3))
		common := robinson(terms, x, substitute(terms, y, func(v Value) Value { return Variable(v.Slot() + testVariables) }))
		if b.Unifiable(x, y) != (common != None) || b.Subsumes(x, y) != (common == y) {
			t.Fatalf("%s and %s: unifiable %v, subsumes %v", terms.Format(x), terms.Format(y), b.Unifiable(x, y), b.Subsumes(x, y))
		}
	}
}

func TestCompareIsATotalOrder(t *testing.T) {
	random, terms := rand.New(rand.NewPCG(3, 3)), NewTable()
	var values []Value
	for _, name := range []string{"a1", "a01", "a2", "a10", "a1b", "a_", "a", "1", "10", "b"} {
		values = append(values, terms.Name(name))
	}
	for range 200 {
		values = append(values, randomTerm(random, terms, 2))
	}
	slices.SortFunc(values, terms.Compare)
	values = slices.Compact(values)
	for i, x := range values {
		for _, y := range values[i+1:] {
			if terms.Compare(x, y) >= 0 || terms.Compare(y, x) <= 0 {
				t.Fatalf("%s is sorted before %s, but is not less", terms.Format(x), terms.Format(y))
			}
		}
	}
}
