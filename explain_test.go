package forwhy_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"example.com/forwhy"
)

func drawn(p *forwhy.Proof) string { return write(p, forwhy.FormatText, 0) }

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
		wantAll(t, drawn(must(start(c.rules).How(t.Context(), c.query))), c.want...)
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
		wantAll(t, drawn(c.Proof), "rule one", "rule two")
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
	if text := drawn(must(s.How(t.Context(), "g"))); strings.ContainsAny(text, "\x1b\u202e") || strings.Count(text, "\n") != 3 {
		t.Errorf("got %q", text)
	}
}

const (
	leftRecursive  = "path(?x, ?y) if edge(?x, ?y). path(?x, ?z) if path(?x, ?y) and edge(?y, ?z).\n"
	rightRecursive = "path(?x, ?y) if edge(?x, ?y). path(?x, ?z) if edge(?x, ?y) and path(?y, ?z).\n"
	throughOr      = "path(?x, ?z) if edge(?x, ?y) and (?y = ?z or path(?y, ?z)).\n"
)

// chain spells the edges from n0 to the node with the last number, but for one.
func chain(last, gap int) string {
	var text strings.Builder
	for i := range last {
		if i != gap {
			fmt.Fprintf(&text, "edge(n%d, n%d).\n", i, i+1)
		}
	}
	return text.String()
}

func TestDeepProofsVerifyAndDraw(t *testing.T) {
	const depth = 3000
	for _, rules := range []string{leftRecursive, rightRecursive, throughOr} {
		s := start(rules + chain(depth, -1))
		p := must(s.How(t.Context(), fmt.Sprintf("path(n0, n%d)", depth)))
		if v := must(s.Verify(t.Context(), p)); !v.Valid {
			t.Errorf("%s%v", rules, v.Problems)
		}
		for _, format := range pictures {
			if n := strings.Count(write(p, format, 3*depth), "edge(n"); n < depth || n > depth && rules != throughOr {
				t.Errorf("%s%s shows %d edges", rules, format, n)
			}
			if text := write(p, format, 0); len(text) > 20_000 || !strings.Contains(text, "folded") {
				t.Errorf("%s%s is not folded", rules, format)
			}
		}
		open, deepest := 0, 0
		for line := range strings.Lines(write(p, forwhy.FormatHTML, 3*depth)) {
			open += strings.Count(line, "<details") - strings.Count(line, "</details")
			deepest = max(deepest, open)
		}
		if open != 0 || deepest > 12 {
			t.Errorf("the page nests %d deep, and leaves %d open", deepest, open)
		}
	}
}

func TestWhyNotSaysWhereARecursionRunsOut(t *testing.T) {
	for rules, want := range map[string]string{
		leftRecursive + chain(100, 50):                    "there is no fact edge(_, n51)",
		rightRecursive + chain(100, 50):                   "there is no fact edge(n50, _)",
		throughOr + chain(100, 50):                        "there is no fact edge(n50, _)",
		rightRecursive + chain(50, -1) + "edge(n50, n9).": "lead only to each other",
	} {
		s := start(rules)
		p := must(s.WhyNot(t.Context(), "path(n0, n100)"))
		text := drawn(p)
		if v := must(s.Verify(t.Context(), p)); !v.Valid || !strings.Contains(text, want) || strings.Count(text, "\n") > 24 {
			t.Errorf("want %q in a screenful, and no problems: %v\n%s", want, v.Problems, text)
		}
	}
}

var pictures = []forwhy.Format{forwhy.FormatText, forwhy.FormatDOT, forwhy.FormatMermaid, forwhy.FormatHTML}

func write(p *forwhy.Proof, format forwhy.Format, depth int) string {
	var text strings.Builder
	if err := p.Write(&text, format, forwhy.Style{Depth: depth}); err != nil {
		panic(err)
	}
	return text.String()
}

func TestSharedStepsAreSpelledOutOnce(t *testing.T) {
	rules := "base. p0 if base.\n"
	for i := range 40 {
		rules += fmt.Sprintf("l%d if p%[1]d. r%[1]d if p%[1]d. p%d if l%[1]d and r%[1]d.\n", i, i+1)
	}
	p := must(start(rules).How(t.Context(), "p40"))
	for _, format := range pictures {
		if n := strings.Count(write(p, format, 1000), "base"); n != 1 {
			t.Errorf("%s shows the fact %d times", format, n)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	p := must(start(`p("<i>&lt;\"\\N $$ *a* %%\n\u001b"). say p(?x) as "{?x}".`).How(t.Context(), "p(_)"))
	for format, want := range map[forwhy.Format]string{
		forwhy.FormatDOT:     `"<i>&amp;lt;\"\\N $$ *a* %% ` + "\uFFFD",
		forwhy.FormatMermaid: `"#60;i#62;#38;lt#59;#34;#92;N #36;#36; #42;a#42; #37;#37; #65533;`,
		forwhy.FormatHTML:    `>&lt;i&gt;&amp;lt;&#34;\N $$ *a* %% ` + "\uFFFD<",
	} {
		wantAll(t, write(p, format, 0), want)
	}
}

func BenchmarkHowDeep(b *testing.B) {
	k := start(leftRecursive + chain(200_000, -1)).KnowledgeBase()
	for b.Loop() {
		must(k.NewSession().How(b.Context(), "path(n0, n200000)"))
	}
}
