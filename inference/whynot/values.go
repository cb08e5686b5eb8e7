package whynot

import (
	"math"
	"slices"

	"example.com/forwhy/kb"
	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

func (s *search) paramOf(question term.Value) *kb.Predicate {
	m := s.session.Memory
	name, _ := m.Terms.Split(question)
	return m.Base.Parameter(m.Terms.Text(name))
}

// current returns the values that a question has now.
func (s *search) current(p *kb.Predicate, question term.Value) []term.Value {
	var values []term.Value
	for _, g := range s.session.Memory.Given(p, question).Values {
		if g.CF > 0 {
			values = append(values, g.Value)
		}
	}
	return values
}

func answer(p *kb.Predicate, question term.Value, values ...term.Value) *kb.Answer {
	a := &kb.Answer{Pred: p, Atom: question}
	for _, v := range values {
		w := kb.Weighted{Value: v, CF: 1}
		if v == term.No && p.Param.IsYesNo() {
			w = kb.Weighted{Value: term.Yes, CF: -1}
		}
		a.Values = append(a.Values, w)
	}
	return a
}

// alternatives lists the answers worth trying for a question.
func (s *search) alternatives(question term.Value) []*kb.Answer {
	p := s.paramOf(question)
	var answers []*kb.Answer
	switch p.Param.Kind {
	case lang.AnyOf:
		for _, values := range s.lists(p.Param.Choices, s.current(p, question)) {
			answers = append(answers, answer(p, question, values...))
		}
	case lang.YesNo, lang.OneOf:
		for _, v := range p.Param.Choices {
			answers = append(answers, answer(p, question, v))
		}
	default:
		s.sampled = true
		for _, v := range s.samples(p, question) {
			answers = append(answers, answer(p, question, v))
		}
	}
	return append(answers, &kb.Answer{Pred: p, Atom: question, Unknown: true})
}

// lists returns lists of the choices, those that differ least from the present one first.
func (s *search) lists(choices, now []term.Value) [][]term.Value {
	const most = 500
	type edited struct {
		values []term.Value
		next   int
	}
	queue := []edited{{now, 0}}
	for i := 0; i < len(queue) && len(queue) < most; i++ {
		for j, v := range choices[queue[i].next:] {
			values := slices.DeleteFunc(slices.Clone(queue[i].values), func(w term.Value) bool { return w == v })
			if len(values) == len(queue[i].values) {
				values = append(values, v)
			}
			queue = append(queue, edited{values, queue[i].next + j + 1})
		}
	}
	s.sampled = s.sampled || len(queue) >= most
	lists := make([][]term.Value, len(queue))
	for i, e := range queue {
		lists[i] = e.values
	}
	return append(lists, choices, nil)
}

// A scale treats numbers and dates alike, as points on a line.
type scale struct {
	terms *term.Table
	dates bool
}

func (c scale) point(v term.Value) float64 {
	if c.dates {
		return float64(v.Day())
	}
	return c.terms.Number(v).Float()
}

func (c scale) value(point float64) term.Value {
	if !c.dates {
		return c.terms.FromNumber(term.Float(point))
	}
	const calendar = 4e6
	if date, ok := term.Date(term.None.Time().AddDate(0, 0, int(max(-calendar, min(point, calendar))))); ok {
		return date
	}
	return term.Nil
}

// origin is where a number or a date stands now or, if it is unknown, zero or today.
func (s *search) origin(line scale, p *kb.Predicate, question term.Value) float64 {
	if now := s.session.Values(p, question); len(now) > 0 {
		return line.point(now[0].Value)
	}
	if line.dates {
		return line.point(s.session.Memory.Today)
	}
	return 0
}

// samples returns values for a number, a date or a text: those that its rules
// mention and their neighbours, then ever larger steps from where it stands.
func (s *search) samples(p *kb.Predicate, question term.Value) []term.Value {
	m := s.session.Memory
	line := scale{m.Terms, p.Param.Kind == lang.DateType}
	values := s.mentioned(p)
	if p.Param.Kind != lang.TextType {
		for _, v := range values {
			if v.IsDate() == line.dates && (v.IsDate() || v.IsNumber()) {
				values = append(values, line.value(line.point(v)+1), line.value(line.point(v)-1))
			}
		}
		from := s.origin(line, p, question)
		values = append(values, p.Param.Min, p.Param.Max, line.value(from))
		for step := 1.0; step < 1e10; step *= 2 {
			values = append(values, line.value(math.Round(from+step)), line.value(math.Round(from-step)))
		}
	}
	seen := map[term.Value]bool{term.None: true}
	return slices.DeleteFunc(values, func(v term.Value) bool {
		again := seen[v]
		seen[v] = true
		return again || !v.IsGround() || !p.Param.Takes(m.Terms, v)
	})
}

// mentioned returns the constants that the query and the rules test a parameter against.
func (s *search) mentioned(p *kb.Predicate) []term.Value {
	var values []term.Value
	for _, r := range append([]*kb.Rule{s.query}, p.Readers...) {
		r.Body.Walk(func(c *kb.Cond) {
			if c.Kind == kb.Atom && c.Pred == p {
				values = append(values, c.Value)
			}
			if c.Kind == kb.Compare {
				c.Left.EachTerm(func(e *kb.Expr) { values = append(values, e.Term) })
				c.Right.EachTerm(func(e *kb.Expr) { values = append(values, e.Term) })
			}
		})
	}
	return values
}

// refine moves each number and date of a remedy, by bisection, as near to its present value as will still do.
func (s *search) refine(r *Remedy) *Remedy {
	for i, a := range r.Answers {
		kind := a.Pred.Param.Kind
		if a.Unknown || kind != lang.NumberType && kind != lang.IntegerType && kind != lang.DateType {
			continue
		}
		line := scale{s.session.Memory.Terms, kind == lang.DateType}
		fails, works := s.origin(line, a.Pred, a.Atom), line.point(a.Values[0].Value)
		grain := 1.0
		if fails != math.Trunc(fails) || works != math.Trunc(works) {
			grain = 100
		}
		for range 64 {
			middle := math.Round((fails+works)/2*grain) / grain
			if (middle-fails)*(works-middle) <= 0 {
				break
			}
			trial := slices.Clone(r.Answers)
			trial[i] = answer(a.Pred, a.Atom, line.value(middle))
			if cf, _ := s.try(trial, nil); cf > 0 && a.Pred.Param.Takes(line.terms, line.value(middle)) {
				r.Answers, r.CF, works = trial, cf, middle
			} else {
				fails = middle
			}
		}
	}
	return r
}
