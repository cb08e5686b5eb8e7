package whynot

import (
	"fmt"
	"slices"

	"example.com/forwhy/inference/backward"
	"example.com/forwhy/kb"
	"example.com/forwhy/lang/term"
)

// A Remedy is a set of answers with which a query would hold.
type Remedy struct {
	Answers []*kb.Answer
	CF      float64
	// Exhaustive says that no smaller set would do or, if there are no Answers, that none would.
	Exhaustive bool
}

// maxWork bounds the search, in rules and questions evaluated, to a fraction of a second.
const maxWork = 3_000_000

// A search tries changes of answers on a fork of the session.
type search struct {
	session *backward.Evaluator
	query   *kb.Rule
	work    int
	sampled bool // a number, date or text has been tried at only some of its values
}

// FewestChanges finds the fewest answers to change, or to give, for a query to
// hold. It returns nil if the query depends on no question.
func FewestChanges(e *backward.Evaluator, query *kb.Rule) *Remedy {
	s := &search{session: e, query: query}
	cf, questions := s.try(nil, func(term.Value) bool { return true })
	if len(questions) == 0 {
		return nil
	}
	if cf == 0 {
		return &Remedy{Exhaustive: true}
	}
	// Other things being equal, an answer still to be given is a better remedy than a different one.
	open := func(q term.Value) bool { return e.Memory.Given(s.paramOf(q), q).Askable }
	questions = slices.Concat(slices.DeleteFunc(slices.Clone(questions), func(q term.Value) bool { return !open(q) }), slices.DeleteFunc(questions, open))
	// A set from which nothing can be dropped is quick to find. Then look for a smaller one.
	best := s.assign(nil, s.shrink(nil, questions))
	level := [][]term.Value{nil}
	for size := 1; len(level) > 0 && (best == nil || size < len(best.Answers)); size++ {
		var found *Remedy
		if level, found = s.extend(level); found != nil {
			best = found
		}
	}
	if best == nil {
		return &Remedy{Exhaustive: !s.spent() && !s.sampled}
	}
	best.Exhaustive = !s.spent()
	return s.refine(best)
}

func (s *search) spent() bool { return s.work > maxWork || s.session.Budget.Stopped() }

// try evaluates the query with some answers changed and others loose. It returns the
// best certainty that may hold, or 0, and the questions that it looked at.
func (s *search) try(changed []*kb.Answer, loose func(term.Value) bool) (cf float64, read []term.Value) {
	m := s.session.Memory.Fork()
	answers := slices.Clone(m.Answers())
	for _, a := range changed {
		m.Retract(kb.Fact{Pred: a.Pred, Row: append(m.Terms.Args(a.Atom), term.Variable(0))}, func(kb.Stated) bool { return true })
		answers = append(slices.DeleteFunc(answers, func(old *kb.Answer) bool { return old.Atom == a.Atom }), a)
	}
	if len(changed) > 0 {
		m.SetAnswers(answers)
	}
	e := backward.New(m, s.session.Planner())
	e.Begin(s.session.Budget)
	if loose != nil {
		e.Loose = func(atom term.Value) bool {
			read = append(read, atom)
			return loose(atom)
		}
	}
	found, err := e.Answers(s.query, backward.Holding)
	s.work += 50 + len(m.Base.Rules) + len(answers) + 10*len(read)
	for _, a := range found {
		cf = max(cf, a.Grade.Hi)
	}
	if err != nil {
		cf = 0
	}
	return cf, read
}

func among(questions []term.Value) func(term.Value) bool {
	set := make(map[term.Value]bool, len(questions))
	for _, q := range questions {
		set[q] = true
	}
	return func(q term.Value) bool { return set[q] }
}

func (s *search) mayHold(changed []*kb.Answer, loose []term.Value) bool {
	cf, _ := s.try(changed, among(loose))
	return cf > 0
}

// shrink returns a part of spare that suffices together with kept, and from which nothing can be dropped (QuickXplain).
func (s *search) shrink(kept, spare []term.Value) []term.Value {
	if len(kept) > 0 && s.mayHold(nil, kept) {
		return nil
	}
	if len(spare) == 1 || s.spent() {
		return spare
	}
	front, back := spare[:len(spare)/2], spare[len(spare)/2:]
	back = s.shrink(slices.Concat(kept, front), back)
	return slices.Concat(s.shrink(slices.Concat(kept, back), front), back)
}

// extend adds one question to each set in every way that could help: a
// question that the evaluation did not even look at cannot change its outcome.
func (s *search) extend(sets [][]term.Value) (larger [][]term.Value, found *Remedy) {
	seen := map[string]bool{}
	for _, set := range sets {
		_, read := s.try(nil, among(set))
		for _, q := range read {
			next := append(slices.Clip(set), q)
			key := fmt.Sprint(slices.Sorted(slices.Values(next)))
			if slices.Contains(set, q) || seen[key] {
				continue
			}
			if seen[key] = true; s.spent() {
				return nil, nil
			}
			if s.mayHold(nil, next) {
				if found = s.assign(nil, next); found != nil {
					return nil, found
				}
			}
			larger = append(larger, next)
		}
	}
	return larger, nil
}

// assign tries values for the loose questions, one question at a time.
func (s *search) assign(changed []*kb.Answer, loose []term.Value) *Remedy {
	if len(loose) == 0 {
		if cf, _ := s.try(changed, nil); cf > 0 {
			return &Remedy{Answers: changed, CF: cf}
		}
		return nil
	}
	for _, a := range s.alternatives(loose[0]) {
		if s.spent() {
			break
		}
		more := append(slices.Clip(changed), a)
		if len(loose) == 1 || s.mayHold(more, loose[1:]) {
			if found := s.assign(more, loose[1:]); found != nil {
				return found
			}
		}
	}
	return nil
}
