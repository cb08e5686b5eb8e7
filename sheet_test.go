package forwhy_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io/fs"
	"strings"
	"sync"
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

func TestLoadAndReloadReadAToldTableAgain(t *testing.T) {
	s, files := startWithTable(t, "", edgeTable)
	must(s.Tell(t.Context(), `facts edge from "t.csv".`))
	files["t.csv"].Data = []byte(edgeTable + "cy,dan\n")
	must(s.Reload())
	wantRows(t, s, "edge(?x, ?y)", 3)
	files["t.csv"].Data = []byte(edgeTable + "cy,dan\ndan,eve\n")
	must(s.Load("k.rules"))
	wantRows(t, s, "edge(?x, ?y)", 4)
}

func TestSessionsShareTablesThatAreGone(t *testing.T) {
	files := fstest.MapFS{
		"k.rules": {Data: []byte(`edge(zed, ann). facts edge from "a.csv". edge(cy, dan). facts edge from "b.csv".`)},
		"a.csv":   {Data: []byte(edgeTable)},
		"b.csv":   {Data: []byte("from,to\ndan,eve\nann,bob\n")},
		"c.csv":   {Data: []byte("from,to\neve,fay\n")},
	}
	k := must(forwhy.LoadFS(files, "k.rules"))
	delete(files, "a.csv")
	delete(files, "b.csv")
	var sessions sync.WaitGroup
	for range 4 {
		sessions.Go(func() {
			s := k.NewSession()
			must(s.Tell(t.Context(), `facts edge from "c.csv". source(?x) if edge(?x, _).`))
			var places []string
			for _, f := range must(s.Facts("edge")) {
				places = append(places, f.Place)
			}
			if got, want := strings.Join(places, " "), "k.rules:1 a.csv:2 a.csv:4 k.rules:1 b.csv:2 c.csv:2"; got != want {
				t.Errorf("got %s, want %s", got, want)
			}
			if err := s.Reset(); err != nil {
				t.Error(err)
			}
			wantRows(t, s, "edge(?x, ?y)", 5)
		})
	}
	sessions.Wait()
}

func TestALetterInATableIsAConstant(t *testing.T) {
	const table = "from,to\nx1,y2\n"
	s, _ := startWithTable(t, `facts edge from "t.csv". near(?to) if edge(x1, ?to).`, table)
	wantRows(t, s, "near(y2)", 1)
	_, _, err := withTable(`facts edge from "t.csv". near(?to) if edge(x, ?to).`, table)
	wantAll(t, fmt.Sprint(err), "did you mean ?x")
}

func TestAClashOfInstancesCitesItsRow(t *testing.T) {
	_, _, err := withTable(`context patient. context culture of patient. facts culture from "t.csv".`, "culture,patient\nc1,ann\nc1,bob\n")
	wantAll(t, fmt.Sprint(err), "t.csv:3: c1 already belongs to ann")
}

func TestAPackedTable(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	must(w.Write([]byte(edgeTable)))
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	files := fstest.MapFS{"in/k.rules": {Data: []byte(`facts edge from "t.csv.gz".`)}, "in/t.csv.gz": {Data: packed.Bytes()}}
	wantRows(t, must(forwhy.LoadFS(files, "in/k.rules")).NewSession(), "edge(?x, ?y)", 2)
	files["in/t.csv.gz"].Data = packed.Bytes()[:packed.Len()-4]
	_, err := forwhy.LoadFS(files, "in/k.rules")
	wantAll(t, fmt.Sprint(err), "cannot read in/t.csv.gz")
}

func TestAPipeIsNotSurveyed(t *testing.T) {
	_, files, err := withTable(`facts sold from "t.csv".`, "day\n01/02/2024\n15/02/2024\n")
	if err != nil {
		t.Fatal(err)
	}
	files["t.csv"].Mode = fs.ModeNamedPipe
	_, err = forwhy.LoadFS(files, "k.rules")
	wantAll(t, fmt.Sprint(err), "t.csv:2:1", "day or the month first")
}

func TestEveryRowOfALongTableKeepsItsLine(t *testing.T) {
	lines := []string{"line"}
	for line := 2; line < 5000; line++ {
		switch line {
		case 700, 3000:
			lines = append(lines, "")
		case 1500:
			lines = append(lines, "2")
		default:
			lines = append(lines, fmt.Sprint(line))
		}
	}
	s, _ := startWithTable(t, `facts at from "t.csv".`, strings.Join(lines, "\n"))
	for _, f := range must(s.Facts("at")) {
		if want := "at(" + strings.TrimPrefix(f.Place, "t.csv:") + ")."; f.Statement != want {
			t.Fatalf("%s is cited as %s", f.Statement, f.Place)
		}
	}
}
