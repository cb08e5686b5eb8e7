package lang

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"
)

// A token's Value is its text as written, and only the Offset of its position is set.
type token = lexer.Token

type tokenKind = lexer.TokenType

// endOf is the offset just after a token that is not a tBad.
func endOf(t *token) int { return t.Pos.Offset + len(t.Value) }

// The kinds of token. Every spelling of an operator has the same kind.
const (
	// tEnd closes a statement: its Value is "." or, when the text has run out, empty.
	tEnd = lexer.EOF

	tBad tokenKind = iota // its Value says what is wrong
	tName
	tVariable
	tNumber
	tDate
	tString

	tOpen
	tClose
	tOpenList
	tCloseList
	tComma
	tColon
	tSemicolon
	tBar
	tRange
	tArrow

	tTimes
	tDivide
	tPlus
	tMinus
	tEqual
	tNotEqual
	tLess
	tLessEqual
	tGreater
	tGreaterEqual
	tImplies
	tIff

	tIf
	tThen
	tAnd
	tOr
	tNot
	tUnless
	tForall
	tExists
	tCF
	tWhen
	tDo
	tTrue
	tFalse
)

// wordKind tells the reserved words, in any letter case, and _ from names.
func wordKind(word string) tokenKind {
	var lower [len("unless")]byte
	if len(word) > len(lower) {
		return tName
	}
	for i := range len(word) {
		if lower[i] = word[i]; 'A' <= word[i] && word[i] <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	switch string(lower[:len(word)]) {
	case "_":
		return tVariable
	case "if":
		return tIf
	case "then":
		return tThen
	case "and":
		return tAnd
	case "or":
		return tOr
	case "not":
		return tNot
	case "unless":
		return tUnless
	case "forall":
		return tForall
	case "exists":
		return tExists
	case "cf":
		return tCF
	case "when":
		return tWhen
	case "do":
		return tDo
	case "true":
		return tTrue
	case "false":
		return tFalse
	}
	return tName
}

// followsOperand reports whether word has a meaning of its own after a complete operand.
func followsOperand(word string) bool {
	switch word {
	case "in", "div", "mod", "for", "given", "expect", "as", "because", "V", "Λ":
		return true
	}
	return false
}

func isReserved(t *token) bool { return t.Type >= tIf && nameLength(t.Value) > 0 }

func startsOperand(t *token) bool {
	switch t.Type {
	case tName, tVariable, tNumber, tDate, tString, tTrue, tFalse, tOpen, tOpenList, tNot, tForall, tExists:
		return true
	}
	return false
}

func endsOperand(t *token) bool {
	switch t.Type {
	case tName, tVariable, tNumber, tDate, tString, tTrue, tFalse, tClose, tCloseList:
		return true
	}
	return false
}

// nameLength is the length in bytes of the run of name characters that starts text.
func nameLength(text string) int {
	n := 0
	for n < len(text) {
		if b := text[n]; b < utf8.RuneSelf {
			if lower := b | 0x20; (lower < 'a' || lower > 'z') && !isDigit(b) && b != '_' {
				break
			}
			n++
			continue
		}
		// Many scripts spell their vowels and accents with marks.
		r, size := utf8.DecodeRuneInString(text[n:])
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && (n == 0 || !unicode.IsMark(r)) {
			break
		}
		n += size
	}
	return n
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// digitsLength is the length of the run of ASCII digits that starts text.
func digitsLength(text string) int {
	n := 0
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return n
}

// isSpace takes a stray byte-order mark as space, so that joined files can be read.
func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' }

// indentation measures the space before offset, and reports whether its line has nothing else there.
func indentation(text string, offset int) (width int, first bool) {
	before := strings.TrimRightFunc(text[:offset], func(r rune) bool { return r != '\n' && isSpace(r) })
	return offset - len(before), before == "" || before[len(before)-1] == '\n'
}

// restOfLine is text up to its first line ending.
func restOfLine(text string) string {
	if end := strings.IndexAny(text, "\r\n"); end >= 0 {
		return text[:end]
	}
	return text
}
