package inference_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/forwhy"
)

// listRules have each shape of recursion that a call runs in its own way.
const listRules = `
	append([], ?l, ?l).
	append([?h | ?t], ?l, [?h | ?r]) if append(?t, ?l, ?r).
	member(?x, [?x | _]).
	member(?x, [_ | ?t]) if member(?x, ?t).
	pick(?x, [?x | ?r], ?r).
	pick(?x, [?y | ?r], [?y | ?l]) if pick(?x, ?r, ?l).
	reverse([], ?a, ?a).
	reverse([?h | ?t], ?a, ?r) if reverse(?t, [?h | ?a], ?r).
	swapped([], ?a, ?b, ?a, ?b).
	swapped([_ | ?t], ?a, ?b, ?x, ?y) if swapped(?t, ?b, ?a, ?x, ?y).
	total([], 0).
	total([?h | ?t], ?s + ?h) if total(?t, ?s).
	rising([_]).
	rising([?a, ?b | ?t]) if ?a <= ?b and rising([?b | ?t]).
	apart([], _, _).
	apart([?q | ?t], ?n, ?d) if ?n != ?q + ?d and ?n != ?q - ?d and not member(?q, ?t) and apart(?t, ?n, ?d + 1).
	arranged([], ?a, ?a).
	arranged(?l, ?a, ?r) if pick(?x, ?l, ?rest) and arranged(?rest, [?x | ?a], ?r).
	part([], []).
	part([?h | ?t], [?h | ?p]) if part(?t, ?p).
	part([_ | ?t], ?p) if part(?t, ?p).
	turned(?l, ?l) if member(_, ?l).
	turned(?l, ?r) if turned(?l, [?h | ?t]) and append(?t, [?h], ?r).
	spun(?l, ?l) if rising(?l).
	spun([?h | ?t], ?r) if append(?t, [?h], ?l) and spun(?l, ?r).`

var listQueries = []string{
	"append(A, B, ?r)", "append(?x, ?y, A)", "append(A, ?y, B)", "member(?x, A) and member(?x, B)", "pick(?x, A, ?r)",
	"reverse(A, B, ?r)", "swapped(A, 1, 2, ?x, ?y)", "total(A, ?s)", "part(A, ?p) and rising(?p)", "member(?n, B) and apart(A, ?n, 1)",
	"arranged(A, [], ?r)", "part(A, ?p) and arranged(?p, B, ?r)", "turned(A, ?r)", "part(A, ?p) and spun(?p, ?r)",
	"?n = count(member(_, A))", "?s = sum(?x for pick(?x, A, _))", "member(?x, A) and not member(?x + 1, B)",
}

func TestCallsOnGroundTermsMatchTheEvaluator(t *testing.T) {
	k, err := forwhy.Parse("lists.rules", listRules)
	if err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		list := func(name string) string {
			items := rapid.SliceOfN(rapid.SampledFrom([]int{0, 1, 2, 3, 268435455}), 0, 5).Draw(t, name)
			return strings.ReplaceAll(fmt.Sprint(items), " ", ", ")
		}
		s, traced := k.NewSession(), k.NewSession()
		traced.SetTrace(func(string) {}) // a trace is always made by the evaluator
		for range 4 {
			query := strings.NewReplacer("A", list("A"), "B", list("B")).Replace(rapid.SampledFrom(listQueries).Draw(t, "query"))
			if got, want := answersOf(t, s, query), answersOf(t, traced, query); got != want {
				t.Fatalf("%s: got %s, want %s", query, got, want)
			}
		}
	})
}
