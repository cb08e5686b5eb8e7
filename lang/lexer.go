package lang

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A scanner cuts a text into tokens. It never fails: what it cannot read becomes a
// tBad token, which the parser reports if it gets that far.
type scanner struct {
	src      *Source // for positions only, and may be nil
	text     string
	offset   int
	comments []Comment
}

// A lexeme is the token that starts some text: its kind, its length and, if it is bad, why.
type lexeme struct {
	kind    tokenKind
	length  int
	problem string
}

func bad(length int, format string, args ...any) lexeme {
	return lexeme{tBad, length, fmt.Sprintf(format, args...)}
}

func (s *scanner) scan(t *token) {
	s.skipSpace()
	rest := s.text[s.offset:]
	l := lexeme{kind: tEnd}
	if rest != "" {
		l = s.lexeme(rest)
	}
	t.Type, t.Value, t.Pos.Offset = l.kind, rest[:l.length], s.offset
	if l.kind == tBad {
		t.Value = l.problem
	}
	s.offset += l.length
}

func (s *scanner) skipSpace() {
	for s.offset < len(s.text) {
		switch b := s.text[s.offset]; {
		case b == ' ' || '\t' <= b && b <= '\r':
			s.offset++
		case b == '#':
			line := restOfLine(s.text[s.offset:])
			s.comments = append(s.comments, Comment{Pos{s.src, s.offset}, strings.TrimRightFunc(line, isSpace)})
			s.offset += len(line)
		case b < utf8.RuneSelf:
			return
		default:
			r, size := utf8.DecodeRuneInString(s.text[s.offset:])
			if !isSpace(r) {
				return
			}
			s.offset += size
		}
	}
}

func (s *scanner) lexeme(text string) lexeme {
	switch text[0] {
	case '(':
		return lexeme{kind: tOpen, length: 1}
	case ')':
		return lexeme{kind: tClose, length: 1}
	case ',':
		return lexeme{kind: tComma, length: 1}
	case '.':
		return s.point(text)
	case '"':
		return quoted(text)
	case '?':
		if n := nameLength(text[1:]); n > 0 {
			return lexeme{kind: tVariable, length: 1 + n}
		}
	}
	if isDigit(text[0]) {
		return numeral(text)
	}
	if n := nameLength(text); n > 0 {
		return lexeme{kind: wordKind(text[:n]), length: n}
	}
	return s.symbol(text)
}

// point tells a full stop from a range and from a point that belongs to something else.
func (s *scanner) point(text string) lexeme {
	if strings.HasPrefix(text, "..") {
		return lexeme{kind: tRange, length: 2}
	}
	after := nameLength(text[1:])
	if after == 0 {
		return lexeme{kind: tEnd, length: 1}
	}
	before, _ := utf8.DecodeLastRuneInString(s.text[:s.offset])
	if nameLength("a"+string(before)) > 1 {
		// Read as a full stop, it would quietly make two statements of example.com.
		return bad(1+after, "a name with a point in it needs double quotes; if a statement ends here, put a space after the full stop")
	}
	if digits := digitsLength(text[1:]); digits > 0 {
		return bad(1+after, "a number needs a digit before its point: write 0%s", brief(text[:1+digits]))
	}
	return lexeme{kind: tEnd, length: 1}
}

// A sign is a spelling made of punctuation: one of ours, or one of another
// language's together with what to write instead.
type sign struct {
	text   string
	kind   tokenKind
	advice string
}

// signs lists every spelling before its prefixes.
var signs = []sign{
	{"[", tOpenList, ""},
	{"]", tCloseList, ""},
	{"==", tBad, "write a single `=` to compare"},
	{"=<", tBad, "\"at most\" is written `<=`"},
	{"=\\=", tBad, "\"not equal\" is written `!=`"},
	{"=>", tImplies, ""},
	{"=", tEqual, ""},
	{"!=", tNotEqual, ""},
	{"<=>", tIff, ""},
	{"<=", tLessEqual, ""},
	{"<->", tBad, "\"if and only if\" is written `<=>`"},
	{"<- ", tBad, "write `if` instead of `<-`"},
	{"<>", tBad, "\"not equal\" is written `!=`"},
	{"<", tLess, ""},
	{">=", tGreaterEqual, ""},
	{">", tGreater, ""},
	{"->", tArrow, ""},
	{"-", tMinus, ""},
	{"+", tPlus, ""},
	{"*", tTimes, ""},
	{"/", tDivide, ""},
	{":=", tBad, "write `=` instead of `:=`"},
	{":", tColon, ""},
	{";", tSemicolon, ""},
	{"||", tBad, "write `or` instead of `||`"},
	{"|", tBar, ""},
	{"&&", tBad, "write `and` instead of `&&`"},
	{"&", tAnd, ""},
	{"~", tNot, ""},
	{"¬", tNot, ""},
	{"∧", tAnd, ""},
	{"∨", tOr, ""},
	{"⇒", tImplies, ""},
	{"→", tImplies, ""},
	{"⇔", tIff, ""},
	{"↔", tIff, ""},
	{"≠", tNotEqual, ""},
	{"≤", tLessEqual, ""},
	{"≥", tGreaterEqual, ""},
	{"∀", tForall, ""},
	{"∃", tExists, ""},
	{"\\=", tBad, "\"not equal\" is written `!=`"},
	{"\\+", tBad, "write `not` instead of `\\+`"},
	{"!", tBad, "write `not` instead of `!`"},
	{"^", tBad, "`^` is not an operator: write `and` to join conditions, or multiply for a power"},
	{"?-", tBad, "a query is written without `?-`"},
	{"?", tBad, loneQuestionMark},
	{"%", tBad, "`%` is not an operator: write a percentage as a fraction, such as 0.8, and a remainder with `mod`"},
	{"{", tBad, "braces belong only inside displayed text; a list is written [a, b]"},
	{"−", tBad, "write the plain minus sign `-`"},
	{"–", tBad, "write the plain minus sign `-`"},
}

const loneQuestionMark = "`?` starts a variable and needs a name straight after it, as in ?x; a query is written `ask p(?x)`"

func (s *scanner) symbol(text string) lexeme {
	if l, ok := s.foreignComment(text); ok {
		return l
	}
	// Only a negative number may touch a colon, as in "x:-1 -> 0.5".
	if strings.HasPrefix(text, ":-") && digitsLength(text[2:]) == 0 {
		return bad(2, "write `if` instead of `:-`, and `and` between the conditions")
	}
	for i := range signs {
		if sign := &signs[i]; sign.text[0] == text[0] && strings.HasPrefix(text, sign.text) {
			return lexeme{sign.kind, len(sign.text), sign.advice}
		}
	}
	r, size := utf8.DecodeRuneInString(text)
	switch {
	case strings.ContainsRune("'`", r):
		return bad(misquotedLength(text, size), "text goes in double quotes, as in \"New York\"")
	case strings.ContainsRune("“”„‘’«»", r):
		return bad(misquotedLength(text, size), "this is a curly quote; write the straight double quote \"")
	case unicode.IsPrint(r) && !unicode.IsMark(r):
		return bad(size, "`%c` has no meaning here; a name that contains it needs double quotes", r)
	}
	return bad(size, "the invisible character %U has no meaning here; delete it", r)
}

// foreignComment recognises the comments of other languages, and skips their prose.
func (s *scanner) foreignComment(text string) (lexeme, bool) {
	const advice = "a comment starts with `#`"
	switch {
	case strings.HasPrefix(text, "/*"):
		if end := strings.Index(text, "*/"); end >= 0 {
			return bad(end+2, advice), true
		}
		return bad(len(text), advice), true
	case strings.HasPrefix(text, "//"), text[0] == '%':
		before := strings.TrimRight(s.text[:s.offset], " \t")
		if before == "" || strings.HasSuffix(before, "\n") || strings.HasSuffix(before, ".") {
			return bad(len(restOfLine(text)), advice), true
		}
		if text[0] == '/' {
			return bad(2, advice+", and whole-number division is `div`"), true
		}
	}
	return lexeme{}, false
}

// misquotedLength takes in the closing quote too, so that a full stop inside ends nothing.
func misquotedLength(text string, opening int) int {
	for at, r := range text[opening:] {
		if r == '\n' {
			break
		}
		if strings.ContainsRune("'`\"“”‘’«»", r) {
			return opening + at + utf8.RuneLen(r)
		}
	}
	return opening
}

// brief shortens text that a message repeats.
func brief(text string) string {
	const most = 40
	if utf8.RuneCountInString(text) <= most {
		return text
	}
	return string([]rune(text)[:most]) + "..."
}

// Complete reports whether text ends a statement: whether its last token is a full stop.
// An unclosed string on an earlier line also ends one, as does a closing question mark: no further typing could mend them.
func Complete(text string) bool {
	s := scanner{text: text}
	var last, t token
	for s.scan(&t); t.Type != tEnd || t.Value != ""; s.scan(&t) {
		if last.Type == tBad && last.Value == unclosedString {
			return true
		}
		last = t
	}
	return last.Type == tEnd || last.Type == tBad && last.Value == loneQuestionMark
}
