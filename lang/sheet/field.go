package sheet

import (
	"net/netip"
	"strings"
	"unicode"

	"example.com/forwhy/lang/term"
)

// A Place is a line of a file and a byte in it, both from 1.
type Place struct{ Line, Column int32 }

// A Field is a cell that has been read.
type Field struct {
	// Text is the cell without its quotes and the spaces round it, in Unicode's composed form.
	Text string
	Place
	reading
}

// A reading is a number or a date. The zero reading is neither, and leaves the cell a name.
type reading struct {
	word   term.Value // a date or a small integer
	boxed  bool       // it is any other number
	number term.Number
}

// Value returns the name, number or date in the cell. An empty cell is the empty name.
func (f *Field) Value(terms *term.Table) term.Value {
	switch {
	case f.word != term.None:
		return f.word
	case f.boxed:
		return terms.FromNumber(f.number)
	}
	return terms.Name(f.Text)
}

// IsName reports whether the cell is neither a number nor a date.
func (f *Field) IsName() bool { return f.isName() }

func (r reading) isName() bool { return r.word == term.None && !r.boxed }

func (r reading) String() string {
	if r.boxed {
		return r.number.String()
	}
	return term.NewTable().Format(r.word)
}

// A convention is a matter on which files differ, and which has two ways to it.
type convention uint8

const (
	decimalMark convention = iota // a point, or a comma
	dateOrder                     // the day first, or the month
	timeOfDay                     // midnight after each date only pads it, or the column holds moments
	conventions
)

// A spelling is what a cell could mean, apart from its column.
type spelling struct {
	matter   convention
	ways     [2]reading
	possible [2]bool
	flaw     flaw
}

// A flaw keeps a cell that has the shape of a date or a number from being one.
type flaw uint8

const (
	noSuchDay flaw = iota + 1
	shortYear
	adorned
	flaws
)

// isValue reports whether the cell is a number or a date in some convention.
func (s spelling) isValue() bool { return !s.ways[0].isName() || !s.ways[1].isName() }

// plainlyName lets most names pass at a glance: one that starts with a letter
// could only be a date such as "May 1, 24", which has punctuation before its year.
func plainlyName(text string) bool {
	n := len(text)
	return text[0] >= 'A' && text[0] != "−"[0] && (n < len("May 1 24") || !isDigit(text[n-1]) || text[n-3] > '/' && text[n-5] > '/')
}

// plainInteger reads the commonest kind of number, which needs no convention.
func plainInteger(text string) (term.Value, bool) {
	if len(text) > 9 || text[0] == '0' && len(text) > 1 {
		return term.None, false
	}
	var n int64
	for i := range len(text) {
		if !isDigit(text[i]) {
			return term.None, false
		}
		n = 10*n + int64(text[i]-'0')
	}
	return term.SmallInt(n)
}

func spell(text string) spelling {
	if text == "" || plainlyName(text) {
		return spelling{}
	}
	if s := spellNumber(text); s.isValue() {
		return s
	}
	if day, midnight, ok := cutTime(text); ok {
		date, err := term.ParseDate(day)
		return spelling{matter: timeOfDay, ways: [2]reading{{word: date}}, possible: [2]bool{err == nil && midnight, err == nil}}
	}
	if isAdorned(text) {
		return spelling{flaw: adorned}
	}
	return spellDate(text)
}

// isAdorned reports whether a text is a number as it is displayed: $5, 5%, or (5) and 5- for a loss.
func isAdorned(text string) bool {
	_, unsigned := cutSign(text)
	bare := strings.TrimFunc(strings.TrimSuffix(unsigned, "-"), func(r rune) bool {
		return r == '(' || r == ')' || r == '%' || unicode.IsSpace(r) || unicode.Is(unicode.Sc, r)
	})
	return bare != unsigned && bare != "" && spellNumber(bare).isValue()
}

func spellNumber(text string) spelling {
	s := spelling{matter: decimalMark}
	if _, digits := cutSign(text); len(digits) > 1 && digits[0] == '0' && isDigit(digits[1]) || !isDigit(text[len(text)-1]) {
		return s // a code such as 007, or an ordinal such as "3."
	}
	for way, mark := range [...]byte{'.', ','} {
		numeral, ok := Numeral(text, mark)
		if !ok {
			continue
		}
		n, err := term.ParseNumber(numeral)
		if err != nil {
			return spelling{} // too long for 64 bits, and so an identifier
		}
		s.ways[way], s.possible[way] = reading{boxed: true, number: n}, true
	}
	if s.possible[1] && strings.Count(text, ".") == 3 {
		_, err := netip.ParseAddr(text) // 192.168.100.200 is a number only among others with points between thousands
		s.possible[0] = err == nil
	}
	return s
}

func spellDate(text string) spelling {
	d, ok := splitDate(text)
	if !ok {
		return spelling{}
	}
	dayFirst, monthFirst := d.readings()
	switch exists := dayFirst != term.None || monthFirst != term.None; {
	case len(d.year) == 2 && exists && (len(text) >= len("01.02.24") || strings.Contains(text, "/")): // 1.2.10 is a version
		return spelling{flaw: shortYear}
	case len(d.year) == 2:
		return spelling{}
	case !exists:
		return spelling{flaw: noSuchDay}
	}
	return spelling{
		matter: dateOrder, ways: [2]reading{{word: dayFirst}, {word: monthFirst}},
		possible: [2]bool{dayFirst != term.None, monthFirst != term.None},
	}
}

// cutTime takes the time off a text such as "2024-10-15 00:00:00", which is how many programs export a date.
func cutTime(text string) (day string, midnight, ok bool) {
	const n = len("2024-10-15")
	if len(text) < n+len(" 00:00") || text[n] != ' ' && text[n] != 'T' || text[n+3] != ':' {
		return "", false, false
	}
	return text[:n], strings.Trim(strings.TrimSuffix(text[n+1:], "Z"), "0:.") == "", true
}
