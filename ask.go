package forwhy

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.com/forwhy/inference/backward"
	"example.com/forwhy/inference/forward"
	"example.com/forwhy/inference/join"
	"example.com/forwhy/kb"
	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

// A Verdict is the short answer to a query.
type Verdict string

// The verdicts.
const (
	VerdictYes     Verdict = "yes"     // it has an answer
	VerdictNo      Verdict = "no"      // it is false
	VerdictUnknown Verdict = "unknown" // it neither holds nor is false
)

// A Result holds the answers to a query: the most certain first, and otherwise in the order of their values.
type Result struct {
	Variables []string // without the ?
	Verdict   Verdict
	CF        float64 // of the best solution; negative where the verdict is no
	Warnings  Diagnostics

	terms *term.Table
	count int
	rows  func() *rowList // they are gathered and sorted only if they are read
}

// An Answer is one solution of a query.
type Answer struct {
	CF float64

	result *Result
	words  []term.Value
}

// Get returns the value of a variable, named with or without its ?, or the zero Value if the query has none such.
func (a Answer) Get(variable string) Value {
	if i := slices.Index(a.result.Variables, strings.TrimPrefix(variable, "?")); i >= 0 {
		return a.At(i)
	}
	return Value{}
}

// At returns the value of the variable at a position in Result.Variables.
func (a Answer) At(i int) Value { return Value{a.result.terms, a.words[i]} }

// Len is the number of answers.
func (r *Result) Len() int { return r.count }

// At returns the answer at a position.
func (r *Result) At(i int) Answer {
	row, cf := r.rows().at(i)
	return Answer{cf, r, row}
}

// All goes through the answers in order.
func (r *Result) All() iter.Seq[Answer] {
	return func(yield func(Answer) bool) {
		for i := 0; i < r.count && yield(r.At(i)); i++ {
			continue
		}
	}
}

// MarshalJSON writes {"answers": [{"bindings": {"x": "Bob"}, "cf": 1}], "verdict": "yes", "cf": 1}.
func (r *Result) MarshalJSON() ([]byte, error) {
	out := []byte(`{"answers":[`)
	for i := range r.count {
		if i > 0 {
			out = append(out, ',')
		}
		a := r.At(i)
		out = append(out, `{"bindings":{`...)
		for j, name := range r.Variables {
			if j > 0 {
				out = append(out, ',')
			}
			out = a.At(j).appendJSON(append(append(append(out, '"'), name...), `":`...)) // a variable's name needs no escapes
		}
		out = append(strconv.AppendFloat(append(out, `},"cf":`...), a.CF, 'f', -1, 64), '}')
	}
	out = append(out, `],"verdict":"`+r.Verdict+`","cf":`...)
	return append(strconv.AppendFloat(out, r.CF, 'f', -1, 64), '}'), nil
}

// Ask answers a query, which is a condition as in a rule. It asks no questions: those unanswered count as unknown.
func (s *Session) Ask(ctx context.Context, query string) (*Result, error) {
	q, warnings, err := s.query(query)
	if err != nil {
		return nil, err
	}
	if _, err := s.begin(ctx); err != nil {
		return nil, err
	}
	r, err := s.answers(q)
	if err != nil {
		return nil, s.report(err)
	}
	r.Warnings = warnings
	if r.CF == 0 && !q.Body.Graded {
		r.CF = -1
	} else if r.count == 0 {
		r.CF, err = s.value(q)
	}
	r.Verdict = verdictOf(r.CF)
	return r, err
}

func verdictOf(cf float64) Verdict {
	switch {
	case certainty.Holds(cf):
		return VerdictYes
	case certainty.False(cf):
		return VerdictNo
	}
	return VerdictUnknown
}

func (s *Session) query(text string) (*kb.Rule, Diagnostics, error) {
	source, err := input(text)
	if err != nil {
		return nil, nil, err
	}
	e, problems := lang.ParseQuery(source)
	if problems.HasErrors() {
		return nil, nil, problems
	}
	q, problems := s.memory.Query(e)
	if q == nil {
		return nil, nil, problems
	}
	return q, problems, nil
}

// value is the exact value of the best solution of a query that has no answer, or of any other.
func (s *Session) value(q *kb.Rule) (float64, error) {
	answers, err := s.evaluator.Answers(q, backward.Exact)
	best := certainty.No
	for _, a := range answers {
		best = best.Or(a.Grade)
	}
	return certainty.Round(best.Lo), s.report(err)
}

func (s *Session) sortAnswers(answers []backward.Answer) {
	slices.SortFunc(answers, func(a, b backward.Answer) int {
		if order := cmp.Compare(certainty.Round(b.Grade.Lo), certainty.Round(a.Grade.Lo)); order != 0 {
			return order
		}
		return s.memory.Terms.Compare(a.Head, b.Head)
	})
}

// answers chains in the direction that is set. The evaluator does what the forward engine leaves, and a trace that is not forward.
func (s *Session) answers(q *kb.Rule) (*Result, error) {
	if s.engine == Backward {
		s.evaluator.Stored = nil
	}
	var rows *join.Relation
	if s.trace == nil || s.engine == Forward {
		finish := s.traceForward()
		engine := s.forward
		if s.engine == Backward {
			engine = forward.New(s.evaluator) // so that it reads nothing that was derived forward
			engine.Begin(s.evaluator.Budget)
		}
		engine.Direction = s.engine.direction()
		rows = engine.Answers(q)
		finish()
	}
	if rows != nil {
		return s.result(q, rows.Len(), rows.Graded, rows.Snapshot().Each), nil
	}
	s.startTrace()
	answers, err := s.evaluator.Answers(q, backward.Holding)
	s.evaluator.Trace = nil
	terms := s.memory.Terms.View()
	return s.result(q, len(answers), true, func(visit func([]term.Value, float64)) {
		for _, a := range answers {
			visit(terms.Args(a.Head), a.Grade.Lo)
		}
	}), err
}

func (s *Session) result(q *kb.Rule, count int, graded bool, each func(visit func([]term.Value, float64))) *Result {
	r := &Result{count: count, terms: s.memory.Terms.View()}
	for _, v := range r.terms.Args(q.Head) {
		r.Variables = append(r.Variables, strings.TrimPrefix(q.Vars[v.Slot()].Name, "?"))
	}
	width := len(r.Variables)
	r.rows = sync.OnceValue(func() *rowList {
		rows := &rowList{width: width, words: make([]term.Value, 0, count*width)}
		each(rows.add)
		rows.sort(r.terms)
		return rows
	})
	if graded {
		each(func(_ []term.Value, cf float64) { r.CF = max(r.CF, certainty.Round(cf)) })
	} else if count > 0 {
		r.CF = 1
	}
	return r
}
