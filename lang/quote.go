package lang

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

const unclosedString = "this string is never closed: add \" before the end of the line (a line break inside one is written \\n)"

// quoted reads the string that starts text. Its escapes are checked when it is decoded.
func quoted(text string) lexeme {
	for n := 1; n < len(text) && text[n] != '\n'; n++ {
		switch {
		case text[n] == '"':
			return lexeme{kind: tString, length: n + 1}
		case text[n] == '\\' && !strings.HasPrefix(text[n+1:], "\n"):
			n++
		}
	}
	line, _, _ := strings.Cut(text, "\n")
	return lexeme{tBad, len(line), unclosedString}
}

// unescape decodes the character or escape that starts text. The size of a bad escape is 0.
func unescape(text string) (r rune, size int) {
	switch {
	case !strings.HasPrefix(text, `\`):
		return utf8.DecodeRuneInString(text)
	case strings.HasPrefix(text, `\'`):
		return '\'', 2
	case len(text) < 2 || !strings.Contains(`"\nrtuU`, text[1:2]):
		return 0, 0
	}
	r, _, rest, err := strconv.UnquoteChar(text, '"')
	if err != nil {
		return 0, 0
	}
	return r, len(text) - len(rest)
}

// unquote decodes a string token.
func unquote(t *token) string {
	body := t.Value[1 : len(t.Value)-1]
	if !strings.Contains(body, `\`) {
		return body
	}
	var value strings.Builder
	for at := 0; at < len(body); {
		r, size := unescape(body[at:])
		if size == 0 {
			fail(t.Pos.Offset+1+at, `this is not an escape: write \\ for a backslash, or one of \" \n \t \r \u00e9`)
		}
		value.WriteRune(r)
		at += size
	}
	return value.String()
}

// Quote spells text as a string, with its control characters escaped.
func Quote(text string) string {
	var b strings.Builder
	b.Grow(len(text) + 2)
	b.WriteByte('"')
	for _, r := range text {
		switch i := strings.IndexRune("\"\\\n\r\t", r); {
		case i >= 0:
			b.WriteByte('\\')
			b.WriteByte(`"\nrt`[i])
		case isControl(r):
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			b.WriteRune(r)
		}
	}
	b.WriteByte('"')
	return b.String()
}

// QuoteName spells a name: bare if that is read back as the same name, and otherwise quoted.
// Words that are keywords only in certain places, such as table and in, stay bare.
func QuoteName(text string) string {
	if text == "" || nameLength(text) < len(text) || wordKind(text) != tName ||
		isDigit(text[0]) && numeral(text).kind != tName {
		return Quote(text)
	}
	return text
}
