package inference_test

import (
	"maps"
	"testing"

	"pgregory.net/rapid"

	"example.com/forwhy/inference/reference"
)

func TestParametersMatchReference(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := reference.Parametric(false).Draw(t, "program")
		o := oracle{start(t, p.String()), p, reference.Evaluate(p)}
		o.checkFindings(t)
		for _, pred := range p.Preds {
			for _, subject := range o.model.Subjects(pred) {
				for _, claim := range subject.Claims() {
					o.checkQuery(t, reference.Query{Cond: claim})
				}
				if len(pred.Values) > 0 {
					o.checkQuery(t, reference.Query{Vars: []reference.Variable{{Name: "?v", Range: pred.Values}}, Cond: subject.With("?v")})
				}
			}
		}
	})
}

// This holds even where there is a contradiction: it shows in every order, or in none.
func TestFindingsIgnoreStatementOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := reference.Parametric(false).Draw(t, "program")
		got, want := findings(t, start(t, shuffled(t, p))), findings(t, start(t, p.String()))
		if (got == nil) != (want == nil) || !maps.EqualFunc(got, want, same) {
			t.Fatalf("the findings are %#v, but in file order %#v", got, want)
		}
	})
}
