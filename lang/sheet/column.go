package sheet

import (
	"fmt"
	"strings"

	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

// A column holds what its cells have shown so far. A zero Field stands for no cell.
type column struct {
	verbatim bool
	checked  bool // the caller knows which cells may stand in it
	// proof is the first cell that can only be read in each way of each convention.
	proof [conventions][2]Field
	// reliant is the first cell that took its reading from a proof.
	reliant [conventions]Field

	flawed [flaws]Field
	dates  bool // it has some cell that is surely one

	names, values int
	firstName     Field
}

func (c *column) noteName(f *Field) {
	if c.names++; c.names == 1 {
		c.firstName = *f
	}
}

func (f *Field) exists() bool { return f.Line > 0 }

// learn notes what a cell shows about its column, and reports whether the cell has only one reading.
func (c *column) learn(f *Field, s *spelling) bool {
	if s.possible[0] == s.possible[1] {
		return s.ways[0] == s.ways[1] || !s.possible[0]
	}
	way := 0
	if s.possible[1] {
		way = 1
	}
	if proof := &c.proof[s.matter][way]; !proof.exists() {
		*proof = *f
	}
	return true
}

// interpret gives a cell that is not empty its reading, and reports whether it has one.
func (r *Reader) interpret(c *column, f *Field) bool {
	if c.verbatim || plainlyName(f.Text) {
		c.noteName(f)
		return true
	}
	if n, ok := plainInteger(f.Text); ok {
		f.word = n
		c.values++
		return true
	}
	s := spell(f.Text)
	if s.isValue() {
		c.values++
	}
	switch {
	case !c.learn(f, &s):
		return r.choose(c, f, &s)
	case s.possible[0]:
		f.reading = s.ways[0]
	case s.possible[1]:
		f.reading = s.ways[1]
	case s.flaw == 0:
		c.noteName(f)
	case !c.flawed[s.flaw].exists():
		c.flawed[s.flaw] = *f
	}
	c.dates = c.dates || f.word.IsDate()
	return true
}

// choose picks one of a cell's two readings by the rest of its column.
func (r *Reader) choose(c *column, f *Field, s *spelling) bool {
	proof := &c.proof[s.matter]
	if !proof[0].exists() && !proof[1].exists() {
		r.survey()
	}
	switch first, second := proof[0].exists(), proof[1].exists(); {
	case first && !second, !first && !second && r.presumes(f, s):
		f.reading = s.ways[0]
	case second && !first:
		f.reading = s.ways[1]
	default:
		r.twoWays(c, f, s)
		return false
	}
	if !c.reliant[s.matter].exists() {
		c.reliant[s.matter] = *f
	}
	c.dates = c.dates || f.word.IsDate()
	return true
}

// presumes reports whether a cell has its first reading when nothing speaks for the second.
// Semicolons are the separator where the comma is the decimal mark, so there 1.500 is in doubt.
func (r *Reader) presumes(f *Field, s *spelling) bool {
	return s.matter == timeOfDay || s.ways[0].isName() ||
		s.matter == decimalMark && r.layout.separator != ';' && !strings.Contains(f.Text, ",")
}

// survey gathers the proofs of the whole file, once. If the file cannot be read again, there are none.
func (r *Reader) survey() {
	if r.surveyed {
		return
	}
	r.surveyed = true
	again, err := openRecords(r.file)
	if err != nil {
		return
	}
	defer again.close()
	var row []Field
	for again.next(&row) {
		for i := 0; i < min(len(row), len(r.columns)) && row[0].Line > r.layout.header[0].Line; i++ {
			s := spell(row[i].Text)
			r.columns[i].learn(&row[i], &s)
		}
		row = row[:0]
	}
}

func (r *Reader) twoWays(c *column, f *Field, s *spelling) {
	cause := "nothing else in its column shows which"
	if proof := c.proof[s.matter]; proof[0].exists() {
		cause = fmt.Sprintf("its column has both %s (line %d) and %s (line %d)", proof[0].Text, proof[0].Line, proof[1].Text, proof[1].Line)
	}
	switch a, b := s.ways[0], s.ways[1]; {
	case s.matter == dateOrder:
		r.Errorf(f.Place, "%s could have the day or the month first, and %s; write %s for %s, or %s for %s",
			f.Text, cause, a, dayAndMonth(a.word), b, dayAndMonth(b.word))
	case s.matter == timeOfDay:
		r.Errorf(f.Place, "%s was read as a date, but line %d has a time of day; write %s", f.Text, c.proof[timeOfDay][1].Line, a)
	case a.isName():
		r.Errorf(f.Place, "%s could be an address or a number, and %s; for the number, write %s", f.Text, cause, b)
	default:
		r.Errorf(f.Place, "%s could be %s or %s, and %s; write %s or %s", f.Text, a, b, cause, unmistakable(a), unmistakable(b))
	}
}

func dayAndMonth(date term.Value) string { return date.Time().Format("2 January") }

// unmistakable spells a number so that its decimals cannot be taken for thousands.
func unmistakable(n reading) string {
	if _, decimals, _ := strings.Cut(n.String(), "."); len(decimals) == 3 {
		return n.String() + "0"
	}
	return n.String()
}

// review reports what is wrong with a column that shows only once all of it has been read.
func (r *Reader) review(c *column) {
	for matter, proof := range c.proof {
		if f := &c.reliant[matter]; f.exists() && proof[0].exists() && proof[1].exists() {
			s := spell(f.Text)
			r.twoWays(c, f, &s)
		}
	}
	// Among names, these are codes that only happen to have the shape of a date.
	if f := c.flawed[noSuchDay]; f.exists() && c.dates {
		r.Errorf(f.Place, "%s is not a day of the calendar, but stands in a column of dates; write year-month-day, as in 2024-10-15", brief(f.Text))
	}
	if f := c.flawed[shortYear]; f.exists() && (c.dates || c.names == 0) {
		r.Errorf(f.Place, "%s is a date with a year of two digits, which could be read in several ways; write year-month-day in full, as in 2024-10-15", brief(f.Text))
	}
	switch f := c.flawed[adorned]; {
	case c.checked:
	case f.exists():
		r.warnf(f.Place, "%s is read as a name; if it is a number, write it in plain digits, with any minus in front and no symbol", brief(f.Text))
	case 0 < c.names && c.names < c.values && !isDigits(c.firstName.Text): // 02134 belongs among other postal codes
		r.warnf(c.firstName.Place, "%s is read as a name, but most of its column is numbers or dates; if it stands for no value, leave the cell empty", brief(c.firstName.Text))
	}
}

// brief quotes a cell, or the start of it.
func brief(text string) string {
	const most = 40
	if runes := []rune(text); len(runes) > most {
		text = string(runes[:most]) + "…"
	}
	return lang.Quote(text)
}
