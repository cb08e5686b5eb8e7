package forwhy_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"example.com/forwhy"
)

// must returns v, for calls that the test has no reason to see fail.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func start(text string) *forwhy.Session { return must(forwhy.Parse("test.rules", text)).NewSession() }

func wantVerdict(t *testing.T, s *forwhy.Session, query string, want forwhy.Verdict) {
	t.Helper()
	if got := must(s.Ask(t.Context(), query)).Verdict; got != want {
		t.Errorf("%s: got %s, want %s", query, got, want)
	}
}

// answer gives the next questions their answers as typed, and returns their keys.
func answer(t *testing.T, s *forwhy.Session, typed ...string) []string {
	t.Helper()
	var keys []string
	for _, text := range typed {
		q := must(s.Next(t.Context()))
		if q == nil {
			t.Fatalf("no question is left for %q, after %v", text, keys)
		}
		if err := s.Answer(q, must(q.Parse(text))); err != nil {
			t.Fatal(err)
		}
		keys = append(keys, q.Key)
	}
	return keys
}

func findings(t *testing.T, s *forwhy.Session) string {
	t.Helper()
	var found []string
	for _, f := range must(s.Findings(t.Context())).Findings {
		found = append(found, fmt.Sprintf("%s %.2f", f.Claim, f.CF))
	}
	return strings.Join(found, "; ")
}

func TestSessionsAreIsolated(t *testing.T) {
	k := must(forwhy.Parse("test.rules", `
		param size: number ask "How big?". param label: text.
		edge(a, b). edge(b, c).
		path(?x, ?y) if edge(?x, ?y). path(?x, ?z) if path(?x, ?y) and edge(?y, ?z).
		label = ?end if size > 49 and path(a, ?end) and not edge(?end, _).
		goal label.`))
	var sessions sync.WaitGroup
	for i := range 100 {
		sessions.Go(func() {
			s := k.NewSession()
			must(s.Tell(t.Context(), fmt.Sprintf("edge(c, own%d)", i)))
			answer(t, s, fmt.Sprint(i))
			want := ""
			if i > 49 {
				want = fmt.Sprintf("label = own%d 1.00", i)
			}
			if got := findings(t, s); got != want {
				t.Errorf("session %d: got %q, want %q", i, got, want)
			}
			must(s.How(t.Context(), "path(a, ?x)"))
		})
	}
	sessions.Wait()
	wantVerdict(t, k.NewSession(), "edge(c, _)", forwhy.VerdictNo)
}

func TestFunctionFailuresCiteTheRule(t *testing.T) {
	offline := errors.New("offline")
	k := must(forwhy.Loader{Functions: []forwhy.Function{
		{Name: "crashes", Arity: 1, Test: func(context.Context, []forwhy.Value) (bool, error) { panic("boom") }},
		{Name: "fails", Test: func(context.Context, []forwhy.Value) (bool, error) { return false, offline }},
	}}.Parse("test.rules", "n(1).\nrule risky: a if n(?x) and crashes(?x).\nrule remote: b if fails."))
	s := k.NewSession()
	if _, err := s.Ask(t.Context(), "a"); err == nil || !strings.Contains(err.Error(), "test.rules:2:28: in rule risky: the Go function crashes panicked: boom") {
		t.Errorf("got %v", err)
	}
	if _, err := s.Ask(t.Context(), "b"); !errors.Is(err, offline) || !strings.Contains(err.Error(), "rule remote") {
		t.Errorf("got %v", err)
	}
	wantVerdict(t, s, "n(1)", forwhy.VerdictYes)
}

func TestFunctionsAreCalledAgainForEachQuery(t *testing.T) {
	open := false
	k := must(forwhy.Loader{Functions: []forwhy.Function{
		{Name: "door_open", Test: func(context.Context, []forwhy.Value) (bool, error) { return open, nil }},
	}}.Parse("test.rules", "draught if door_open. cold cf 0.8 if draught."))
	s := k.NewSession()
	wantVerdict(t, s, "cold", forwhy.VerdictUnknown)
	open = true
	wantVerdict(t, s, "cold", forwhy.VerdictYes)
}

func TestAFailedTellChangesNothing(t *testing.T) {
	const base = `context pet. param kind(pet): one of cat, dog. p(a). q(?x) if p(?x).`
	for _, bad := range []string{"p(b). kind = cow.", "p(b). r if not r.", "p(b). kind(rex) = dog. kind(tom) = cat. kind = cat.", "p(b). p(c"} {
		s := start(base)
		if _, err := s.Tell(t.Context(), bad); err == nil {
			t.Errorf("%s: no error", bad)
		}
		if facts := must(s.Facts("")); len(facts) != 1 {
			t.Errorf("%s: left %v", bad, facts)
		}
		wantVerdict(t, s, "q(b)", forwhy.VerdictNo)
	}
}

func TestRetractionsSurviveRecompiling(t *testing.T) {
	s := start("p(a). p(b). rule lift: q(?x) if p(?x). r(?x) if p(?x).")
	must(s.Retract(t.Context(), "p(a)"))
	must(s.Retract(t.Context(), "rule lift"))
	must(s.Tell(t.Context(), "brand_new(1). s(?x) if r(?x)."))
	wantVerdict(t, s, "s(a)", forwhy.VerdictNo)
	wantVerdict(t, s, "s(b)", forwhy.VerdictYes)
	wantVerdict(t, s, "q(b)", forwhy.VerdictNo)
	if err := s.Reset(); err != nil {
		t.Fatal(err)
	}
	wantVerdict(t, s, "q(a)", forwhy.VerdictYes)
}

func TestReloadKeepsTheAnswersThatFit(t *testing.T) {
	const questions = `param a: yes_no ask "A?". param g: yes_no. goal g. `
	files := fstest.MapFS{"k.rules": {Data: []byte(questions + `param b: one of red, blue ask "B?". g if a and b = red.`)}}
	s := must(forwhy.LoadFS(files, "k.rules")).NewSession()
	answer(t, s, "yes", "red")
	files["k.rules"].Data = []byte("g if")
	if _, err := s.Reload(); err == nil || findings(t, s) != "g 1.00" {
		t.Errorf("a failed reload: error %v, findings %s", err, findings(t, s))
	}
	files["k.rules"].Data = []byte(questions + `param b: one of green, blue ask "B?". g cf 0.5 if a and b = green.`)
	must(s.Reload())
	if keys := answer(t, s, "green"); !slices.Equal(keys, []string{"b"}) || findings(t, s) != "g 0.50" {
		t.Errorf("asked %v, found %s", keys, findings(t, s))
	}
}

func TestAnswersFollowTheirInstances(t *testing.T) {
	s := start(`
		context site. context room of site. context lamp of room.
		param lit(lamp): yes_no ask "Is {lamp} lit?". goal lit.`)
	// Room 1 has a lit lamp and a dark one, and room 2 a lamp that may be lit.
	answer(t, s, "yes", "yes", "no", "no", "yes", "yes 0.5", "no", "no")
	if err := s.Change(2, forwhy.Bool(false)); err != nil {
		t.Fatal(err)
	}
	if q := must(s.Next(t.Context())); q != nil {
		t.Errorf("asked %s again", q.Key)
	}
	if got, want := findings(t, s), "lit(lamp_1) 1.00; lit(lamp_2) 0.50"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	wantVerdict(t, s, "lamp(lamp_2, room_2)", forwhy.VerdictYes)
}

func TestIncludesStayInsideAFileSystem(t *testing.T) {
	files := fstest.MapFS{
		"self.rules":   {Data: []byte(`include "self.rules". include "sub/../self.rules". p cf 0.5 if true.`)},
		"escape.rules": {Data: []byte(`include "../go.mod".`)},
	}
	if cf := must(must(forwhy.LoadFS(files, "self.rules")).NewSession().Ask(t.Context(), "p")).CF; cf != 0.5 {
		t.Errorf("a file that includes itself gave %v", cf)
	}
	if _, err := forwhy.LoadFS(files, "escape.rules"); err == nil || !strings.Contains(err.Error(), "escape.rules:1:9") {
		t.Errorf("got %v", err)
	}
}

func TestACancelledQueryIsNotANo(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	calls := 0
	k := must(forwhy.Loader{Functions: []forwhy.Function{{Name: "go_on", Arity: 1, Test: func(context.Context, []forwhy.Value) (bool, error) {
		if calls++; calls == 100 {
			cancel()
		}
		return true, nil
	}}}}.Parse("test.rules", "n(0). n(?x + 1) if n(?x) and ?x < 50000 and go_on(?x)."))
	s := k.NewSession()
	_, err := s.Ask(ctx, "n(50000)")
	if _, limit := errors.AsType[*forwhy.LimitError](err); !limit || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	wantVerdict(t, s, "n(50000)", forwhy.VerdictYes)
}

func TestSetTodayChangesWhatFollows(t *testing.T) {
	s := start("due(rent, 2020-06-01). late(?x) if due(?x, ?d) and today > ?d.")
	setYear := func(year int) bool { return s.SetToday(time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC)) }
	for _, c := range []struct{ year, late int }{{2019, 0}, {2021, 1}, {2019, 0}} {
		if !setYear(c.year) {
			t.Fatalf("%d was refused", c.year)
		}
		wantRows(t, s, "late(?x)", c.late)
		if got := must(s.Derive(t.Context())).Derived.Len(); got != c.late {
			t.Errorf("in %d: derived %d facts, want %d", c.year, got, c.late)
		}
	}
	if setYear(10000) {
		t.Error("the year 10000 was accepted")
	}
	wantRows(t, s, "late(?x)", 0)
}
