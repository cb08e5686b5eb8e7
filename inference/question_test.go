package inference_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"example.com/forwhy"
)

type replies map[string]forwhy.Reply

// interview answers every question, with unknown where there is no reply. It spells the questions, and then the findings.
func interview(t *testing.T, s *forwhy.Session, given replies) string {
	t.Helper()
	var words []string
	for {
		q, err := s.Next(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if q == nil {
			break
		}
		if err := s.Answer(q, given[q.Key]); err != nil {
			t.Fatal(err)
		}
		words = append(words, q.Key+"?")
	}
	found := findings(t, s)
	for _, claim := range slices.Sorted(maps.Keys(found)) {
		words = append(words, fmt.Sprint(claim, " cf ", found[claim]))
	}
	return strings.Join(words, " ")
}

const questions = `
	param a: yes_no ask "A?". param b: yes_no ask "B?". param c: yes_no ask "C?".
	param n: number ask "N?". param signs: any of cough, rash ask "Signs?".
	param g: yes_no. `

var yes, no = forwhy.Bool(true), forwhy.Bool(false)

func TestQuestions(t *testing.T) {
	for _, x := range []struct {
		rules string
		given replies
		want  string
	}{
		{"not b. if a and b then g. goal g.", nil, "g = no cf 1"},
		{"if a and b then g cf 0.5. goal g.", nil, "a?"},
		{"if a and b then g. goal g.", replies{"b": no}, "a? b? g = no cf 1"},
		{"if a or b then g. goal g.", replies{"a": yes}, "a? g = yes cf 1"},
		{"if a or b then g. goal g.", replies{"a": yes.CF(0.9), "b": yes}, "a? b? g = yes cf 1"},
		{"if a then g. if b then g cf -0.5. goal g.", replies{"a": yes}, "a? g = yes cf 1"},
		{"if a then g. if b then not g. goal g.", replies{"a": yes}, "a? b? g = yes cf 1"},
		{"if a then b. goal b.", replies{"a": yes}, "a? b = yes cf 1"},
		{"if a then b. goal b.", replies{"a": no, "b": yes}, "a? b? b = yes cf 1"},
		// The answer adds to an uncertain fact.
		{"signs = rash cf 0.2. if signs = rash then g. goal g.", replies{"signs": forwhy.Names("rash")}, "signs? g = yes cf 1"},
		{`param has(thing): yes_no ask "Has?". thing(fur). thing(fin). if has(?t) then clue(?t) cf 0.5.
			if count(thing(?t) and clue(?t)) = 1 then g. goal g.`, replies{"has(fur)": yes, "has(fin)": no}, "has(fur)? has(fin)? g = yes cf 0.5"},
		// Evidence against a default matters only after "unknown".
		{`param m: number ask "M?" default 0. if a then not m = 0. goal m.`, replies{"a": yes}, "m? a?"},
		// A value that is still to be computed may turn out to be the one that has evidence.
		{"param m: number. m = 2 cf 0.8. if true then m = n + 1 cf -0.8. goal m.", replies{"n": forwhy.Int(1)}, "n?"},
		{`param m: number ask "M?". if true then m = 2 and not m = n + 1. goal m.`, nil, "n? m = 2 cf 1"},
	} {
		if got := interview(t, start(t, questions+x.rules), x.given); got != x.want {
			t.Errorf("%s\n got %s\nwant %s", x.rules, got, x.want)
		}
	}
}

func TestRevisingAnswers(t *testing.T) {
	change := func(number int, r forwhy.Reply) func(*forwhy.Session) error {
		return func(s *forwhy.Session) error { return s.Change(number, r) }
	}
	back := func(s *forwhy.Session) error { s.Back(); return nil }
	allInUse := func(s *forwhy.Session) error {
		if answers := s.Answers(); slices.ContainsFunc(answers, func(x forwhy.Exchange) bool { return x.SetAside }) {
			return fmt.Errorf("an answer is set aside: %v", answers)
		}
		return nil
	}
	type step struct {
		revise func(*forwhy.Session) error
		given  replies
		want   string
	}
	for name, x := range map[string]struct {
		rules string
		steps []step
	}{
		"other answers are kept": {"if a and b then g. goal g.", []step{
			{nil, replies{"a": yes, "b": yes}, "a? b? g = yes cf 1"},
			{change(1, yes.CF(0.5)), nil, "g = yes cf 0.5"},
		}},
		"a changed answer stays aside while rules settle it": {"if a then b. goal b.", []step{
			{nil, replies{"a": no, "b": yes}, "a? b? b = yes cf 1"},
			{change(1, yes), nil, "b = yes cf 1"},
			{change(2, no), nil, "b = yes cf 1"},
			{change(1, no), nil, "b = no cf 1"},
		}},
		"going back keeps an answer that a later one made needless": {`param d: yes_no ask "D?". if d then a. if a and b then g cf 0.5. goal g. goal c.`, []step{
			{nil, replies{"a": yes, "b": no}, "d? a? b? c?"},
			{back, nil, "c?"},
			{allInUse, nil, ""},
		}},
		"going back reopens the rules of an earlier answer": {"if a and c then b. goal b.", []step{
			{nil, replies{"a": no, "b": no}, "a? b? b = no cf 1"},
			{change(1, yes), replies{"c": no}, "c? b = no cf 1"},
			{back, replies{"c": yes}, "c? b = yes cf 1"},
		}},
	} {
		s := start(t, questions+x.rules)
		for i, step := range x.steps {
			if step.revise != nil {
				if err := step.revise(s); err != nil {
					t.Fatal(err)
				}
			}
			if got := interview(t, s, step.given); got != step.want {
				t.Errorf("%s, step %d\n got %s\nwant %s", name, i, got, step.want)
			}
		}
	}
}
