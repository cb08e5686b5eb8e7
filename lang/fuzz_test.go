package lang

import (
	"strings"
	"testing"
)

func FuzzParse(f *testing.F) {
	for _, src := range testdata(f, "*/*.rules") {
		for line := range strings.Lines(src.Text) {
			f.Add(line)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		Complete(text)
		file, problems := Parse(source(text))
		if problems.Error() == "" {
			checkFormat(t, file)
		}
	})
}

func FuzzTypedText(f *testing.F) {
	for _, seed := range []string{"A, B | C, not D", "P(A given B)", "a = b cf 0.5, c", "{?x} {{ {age(?p, 1):2}\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if e, problems := ParseQuery(source(text)); problems.Error() == "" {
			if again, _ := ParseQuery(source(FormatExpr(e))); sketch(again) != sketch(e) {
				t.Errorf("%s became %s", sketch(e), sketch(again))
			}
		}
		_, problems := ParseClaims(source(text))
		_, _, more := ParseProbabilityQuery(source(text))
		problems = append(problems, more...)
		_, more = ParseTemplate(mustParse(t, "title "+Quote(text)+".").Statements[0].(*Title).Text)
		if shown := append(problems, more...).Error(); strings.ContainsAny(shown, "\x1b\r\x00") {
			t.Errorf("control characters in %q", shown)
		}
	})
}
