package forwhy

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/forwhy/kb"
	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

// A Reply is an answer to a Question. The zero Reply is Unknown.
type Reply struct {
	known  bool
	values []offered
}

// An offered is one value of a Reply: a name, unless number or date is set.
type offered struct {
	name   string
	number *term.Number
	date   *time.Time
	cf     float64
}

func replyOf(v offered) Reply {
	v.cf = 1
	return Reply{true, []offered{v}}
}

// Unknown is the reply "I don't know".
func Unknown() Reply { return Reply{} }

// Bool is the reply yes or no.
func Bool(yes bool) Reply {
	if yes {
		return Name("yes")
	}
	return Name("no")
}

// Name is the reply that gives one of a question's choices, or a text.
func Name(name string) Reply { return replyOf(offered{name: name}) }

// Names is the reply that lists all the values of an any_of. With no names it says that there are none.
func Names(names ...string) Reply {
	r := Reply{known: true}
	for _, name := range names {
		r = r.And(Name(name))
	}
	return r
}

// Int is the reply that gives a whole number.
func Int(n int64) Reply { return replyOf(offered{number: new(term.Int(n))}) }

// Float is the reply that gives a number.
func Float(f float64) Reply {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return Name(fmt.Sprint(f)) // which no number's question accepts
	}
	return replyOf(offered{number: new(term.Float(f))})
}

// Date is the reply that gives the calendar day of t.
func Date(t time.Time) Reply { return replyOf(offered{date: &t}) }

// CF returns the reply with a certainty, from -1 to 1, for each of its values.
func (r Reply) CF(cf float64) Reply {
	r.values = slices.Clone(r.values)
	for i := range r.values {
		r.values[i].cf = cf
	}
	return r
}

// And returns the reply with the values of both, as in Name("neg").CF(0.8).And(Name("pos").CF(0.2)).
func (r Reply) And(other Reply) Reply {
	return Reply{r.known || other.known, slices.Concat(r.values, other.values)}
}

// weigh checks a reply against a parameter, and returns its values as the Memory keeps them.
func (r Reply) weigh(terms *term.Table, p *kb.Param) ([]kb.Weighted, error) {
	var values []kb.Weighted
	for _, o := range r.values {
		w := kb.Weighted{Value: o.value(terms, p), CF: o.cf}
		if err := p.Check(terms, w.Value); err != nil {
			return nil, err
		}
		if !(-1 <= w.CF && w.CF <= 1) {
			return nil, errors.New("a certainty lies between -1 and 1")
		}
		if w.Value == term.No && p.IsYesNo() {
			w = kb.Weighted{Value: term.Yes, CF: -w.CF}
		}
		if !slices.Contains(values, w) {
			values = append(values, w)
		}
	}
	if r.known && len(values) == 0 && p.Kind != lang.AnyOf {
		return nil, fmt.Errorf("the answer must be %s", p.Describe(terms))
	}
	return values, checkConsistent(terms, p, values)
}

func (o offered) value(terms *term.Table, p *kb.Param) term.Value {
	if o.number != nil {
		return terms.FromNumber(*o.number)
	}
	if o.date != nil {
		if date, ok := term.Date(*o.date); ok {
			return date
		}
		return terms.Name(o.date.Format(time.DateOnly))
	}
	if i := slices.Index(p.ChoiceNames(terms), o.name); i >= 0 {
		return p.Choices[i] // it may be a number or a date
	}
	return p.Coerce(terms, terms.Name(strings.ToValidUTF8(o.name, "\uFFFD")))
}

// checkConsistent refuses an answer that contradicts itself.
func checkConsistent(terms *term.Table, p *kb.Param, values []kb.Weighted) error {
	for i, a := range values {
		for _, b := range values[:i] {
			switch {
			case a.Value == b.Value && a.CF*b.CF == -1:
				return fmt.Errorf("that is a contradiction: %s cannot be both certain and certainly not so", terms.Plain(a.Value))
			case p.Single() && a.CF == 1 && b.CF == 1:
				return fmt.Errorf("that is a contradiction: only one value can be certain; give each a certainty, as in %s 0.6, %s 0.4",
					terms.Plain(b.Value), terms.Plain(a.Value))
			}
		}
	}
	return nil
}

// spellAnswer writes values as they would be typed.
func (s *Session) spellAnswer(p *kb.Param, values []kb.Weighted) string {
	var parts []string
	for _, w := range values {
		if w.Value == term.Nil {
			continue
		}
		if p.IsYesNo() && w.CF < 0 {
			w = kb.Weighted{Value: term.No, CF: -w.CF}
		}
		text := s.memory.Terms.Plain(w.Value)
		if w.CF != 1 {
			text += " " + strconv.FormatFloat(w.CF, 'f', -1, 64)
		}
		parts = append(parts, text)
	}
	if len(parts) == 0 {
		return "none"
	}
	return strings.Join(parts, ", ")
}
