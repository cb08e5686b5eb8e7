package check

import (
	"errors"
	"strconv"
	"strings"

	"example.com/forwhy/kb"
	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

// A termReader reads terms just as term.Table.Format spells them. The parser
// will not do: it computes what looks like arithmetic, and derived terms nest deeper than written ones may.
type termReader struct {
	terms *term.Table
	rest  string
	slots map[string]int // the variables by name, in the order met
	count int
}

// maxNesting is as deep as terms are spelled.
const maxNesting = 1 << 19

var errSpelling = errors.New("is not spelled as a proof spells a term")

// ReadTerm reads a ground term as a proof spells it.
func ReadTerm(terms *term.Table, text string) (term.Value, error) {
	v, err := (&termReader{terms: terms}).read(text)
	if err == nil && !v.IsGround() {
		err = errors.New("holds a variable")
	}
	return v, err
}

// read reads a whole text. A variable is the same as one of that name in an earlier text.
func (r *termReader) read(text string) (term.Value, error) {
	r.rest = text
	if v := r.term(0); v != term.None && r.rest == "" {
		return v, nil
	}
	return term.None, errSpelling
}

// ReadAtom reads a ground atom as a proof spells it.
func ReadAtom(m *kb.Memory, text string) (*kb.Predicate, term.Value, error) {
	atom, err := ReadTerm(m.Terms, text)
	if err != nil {
		return nil, term.None, err
	}
	p, err := predicateOf(m, atom)
	return p, atom, err
}

// predicateOf returns the predicate of an atom. For a name that only a query mentions, it makes one up.
func predicateOf(m *kb.Memory, atom term.Value) (*kb.Predicate, error) {
	name, args := m.Terms.Split(atom)
	if !name.IsName() || name == term.None || name == term.Nil || name == term.Cons {
		return nil, errors.New("is not an atom")
	}
	if p := m.Base.Lookup(m.Terms.Text(name), len(args)); p != nil && !p.Hidden {
		return p, nil
	}
	return &kb.Predicate{ID: -1, Name: m.Terms.Text(name), Symbol: name, Arity: len(args)}, nil
}

// readClaim reads an atom, or a parameter with its value.
func (k *Checker) readClaim(text string) (a atom, err error) {
	in := termReader{terms: k.terms, rest: text}
	a.atom = in.term(0)
	if a.pred, err = predicateOf(k.memory, a.atom); err != nil {
		return atom{}, err
	}
	switch param := a.pred.Param; {
	case param == nil:
	case param.IsYesNo():
		a.value = term.Yes
	case in.skip(" = "):
		in.slots, in.count = nil, 0
		if a.value = in.term(0); a.value == term.None {
			return atom{}, errSpelling
		}
	default:
		return atom{}, errors.New("gives the parameter no value")
	}
	if in.rest != "" {
		return atom{}, errSpelling
	}
	return a, nil
}

func (r *termReader) skip(mark string) (found bool) {
	r.rest, found = strings.CutPrefix(r.rest, mark)
	return found
}

// term reads the next term, or returns None.
func (r *termReader) term(depth int) term.Value {
	switch {
	case depth > maxNesting:
		return term.None
	case r.skip("[]"):
		return term.Nil
	case r.skip("["):
		items, tail := r.series(depth), term.Nil
		if items != nil && r.skip(" | ") {
			tail = r.term(depth + 1)
		}
		if items == nil || tail == term.None || !r.skip("]") {
			return term.None
		}
		return r.terms.List(items, tail)
	}
	v := r.word()
	if v == term.None || !v.IsName() || !r.skip("(") {
		return v
	}
	if args := r.series(depth); args != nil && r.skip(")") {
		return r.terms.Compound(v, args...)
	}
	return term.None
}

func (r *termReader) series(depth int) []term.Value {
	var values []term.Value
	for more := true; more; more = r.skip(", ") {
		v := r.term(depth + 1)
		if v == term.None {
			return nil
		}
		values = append(values, v)
	}
	return values
}

func (r *termReader) word() term.Value {
	if strings.HasPrefix(r.rest, `"`) {
		quoted, err := strconv.QuotedPrefix(r.rest)
		name, _ := strconv.Unquote(quoted)
		// A byte that is not text could spell one of the table's own names.
		if r.rest = r.rest[len(quoted):]; err != nil || lang.Quote(name) != quoted {
			return term.None
		}
		return r.terms.Name(name)
	}
	end := strings.IndexAny(r.rest, " ,()[]")
	if end < 0 {
		end = len(r.rest)
	}
	word := r.rest[:end]
	r.rest = r.rest[end:]
	if word == "_" || strings.HasPrefix(word, "?_") {
		return r.variable(word)
	}
	if lang.QuoteName(word) == word {
		return r.terms.Name(word)
	}
	if n, err := term.ParseNumber(word); err == nil && n.String() == word {
		return r.terms.FromNumber(n)
	}
	if date, err := term.ParseDate(word); err == nil {
		return date
	}
	return term.None
}

func (r *termReader) variable(name string) term.Value {
	slot, seen := r.slots[name]
	if !seen || name == "_" {
		if r.slots == nil {
			r.slots = map[string]int{}
		}
		slot, r.slots[name] = r.count, r.count
		r.count++
	}
	return term.Variable(slot)
}
