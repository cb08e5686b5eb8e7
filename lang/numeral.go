package lang

import (
	"strconv"
	"strings"
	"time"
)

// numeral reads what starts with a digit: a date, a number, or a name such as 007 or 2x.
func numeral(text string) lexeme {
	whole := digitsLength(text)
	if l, ok := date(text, whole); ok {
		return l
	}
	n := whole
	if n+1 < len(text) && text[n] == '.' && isDigit(text[n+1]) {
		n += 1 + digitsLength(text[n+1:])
	}
	n += exponentLength(text[n:])
	padded := whole > 1 && text[0] == '0'
	// The last digit is measured again because a mark continues a name but cannot start one.
	end := n - 1 + nameLength(text[n-1:])
	switch {
	case end == n && !padded:
		return lexeme{kind: tNumber, length: n}
	case nameLength(text) == end:
		return lexeme{kind: tName, length: end}
	case padded:
		return bad(end, "%s starts with a zero too many to be a number; as a name it needs double quotes", brief(text[:end]))
	}
	return bad(end, "%s is not a number; as a name it needs double quotes", brief(text[:end]))
}

func exponentLength(text string) int {
	if len(text) < 2 || text[0] != 'e' && text[0] != 'E' {
		return 0
	}
	n := 1
	if text[n] == '+' || text[n] == '-' {
		n++
	}
	if digits := digitsLength(text[n:]); digits > 0 {
		return n + digits
	}
	return 0
}

// date reads three groups of digits, of which the first has the given length, if they look
// like a date. One in the wrong form is an error, or it would pass for arithmetic.
func date(text string, first int) (lexeme, bool) {
	if first == len(text) || text[first] != '-' && text[first] != '/' {
		return lexeme{}, false
	}
	separator := text[first : first+1]
	a, rest := text[:first], text[first+1:]
	b := rest[:digitsLength(rest)]
	rest, separated := strings.CutPrefix(rest[len(b):], separator)
	c := rest[:digitsLength(rest)]
	if !separated || b == "" || len(b) > 2 || c == "" {
		return lexeme{}, false
	}
	n := len(a) + len(b) + 2 + nameLength(rest)
	yearFirst := len(a) == 4 && separator == "-"
	switch {
	case yearFirst && len(b) == 2 && len(c) == 2 && n == len(time.DateOnly):
		if _, err := time.Parse(time.DateOnly, text[:n]); err != nil {
			return bad(n, "there is no such date as %s; a date is year-month-day", text[:n]), true
		}
		return lexeme{kind: tDate, length: n}, true
	case yearFirst, isRecentYear(a) && len(c) <= 2, isRecentYear(c) && len(a) <= 2:
		return bad(n, "a date is written year-month-day in full, as in 2024-01-05; for arithmetic, put spaces around `%s`", separator), true
	}
	return lexeme{}, false
}

func isRecentYear(digits string) bool {
	year, err := strconv.Atoi(digits)
	return err == nil && 1900 <= year && year < 2100
}
