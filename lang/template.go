package lang

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// MaxPlaces is the most decimal places that displayed text may ask for.
const MaxPlaces = 20

// A Piece of displayed text is either a Literal or a Hole to be filled.
type Piece struct {
	Literal string
	Hole    Expr // nil, a *Name, a *Variable, or a *Call such as {age(?p)}
	Places  int  // of {amount:2}, and -1 when not given
}

// ParseTemplate splits displayed text at its braces. Doubled braces are literal.
func ParseTemplate(t Text) ([]Piece, Diagnostics) {
	var (
		pieces   []Piece
		problems Diagnostics
		literal  strings.Builder
	)
	flush := func() {
		if literal.Len() > 0 {
			pieces = append(pieces, Piece{Literal: literal.String(), Places: -1})
			literal.Reset()
		}
	}
	places := locator{text: t, written: t.Offset + 1}
	for at := 0; at < len(t.Value); at++ {
		switch b, rest := t.Value[at], t.Value[at+1:]; {
		case b != '{' && b != '}':
			literal.WriteByte(b)
		case rest != "" && rest[0] == b:
			literal.WriteByte(b)
			at++
		case b == '}':
			problems.Errorf(places.find(at), codeTemplate, "this `}` closes nothing; write `}}` to show a brace")
		default:
			length := strings.IndexAny(rest, "{}")
			if length < 0 || rest[length] == '{' {
				problems.Errorf(places.find(at), codeTemplate, "this `{` is never closed: add `}`, or write `{{` to show a brace")
				continue
			}
			flush()
			if piece, ok := parseHole(rest[:length], at+1, &places); ok {
				pieces = append(pieces, piece)
			} else {
				problems.Errorf(places.find(at), codeTemplate,
					"braces hold a variable or a name, and perhaps up to %d decimal places, as in {?x} or {amount:2}; write `{{` and `}}` to show braces", MaxPlaces)
			}
			at += 1 + length
		}
	}
	flush()
	return pieces, problems
}

// parseHole reads what stands between braces, at the given offset of the decoded text.
func parseHole(text string, offset int, places *locator) (Piece, bool) {
	piece, ok := Piece{Places: -1}, true
	p := parser{scanner: scanner{text: text}}
	failure := attempt(func() {
		p.load()
		if p.is(tVariable) && p.peek().Value != "_" {
			piece.Hole = p.primary()
		} else {
			piece.Hole = p.subject().Expr
		}
		if p.accept(tColon) {
			n, err := strconv.Atoi(p.number().Text)
			piece.Places, ok = n, err == nil && 0 <= n && n <= MaxPlaces
		}
	})
	if failure != nil || !ok || p.peek().Value != "" || p.comments != nil {
		return Piece{}, false
	}
	Inspect(piece.Hole, func(e Expr) bool {
		switch e.(type) {
		case *Name, *Variable, *Call, *Number, *Date:
		default:
			ok = false
		}
		return ok
	})
	if ok {
		Inspect(piece.Hole, func(e Expr) bool {
			e.(movable).moveTo(places.find(offset + e.Start().Offset))
			return true
		})
	}
	return piece, ok
}

// movable is implemented by the nodes that embed a Pos.
type movable interface{ moveTo(Pos) }

func (p *Pos) moveTo(to Pos) { *p = to }

// A locator finds where the characters of a decoded string were written, which differs
// after an escape. It only moves forward.
type locator struct {
	text             Text
	decoded, written int
}

func (l *locator) find(offset int) Pos {
	src := l.text.Source
	if src == nil || l.text.Offset >= len(src.Text) || src.Text[l.text.Offset] != '"' {
		return l.text.Pos
	}
	for l.decoded < offset {
		r, size := unescape(src.Text[l.written:])
		l.decoded += utf8.RuneLen(r)
		l.written += size
	}
	return Pos{src, l.written}
}
