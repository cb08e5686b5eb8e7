package explain

import (
	"strings"

	"example.com/forwhy/kb"
	"example.com/forwhy/lang/term"
)

// Spell writes a ground row of a predicate as a fact would state it. Unlike Words, it only reads the table.
func Spell(terms *term.Table, p *kb.Predicate, row []term.Value) string {
	var text strings.Builder
	text.WriteString(terms.Format(p.Symbol))
	for i, v := range row[:p.Arity] {
		text.WriteString(choose(i == 0, "(", ", "))
		text.WriteString(terms.Format(v))
	}
	text.WriteString(choose(p.Arity > 0, ")", ""))
	if p.Param != nil && !p.Param.IsYesNo() {
		text.WriteString(" = " + terms.Format(row[p.Arity]))
	}
	return text.String()
}
