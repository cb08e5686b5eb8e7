package explain

import (
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Harmless replaces the characters with which a text could control a terminal, or reorder what it shows. Newlines and tabs stay.
func Harmless(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || r >= utf8.RuneSelf && unicode.Is(unicode.Bidi_Control, r)) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Clip cuts a text short after so many characters.
func Clip(text string, most int) string {
	for at := range text {
		if most--; most < 0 {
			return text[:at] + "…"
		}
	}
	return text
}

// oneLine is Harmless for a text that must not break the line that it stands in.
func oneLine(text string) string { return Harmless(strings.ReplaceAll(text, "\n", " ")) }

// A page is lines of text, with their notes lined up in a column.
type page struct {
	lines  []line
	colour bool
}

type line struct {
	indent, mark, text, note string
	quiet                    bool
}

func (p *page) add(l line) { p.lines = append(p.lines, l) }

func (l *line) width() int {
	return utf8.RuneCountInString(l.indent) + utf8.RuneCountInString(l.mark) + utf8.RuneCountInString(l.text)
}

const (
	dim    = "2"
	green  = "32"
	red    = "31"
	yellow = "33"
)

var markColours = map[string]string{markHolds: green, markFalse: red, markUnknown: yellow}

func (p *page) paint(colour, text string) string {
	if !p.colour || text == "" {
		return text
	}
	return "\x1b[" + colour + "m" + text + "\x1b[0m"
}

func (p *page) String() string {
	var out strings.Builder
	p.write(&out)
	return out.String()
}

func (p *page) write(out io.Writer) {
	const widest = 72 // a longer line does not push the other notes out
	column := 0
	for i := range p.lines {
		if l := &p.lines[i]; l.note != "" && l.width() <= widest {
			column = max(column, l.width())
		}
	}
	for _, l := range p.lines {
		text, note := oneLine(l.text), ""
		if l.quiet {
			text = p.paint(dim, text)
		}
		if l.note != "" {
			note = strings.Repeat(" ", max(column-l.width(), 0)+3) + p.paint(dim, "("+oneLine(l.note)+")")
		}
		fmt.Fprint(out, p.paint(dim, l.indent), p.paint(markColours[l.mark], l.mark), text, note, "\n")
	}
}
