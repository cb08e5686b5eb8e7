package lang

import (
	"errors"
	"strings"
	"testing"
)

func TestDiagnosticText(t *testing.T) {
	at := func(text string) Pos { return Pos{NewSource("f", text), strings.Index(text, "X")} }
	dashes := func(n int) string { return strings.Repeat("-", n) }
	for d, want := range map[Diagnostic]string{
		{Message: "m"}: "m",
		{Pos: at("a\r\nb X\r\nc"), Severity: Warning, Message: "m"}: "f:2:3: warning: m\n  b X\n    ^",
		{Pos: at("\t漢e\u0301X"), Message: "m"}:                      "f:1:5: m\n  \t漢e\u0301X\n  \t   ^",
		{Pos: at("\x1b[2JX"), Message: "\a"}:                        "f:1:5: \uFFFD\n  \uFFFD[2JX\n      ^",
		{Pos: at(dashes(500) + "X" + dashes(500)), Message: "m"}: "f:1:501: m\n  ..." + dashes(50) + "X" + dashes(49) +
			"...\n  " + strings.Repeat(" ", 53) + "^",
	} {
		if got := d.Error(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestDecode(t *testing.T) {
	for _, data := range []string{"é.", "\xEF\xBB\xBFé.", "\xFF\xFE\xE9\x00.\x00", "\xFE\xFF\x00\xE9\x00."} {
		if src, err := Decode("f", []byte(data)); err != nil || src.Text != "é." {
			t.Errorf("%q: got %v, %v", data, src, err)
		}
	}
	for _, data := range []string{"a.\nb\xE9.", "a.\nb\x00", "\xEF\xBB\xBFa.\nb\xE9."} {
		var problems Diagnostics
		if _, err := Decode("f", []byte(data)); !errors.As(err, &problems) || problems[0].Pos.Place() != "f:2:2" {
			t.Errorf("%q: got %v", data, err)
		}
	}
}

func TestNearest(t *testing.T) {
	candidates := []string{"age", "blood", "no", "pseudomonas"}
	for word, want := range map[string]string{
		"aeg": "age", "NO": "no", "blod": "blood", "psuedomonus": "pseudomonas", "urine": "", "go": "", "age": "",
	} {
		if got, ok := Nearest(word, candidates); got != want || ok != (want != "") {
			t.Errorf("%s: got %q, want %q", word, got, want)
		}
	}
}
