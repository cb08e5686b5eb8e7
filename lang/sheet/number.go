package sheet

import (
	"strings"
	"unicode/utf8"
)

// groupMarks stand between thousands, whichever the decimal mark is.
const groupMarks = " '’\u00a0\u2009\u202f"

// Numeral respells a number for term.ParseNumber, taking decimal, a point or a comma, as its decimal mark.
// The other mark, a space or an apostrophe may stand between thousands. It reports false if text is no such number.
func Numeral(text string, decimal byte) (string, bool) {
	sign, rest := cutSign(text)
	whole, rest, ok := cutWhole(rest, decimal)
	fraction := ""
	if rest != "" && rest[0] == decimal {
		fraction, rest = cutDigits(rest[1:])
		ok = ok && (decimal == '.' || whole != "" && fraction != "")
	}
	if !ok || whole == "" && fraction == "" || rest != "" && !isExponent(rest) {
		return "", false
	}
	if whole == "" {
		whole = "0"
	}
	if fraction == "" {
		return sign + whole + rest, true
	}
	return sign + whole + "." + fraction + rest, true
}

func cutSign(text string) (sign, rest string) {
	for _, minus := range [...]string{"-", "−"} {
		if rest, ok := strings.CutPrefix(text, minus); ok {
			return "-", rest
		}
	}
	return "", strings.TrimPrefix(text, "+")
}

func isDigit(b byte) bool { return b-'0' <= 9 }

func cutDigits(text string) (digits, rest string) {
	n := 0
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return text[:n], text[n:]
}

// cutWhole returns the digits before the decimal mark. It reports false if they are grouped as no number is.
func cutWhole(text string, decimal byte) (digits, rest string, ok bool) {
	first, rest := cutDigits(text)
	mark, size := utf8.DecodeRuneInString(rest)
	if rest == "" || mark == rune(decimal) || mark != ',' && mark != '.' && !strings.ContainsRune(groupMarks, mark) {
		return first, rest, true
	}
	if first == "" || first[0] == '0' || len(first) > 3 {
		return "", "", false
	}
	const longest = 64 // groups are joined one by one, so a very long run of them would be slow
	digits, between := first, rest[:size]
	for strings.HasPrefix(rest, between) && len(digits) < longest {
		var group string
		group, rest = cutDigits(rest[size:])
		lakh := len(group) == 2 && mark == ',' && len(first) <= 2 && strings.HasPrefix(rest, between) // 12,34,567
		if len(group) != 3 && !lakh {
			return "", "", false
		}
		digits += group
	}
	return digits, rest, true
}

func isExponent(text string) bool {
	if text[0] != 'e' && text[0] != 'E' {
		return false
	}
	if text = text[1:]; text != "" && (text[0] == '+' || text[0] == '-') {
		text = text[1:]
	}
	digits, rest := cutDigits(text)
	return digits != "" && rest == ""
}
