package repl

import (
	"slices"
	"testing"
)

func TestClassify(t *testing.T) {
	const statement, refused = "a statement", "refused"
	for line, want := range map[string]string{
		"test": "test", "test.": "test", ":test": "test", "?": "help", "exit": "quit",
		"ask (a or b) and c": "ask", "ask not a": "ask", "tell if a then b": "tell", "retract if a then b": "retract",
		"rule r1": "rule", `rule "a: b"`: "rule", "rule r1 # see: this": "rule", "facts parent": "facts",

		"test(a).": statement, "help(x) if": statement, "test if a.": statement, "test = pos.": statement,
		"help cf 0.5.": statement, "back or forth.": statement, "stop => wait.": statement, "tests.": statement,
		"rule r1:": statement, "rule r1 : if": statement, `rule "a b": if`: statement, `facts p from "p.csv".`: statement,
		"table t given a:": statement, "exists x: p(x).": statement, "flies": statement, "a V b.": statement, "~p.": statement,

		"hlep": refused, "HELP": refused, "aks p(?x)": refused, "deduce --trace": refused, "stop": refused, ":nothing": refused,
	} {
		got := statement
		if c, _, err := classify(line); err != nil {
			got = refused
		} else if c != nil {
			got = c.Name
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}

func TestCutFlags(t *testing.T) {
	for _, c := range []struct {
		line, text string
		settings   []Setting
	}{
		{" --depth 2 p(?x,  a) --json.", "p(?x,  a)", []Setting{{"depth", "2"}, {"json", "true"}}},
		{" p. --format=json", "p.", []Setting{{"format", "json"}}},
		{` p("a \" --json") # --depth 1`, `p("a \" --json")`, nil},
		{" ?x = 3 --2", "?x = 3 --2", nil},
	} {
		if text, settings := lookup("how").cutFlags(c.line); text != c.text || !slices.Equal(settings, c.settings) {
			t.Errorf("%s: got %q and %v", c.line, text, settings)
		}
	}
}
