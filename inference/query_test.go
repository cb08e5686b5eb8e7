package inference_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"example.com/forwhy"
)

// outcome spells the result of a query: its exact value if it has no variables or answers, else the answers, or else the error.
func outcome(ctx context.Context, s *forwhy.Session, query string) string {
	r, err := s.Ask(ctx, query)
	if err != nil {
		return "error: " + err.Error()
	}
	if r.Len() == 0 || len(r.Variables) == 0 {
		return fmt.Sprint(r.CF)
	}
	var answers []string
	for a := range r.All() {
		var values []string
		for i := range r.Variables {
			values = append(values, a.At(i).Source())
		}
		if a.CF != 1 {
			values = append(values, fmt.Sprint("cf ", a.CF))
		}
		answers = append(answers, strings.Join(values, " "))
	}
	return strings.Join(answers, "; ")
}

// An example is a query with its outcome. Of an error, want has a part of the message.
type example struct{ rules, query, want string }

func checkExamples(t *testing.T, examples []example) {
	t.Helper()
	for _, x := range examples {
		got := outcome(t.Context(), start(t, x.rules), x.query)
		message, fails := strings.CutPrefix(x.want, "error: ")
		if got != x.want && (!fails || !strings.HasPrefix(got, "error: ") || !strings.Contains(got, message)) {
			t.Errorf("%s\n%s\n got %s\nwant %s", x.rules, x.query, got, x.want)
		}
	}
}

func TestCertainty(t *testing.T) {
	const allergy = `param allergy: yes_no ask "?". contraindicated if allergy. `
	const age = "param age: number. param double: number. if true then double = age * 2. "
	checkExamples(t, []example{
		{"a. b. if a or b then c cf 0.5.", "c", "0.5"},
		{"a. b. if a then c cf 0.5. if b then c cf 0.5.", "c", "0.75"},
		{"a. b. if a then c cf 0.8. if b then c cf -0.5.", "c", "0.6"},
		{"a cf 0.5. a cf 0.5.", "a", "0.5"},
		{"a cf 0.2. b if a.", "b", "0"},
		{"a cf 0.5. if a then b cf 0.4. c if b.", "c", "0"},
		{"a cf -0.5. b if a.", "b", "-0.5"},
		{"not a. if a then b cf 0.3.", "b", "0"},
		{"p(a) cf 0.5. p(b) cf 0.9. if p(_) then q cf 0.5.", "q", "0.45"},
		{"a cf 0.5. if a then b cf 0.9. if b then a cf 0.9.", "a", "0.5"},
		{"not a. b. if a or b then a cf 0.9.", "a", "-1"},
		{"not a. b. a if a or b.", "a", "error: contradiction"},
		{"a. not a.", "a", "error: contradiction"},
		{"param c: one of red, blue. c = red. c = blue.", "c = red", "error: contradiction"},
		{"param c: one of red, blue. c = red. c = blue cf 0.9.", "c = blue", "-1"},
		{allergy, "not contraindicated", "0"},
		{allergy, "unless contraindicated", "1"},
		{allergy + "not allergy.", "not contraindicated", "1"},
		{age, "age > 60", "0"},
		{age + "age = 70 cf 0.4. age = 50 cf 0.7.", "age > 60", "0.4"},
		{age + "age = 70 cf 0.4. age = 50 cf 0.7.", "age > 80", "-0.7"},
		{age + "age = 2 cf 0.5.", "double = 4", "0.5"},
		{age + "age = 2 cf 0.5.", "double = 6", "-0.5"},
		{age + "age = 2 cf 0.5.", "not (?n = age + 1 and ?n = 9)", "0.5"},
	})
}

func TestRelations(t *testing.T) {
	var facts, choices []string
	for i := range 25 {
		facts, choices = append(facts, fmt.Sprintf("a%d. b%[1]d.", i)), append(choices, fmt.Sprintf("(a%d or b%[1]d)", i))
	}
	const colours = "red. a if not red. b if not yellow."
	checkExamples(t, []example{
		{colours, "a", "-1"},
		{colours, "b", "1"},
		{strings.Join(facts, " ") + " g if " + strings.Join(choices, " and ") + ".", "g", "1"},
		{"r(a). r(?y) if r(?x) and e(?x, ?y). e(a, b). e(b, c). e(c, a).", "r(?x)", "a; b; c"},
		{"r(b, _) cf 0.5. r(?x, ?x) cf 0.5.", "r(?x, ?y)", "b b cf 0.75; b ?_1 cf 0.5; ?_1 ?_1 cf 0.5"},
		{"flies(_). not flies(tweety) cf 1. bird(tweety).", "bird(?x) and flies(?x)", "error: contradiction"},
		{"flies(_) cf 0.9. not flies(tweety). bird(tweety). bird(sam).", "flies(?x) and bird(?x)", "sam cf 0.9"},
		{"flies(_) cf 0.9. flies(tweety) cf -0.5. bird(tweety). r(?x) if flies(?x).", "r(?x) and bird(?x)", "tweety cf 0.8"},
		{"s(a). if s(?x) then q(?x) cf -0.8. r(?x) if q(?x).", "r(?x) and s(?x)", "-0.8"},
		// An open relation stands for unnamed solutions, which leave the test after it with nothing to judge.
		{"s(a). if s(?x) then r(?x, ?x) cf 0.1. if r(?x, ?y) and ((unless s(?y)) or r(a, a)) then r(?y, b).", "r(a, b)", "0"},
	})
}

func TestAggregates(t *testing.T) {
	const orders = "order(1, ann, 5). order(2, ann, 5). order(3, bob, 2.5). "
	const suspects = "person(ann). person(bob). nervous(ann). if nervous(?x) then suspect(?x) cf 0.6."
	const family = `context home. context child of home. param income(child): number ask "?". child(tom, home_1). child(sue, home_1). income(tom) = 3. `
	checkExamples(t, []example{
		{orders, "?t = sum(?n for order(_, ann, ?n))", "10"},
		{orders, "?t = sum(?n for order(_, eve, ?n))", "0"},
		{orders, "?t = max(?n for order(_, eve, ?n))", "-1"},
		{orders, "?t = mean(?n for order(_, _, ?n) and ?n > 2.5)", "5"},
		{"p(a). p(b) cf 0.6. p(c) cf -0.4.", "?n = count(p(_))", "2 cf 0.4"},
		{"p(a). p(b) cf 0.1.", "?n = count(p(_))", "0"},
		{suspects, "?n = count(person(?x) and suspect(?x))", "1 cf 0.6"},
		{suspects, "?n = count(suspect(?x) and person(?x))", "1 cf 0.6"},
		{"a cf -0.4. not b(k). p(k) if a. if b(?x) then p(?x) cf 0.5.", "?n = count(p(_))", "0"},
		{"p(a). q(b).", "?n = count(p(?x) or q(?y))", "2"},
		{"p(a). p(_).", "?n = count(p(?x))", "error: nothing binds ?x"},
		{family, "sum(income(?k) for child(?k, _)) > 0", "0"},
		{family, "?t = sum(income(?k) for child(?k, _) and known income(?k))", "3"},
	})
}

func TestListsAndPartialTerms(t *testing.T) {
	const lists = `
		append([], ?l, ?l).
		append([?h | ?t], ?l, [?h | ?r]) if append(?t, ?l, ?r).
		same(?x, ?x).
		select(?x, [?x | ?t], ?t).
		select(?x, [?h | ?t], [?h | ?r]) if select(?x, ?t, ?r).
		place([], ?done, ?done).
		place(?free, ?done, ?all) if select(?q, ?free, ?rest) and safe(?q, 1, ?done) and place(?rest, [?q | ?done], ?all).
		safe(_, _, []).
		safe(?q, ?d, [?h | ?t]) if abs(?q - ?h) != ?d and safe(?q, ?d + 1, ?t).`
	checkExamples(t, []example{
		{lists, "append([a], [b], [a, b])", "1"},
		{lists, "append([a], [b], [b, a])", "-1"},
		{lists, "append([a], [b], ?z)", "[a, b]"},
		{lists, "append([a], ?y, [a, b])", "[b]"},
		{lists, "append(?x, [b], [a, b])", "[a]"},
		{lists, "append(?x, ?y, [a, b])", "[] [a, b]; [a] [b]; [a, b] []"},
		{lists, "append([a], ?y, ?z)", "?_1 [a | ?_1]"},
		{lists, "same(?x, f(?x))", "-1"},
		{lists, "?x = [a | ?x]", "-1"},
		{lists, "p(a, ?x, f(g(?y))) = p(?z, f(?z), f(?u))", "f(a) ?_1 a g(?_1)"},
		{lists, "place([1, 2, 3, 4], [], ?q)", "[2, 4, 1, 3]; [3, 1, 4, 2]"},
		{lists, "?n = count(place([1, 2, 3, 4, 5, 6], [], _))", "4"},
	})
}

func TestEndlessSearchStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	far := forwhy.Function{Name: "note", Arity: 1, Test: func(_ context.Context, args []forwhy.Value) (bool, error) {
		if n, _ := args[0].Int(); n == 1000 {
			cancel()
		}
		return true, nil
	}}
	k, err := forwhy.Loader{Functions: []forwhy.Function{far}}.Parse("test.rules", "n(0). n(?x + 1) if n(?x) and note(?x).")
	if err != nil {
		t.Fatal(err)
	}
	s := k.NewSession()
	if _, err := s.Ask(ctx, "n(?x)"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want a cancelled search", err)
	}
	if got := outcome(t.Context(), s, "1 < 2"); got != "1" {
		t.Errorf("the next query gives %s", got)
	}
}

func TestUnboundVariablesAndGuards(t *testing.T) {
	const numbers = "n(0). n(2). n(tom). number(0). number(2). big(?x) if ?x > 1. "
	checkExamples(t, []example{
		{numbers, "big(2)", "1"},
		{numbers, "big(?y) and number(?y)", "2"},
		{numbers, "big(?y)", "error: nothing binds ?x"},
		{numbers, "?a < ?b and number(?a)", "error: nothing binds ?b"},
		{numbers + "odd(?k) if not number(?k).", "odd(?y)", "error: nothing binds ?k"},
		{numbers + "any(_).", "any(?y) and ?y > 1", "error: nothing binds ?y"},
		{numbers + "any(_).", "any(?y) and ?y > 1 and number(?y)", "2"},
		{numbers, "number(?x) and ?x != 0 and ?y = 4 / ?x", "2 2"},
		{numbers, "n(?x) and number(?x) and ?x > 0 and ?y = 4 / ?x", "2 2"},
		{numbers + "rule inverse: if number(?x) then inverse(1 / ?x).", "inverse(?y)", "error: in rule inverse: division by zero"},
		{numbers, "n(?x) and ?y = ?x + 1", "error: tom is not a number"},
		{numbers, "n(?x) and ?x < 1", "error: cannot compare tom"},
		{numbers, "?y = 9223372036854775807 + 1", "error: overflows"},
		{"param d: number. d = 0.", "d != 0 and 1 / d > 1", "-1"},
		{"param d: number. d = 0. param sure: yes_no.", "sure and 1 / d > 1", "0"},
		{numbers, "1452.40 + 863.70 + 183.90 <= 2500", "1"},
	})
}

func TestRetractingAFactTakesItsConclusions(t *testing.T) {
	s := start(t, "p. q if p.")
	before := outcome(t.Context(), s, "q")
	if _, err := s.Retract(t.Context(), "p"); err != nil {
		t.Fatal(err)
	}
	if after := outcome(t.Context(), s, "q"); before != "1" || after != "-1" {
		t.Errorf("q is %s, and then %s", before, after)
	}
}

func TestPanicInAFunctionCitesTheRule(t *testing.T) {
	broken := forwhy.Function{Name: "broken", Test: func(context.Context, []forwhy.Value) (bool, error) { panic("oops") }}
	k, err := forwhy.Loader{Functions: []forwhy.Function{broken}}.Parse("test.rules", "rule careless: if broken then g.")
	if err != nil {
		t.Fatal(err)
	}
	if got := outcome(t.Context(), k.NewSession(), "g"); !strings.Contains(got, "in rule careless") || !strings.Contains(got, "oops") {
		t.Errorf("got %s", got)
	}
}

func TestSessionsAreIsolated(t *testing.T) {
	k := start(t, "e(a, b). e(b, c). path(?x, ?y) if e(?x, ?y). path(?x, ?z) if path(?x, ?y) and e(?y, ?z).").KnowledgeBase()
	var sessions sync.WaitGroup
	for i := range 100 {
		sessions.Go(func() {
			s := k.NewSession()
			if _, err := s.Tell(t.Context(), fmt.Sprintf("e(c, own%d)", i)); err != nil {
				t.Error(err)
			}
			if got, want := outcome(t.Context(), s, "path(a, ?y)"), fmt.Sprint("b; c; own", i); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
	sessions.Wait()
}
