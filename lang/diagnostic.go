package lang

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// A Severity says whether a Diagnostic stops a load.
type Severity uint8

// The severities.
const (
	Error Severity = iota
	Warning
)

// String is "error" or "warning".
func (s Severity) String() string {
	if s == Warning {
		return "warning"
	}
	return "error"
}

// MaxErrors is how many errors a Diagnostics keeps.
const MaxErrors = 100

// The codes of the diagnostics that this package gives.
const (
	codeEncoding = "encoding"
	codeSyntax   = "syntax"
	codeTemplate = "template"
	codeTooMany  = "too-many-errors"
)

// A Diagnostic is a problem at a place in a source.
type Diagnostic struct {
	Pos      Pos
	Severity Severity
	Code     string // a short, stable slug such as "syntax"
	Message  string
}

// Error is "file:line:column: message", then the source line with a caret beneath the column.
func (d Diagnostic) Error() string {
	message := d.Message
	if d.Severity == Warning {
		message = "warning: " + message
	}
	if d.Pos.Source == nil {
		return harmless(message)
	}
	return harmless(d.Pos.Place() + ": " + message + excerpt(d.Pos))
}

// excerptReach is how many characters of a long line are shown on each side of the caret.
const excerptReach = 100

func excerpt(p Pos) string {
	before, after := []rune(p.lineBefore()), []rune(p.lineAfter())
	if len(before) > excerptReach {
		before = append([]rune("..."), before[len(before)-excerptReach/2:]...)
	}
	if len(before)+len(after) > 2*excerptReach {
		after = append(after[:excerptReach/2], []rune("...")...)
	}
	line := string(before) + string(after)
	if strings.TrimSpace(line) == "" {
		return ""
	}
	var margin strings.Builder
	for _, r := range before {
		if r == '\t' {
			margin.WriteByte('\t') // only the terminal knows how wide a tab is
		} else {
			margin.WriteString("  "[:cells(harmlessRune(r))])
		}
	}
	return "\n  " + line + "\n  " + margin.String() + "^"
}

// cells is how many terminal columns r takes.
func cells(r rune) int {
	if r < 0x80 {
		return 1
	}
	if unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf) {
		return 0
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

// harmless replaces the characters that a terminal would obey instead of showing.
func harmless(text string) string { return strings.Map(harmlessRune, text) }

func harmlessRune(r rune) rune {
	if r != '\n' && r != '\t' && isControl(r) {
		return unicode.ReplacementChar
	}
	return r
}

func isControl(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Diagnostics is a list of problems, in the order they were found.
type Diagnostics []Diagnostic

// Error is every diagnostic's Error, each starting on a new line.
func (ds Diagnostics) Error() string {
	messages := make([]string, len(ds))
	for i, d := range ds {
		messages[i] = d.Error()
	}
	return strings.Join(messages, "\n")
}

// HasErrors reports whether anything is worse than a warning.
func (ds Diagnostics) HasErrors() bool {
	return slices.ContainsFunc(ds, func(d Diagnostic) bool { return d.Severity == Error })
}

// Errorf adds an error. The one after MaxErrors says "too many errors", and ends the list.
func (ds *Diagnostics) Errorf(pos Pos, code, format string, args ...any) {
	if ds.full() {
		return
	}
	count := 0
	for _, d := range *ds {
		if d.Severity == Error {
			count++
		}
	}
	if count >= MaxErrors {
		*ds = append(*ds, Diagnostic{pos, Error, codeTooMany, "too many errors"})
		return
	}
	*ds = append(*ds, Diagnostic{pos, Error, code, fmt.Sprintf(format, args...)})
}

// Warnf adds a warning.
func (ds *Diagnostics) Warnf(pos Pos, code, format string, args ...any) {
	if !ds.full() {
		*ds = append(*ds, Diagnostic{pos, Warning, code, fmt.Sprintf(format, args...)})
	}
}

func (ds Diagnostics) full() bool { return len(ds) > 0 && ds[len(ds)-1].Code == codeTooMany }
