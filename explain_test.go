package forwhy_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"example.com/forwhy"
)

func drawn(p *forwhy.Proof, style forwhy.Style) string {
	var text strings.Builder
	if err := p.WriteText(&text, style); err != nil {
		panic(err)
	}
	return text.String()
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func TestHowShowsTheWorking(t *testing.T) {
	for _, c := range []struct {
		rules, query string
		want         []string
	}{
		{"a cf 0.8. g cf 0.5 if a. g cf -0.1 if a.", "g", []string{"0.35 = (0.40 - 0.08) / (1 - 0.08)", "0.40 = 0.80 × 0.5"}},
		{"a. g cf 0.5 if a. g cf 0.4 if a. g cf 0.3.", "g", []string{"0.65 = 0.30 + 0.50 × (1 - 0.30)", "0.79 = 0.65 + 0.40 × (1 - 0.65)"}},
		{"n(3). g if n(?x) and ?x * 1.5 > 4.", "g", []string{"3 * 1.5 > 4, that is, 4.5 > 4"}},
		{`param wet: yes_no ask "?" default no. g if not wet because "Dry is good.".`, "g", []string{"assumed by default", "Dry is good."}},
		{`param sick: yes_no ask "?". g if unless sick.`, "g", []string{"assumed until shown otherwise", "not answered"}},
		{"a cf 0.3. b cf 0.9. g if a or b.", "g", []string{"b: 0.90"}},
		{`p(a, b). say p(?x, ?y) as "{?x} precedes {?y}".`, "p(a, ?y)", []string{"a precedes b"}},
	} {
		wantAll(t, drawn(must(start(c.rules).How(t.Context(), c.query)), forwhy.Style{}), c.want...)
	}
}

func TestHowDoesNotRestOnItself(t *testing.T) {
	s := start("a cf 0.9. b if a. a if b. c if b or c.")
	p := must(s.How(t.Context(), "c"))
	if leaf := p.Steps[0]; leaf.Claim != "a" || leaf.Kind != "fact" || p.Steps[p.Roots[0]].CF != 0.9 {
		t.Errorf("got %+v", p.Steps)
	}
}

func TestAContradictionHasBothProofs(t *testing.T) {
	for _, rules := range []string{
		"param x: one of red, blue. a. rule one: x = red if a. rule two: x = blue if a. g if x = red.",
		"a. rule one: p if a. rule two: if a then not p. g if p.",
		"a. rule one: p if q. q if p. q if a. rule two: if a then not p. g if p.",
	} {
		_, err := start(rules).Ask(t.Context(), "g")
		c, ok := errors.AsType[*forwhy.Contradiction](err)
		if !ok || len(c.Proof.Roots) != 2 {
			t.Fatalf("%s: got %v", rules, err)
		}
		wantAll(t, drawn(c.Proof, forwhy.Style{}), "rule one", "rule two")
	}
}

func TestWhyNotFindsTheFewestChanges(t *testing.T) {
	const params = `
		param a: yes_no ask "?". param b: yes_no ask "?". param c: yes_no ask "?". param age: integer 0..120 ask "?".
		param pay: number ask "?". param hired: date ask "?". param signs: any of cough, fever, rash ask "?".
		not a. not b. not c. age = 40. pay = 3000.50. hired = 2026-10-01. signs = [rash]. today = 2027-01-02. `
	for _, c := range []struct{ rules, want string }{
		{"g if a and b. g if c.", "c=yes"},
		{"g if a and b and c. g if h and a. h if b.", "a=yes b=yes"},
		{"g if age > 64.", "age=65"},
		{"g if pay / 2 <= 1000.", "pay=2000"},
		{"g if months(hired, today) >= 6.", "hired=2026-07-02"},
		{"g if signs = fever and not signs = rash.", "signs=fever"},
		{"g cf 0.15 if a. g cf 0.15 if b.", "a=yes b=yes"},
		{"g if unless age = 40.", "age=41"},
		{"g if a and not a.", ""},
		{"g if age > 200.", ""},
	} {
		remedy := must(start(params+c.rules).WhyNot(t.Context(), "g")).Remedy
		var edits []string
		for _, e := range remedy.Edits {
			edits = append(edits, e.Key+"="+e.To)
		}
		if got := strings.Join(edits, " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.rules, got, c.want)
		}
	}
}

func TestWhatIfLeavesTheSessionAlone(t *testing.T) {
	s := start(`param signs: any of cough, fever ask "?". param age: number ask "?". param ill: yes_no.
		rule both: ill cf 0.8 if signs = cough and signs = fever and age > 3. goal ill.`)
	answer(t, s, "cough, fever", "30")
	for supposed, want := range map[string]string{
		"not signs = fever": "0.8 → 0", "signs = [cough]": "0.8 → 0", "age = 2": "0.8 → 0", "age = 9 cf 0.5": "0.8 → 0.4", "age = 50": "",
	} {
		got := ""
		for _, c := range must(s.WhatIf(t.Context(), supposed)).Changes {
			got += fmt.Sprint(c.Before, " → ", c.After)
		}
		if got != want || findings(t, s) != "ill 0.80" {
			t.Errorf("%s: got %q, want %q, and then %s", supposed, got, want, findings(t, s))
		}
	}
}

func TestTextsCannotControlTheTerminal(t *testing.T) {
	s := start(`p("\u001b[2J\nx"). say p(?x) as "{?x}". g if p(_) because "\u202e".`)
	if text := drawn(must(s.How(t.Context(), "g")), forwhy.Style{}); strings.ContainsAny(text, "\x1b\u202e") || strings.Count(text, "\n") != 3 {
		t.Errorf("got %q", text)
	}
}
