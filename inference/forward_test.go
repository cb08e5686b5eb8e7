package inference_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/forwhy"
	"example.com/forwhy/inference/reference"
)

var engines = []forwhy.Engine{forwhy.Automatic, forwhy.Forward, forwhy.Backward}

func TestEachEngineMatchesReference(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		features := reference.AnyFeatures().Draw(t, "features")
		p := reference.Relational(features).Draw(t, "program")
		model, text := reference.Evaluate(p), shuffled(t, p)
		queries := append(patterns(p), reference.Queries(p, features).Draw(t, "query"))
		for _, engine := range engines[1:] {
			o := oracle{start(t, text), p, model}
			o.session.SetEngine(engine)
			t.Logf("engine %s", engine)
			for _, q := range queries {
				o.checkQuery(t, q)
			}
		}
	})
}

func TestParametersByForwardChaining(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := reference.Parametric(false).Draw(t, "program")
		o := oracle{start(t, p.String()), p, reference.Evaluate(p)}
		o.session.SetEngine(forwhy.Forward)
		for _, pred := range p.Preds {
			for _, subject := range o.model.Subjects(pred) {
				for _, claim := range subject.Claims() {
					o.checkQuery(t, reference.Query{Cond: claim})
				}
			}
		}
	})
}

func listed(c *forwhy.Conclusions) map[string]float64 {
	all := map[string]float64{}
	for conclusion := range c.All() {
		all[conclusion.Fact] = conclusion.CF
	}
	return all
}

// derived returns what a session derives, or nil after a contradiction.
func derived(t tester, s *forwhy.Session) map[string]float64 {
	t.Helper()
	d, err := s.Derive(t.Context())
	if isContradiction(err) {
		return nil
	} else if err != nil {
		t.Fatalf("derive: %v", err)
	}
	return listed(d.Derived)
}

// checkUpdate holds what an update reports against what was derived before and after it.
func checkUpdate(t tester, u *forwhy.Update, before, after map[string]float64) {
	t.Helper()
	if before == nil || after == nil || u.Follows == nil {
		return
	}
	follows, lost := listed(u.Follows), listed(u.Lost)
	edited := strings.Join(slices.Concat(u.Added, u.Removed), " ")
	isEdited := func(fact string) bool { return strings.Contains(edited, strings.TrimPrefix(fact, "not ")) }
	for fact, cf := range after {
		if _, reported := follows[fact]; reported == same(before[fact], cf) && !isEdited(fact) {
			t.Fatalf("%s went from %v to %v, but what follows is %v", fact, before[fact], cf, follows)
		}
	}
	for fact := range lost {
		if after[fact] != 0 {
			t.Fatalf("%s is reported lost, but is still derived", fact)
		}
	}
}

func TestMaintenanceMatchesRecomputing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		features := reference.AnyFeatures().Draw(t, "features")
		features.GeneralFacts = false
		p := reference.Relational(features).Draw(t, "program")
		s := start(t, p.String())
		s.SetWatch(rapid.Bool().Draw(t, "watch"))
		before := derived(t, s)
		for range rapid.IntRange(1, 10).Draw(t, "edits") {
			f, retract := reference.Facts(p, features).Draw(t, "fact"), false
			if len(p.Facts) > 0 && rapid.Bool().Draw(t, "stated") {
				f = rapid.SampledFrom(p.Facts).Draw(t, "fact")
			}
			p.Facts, retract = toggle(p.Facts, f, func(other reference.Fact) bool { return retracts(f, other) })
			edit := s.Tell
			if retract {
				edit = s.Retract
			}
			t.Logf("%s (retract: %v)", f, retract)
			u, err := edit(t.Context(), f.String())
			if err != nil {
				t.Fatalf("%s: %v", f, err)
			}
			if rapid.IntRange(0, 3).Draw(t, "skip") == 0 {
				before = nil // so that several changes are followed at once
				continue
			}
			after, want := derived(t, s), derived(t, start(t, p.String()))
			if (after == nil) != (want == nil) || !maps.EqualFunc(after, want, same) {
				t.Fatalf("derived %v, want %v", after, want)
			}
			checkUpdate(t, u, before, after)
			oracle{s, p, reference.Evaluate(p)}.checkQuery(t, rapid.SampledFrom(patterns(p)).Draw(t, "query"))
			before = after
		}
	})
}

// largeRules are tried on relations large enough to be divided among cores.
const largeRules = `
	path(?x, ?y) if e(?x, ?y).
	path(?x, ?z) if path(?x, ?y) and e(?y, ?z).
	twice(?x, ?y) if e(?x, ?y) and mark(?y).
	twice(?x, ?z) if twice(?x, ?y) and twice(?y, ?z).
	peer(?x, ?y) if e(?p, ?x) and e(?p, ?y) and ?x != ?y.
	peer(?x, ?y) if e(?p, ?x) and peer(?p, ?q) and e(?q, ?y) and mark(?p).
	mutual(?x, ?y) if e(?x, ?y) or (mutual(?x, ?z) and e(?z, ?y) and mutual(?x, ?x)).
	one_way(?x, ?y) if path(?x, ?y) and not path(?y, ?x).
	reach(?x, ?n, ?total) if e(?x, _) and ?n = count(path(?x, _)) and ?total = sum(?y / 4 for path(?x, ?y)).
	likely(?x, ?y) cf 0.9 if e(?x, ?y).
	likely(?x, ?y) cf -0.3 if e(?x, ?y) and mark(?y).
	likely(?x, ?z) cf 0.7 if likely(?x, ?y) and e(?y, ?z).
	scaled(?x, ?y * 0.5) if e(?x, ?y) unless likely(?y, ?x).`

var largeQueries = []string{
	"path(?x, ?y)", "twice(?x, ?y)", "peer(?x, ?y)", "mutual(?x, ?y)", "one_way(?x, ?y)", "reach(?x, ?n, ?t)",
	"likely(?x, ?y)", "scaled(?x, ?y)", "path(3, ?y) and peer(?y, ?z)",
}

func answersOf(t tester, s *forwhy.Session, query string) string {
	t.Helper()
	r, err := s.Ask(t.Context(), query)
	if err != nil {
		t.Fatalf("%s: %v", query, err)
	}
	text, _ := r.MarshalJSON()
	return string(text)
}

func TestLargeRelationsAgreeByEachEngineAndAfterChanges(t *testing.T) {
	const nodes, cluster = 1200, 12
	random := rand.New(rand.NewPCG(1, 2))
	fact := func() string {
		from := random.IntN(nodes)
		if random.IntN(5) == 0 {
			return fmt.Sprintf("mark(%d).", from)
		}
		return fmt.Sprintf("e(%d, %d).", from, from/cluster*cluster+random.IntN(cluster))
	}
	facts := map[string]bool{}
	for range 2 * nodes {
		facts[fact()] = true
	}
	load := func(engine forwhy.Engine) *forwhy.Session {
		s := start(t, largeRules+"\n"+strings.Join(slices.Sorted(maps.Keys(facts)), "\n"))
		s.SetEngine(engine)
		return s
	}
	maintained := load(forwhy.Forward)
	maintained.SetWatch(true)
	derived(t, maintained)
	for i := range 60 {
		f, edit := fact(), maintained.Tell
		if i%2 == 0 {
			f = slices.Sorted(maps.Keys(facts))[random.IntN(len(facts))]
		}
		if facts[f] = !facts[f]; !facts[f] {
			edit = maintained.Retract
			delete(facts, f)
		}
		if _, err := edit(t.Context(), f); err != nil {
			t.Fatal(err)
		}
	}
	sessions := []*forwhy.Session{maintained, load(forwhy.Automatic), load(forwhy.Forward), load(forwhy.Backward)}
	for _, query := range largeQueries {
		// A trace is always made by the evaluator, which shares no join with the others.
		traced := load(forwhy.Backward)
		traced.SetTrace(func(string) {})
		want := answersOf(t, traced, query)
		for i, s := range sessions {
			if got := answersOf(t, s, query); got != want {
				t.Errorf("%s: session %d differs from the evaluator", query, i)
			}
		}
	}
}

func TestRunawayRecursionIsNamed(t *testing.T) {
	for rules, query := range map[string]string{
		"n(zero). rule grow: n(s(?x)) if n(?x).": "n(?x)",
		"n(0). rule grow: n(?x + 1) if n(?x).":   "n(?x) and ?x < 0",
		"rule grow: n(?x) if n(?x + 1).":         "n(0)",
	} {
		for _, engine := range engines {
			s := start(t, rules)
			s.SetEngine(engine)
			s.SetMemoryLimit(8 << 20)
			_, err := s.Ask(t.Context(), query)
			if _, limit := errors.AsType[*forwhy.LimitError](err); !limit || !strings.Contains(err.Error(), "rule grow") {
				t.Errorf("%s by %s: got %v", rules, engine, err)
			}
		}
	}
}

func TestABoundQueryDerivesOnlyWhatItNeeds(t *testing.T) {
	var text strings.Builder
	text.WriteString("path(?x, ?y) if e(?x, ?y). path(?x, ?z) if path(?x, ?y) and e(?y, ?z). start(0). near(?y) if start(?x) and path(?x, ?y).")
	const nodes = 20_000 // whose closure would take gigabytes
	for i := range nodes {
		fmt.Fprintf(&text, "e(%d, %d).\n", i, (i+1)%nodes)
	}
	s := start(t, text.String())
	s.SetMemoryLimit(64 << 20)
	for _, query := range []string{"path(0, ?y)", "near(?y)", "path(?x, 7) and start(?x) and e(?y, _)"} {
		if r, err := s.Ask(t.Context(), query); err != nil || r.Len() != nodes {
			t.Errorf("%s: %v", query, err)
		}
	}
}
