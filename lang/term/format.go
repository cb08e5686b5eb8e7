package term

import (
	"strconv"
	"time"

	"example.com/forwhy/lang"
)

// Shared subterms let a small term have an enormous spelling, so it is cut off at these limits.
const (
	maxSpelling = 16 << 20
	maxNesting  = 1 << 19
)

// Format spells v as it would be written in a rule file. Variables are ?_1, ?_2 and so on.
func (t *Table) Format(v Value) string { return t.FormatWith(v, nil) }

// FormatWith is Format with the variables spelled by name.
func (t *Table) FormatWith(v Value, name func(slot int) string) string {
	if v.IsName() && v != Nil {
		return lang.QuoteName(t.Text(v))
	}
	s := speller{terms: t, name: name}
	s.term(v, 0)
	return string(s.out)
}

// Plain spells v for a sentence or a data cell: a name stands without quotes.
func (t *Table) Plain(v Value) string {
	if v.IsName() && v != Nil {
		return t.Text(v)
	}
	return t.Format(v)
}

type speller struct {
	terms *Table
	name  func(slot int) string
	out   []byte
}

func (s *speller) write(text string) { s.out = append(s.out, text...) }

func (s *speller) term(v Value, depth int) {
	switch {
	case len(s.out) > maxSpelling || depth > maxNesting:
		s.write("…")
	case v == Nil:
		s.write("[]")
	case v.IsName():
		s.write(lang.QuoteName(s.terms.Text(v)))
	case v.IsNumber():
		s.write(s.terms.Number(v).String())
	case v.IsDate():
		s.out = v.Time().AppendFormat(s.out, time.DateOnly)
	case v.IsVariable() && s.name != nil:
		s.write(s.name(v.Slot()))
	case v.IsVariable():
		s.write("?_" + strconv.Itoa(v.Slot()+1))
	default:
		s.compound(v, depth+1)
	}
}

func (s *speller) compound(v Value, depth int) {
	functor, args := s.terms.Split(v)
	if functor != Cons {
		s.term(functor, depth)
		s.write("(")
		s.series(args, depth)
		s.write(")")
		return
	}
	items, tail := s.terms.Items(v)
	s.write("[")
	s.series(items, depth)
	if tail != Nil {
		s.write(" | ")
		s.term(tail, depth)
	}
	s.write("]")
}

func (s *speller) series(values []Value, depth int) {
	for i, v := range values {
		if i > 0 {
			s.write(", ")
		}
		s.term(v, depth)
	}
}
