package inference_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/forwhy/inference/reference"
)

func patterns(p reference.Program) []reference.Query {
	var all []reference.Query
	for _, pred := range p.Preds {
		all = append(all, reference.Patterns(pred)...)
	}
	return all
}

// The queries come in a random order, since each leaves tables behind for the next.
func TestRelationsMatchReference(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		features := reference.AnyFeatures().Draw(t, "features")
		p := reference.Relational(features).Draw(t, "program")
		o := oracle{start(t, shuffled(t, p)), p, reference.Evaluate(p)}
		for _, q := range rapid.Permutation(patterns(p)).Draw(t, "queries") {
			o.checkQuery(t, q)
		}
		for range 3 {
			o.checkQuery(t, reference.Queries(p, features).Draw(t, "query"))
		}
	})
}

func TestTellAndRetractMatchReference(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		features := reference.AnyFeatures().Draw(t, "features")
		features.GeneralFacts = false // a retraction with variables is a pattern, not the undoing of one fact
		p := reference.Relational(features).Draw(t, "program")
		s, rules := start(t, p.String()), p.Rules
		for range rapid.IntRange(1, 6).Draw(t, "edits") {
			statement, retract := "", false
			if rapid.IntRange(0, 3).Draw(t, "kind") == 3 && len(rules) > 0 {
				r := rules[rapid.IntRange(0, len(rules)-1).Draw(t, "rule")]
				statement = r.String()
				p.Rules, retract = toggle(p.Rules, r, func(other reference.Rule) bool { return other.String() == statement })
			} else {
				f := reference.Facts(p, features).Draw(t, "fact")
				statement = f.String()
				p.Facts, retract = toggle(p.Facts, f, func(other reference.Fact) bool { return retracts(f, other) })
			}
			edit := s.Tell
			if retract {
				edit = s.Retract
			}
			t.Logf("%s (retract: %v)", statement, retract)
			if _, err := edit(t.Context(), statement); err != nil {
				t.Fatalf("%s: %v", statement, err)
			}
			o := oracle{s, p, reference.Evaluate(p)}
			for range 12 {
				o.checkQuery(t, rapid.SampledFrom(patterns(p)).Draw(t, "query"))
			}
		}
	})
}

// toggle removes the statements that fit or, if there are none, adds one.
func toggle[T any](statements []T, added T, fits func(T) bool) (_ []T, removed bool) {
	if slices.ContainsFunc(statements, fits) {
		return slices.DeleteFunc(slices.Clone(statements), fits), true
	}
	return append(slices.Clone(statements), added), false
}

// retracts reports whether retracting f removes another fact. With no cf written, it takes all on its side.
func retracts(f, other reference.Fact) bool {
	return f.Atom.String() == other.Atom.String() && (f.CF == other.CF || f.CF*f.CF == 1 && f.CF*other.CF > 0)
}
