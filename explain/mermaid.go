package explain

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// writeMermaid draws the proof as a Mermaid flowchart, with an arrow up from each premise.
func (p *Proof) writeMermaid(w io.Writer, style Style) {
	fmt.Fprintf(w, "flowchart BT\n  legend[%s]\n  class legend plain\n", mermaidLabel(p.legend()))
	p.boxes(style, func(b box) {
		fmt.Fprintf(w, "  s%d(%s)\n  class s%[1]d %[3]s\n", b.id, mermaidLabel(b.lines), b.tone)
		for _, a := range b.premises {
			fmt.Fprintf(w, "  s%d -->%s s%d\n", a.from, choose(a.mark != "", `|"`+a.mark+`"|`, ""), b.id)
		}
	})
	for _, root := range p.Roots {
		fmt.Fprintf(w, "  s%d ~~~ legend\n", p.essence(&p.Steps[root]).ID) // an invisible link, which puts the legend on top
	}
	fmt.Fprintln(w, "  classDef plain fill:none,stroke:none")
	for _, c := range palettes {
		fmt.Fprintf(w, "  classDef %s fill:%s,stroke:%s,color:#1c1c1c\n", c.tone, c.fill, c.stroke)
	}
}

// mermaidLabel quotes lines. Even within quotes Mermaid acts on HTML, Markdown, $$ formulas,
// fa: icons and %% directives, so all punctuation that could start one is written as an entity code.
func mermaidLabel(lines []string) string {
	label := []byte{'"'}
	for i, line := range lines {
		if i > 0 {
			label = append(label, "<br>"...)
		}
		for at, r := range line {
			if isInert(line, at, r) {
				label = utf8.AppendRune(label, r)
			} else {
				label = append(strconv.AppendInt(append(label, '#'), int64(r), 10), ';')
			}
		}
	}
	if len(lines) == 0 {
		label = append(label, ' ') // a label cannot be empty
	}
	return string(append(label, '"'))
}

// isInert reports whether Mermaid takes the character r, at an offset in a line, as it stands.
func isInert(line string, at int, r rune) bool {
	isWord := func(i int) bool {
		return 0 <= i && i < len(line) && line[i] < utf8.RuneSelf && (unicode.IsLetter(rune(line[i])) || unicode.IsDigit(rune(line[i])))
	}
	switch r {
	case '_', '.':
		return isWord(at-1) && isWord(at+1) && !strings.HasSuffix(strings.ToLower(line[:at]), "www")
	case ')':
		return strings.Trim(line[:at], "0123456789 ") != "" // "1)" would start a list
	case ' ':
		// "direction TB" is a statement wherever it stands.
		return at > 0 && !strings.HasSuffix(line[:at], "direction")
	case 'ﬂ', '¶', '°': // Mermaid spells entity codes with these while it works
		return false
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("(,?=/×→…", r)
}
