package sheet_test

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"example.com/forwhy/lang"
	"example.com/forwhy/lang/sheet"
	"example.com/forwhy/lang/term"
)

// read returns the rows of a text, with names in quotes and spaces between cells, and its problems.
func read(t rapid.TB, text string) ([]string, lang.Diagnostics) {
	t.Helper()
	r, err := sheet.Open(sheet.File{Name: "t.csv", Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }})
	if err != nil {
		t.Fatal(err)
	}
	terms := term.NewTable()
	var rows []string
	for batch := range r.Batches() {
		for row := range slices.Chunk(batch, len(r.Header())) {
			var cells []string
			for _, f := range row {
				if v := f.Value(terms); v.IsName() {
					cells = append(cells, strconv.Quote(terms.Text(v)))
				} else {
					cells = append(cells, terms.Format(v))
				}
			}
			rows = append(rows, strings.Join(cells, " "))
		}
	}
	problems, err := r.Close()
	if err != nil {
		t.Fatal(err)
	}
	return rows, problems
}

var sound = []struct{ name, text, want string }{
	{"commas", "name,age\nann,41\nbob,7", `"ann" 41|"bob" 7`},
	{"semicolons", "name;price\nnail;2,75\nbolt;1.500\n", `"nail" 2.75|"bolt" 1500`},
	{"tabs", "name\tage\nLee, Ann\t41\n", `"Lee, Ann" 41`},
	{"declared separator", "sep=;\nname;age\nann;41\n", `"ann" 41`},
	{"mark and CRLF", "\uFEFFname,age\r\nann,41\r\n", `"ann" 41`},
	{"empty rows", "\nname,age\n,\nann,41\n\nbob,7\n,\n", `"ann" 41|"bob" 7`},
	{"title", "Staff list\n\nname,age\nann,41\n", `"ann" 41`},
	{"spaces", "name , age\n \"Lee, Ann\" , 41 \n", `"Lee, Ann" 41`},
	{"quotes", "name,size\n\"a \"\"b\"\"\nc\",5\" nail\n", `"a \"b\"\nc" "5\" nail"`},
	{"empty cell", "name,age\nann,\nbob,0\n", `"ann" ""|"bob" 0`},
	{"codes", "agent\n007\n8\n9\n", `"007"|8|9`},
	{"thousands shown later", "name,n\nann,\"1,500\"\nbob,2.5\n", `"ann" 1500|"bob" 2.5`},
	{"day shown later", "day\n01/02/2024\n15/02/2024\n", `2024-02-01|2024-02-15`},
	{"month shown later", "day\n01/02/2024\n02/15/2024\n", `2024-01-02|2024-02-15`},
	{"numbered headings", "column1,column2\nn1,n2\nn2,n3\n", `"n1" "n2"|"n2" "n3"`},
	{"edges", "src,dst\n1,2\n2,3\n", `1 2|2 3`},
	{"padded title", "Staff list,,\n,,\nname,age,\nann,41,\n", `"ann" 41`},
	{"trailing columns", "name,age,,\nann,41,,\nbob,,,\n", `"ann" 41|"bob" ""`},
	{"one column of decimal commas", "price\n2,75\n10,5\n", `2.75|10.5`},
	{"other dates", "name;day\nann;2024/10/15\nbob;Oct 3, 2024\ncy;4 March 2024\n", `"ann" 2024-10-15|"bob" 2024-10-03|"cy" 2024-03-04`},
	{"too long for a number", "id\n12345678901234567890\n", `"12345678901234567890"`},
	{"addresses", "host\n192.168.100.200\n10.0.0.1\n", `"192.168.100.200"|"10.0.0.1"`},
	{"accents", "name\nZoe\u0308\n", `"Zoë"`},
	{"header alone", "from,to\n", ``},
}

func TestDialects(t *testing.T) {
	for _, c := range sound {
		t.Run(c.name, func(t *testing.T) {
			if rows, problems := read(t, c.text); strings.Join(rows, "|") != c.want || len(problems) > 0 {
				t.Errorf("got %s with %v, want %s", strings.Join(rows, "|"), problems, c.want)
			}
		})
	}
}

func TestProblemsNameTheirLines(t *testing.T) {
	for _, c := range []struct {
		text     string
		severity lang.Severity
		line     int
		want     string
	}{
		{"", lang.Error, 1, "empty"},
		{"name,age\nann,41\nbob\n", lang.Error, 3, "has 1 cell"},
		{"name,age\nann,41\n\nbob,7,8\ncy,9\n", lang.Error, 4, "has 3 cells"},
		{"name,n\nann,3\nbob,\"1,500\"\n", lang.Error, 3, "1500 or 1.5"},
		{"day\n01/02/2024\n", lang.Error, 2, "day or the month first"},
		{"day\n2024-01-01\n2023-02-29\n", lang.Error, 3, "not a day"},
		{"day\n15/10/24\n", lang.Error, 2, "two digits"},
		{"name,age\nann,41\nZo\xeb,7\n", lang.Error, 3, "0xEB"},
		{"name,age\n\"ann,41\nbob,7\n", lang.Error, 2, "never closed"},
		{"1,2\n2,3\n", lang.Warning, 1, "looks like data"},
		{"# Source: census\ncity\nOslo\n", lang.Warning, 1, "remark"},
		{"name,age\nann,41\nname,age\nbob,7\n", lang.Warning, 3, "repeats the header"},
		{"name,n\nann,4\nbob,n/a\ncy,5\n", lang.Warning, 3, "read as a name"},
		{"name,n\nann,$4\nbob,$5\n", lang.Warning, 2, "plain digits"},
		{"name,n\nann,4\nbob,(0.5)\n", lang.Warning, 3, "plain digits"},
		{"name,n\nann,4\nbob,0.5-\n", lang.Warning, 3, "plain digits"},
		{"name,n\nann,4\nbob,5\nTotal,9\n", lang.Warning, 4, "total"},
	} {
		_, got := read(t, c.text)
		if len(got) != 1 || got[0].Severity != c.severity || got[0].Pos.Line() != c.line || !strings.Contains(got[0].Message, c.want) {
			t.Errorf("%q: got %v, want only %q on line %d", c.text, got, c.want, c.line)
		}
	}
}

func TestManyBadRowsAreCutShort(t *testing.T) {
	_, got := read(t, "name,age\nann,41\n"+strings.Repeat("bob,7,8\ncy,9\n", 5000))
	if len(got) != 11 || got[9].Pos.Line() != 21 || !strings.Contains(got[10].Message, "more errors") {
		t.Errorf("got %v", got)
	}
}

func TestRowsBeyondTheLimitAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		strings.Repeat("x", sheet.MaxRowSize+1):       "longer than",
		`"` + strings.Repeat("x\n", sheet.MaxRowSize): "never closed",
	} {
		if _, got := read(t, "name\n"+text); len(got) != 1 || got[0].Pos.Line() != 2 || !strings.Contains(got[0].Message, want) {
			t.Errorf("got %v, want %q on line 2", got, want)
		}
	}
}

func TestEveryDialectGivesTheSameRows(t *testing.T) {
	names := rapid.SampledFrom([]string{"ann", "Zoë", "Lee, Ann", "a;b", `say "no"`, "two\nlines", "007"})
	rapid.Check(t, func(t *rapid.T) {
		pick := func(label string, from ...string) string { return rapid.SampledFrom(from).Draw(t, label) }
		separator, end, pad := pick("separator", ",", ";", "\t"), pick("end", "\n", "\r\n", "\r", "\n\n"), pick("pad", "", " ")
		quoteAll := rapid.Bool().Draw(t, "quote all")
		text := pick("title", "", "Staff list"+end+end)
		add := func(cells ...string) {
			for i, cell := range cells {
				if quoteAll || strings.ContainsAny(cell, separator+"\"\n") {
					cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
				}
				cells[i] = pad + cell + pad
			}
			text += strings.Join(cells, separator) + end
		}
		add("who", "count", "note")
		var want []string
		for range rapid.IntRange(1, 6).Draw(t, "rows") {
			who, count, note := names.Draw(t, "who"), rapid.IntRange(-5000, 5000).Draw(t, "count"), names.Draw(t, "note")
			add(who, strconv.Itoa(count), note)
			want = append(want, fmt.Sprintf("%q %d %q", who, count, note))
		}
		switch pick("encoding", "UTF-8", "marked", "UTF-16") {
		case "marked":
			text = "\uFEFF" + text
		case "UTF-16":
			text, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text) // it is valid UTF-8
		}
		if got, problems := read(t, text); !slices.Equal(got, want) || len(problems) > 0 {
			t.Fatalf("%q: got %v with %v, want %v", text, got, problems, want)
		}
	})
}

func FuzzRead(f *testing.F) {
	for _, c := range sound {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, problems := read(t, text)
		for _, p := range problems {
			if p.Pos.Line() < 1 || p.Error() == "" {
				t.Errorf("no line for %q", p.Message)
			}
		}
	})
}

func TestWriterDisarmsFormulas(t *testing.T) {
	var out strings.Builder
	w := sheet.NewWriter(&out)
	for _, row := range [][]sheet.Cell{
		{{Text: "=1+1"}, {Text: "@a"}, {Text: " +b"}, {Text: "-c"}},
		{{Text: "-3", Number: true}, {Text: `a,"b"`}},
		{{}},
	} {
		if err := w.Write(row); err != nil {
			t.Fatal(err)
		}
	}
	const want = `'=1+1,'@a,' +b,'-c` + "\n" + `-3,"a,""b"""` + "\n" + `""` + "\n"
	if err := w.Flush(); err != nil || out.String() != want {
		t.Errorf("got %q and %v, want %q", out.String(), err, want)
	}
}
