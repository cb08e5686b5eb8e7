// Package consult decides what to ask next.
//
// A consultation is a function of the knowledge and the answers so far. The
// evaluator, with every open question counted as any answer, gives each
// condition the range of values that it could still take. A walker then goes
// through the goals, their rules in file order and the conditions of each from
// left to right, passing over whatever is already fixed or can no longer hold,
// and stops at the first question that it meets. The rules it has entered on
// the way are the answer to "why".
//
// Only answers are stored, never conclusions, so going back or changing an
// answer is a matter of editing the list.
package consult

import (
	"slices"

	"example.com/forwhy/inference/backward"
	"example.com/forwhy/inference/budget"
	"example.com/forwhy/inference/plan"
	"example.com/forwhy/kb"
	"example.com/forwhy/lang/term"
)

// A Question asks for a parameter's value, or whether there is one more instance of a context.
type Question struct {
	Pred    *kb.Predicate
	Atom    term.Value
	Vacancy *kb.Vacancy // of a question about an instance
	Stack   []Level     // the goal first, and last the rule that asks
}

// A Level is a rule that is being tried, or the query of a goal or of a piece of advice.
type Level struct {
	Rule     *kb.Rule
	Bindings []term.Value
	Goal     *kb.Goal // set if Rule is its query
}

// An Entry is a question with its answer.
type Entry struct {
	Question *Question
	Answer   *kb.Answer
	// Parked says that the answer is set aside, since after a change the
	// parameter's rules may settle it. It counts again once they do not.
	Parked bool
}

// An Interview is one consultation. It keeps the answers in its Memory.
type Interview struct {
	open    *backward.Evaluator
	entries []Entry
	walked  map[sweep]int // how many of an atom's rules have nothing left to ask
	changes int           // the length of the Memory's log when walked was last right
}

// New starts an interview with no answers.
func New(m *kb.Memory, planner *plan.Planner) *Interview {
	open := backward.New(m, planner)
	open.Open = true
	return &Interview{open: open}
}

// Fork returns an interview with the same answers, over a fork of the Memory.
func (iv *Interview) Fork(m *kb.Memory) *Interview {
	fork := New(m, iv.open.Planner())
	fork.entries = slices.Clone(iv.entries)
	return fork
}

// Evaluator is the evaluator that counts open questions as any answer.
func (iv *Interview) Evaluator() *backward.Evaluator { return iv.open }

// Entries returns the answers in the order given. The first is number 1.
func (iv *Interview) Entries() []Entry { return iv.entries }

// HasParked reports whether any answer is set aside.
func (iv *Interview) HasParked() bool {
	return len(iv.entries) > len(iv.open.Memory.Answers())
}

// Next returns the next question, or nil if no answer could change a finding.
func (iv *Interview) Next(b *budget.Budget) (*Question, error) {
	iv.unpark(b)
	for {
		q, err := iv.walk(b, (*walker).consult)
		if q == nil || err != nil {
			return nil, err
		}
		i := slices.IndexFunc(iv.entries, func(e Entry) bool { return e.Parked && e.Answer.Atom == q.Atom })
		if i < 0 {
			return q, nil
		}
		iv.entries[i].Parked = false
		iv.record(iv.entries[i].Answer)
	}
}

// unpark takes up again each parked answer whose rules have nothing left to ask and settle nothing, whether or not a goal needs it.
func (iv *Interview) unpark(b *budget.Budget) {
	for again := iv.HasParked(); again; {
		again = false
		for i, e := range iv.entries {
			if !e.Parked {
				continue
			}
			// An error leaves the answer parked. The walk from the goals reports it, if it matters.
			q, _ := iv.walk(b, func(w *walker) { w.visit(visit{e.Answer.Pred, e.Answer.Atom, term.None, backward.Exact}) })
			if q != nil && q.Atom == e.Answer.Atom {
				iv.entries[i].Parked, again = false, true
				iv.record(e.Answer)
			}
		}
	}
}

func (iv *Interview) walk(b *budget.Budget, search func(*walker)) (*Question, error) {
	iv.open.Begin(b)
	if m := iv.open.Memory; iv.walked == nil || iv.changes != len(m.Changes) {
		iv.walked, iv.changes = map[sweep]int{}, len(m.Changes)
	}
	w := walker{e: iv.open, terms: iv.open.Memory.Terms, walked: iv.walked}
	search(&w)
	if b.Stopped() {
		iv.walked = nil
		return nil, b.Err()
	}
	return w.question, w.err
}

// Answer records the answer to the question that Next returned.
func (iv *Interview) Answer(q *Question, values []kb.Weighted, unknown bool) {
	a := &kb.Answer{Pred: q.Pred, Atom: q.Atom, Values: values, Unknown: unknown, Number: len(iv.entries) + 1}
	iv.entries = append(iv.entries, Entry{Question: q, Answer: a})
	iv.record(a)
}

// record adds an answer to the Memory. That only narrows what is open, so what had nothing to ask still has nothing.
func (iv *Interview) record(a *kb.Answer) {
	m := iv.open.Memory
	current := iv.changes == len(m.Changes)
	if m.AddAnswer(a); current {
		iv.changes = len(m.Changes)
	}
}

// Unanswered returns the questions that would be asked if each were answered "unknown".
func (iv *Interview) Unanswered(b *budget.Budget) ([]*Question, error) {
	if q, err := iv.Next(b); q == nil {
		return nil, err
	}
	fork := iv.Fork(iv.open.Memory.Fork())
	fork.open.Lax = true // or the goal would be weighed anew for each question
	var questions []*Question
	for {
		q, err := fork.Next(b)
		if q == nil {
			return questions, err
		}
		if v := q.Vacancy; v != nil && (v.Presumed || v.Filled > 0 && len(q.Stack) == 1) {
			// Nobody has left this out: the instances that are known are taken to be all.
			fork.Answer(q, []kb.Weighted{{Value: term.Yes, CF: -1}}, !v.Presumed)
			continue
		}
		fork.Answer(q, nil, true)
		questions = append(questions, q)
	}
}
