package lang

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A Source is a named text. It must not change once a Pos refers to it.
type Source struct {
	Name string
	Text string

	index      sync.Once
	lineStarts []int
}

// NewSource names a text that is already UTF-8.
func NewSource(name, text string) *Source {
	return &Source{Name: name, Text: text}
}

// Decode reads the bytes of a file as UTF-8, or as UTF-16 after a byte-order mark.
// Its error is a Diagnostics that points at the first byte that is not text.
func Decode(name string, data []byte) (*Source, error) {
	var problems Diagnostics
	// After its own mark, UTF-8 would have its bad bytes replaced instead of reported.
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	src := NewSource(name, string(decoded))
	if err != nil {
		problems.Errorf(Pos{src, len(src.Text)}, codeEncoding, "%v; save the file as UTF-8", err)
		return nil, problems
	}
	if at := firstNonText(src.Text); at >= 0 {
		problems.Errorf(Pos{src, at}, codeEncoding, "%s", nonTextMessage(src.Text[at]))
		return nil, problems
	}
	return src, nil
}

// firstNonText is the offset of the first NUL or invalid UTF-8 in text, or -1.
func firstNonText(text string) int {
	if utf8.ValidString(text) {
		return strings.IndexByte(text, 0)
	}
	for at, r := range text {
		if r == 0 || r == utf8.RuneError && !strings.HasPrefix(text[at:], "\uFFFD") {
			return at
		}
	}
	return -1
}

func nonTextMessage(b byte) string {
	return fmt.Sprintf("byte 0x%02X is not UTF-8 text; save the file as UTF-8", b)
}

// lineAt gives the number, from 1, and the first offset of the line that holds offset.
func (s *Source) lineAt(offset int) (line, start int) {
	s.index.Do(func() {
		s.lineStarts = []int{0}
		for at := range len(s.Text) {
			if s.Text[at] == '\n' {
				s.lineStarts = append(s.lineStarts, at+1)
			}
		}
	})
	line, _ = slices.BinarySearch(s.lineStarts, offset+1)
	return line, s.lineStarts[line-1]
}

// A Pos is a byte offset in a source. The zero Pos is nowhere.
type Pos struct {
	Source *Source
	Offset int
}

// Start implements Expr and Statement for the nodes that embed a Pos.
func (p Pos) Start() Pos { return p }

// Line counts from 1, and is 0 for the zero Pos.
func (p Pos) Line() int {
	if p.Source == nil {
		return 0
	}
	line, _ := p.Source.lineAt(p.clamped())
	return line
}

// Column counts characters from 1, and is 0 for the zero Pos.
func (p Pos) Column() int {
	if p.Source == nil {
		return 0
	}
	return utf8.RuneCountInString(p.lineBefore()) + 1
}

// Place is file:line:column, or empty for the zero Pos.
func (p Pos) Place() string {
	if p.Source == nil {
		return ""
	}
	return fmt.Sprintf("%s:%d:%d", p.Source.Name, p.Line(), p.Column())
}

func (p Pos) clamped() int { return max(0, min(p.Offset, len(p.Source.Text))) }

// lineBefore is the part of p's line that precedes it.
func (p Pos) lineBefore() string {
	_, start := p.Source.lineAt(p.clamped())
	return p.Source.Text[start:p.clamped()]
}

// lineAfter is the rest of p's line, without its ending.
func (p Pos) lineAfter() string {
	rest, _, _ := strings.Cut(p.Source.Text[p.clamped():], "\n")
	return strings.TrimSuffix(rest, "\r")
}

// Written is the text of the span, or empty for a node that was not parsed.
func (s Span) Written() string {
	if s.Source == nil || s.End < s.Offset {
		return ""
	}
	return s.Source.Text[s.clamped():Pos{s.Source, s.End}.clamped()]
}
