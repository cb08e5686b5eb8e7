package forwhy_test

import (
	"fmt"
	"testing"
	"testing/fstest"

	"example.com/forwhy"
)

// withTable loads rules from a folder that has the table as t.csv.
func withTable(rules, table string) (*forwhy.KnowledgeBase, fstest.MapFS, error) {
	files := fstest.MapFS{"k.rules": {Data: []byte(rules)}, "t.csv": {Data: []byte(table)}}
	k, err := forwhy.LoadFS(files, "k.rules")
	return k, files, err
}

func startWithTable(t *testing.T, rules, table string) (*forwhy.Session, fstest.MapFS) {
	t.Helper()
	k, files, err := withTable(rules, table)
	if err != nil {
		t.Fatal(err)
	}
	return k.NewSession(), files
}

func wantRows(t *testing.T, s *forwhy.Session, query string, want int) {
	t.Helper()
	if got := must(s.Ask(t.Context(), query)).Len(); got != want {
		t.Errorf("%s: got %d answers, want %d", query, got, want)
	}
}

const (
	edgeTable = "from,to\nann,bob\n\nbob,cy\n"
	edgeRules = `facts edge from "t.csv". hop(?x, ?z) if edge(?x, ?y) and edge(?y, ?z).`
)

func TestHowCitesTheLineOfATable(t *testing.T) {
	s, _ := startWithTable(t, edgeRules, edgeTable)
	wantAll(t, drawn(must(s.How(t.Context(), "hop(ann, cy)"))), "t.csv:2", "t.csv:4")
}

func TestAParameterFromATable(t *testing.T) {
	const rules = `param risk(who): one of low, very_high. facts risk from "t.csv".`
	s, _ := startWithTable(t, rules, "who,risk\nann,Very High\nbob,\n")
	wantRows(t, s, "risk(ann) = very_high", 1)
	wantRows(t, s, "risk(bob) = ?r", 0)
	_, _, err := withTable(rules, "who,risk\nann,low\nbob,medium\n")
	wantAll(t, fmt.Sprint(err), "t.csv:3", "medium")
}

func TestAContextFromATable(t *testing.T) {
	s, _ := startWithTable(t, `context patient. context culture of patient. patient(ann). facts culture from "t.csv".`,
		"culture,patient\nc1,ann\nc2,ann\n")
	wantRows(t, s, "culture(?c, ann)", 2)
}

func TestOnlyReloadReadsATableAgain(t *testing.T) {
	s, files := startWithTable(t, edgeRules, edgeTable)
	files["t.csv"].Data = []byte(edgeTable + "cy,dan\n")
	must(s.Tell(t.Context(), "source(?x) if edge(?x, _)."))
	wantRows(t, s, "source(?x)", 2)
	must(s.Reload())
	wantRows(t, s, "edge(?x, ?y)", 3)
}

func TestRetractingARowOfATable(t *testing.T) {
	s, _ := startWithTable(t, edgeRules, edgeTable)
	other := s.KnowledgeBase().NewSession()
	must(s.Retract(t.Context(), "edge(ann, bob)"))
	wantRows(t, s, "hop(?x, ?y)", 0)
	must(s.Tell(t.Context(), "source(?x) if edge(?x, _)."))
	wantRows(t, s, "source(?x)", 1)
	wantRows(t, other, "hop(?x, ?y)", 1)
}

func TestTellingAFactsStatement(t *testing.T) {
	s, _ := startWithTable(t, "edge(cy, dan).", edgeTable)
	must(s.Tell(t.Context(), `facts edge from "t.csv".`))
	wantRows(t, s, "edge(?x, ?y)", 3)
}

func TestAMissingTable(t *testing.T) {
	_, _, err := withTable(`facts edge from "tt.csv".`, edgeTable)
	wantAll(t, fmt.Sprint(err), "k.rules:1", "there is no file tt.csv; did you mean t.csv?")
}
