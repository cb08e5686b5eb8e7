package lang

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func source(text string) *Source { return NewSource("test.rules", text) }

func mustParse(t testing.TB, text string) *File {
	t.Helper()
	file, problems := Parse(source(text))
	if problems != nil {
		t.Fatal(problems)
	}
	return file
}

func testdata(t testing.TB, pattern string) []*Source {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join("testdata", pattern))
	if len(paths) == 0 {
		t.Fatalf("nothing matches %s", pattern)
	}
	var sources []*Source
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		sources = append(sources, NewSource(path, string(data)))
	}
	return sources
}

// Each bad line of these files carries part of its message after ###.
func TestErrors(t *testing.T) {
	for _, annotated := range testdata(t, "errors/*.rules") {
		want, lines := map[int]string{}, strings.Split(annotated.Text, "\n")
		for i, line := range lines {
			if code, message, ok := strings.Cut(line, "### "); ok {
				lines[i], want[i+1] = code, message
			}
		}
		_, problems := Parse(NewSource(annotated.Name, strings.Join(lines, "\n")))
		for _, d := range problems {
			if message, ok := want[d.Pos.Line()]; !ok || !strings.Contains(d.Message, message) {
				t.Errorf("%v\nwant: %s", d, message)
			}
			delete(want, d.Pos.Line())
		}
		for line, message := range want {
			t.Errorf("%s:%d: no error, want: %s", annotated.Name, line, message)
		}
	}
}

// sketch shows the structure of an expression in prefix form.
func sketch(e Expr) string {
	var head string
	switch e := e.(type) {
	case nil:
		return "nil"
	case *Name:
		return "'" + e.Text
	case *Call:
		head = e.Text
	case *List:
		if head = "list"; e.Tail != nil {
			head = "list*"
		}
	case *Unary:
		head = e.Op.String()
	case *Binary:
		head = e.Op.String()
	case *Junction:
		head = e.Op.String()
	case *Quantified:
		head = e.Op.String()
	default:
		return FormatExpr(e)
	}
	eachChild(e, func(child Expr) { head += " " + sketch(child) })
	return "(" + head + ")"
}

func TestExpressions(t *testing.T) {
	for text, want := range map[string]string{
		"1 + 2 * 3 - 4":             "(- (+ 1 (* 2 3)) 4)",
		"-?x * - 2 div 1e-3":        "(div (* (- ?x) -2) 1e-3)",
		"-(2) - -2.5":               "(- (- 2) -2.5)",
		"f(007, 2x, 1e, 1.5, 0)":    "(f '007 '2x '1e 1.5 0)",
		"1.":                        "1",
		"2024-10-15 < 2024 - 10":    "(< 2024-10-15 (- 2024 10))",
		"gro\u0308\u00dfe":          "'gr\u00f6\u00dfe",
		`"a\"\u00e9"`:               "'a\"é",
		"not a = b and c or d":      "(or (and (not (= 'a 'b)) 'c) 'd)",
		"(a and b) and (c and d)":   "(and 'a 'b 'c 'd)",
		"a => b => c <=> d":         "(<=> (=> 'a (=> 'b 'c)) 'd)",
		"a and b unless c unless d": "(and 'a 'b (unless 'c) (unless 'd))",
		"a or unless b and c":       "(or 'a (and (unless 'b) 'c))",
		"V V V Λ Λ":                 "(or 'V (and 'V 'Λ))",
		"in in [in, mod mod mod]":   "(in 'in (list 'in (mod 'mod 'mod)))",
		"a & ∀x, ?y p(x) => q":      "(and 'a (forall 'x ?y (=> (p 'x) 'q)))",
		"forall x (p(x))":           "(forall 'x (p 'x))",
		"[(a | b), f(c | d) | ?t]":  "(list* (or 'a 'b) (f (or 'c 'd)) ?t)",
		"known p and known(p)":      "(and (known 'p) (known 'p))",
		"known or known in [a]":     "(or 'known (in 'known (list 'a)))",
		"sum(?x for p(?x) and q)":   "(sum (for ?x (and (p ?x) 'q)))",
		"prob(A or B | C, not D)":   "(prob (given (or 'A 'B) (and 'C (not 'D))))",
		"prob(A, B given C)":        "(prob (given (and 'A 'B) 'C))",
		"prob(a, 0.5)":              "(prob 'a 0.5)",
		"TRUE Or False":             "(or true false)",
	} {
		if e, problems := ParseQuery(source(text)); problems != nil {
			t.Error(problems)
		} else if got := sketch(e); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestKeywordsAreAlsoNames(t *testing.T) {
	for text, want := range map[string]Statement{
		"goal(x1).":       &Assertion{},
		"title = 3.":      &Assertion{},
		"table.":          &Assertion{},
		"goal if a.":      &Rule{},
		"advice(x) if a.": &Rule{},
		"goal not a.":     &Goal{},
		`advice if a "".`: &Advice{},
	} {
		if got := mustParse(t, text).Statements[0]; reflect.TypeOf(got) != reflect.TypeOf(want) {
			t.Errorf("%s: got %T, want %T", text, got, want)
		}
	}
}

func TestPositions(t *testing.T) {
	file := mustParse(t, "a.\r\n  größe(?x) if\r\n b. # c\r\nparam p: number -1..5.")
	rule, param := file.Statements[1].(*Rule), file.Statements[2].(*Param)
	for got, want := range map[string]string{
		rule.Written(): "größe(?x) if\r\n b.",
		rule.Conclusions[0].Expr.(*Call).Args[0].Start().Place(): "test.rules:2:9",
		param.Type.Max.Place(): "test.rules:4:21",
		file.Comments[0].Text:  "# c",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTypedText(t *testing.T) {
	if file, problems := ParseStatements(source("a. goal b")); problems != nil || len(file.Statements) != 2 {
		t.Errorf("statements: %v, %v", file.Statements, problems)
	}
	if claims, problems := ParseClaims(source("a = b cf 0.8, not c.")); problems != nil || len(claims) != 2 || claims[0].CF.Text != "0.8" {
		t.Errorf("claims: %v, %v", claims, problems)
	}
	for _, text := range []string{"", "a. b", "a, b", "a if b", "a \xff"} {
		if e, problems := ParseQuery(source(text)); e != nil || len(problems) != 1 {
			t.Errorf("query %q: %v, %v", text, e, problems)
		}
	}
	for text, want := range map[string]string{
		"A":                    "'A nil",
		"A, B | C, not D":      "'A 'B (and 'C (not 'D))",
		"(A | B) given C = d.": "(or 'A 'B) (= 'C 'd)",
		"P(A | B)":             "'A 'B",
	} {
		targets, evidence, problems := ParseProbabilityQuery(source(text))
		got := ""
		for _, target := range targets {
			got += sketch(target) + " "
		}
		if got += sketch(evidence); got != want || problems != nil {
			t.Errorf("%s: got %s, want %s; %v", text, got, want, problems)
		}
	}
}

func TestComplete(t *testing.T) {
	for text, want := range map[string]bool{
		"": false, "a": false, "a. b": false, "a # b.": false, `title "a.`: false, `title "a."`: false, "0..": false,
		"a.": true, "x = 1.\n": true, "a. # b": true, "title \"a\nb\".": true,
	} {
		if Complete(text) != want {
			t.Errorf("Complete(%q) is not %v", text, want)
		}
	}
}

func TestDepth(t *testing.T) {
	for _, shape := range [][2]string{
		{"(", ")"}, {"[", "]"}, {"f(", ")"}, {"not ", ""}, {"-", ""}, {"a => ", ""},
		{"forall x: ", ""}, {"", " + 1"}, {"", " <=> a"},
	} {
		nested := func(n int) string { return strings.Repeat(shape[0], n) + "a" + strings.Repeat(shape[1], n) + "." }
		mustParse(t, Format(mustParse(t, nested(MaxDepth-1))))
		for _, n := range []int{MaxDepth + 1, 50 * MaxDepth} {
			file, problems := Parse(source(nested(n) + " b."))
			if len(problems) != 1 || !strings.Contains(problems[0].Message, "levels deep") || len(file.Statements) != 1 {
				t.Errorf("%q %d times: %v", shape, n, problems)
			}
		}
	}
}

func TestFlatThingsMayBeLong(t *testing.T) {
	const n = 20 * MaxDepth
	mustParse(t, Format(mustParse(t, "p(["+strings.Repeat("a, ", n)+"a]) if "+strings.Repeat("a and b or ", n)+"c."+
		" table t given a: "+strings.Repeat("1 -> 2;", n)+".")))
}

func TestTooManyErrors(t *testing.T) {
	for _, line := range []string{"a b.\n", "a\n"} {
		_, problems := Parse(source(strings.Repeat(line, 3*MaxErrors)))
		if len(problems) != MaxErrors+1 || problems[MaxErrors].Message != "too many errors" {
			t.Errorf("%q: %d problems", line, len(problems))
		}
	}
}

func benchmarkParse(b *testing.B, count int, format string) {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format+"\n", i, i+1)
	}
	b.ReportAllocs()
	for b.Loop() {
		mustParse(b, text.String())
	}
}

func BenchmarkFacts(b *testing.B) { benchmarkParse(b, 100_000, "edge(n%d, n%d).") }

func BenchmarkRules(b *testing.B) {
	benchmarkParse(b, 10_000, "rule r%d: if site = blood and p(?x, ?y) and not q(?y) and age > %d then r(?x) cf 0.4.")
}

func BenchmarkProductions(b *testing.B) {
	benchmarkParse(b, 10_000, "production p%d: when stock(?i, ?n) and ?n < %d do retract stock(?i, ?n), assert low(?i).")
}

func BenchmarkParams(b *testing.B) {
	benchmarkParse(b, 10_000, `param p%d(patient): one of a, b, c ask "Which is %d?".`)
}

func BenchmarkBuildGrammar(b *testing.B) {
	for b.Loop() {
		for _, d := range declarations {
			d.build(&grammar{})
		}
	}
}
