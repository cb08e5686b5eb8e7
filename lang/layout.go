package lang

import (
	"reflect"
	"slices"
	"strings"
)

const (
	pageWidth  = 100
	indentStep = 2
	maxIndent  = 20
)

// FormatStatement spells s as Format would, without comments or a final line ending.
func FormatStatement(s Statement) string {
	var l layout
	l.statement(s)
	return l.out.String()
}

// Format spells a file in the one layout, keeping its comments and paragraph breaks.
// A file that had syntax errors lacks the faulty statements, and so would the result.
func Format(f *File) string {
	l := layout{comments: f.Comments}
	var previous Statement
	for _, s := range f.Statements {
		span := s.Extent()
		for len(l.comments) > 0 && l.comments[0].Offset <= span.Offset {
			l.looseComment()
		}
		// Statements that were built, or gathered from several files, are grouped by kind.
		unrelated := span.Source == nil || span.Source != l.last.Source
		l.startLine(span, previous != nil && unrelated && reflect.TypeOf(s) != reflect.TypeOf(previous))
		l.statement(s)
		previous = s
	}
	for len(l.comments) > 0 {
		l.looseComment()
	}
	if l.out.Len() > 0 {
		l.out.WriteByte('\n')
	}
	return l.out.String()
}

// A gap is a space at which a statement may be broken.
type gap struct {
	at       int  // its offset in the statement's one-line spelling
	level    int  // lower levels are broken first
	next     Pos  // where the thing after it was written
	forced   bool // whether it must be broken
	comments []Comment
}

// A layout breaks statements into lines and puts the comments back.
type layout struct {
	out       strings.Builder
	column    int
	commented bool      // whether the current line ends in a comment
	comments  []Comment // those not yet placed
	last      Span      // the source of the latest statement or loose comment
	text      string    // the current statement, on one line
}

// startLine ends the line before something at the outermost level, keeping a paragraph break.
func (l *layout) startLine(next Span, paragraph bool) {
	if next.Source == l.last.Source {
		between := Span{Pos{next.Source, l.last.End}, next.Offset}
		paragraph = paragraph || strings.Count(between.Written(), "\n") > 1
	}
	if l.out.Len() > 0 {
		l.newline(0)
		if paragraph {
			l.newline(0)
		}
	}
	if next.Source != l.last.Source || next.End > l.last.End {
		l.last = next
	}
}

func (l *layout) newline(indent int) {
	l.out.WriteByte('\n')
	l.out.WriteString(strings.Repeat(" ", indent))
	l.column, l.commented = indent, false
}

func (l *layout) write(text string) {
	l.out.WriteString(text)
	l.column += widthUpTo(text, pageWidth)
}

// looseComment places the next comment, which follows a statement or stands between two.
func (l *layout) looseComment() {
	c := l.comments[0]
	l.comments = l.comments[1:]
	span := Span{c.Pos, c.Offset + len(c.Text)}
	if !l.trail(c) {
		l.startLine(span, false)
		l.write(c.Text)
		l.commented = true
	} else if span.End > l.last.End {
		l.last = span
	}
}

// trail puts c at the end of the current line, if it was at the end of one and there is room.
func (l *layout) trail(c Comment) bool {
	if c.Source == nil || l.commented || l.out.Len() == 0 {
		return false
	}
	if _, alone := indentation(c.Source.Text, c.clamped()); alone {
		return false
	}
	l.write("  " + c.Text)
	l.commented = true
	return true
}

func (l *layout) statement(s Statement) {
	p := printer{wraps: true}
	p.statement(s)
	// A comment goes to the gap before the first thing that was written after it.
	for i := range p.gaps {
		g := &p.gaps[i]
		n := 0
		for n < len(l.comments) && l.comments[n].Source == g.next.Source && l.comments[n].Offset < g.next.Offset {
			n++
		}
		g.comments, l.comments = l.comments[:n], l.comments[n:]
		g.forced = g.forced || n > 0
	}
	l.text = string(p.text)
	l.stretch(0, len(l.text), p.gaps, indentStep)
}

// stretch lays out text[from:to], which holds the given gaps, and reports whether it stayed
// on one line. One that does not fit is cut at its outermost gaps, and the pieces fill lines.
func (l *layout) stretch(from, to int, gaps []gap, indent int) (whole bool) {
	if len(gaps) == 0 || l.fits(from, to, gaps) {
		l.write(l.text[from:to])
		return true
	}
	level := slices.MinFunc(gaps, func(a, b gap) int { return a.level - b.level }).level
	var before *gap
	mustBreak := false
	for {
		n, end := slices.IndexFunc(gaps, func(g gap) bool { return g.level == level }), to
		if n < 0 {
			n = len(gaps)
		} else {
			end = gaps[n].at
		}
		broke := before != nil && (mustBreak || before.forced || !l.fits(before.at, end, gaps[:n]))
		if broke {
			l.breakAt(before, indent)
		} else if before != nil {
			l.write(" ")
		}
		// What follows a piece of several lines starts a new one, as do sections once any has.
		mustBreak = !l.stretch(from, end, gaps[:n], min(indent+indentStep, maxIndent)) || broke && level == 0
		if n == len(gaps) {
			return false
		}
		before, from, gaps = &gaps[n], end+1, gaps[n+1:]
	}
}

func (l *layout) fits(from, to int, gaps []gap) bool {
	return l.column+widthUpTo(l.text[from:to], pageWidth) <= pageWidth &&
		!slices.ContainsFunc(gaps, func(g gap) bool { return g.forced })
}

func (l *layout) breakAt(g *gap, indent int) {
	for _, c := range g.comments {
		if !l.trail(c) {
			l.newline(indent)
			l.write(c.Text)
			l.commented = true
		}
	}
	l.newline(indent)
}

// widthUpTo is the width of text on a terminal, or some greater number if that exceeds limit.
func widthUpTo(text string, limit int) int {
	width := 0
	for _, r := range text {
		if width += cells(r); width > limit {
			break
		}
	}
	return width
}
