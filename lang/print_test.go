package lang

import (
	"flag"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/forwhy/internal/seeded"
)

var update = flag.Bool("update", false, "rewrite the .golden files")

func TestMain(m *testing.M) { seeded.Run(m, 2000) }

func TestFormat(t *testing.T) {
	for _, src := range testdata(t, "format/*.rules") {
		file := mustParse(t, src.Text)
		got, golden := Format(file), strings.TrimSuffix(src.Name, ".rules")+".golden"
		if *update {
			if err := os.WriteFile(golden, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if want, _ := os.ReadFile(golden); got != string(want) {
			t.Errorf("%s differs from:\n%s", golden, got)
		}
		checkFormat(t, file)
	}
}

// checkFormat checks that formatting keeps the tree and the comments, and is idempotent.
func checkFormat(t interface{ Fatalf(string, ...any) }, file *File) {
	text := Format(file)
	again, problems := Parse(source(text))
	if problems != nil {
		t.Fatalf("%s\n%v", text, problems)
	}
	if second := Format(again); second != text {
		t.Fatalf("formatted once:\n%s\ntwice:\n%s", text, second)
	}
	forgetPositions(reflect.ValueOf(file))
	forgetPositions(reflect.ValueOf(again))
	if !reflect.DeepEqual(file, again) {
		t.Fatalf("the tree changed in:\n%s", text)
	}
}

func forgetPositions(v reflect.Value) {
	switch v.Type() {
	case reflect.TypeFor[Pos](), reflect.TypeFor[Span](), reflect.TypeFor[*Source]():
		v.SetZero()
		return
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if !v.IsNil() {
			forgetPositions(v.Elem())
		}
	case reflect.Slice:
		for i := range v.Len() {
			forgetPositions(v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			forgetPositions(v.Field(i))
		}
	}
}

func TestMinimalBrackets(t *testing.T) {
	for text, want := range map[string]string{
		"((a - b) - (c - d)) * -(e)":        "(a - b - (c - d)) * -e",
		"(a => b) => (c => d)":              "(a => b) => c => d",
		"(forall x: p) and (exists y: q)":   "(forall x: p) and exists y: q",
		"(not (forall x: p)) or (a and b)":  "not (forall x: p) or a and b",
		"a and (unless b)":                  "a unless b",
		"(a unless b) or (c unless (d|e))":  "(a unless b) or (c unless (d or e))",
		"not (a = b) and (not c) = (d < e)": "not a = b and (not c) = (d < e)",
	} {
		if e, problems := ParseQuery(source(text)); problems != nil || FormatExpr(e) != want {
			t.Errorf("%s: got %s, want %s; %v", text, FormatExpr(e), want, problems)
		}
	}
}

func TestQuoteName(t *testing.T) {
	for _, bare := range []string{"tom", "007", "2x", "größe", "_a", "table", "हिन्दी"} {
		if got := QuoteName(bare); got != bare {
			t.Errorf("got %s, want %s", got, bare)
		}
	}
	for _, text := range []string{"", "12", "1e5", "If", "_", "?x", "New York", "2024-10-15"} {
		if got := QuoteName(text); got != `"`+text+`"` {
			t.Errorf("got %s for %q", got, text)
		}
	}
	if got, want := QuoteName("\"\\\n\x1b\u202e"), `"\"\\\n\u001b\u202e"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func pick[T any](t *rapid.T, options ...T) T { return rapid.SampledFrom(options).Draw(t, "") }

// randomName favours the words that are keywords somewhere.
func randomName(t *rapid.T) Name {
	if pick(t, false, false, false, true) {
		return Name{Text: normalize(rapid.StringN(0, 4, -1).Draw(t, "")), Quoted: true}
	}
	return Name{Text: pick(t, "a", "x", "007", "2e", "größe", "known", "in", "mod", "V", "goal", "advice", "rule", "given", "for", "top")}
}

func randomExpr(t *rapid.T, depth int) Expr {
	sub := func() Expr { return randomExpr(t, depth-1) }
	some := func(least int) (list []Expr) {
		for range least + pick(t, 0, 1, 2) {
			list = append(list, sub())
		}
		return list
	}
	name := randomName(t)
	if depth == 0 || pick(t, true, false, false, false) {
		return pick[Expr](t, &name, &name, &name, &Variable{Name: pick(t, "", "x")}, &Truth{Value: true},
			&Number{Text: pick(t, "0", "-1", "2.5", "1e-3", "2024")}, &Date{Text: "2024-10-15"})
	}
	switch op := Op(rapid.IntRange(0, int(Given)+2).Draw(t, "")); op {
	case 0:
		return &Call{name, some(1)}
	case Given + 1:
		return &List{Items: some(0)}
	case Given + 2:
		return &List{Items: some(1), Tail: sub()}
	case For:
		return &Call{name, []Expr{&Binary{Op: op, X: sub(), Y: sub()}}}
	case Given:
		return &Call{Name{Text: "prob"}, []Expr{&Binary{Op: op, X: sub(), Y: sub()}}}
	case Negate, Not, Known, Unless:
		return &Unary{Op: op, X: sub()}
	case Forall, Exists:
		return &Quantified{Op: op, Bound: []Expr{&Name{Text: "x"}, &Variable{Name: "y"}}, Body: sub()}
	case And, Or:
		var p parser
		for _, operand := range some(2) {
			p.pushOperand(op, operand)
		}
		return &Junction{op, p.operands}
	default:
		e := &Binary{Op: op, X: sub(), Y: sub()}
		if op == Implies && startsWithBareNumber(e.Y) {
			e.Y = &name
		}
		return e
	}
}

func randomStatement(t *rapid.T) Statement {
	expr := func() Expr { return randomExpr(t, pick(t, 0, 1, 2, 4)) }
	claim := func() Claim { return Claim{expr(), pick(t, nil, &Number{Text: "-0.5"})} }
	name, text := randomName(t), Text{Value: rapid.String().Draw(t, "")}
	switch pick(t, "fact", "fact", "rule", "rule", "advice", "goal", "case", "table", "production", "param") {
	case "rule":
		conclusions := slices.DeleteFunc([]Claim{claim(), claim()}, func(c Claim) bool { return precedence(c.Expr) == precAnd })
		if len(conclusions) == 0 || pick(t, false, true) {
			conclusions = append(conclusions[:0], Claim{Expr: &name})
		}
		return &Rule{Name: pick(t, nil, &name), Premise: expr(), Conclusions: conclusions, Because: pick(t, nil, &text), ConclusionFirst: pick(t, false, true)}
	case "advice":
		return &Advice{Condition: expr(), Text: text}
	case "goal":
		return &Goal{Target: &Unary{Op: Not, X: expr()}, Top: pick(t, nil, &Number{Text: "3"})}
	case "case":
		return &Case{Name: text, Given: []Claim{claim(), claim()}, Expect: []Claim{claim()}}
	case "table":
		row := func() TableRow {
			return TableRow{Cells: []Cell{{Op: pick(t, Equal, In, Less), Value: expr()}}, Result: expr()}
		}
		return &Table{Target: &name, Inputs: []Expr{expr()}, Rows: []TableRow{row(), row()}}
	case "production":
		return &Production{Name: name, When: expr(), Actions: []Action{{Kind: Assert, Fact: expr()}, {Kind: Print, Text: &text}}}
	case "param":
		return &Param{Name: name, Type: Type{Kind: OneOf, Choices: []Expr{&name}}, Ask: pick(t, nil, &text), Default: expr()}
	}
	return &Assertion{Claim: claim()}
}

func TestRandomTreesRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		checkFormat(t, &File{Statements: []Statement{randomStatement(t), randomStatement(t)}})
	})
}

func TestCommentsSurviveAnywhere(t *testing.T) {
	statements := mustParse(t, testdata(t, "format/language.rules")[0].Text).Statements
	rapid.Check(t, func(t *rapid.T) {
		var text strings.Builder
		s := scanner{text: pick(t, statements...).Extent().Written() + " a."}
		var current token
		for s.scan(&current); current.Value != ""; s.scan(&current) {
			if current.Type != tOpen {
				text.WriteString(pick(t, " ", " ", " ", " ", " ", " # a\n", "\n# b\n", "\n\n", " # c\n\n# d\n"))
			}
			text.WriteString(current.Value)
		}
		file, problems := Parse(source(text.String()))
		if problems != nil {
			t.Fatal(problems)
		}
		checkFormat(t, file)
	})
}
