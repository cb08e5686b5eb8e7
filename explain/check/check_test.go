package check_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"example.com/forwhy"
	"example.com/forwhy/explain"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func start(rules string) *forwhy.Session { return must(forwhy.Parse("test.rules", rules)).NewSession() }

// edited returns a proof after a trip through JSON, with some of that text replaced.
func edited(p *forwhy.Proof, oldNew ...string) *forwhy.Proof {
	var text bytes.Buffer
	if err := p.Write(&text, forwhy.FormatJSON, forwhy.Style{}); err != nil {
		panic(err)
	}
	return must(forwhy.ReadProof("proof.json", strings.NewReader(strings.NewReplacer(oldNew...).Replace(text.String()))))
}

func wantProblem(t *testing.T, s *forwhy.Session, p *forwhy.Proof, want string) {
	t.Helper()
	if v := must(s.Verify(t.Context(), p)); v.Valid != (want == "") || !strings.Contains(fmt.Sprint(v.Problems), want) {
		t.Errorf("got %v, want %q, for %s", v.Problems, want, must(json.Marshal(p)))
	}
}

// A proof that is true of one knowledge base is a consistent forgery for another.
func TestAProofOfOtherKnowledgeIsRefused(t *testing.T) {
	for _, c := range []struct{ made, checked, query, want string }{
		{"a. g if a.", "b. g if a.", "g", "states no such fact"},
		{"a cf 0.9. g if a.", "a cf 0.8. g if a.", "g", "no such fact with cf 0.9"},
		{"g. a.", "g if a. a.", "g", "states no such fact"},
		{"a. rule r: g if a.", "a. rule s: g if a.", "g", "no such rule"},
		{"a. b. g if a.", "a. b. g if a and b.", "g", "nothing in it shows the condition b"},
		{"a. b. g if a and b.", "a. b. g if b and a.", "g", "its condition b is not what step 0 shows"},
		{"a. g cf 0.9 if a.", "a. g cf 0.8 if a.", "g", "the factor 0.9"},
		{"p(1). g(?x) if p(?x).", "p(1). g(f(?x)) if p(?x).", "g(1)", "concludes g(f(1))"},
		{"p(2). g if p(?x) and ?x * 2 > 3.", "p(2). g if p(?x) and ?x * 1 > 3.", "g", "working it out gives -1"},
		{"a. g cf 0.5 if a.", "a. g cf 0.5 if a. g cf -0.4 if a.", "g", "all that is known gives"},
		{"a. g cf 0.5 if a. g cf 0.5 if a.", "a. g cf 0.5 if a.", "g", "twice"},
		{"p(1) cf 0.5. g if p(_).", "p(1) cf 0.5. p(2) cf 0.7. g if p(_).", "g", "all that is known gives 0.7"},
		{"q(1). g if not p(_).", "p(1). g if not p(_).", "g", "best solution has 1"},
		{"p(1). g(?n) if ?n = count(p(_)).", "p(1). p(2). g(?n) if ?n = count(p(_)).", "g(1)", "the count is 2"},
		{"p(1).", "p(1). p(2).", "p(?x)", "number of answers"},
		{"p(1).", "p(1). p(2).", "p(2)", "all that is known gives 1"},
		{"p(_).", "p(1).", "p(?x)", "states no such fact"},
		{"a. g if a.", "a. not a. g if a.", "g", "contradiction"},
		{`param a: yes_no default yes.`, `param a: yes_no default yes. not a.`, "a", "all that is known gives -1"},
		{`param x: one of r, b. x = r.`, `param x: one of r, b. x = r cf 0.5.`, "not x = b", "no such fact"},
		{"today = 2027-01-02. g if today > 2027-01-01.", "today = 2020-01-02. g if today > 2027-01-01.", "g", "states 2020-01-02"},
		{"a. g if a.", "# moved down\na. g if a.", "g", ""},
		{"a. g cf 0.5 if a. g cf 0.5 if a.", "a. g cf 0.5 if a. g cf 0.5 if a.", "g", ""},
	} {
		wantProblem(t, start(c.checked), edited(must(start(c.made).How(t.Context(), c.query))), c.want)
	}
}

// A forger may bind a variable that stands for "any", and show only that one value of it fails.
func TestAVariableOfANegationStaysFree(t *testing.T) {
	for _, c := range []struct {
		rules, query string
		edits        []string
	}{
		{"g if not p(_).", "g", []string{"p(_)", "p(2)", "?_1", "2"}},
		{"q if not p(_).", "not p(_)", []string{`"query":"not p(_)"`, `"query":"not p(_)"`, "p(_)", "p(2)", "?_1", "2"}},
		{"g if count(p(_)) = 0.", "g", []string{"p(_)", "p(2)", "?_1", "2"}},
	} {
		wantProblem(t, start(c.rules+" p(1)."), edited(must(start(c.rules).How(t.Context(), c.query)), c.edits...), "binds a variable of its own")
	}
}

func TestEveryKindOfTermReadsBack(t *testing.T) {
	s := start(`p(["a b", "if", "\"\\\n\u202e", 007, 2x, größe, -1.5, 1e30, 2024-10-15, [], f("", "1"), "_", "?_1", "true"]).
		app([], ?l, ?l). app([?h | ?t], ?l, [?h | ?r]) if app(?t, ?l, ?r). "odd name"(1).
		n(0, zero). n(?k, s(?x)) if ?k > 0 and n(?k - 1, ?x).`)
	for _, query := range []string{"p(?x)", "app([a, ?x], ?y, ?z)", `"odd name"(?x)`, "n(1100, ?x)", "undefined(?x, ?x)", "true", "false"} {
		wantProblem(t, s, edited(must(s.How(t.Context(), query))), "")
	}
}

func TestWhatASessionAddedIsAssumed(t *testing.T) {
	const rules = `context order. context item of order ask "Any?" again "More?". param size(item): integer ask "?". param big(item): yes_no.
		big if size > 3 and allowed and not banned. banned. rule never: banned if true. goal big.`
	s := start(rules)
	must(s.Retract(t.Context(), "banned"))
	must(s.Retract(t.Context(), "never"))
	must(s.Tell(t.Context(), "allowed if today > 2000-01-01."))
	for i, reply := range []forwhy.Reply{forwhy.Bool(true), forwhy.Int(2), forwhy.Bool(true), forwhy.Int(9)} {
		if i == 2 {
			must(s.Tell(t.Context(), "size = 5")) // of the only item so far
		}
		if err := s.Answer(must(s.Next(t.Context())), reply); err != nil {
			t.Fatal(err)
		}
	}
	p := must(s.How(t.Context(), "big(item_1) and big(item_2)"))
	v := must(start(rules).Verify(t.Context(), edited(p)))
	for _, want := range []string{"today: ", "retracted: banned.", "retracted: rule never", "told: allowed if", "(about size(item_1))", "size(item_2) = 9"} {
		if !p.Holds || !v.Valid || !strings.Contains(strings.Join(v.Assumed, "\n"), want) {
			t.Errorf("no %q in %+v", want, v)
		}
	}
	wantProblem(t, s, p, "")
	wantProblem(t, start(rules+" size(item_2) = 1."), p, "a fact settles that question")
	wantProblem(t, start(rules), edited(p, `"value":"9"`, `"value":"8"`), "no such answer")
	wantProblem(t, start(rules), edited(p, `"value":"9"`, `"value":"nine"`), "not a value of size")
	wantProblem(t, start(rules), edited(p, "allowed if today > 2000-01-01.", `include \"other.rules\".`), "cannot have a file read")
	p.Given = &explain.Given{}
	wantProblem(t, start(rules), p, "no such")
}

func TestConsultationsOfTheExamplesHaveValidProofs(t *testing.T) {
	for _, name := range []string{"@animals", "@bacteremia", "@car", "@leave"} {
		k := must(forwhy.Load(name))
		for choice := range 3 {
			s := k.NewSession()
			for range 25 {
				q := must(s.Next(t.Context()))
				if q == nil {
					break
				}
				replies := []forwhy.Reply{forwhy.Int(int64(20 * choice)), forwhy.Name("2024-03-01"), forwhy.Unknown()}
				if len(q.Choices) > 0 {
					replies[0] = forwhy.Name(q.Choices[(choice+q.Number/2)%len(q.Choices)])
				}
				for i := 0; s.Answer(q, replies[i]) != nil; i++ {
					continue
				}
			}
			for _, f := range must(s.Findings(t.Context())).Findings {
				for _, query := range []string{f.Claim, "not (" + f.Claim + ")"} {
					wantProblem(t, k.NewSession(), edited(must(s.WhyNot(t.Context(), query))), "")
				}
			}
		}
	}
}
