package kb

import (
	"fmt"
	"slices"
	"strings"

	"example.com/forwhy/lang"
	"example.com/forwhy/lang/sheet"
	"example.com/forwhy/lang/term"
)

// maxColumns is how many columns a relation.Columns can tell apart.
const maxColumns = 64

// readRows adds the rows of a file to the facts. The origin lacks only their lines.
func (l *sheetLoader) readRows(r *sheet.Reader, origin Origin) {
	fact := Fact{Pred: l.pred, CF: 1, Origin: origin}
	var choices map[string]term.Value
	if p := l.pred.Param; p != nil {
		choices = l.spellings(p)
		r.Checked(l.pred.Arity)
		if p.Kind == lang.TextType || len(choices) > 0 && !slices.ContainsFunc(p.Choices, func(v term.Value) bool { return !v.IsName() }) {
			r.KeepText(l.pred.Arity)
		}
	}
	var texts []string
	var words []term.Value
	for batch := range r.Batches() {
		texts, words = texts[:0], words[:0]
		for i := range batch {
			if batch[i].IsName() {
				texts = append(texts, batch[i].Text)
			}
		}
		l.terms.Expect(texts)
		for i := range batch {
			if words = append(words, batch[i].Value(l.terms)); isLetter(batch[i].Text) {
				l.rows.letters.add(words[i])
			}
		}
		l.rows.Expect(words)
		for at, width := 0, l.pred.Columns(); at < len(batch); at += width {
			fact.Row, fact.Origin.Line = words[at:at+width], int(batch[at].Line)
			if l.declared == nil || l.conform(r, batch[at:at+width], &fact, choices) {
				l.rows.addNew(&fact)
			}
		}
	}
}

// conform makes a row a fact of a parameter or a context, and reports whether it states anything.
func (l *sheetLoader) conform(r *sheet.Reader, row []sheet.Field, fact *Fact, choices map[string]term.Value) bool {
	p, said := l.pred.Param, 0 // what a row says is a parameter's value, or a context's instance
	if p != nil {
		said = l.pred.Arity
	}
	if row[said].Text == "" {
		return false
	}
	if i := slices.IndexFunc(row, func(f sheet.Field) bool { return f.Text == "" }); i >= 0 {
		r.Errorf(row[i].Place, "this cell is empty, so the row does not say which %s it is about; fill it in, or delete the row", l.pred.columnNames()[i])
		return false
	}
	if p == nil {
		return true
	}
	v := p.Coerce(l.terms, fact.Row[said])
	if !p.Takes(l.terms, v) {
		if choice := choices[FoldChoice(row[said].Text)]; choice != term.None {
			v = choice
		} else {
			r.Errorf(row[said].Place, "%v", p.Check(l.terms, v))
			return false
		}
	}
	fact.Row[said], fact.CF = v, 1
	if p.IsYesNo() && v == term.No {
		fact.Row[said], fact.CF, l.graded = term.Yes, -1, true
	}
	return true
}

// spellings returns a parameter's choices by their folded names. A name that several share gives None.
func (l *sheetLoader) spellings(p *Param) map[string]term.Value {
	if p.IsYesNo() {
		return map[string]term.Value{
			"yes": term.Yes, "y": term.Yes, "true": term.Yes, "1": term.Yes,
			"no": term.No, "n": term.No, "false": term.No, "0": term.No,
		}
	}
	choices := map[string]term.Value{}
	for _, v := range p.Choices {
		folded := FoldChoice(l.terms.Plain(v))
		if _, taken := choices[folded]; taken {
			v = term.None
		}
		choices[folded] = v
	}
	return choices
}

// FoldChoice drops what people do not tell apart: letter case, and spaces from underscores.
func FoldChoice(text string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(strings.ToLower(text), "_", " ")), " ")
}

// columnNames says what each column of a parameter or a context holds.
func (p *Predicate) columnNames() []string {
	if p.Context != nil && p.Context.Parent != nil {
		return []string{p.Name, p.Context.Parent.Pred.Name}
	} else if p.Context != nil {
		return []string{p.Name}
	}
	var names []string
	for _, arg := range p.Param.Args {
		names = append(names, arg.Name)
	}
	return append(names, p.Name)
}

// A nameSet has a bit for each name, as far as the last that it holds.
type nameSet []uint64

func (s *nameSet) add(name term.Value) {
	for int(name/64) >= len(*s) {
		*s = append(*s, 0)
	}
	(*s)[name/64] |= 1 << (name % 64)
}

func (s nameSet) has(name term.Value) bool {
	return int(name/64) < len(s) && s[name/64]&(1<<(name%64)) != 0
}

func headings(header []sheet.Field) []string {
	names := make([]string, len(header))
	for i, f := range header {
		names[i] = f.Text
	}
	return names
}

func columnList(names []string) string {
	const shown = 6
	if len(names) == 1 {
		return fmt.Sprintf("1 column (%.40s)", names[0])
	}
	list := strings.Join(names[:min(shown, len(names))], ", ")
	if len(names) > shown {
		list += ", …"
	}
	return fmt.Sprintf("%d columns (%.200s)", len(names), list)
}

func isReordering(a, b []string) bool {
	return !slices.Equal(a, b) && slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}
