package inference_test

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"example.com/forwhy"
	"example.com/forwhy/inference/reference"
)

// A tester is a *testing.T or a *rapid.T.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
	Context() context.Context
}

func start(t tester, text string) *forwhy.Session {
	t.Helper()
	k, err := forwhy.Parse("test.rules", text)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return k.NewSession()
}

// shuffled spells a program with its statements in a random order.
func shuffled(t *rapid.T, p reference.Program) string {
	return strings.Join(rapid.Permutation(p.Statements()).Draw(t, "order"), "\n")
}

func same(x, y float64) bool { return math.Abs(x-y) < 1e-7 }

func isContradiction(err error) bool {
	_, ok := errors.AsType[*forwhy.Contradiction](err)
	return ok
}

func isUnbound(err error) bool {
	problems, ok := errors.AsType[forwhy.Diagnostics](err)
	return ok && problems[0].Code == "unbound"
}

// An oracle holds a session against the reference.
type oracle struct {
	session *forwhy.Session
	program reference.Program
	model   *reference.Model
}

// checkQuery compares the answers to a query and, if it has no variables, its exact value.
func (o oracle) checkQuery(t tester, q reference.Query) {
	t.Helper()
	r, err := o.session.Ask(t.Context(), q.String())
	switch {
	case isContradiction(err) && o.model.MayClash(q.Cond), isUnbound(err) && o.program.HasGeneralFacts():
		return
	case err != nil:
		t.Fatalf("%s: %v", q, err)
	}
	if atom, ok := q.Cond.(reference.Atom); ok && o.model.MustClash(atom) {
		t.Fatalf("%s is %v, want a contradiction", q, r.CF)
	}
	if o.model.MayClash(q.Cond) || o.program.HasGeneralFacts() && o.mayHideError(t, q) {
		return
	}
	if want := o.model.Grade(reference.Some(q), nil); len(q.Vars) == 0 && !same(r.CF, want) {
		t.Fatalf("%s is %v, want %v", q, r.CF, want)
	}
	got, general := groundAnswers(q, r)
	want := o.model.Answers(q)
	if slices.ContainsFunc(o.program.Facts, isDoubtful) || slices.ContainsFunc(o.program.Rules, speaksAgainst) {
		// An answer that holds a variable cannot list its exceptions.
		for key := range general {
			if want[key] < got[key] {
				want[key] = got[key]
			}
		}
	}
	if !maps.EqualFunc(got, want, same) {
		t.Fatalf("%s has the answers %v, want %v", q, got, want)
	}
}

// mayHideError reports whether a relation that a query rests on leaves a variable unbound. Behind a guard, that counts as unknown.
func (o oracle) mayHideError(t tester, q reference.Query) bool {
	return slices.ContainsFunc(o.model.Beneath(q.Cond), func(p *reference.Pred) bool {
		_, err := o.session.KnowledgeBase().NewSession().Ask(t.Context(), reference.Patterns(p)[0].String())
		return isUnbound(err)
	})
}

func isDoubtful(f reference.Fact) bool { return f.CF != 1 }

func speaksAgainst(r reference.Rule) bool { return r.Then[0].CF < 0 }

// groundAnswers spells out the answers that hold variables, and says which solutions those cover.
func groundAnswers(q reference.Query, r *forwhy.Result) (ground map[string]float64, general map[string]bool) {
	ground, general = map[string]float64{}, map[string]bool{}
	for b := range (reference.Binding{}).Extend(q.Vars) {
		for a := range r.All() {
			var values []string
			free := map[string]reference.Term{}
			fits := !slices.ContainsFunc(q.Vars, func(v reference.Variable) bool {
				values = append(values, b[v.Name].String())
				got := a.Get(string(v.Name)).Source()
				if !reference.Term(got).IsVariable() && got != "" {
					return got != b[v.Name].String()
				}
				if free[got] == "" || got == "" {
					free[got] = b[v.Name]
				}
				return free[got] != b[v.Name]
			})
			if key := strings.Join(values, ","); fits {
				ground[key], general[key] = max(ground[key], a.CF), general[key] || len(free) > 0
			}
		}
	}
	return ground, general
}

// findings returns a session's findings as the reference spells them, or nil after a contradiction.
func findings(t tester, s *forwhy.Session) map[string]float64 {
	t.Helper()
	outcome, err := s.Findings(t.Context())
	if isContradiction(err) {
		return nil
	} else if err != nil {
		t.Fatalf("findings: %v", err)
	}
	found := map[string]float64{}
	for _, f := range outcome.Findings {
		found[f.Goal+" = "+f.Value.String()] = f.CF
	}
	return found
}

func (o oracle) checkFindings(t tester) {
	t.Helper()
	got := findings(t, o.session)
	want := o.model.Findings()
	if o.goalsMayClash() {
		return
	}
	if got == nil || !maps.EqualFunc(got, want, same) {
		t.Fatalf("the findings are %v, want %v", got, want)
	}
}

func (o oracle) goalsMayClash() bool {
	return slices.ContainsFunc(o.program.Goals, func(p *reference.Pred) bool { return o.model.MayClash(reference.Atom{Pred: p}) })
}
