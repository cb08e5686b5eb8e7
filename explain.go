package forwhy

import (
	"cmp"
	"context"
	"math"
	"slices"

	"example.com/forwhy/explain"
	"example.com/forwhy/inference/backward"
	"example.com/forwhy/inference/how"
	"example.com/forwhy/inference/whynot"
	"example.com/forwhy/kb"
	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

// A Proof is the answer to How, WhyNot or WhatIf: a graph of steps, each with its
// certainty and its grounds. Its Write method writes it in any Format, and Verify checks it.
type Proof = explain.Proof

// A Step is one claim of a Proof.
type Step = explain.Step

// A Style says how to draw a Proof.
type Style = explain.Style

// A Format is a way to write a Proof.
type Format = explain.Format

// The formats.
const (
	FormatText    = explain.Text
	FormatJSON    = explain.JSON
	FormatDOT     = explain.DOT
	FormatMermaid = explain.Mermaid
	FormatHTML    = explain.HTML
)

// maxRoots is the most answers to one query that are each given a proof.
const maxRoots = 20

// How proves each answer to a query. If there is none, it explains that instead.
func (s *Session) How(ctx context.Context, query string) (*Proof, error) {
	p, _, err := s.prove(ctx, "how", query)
	return p, err
}

// WhyNot explains why a query does not hold: for each rule that could have
// concluded it the nearest miss, and the fewest changed answers that would make it hold.
func (s *Session) WhyNot(ctx context.Context, query string) (*Proof, error) {
	p, q, err := s.prove(ctx, "whynot", query)
	if err != nil || p.Holds {
		return p, err
	}
	if remedy := whynot.FewestChanges(s.evaluator, q); remedy != nil {
		p.Remedy = s.remedy(remedy)
	}
	if err := s.evaluator.Budget.Err(); err != nil {
		return nil, err
	}
	return p, nil
}

func (s *Session) prove(ctx context.Context, verb, query string) (*Proof, *kb.Rule, error) {
	q, warnings, err := s.query(query)
	if err != nil {
		return nil, nil, err
	}
	b, err := s.begin(ctx)
	if err != nil {
		return nil, nil, err
	}
	answers, err := s.evaluator.Answers(q, backward.Holding)
	if err != nil {
		return nil, nil, s.report(err)
	}
	s.sortAnswers(answers)
	p := &Proof{Verb: verb, Query: query, Holds: len(answers) > 0, More: max(len(answers)-maxRoots, 0), Warnings: warnings}
	builder := how.New(s.evaluator, s.words())
	for _, a := range answers[:len(answers)-p.More] {
		p.Roots = append(p.Roots, builder.Answer(q, a))
	}
	if !p.Holds {
		p.Roots = []int{builder.Failure(q)}
	}
	if p.Steps = builder.Steps(); b.Stopped() {
		return nil, nil, b.Err()
	}
	if err := builder.Err(); err != nil {
		return nil, nil, s.report(err)
	}
	p.Given = s.given(p)
	return p, q, nil
}

// given returns what the session has added to its files, for a finished proof to carry.
func (s *Session) given(p *Proof) *explain.Given {
	terms, g := s.memory.Terms, new(explain.Given)
	if today := terms.Format(s.memory.Today); explain.ReadsToday(s.memory.Base) || p.Mentions("today") || p.Mentions(today) {
		g.Today = today
	}
	for _, text := range s.amended.withdrawn {
		g.Amendments = append(g.Amendments, explain.Amendment{Statement: text, Retracted: true})
	}
	for _, statement := range s.amended.told {
		g.Amendments = append(g.Amendments, explain.Amendment{Statement: lang.FormatStatement(statement)})
	}
	for _, e := range s.amended.edits {
		a := explain.Amendment{Statement: lang.FormatStatement(e.statement), Fact: true, Retracted: e.retract, BothWays: e.anySign}
		facts, _, _ := s.memory.ReadFacts(e.statement.Claim)
		if len(facts) > 0 && slices.Contains(facts[0].Row, term.Sole) && len(e.row) == len(facts[0].Row) && !slices.Contains(e.row, term.Sole) {
			a.About = terms.Format(terms.Compound(facts[0].Pred.Symbol, e.row[:len(e.row)-1]...))
		}
		g.Amendments = append(g.Amendments, a)
	}
	for _, e := range s.interview.Entries() {
		reply := explain.Reply{Key: terms.Format(e.Answer.Atom), Unknown: e.Answer.Unknown, Parked: e.Parked}
		for _, w := range e.Answer.Values {
			reply.Values = append(reply.Values, explain.Weighted{Value: terms.Format(w.Value), CF: w.CF})
		}
		g.Answers = append(g.Answers, reply)
	}
	for _, name := range s.memory.Made() {
		g.Made = append(g.Made, terms.Text(name))
	}
	return g
}

func (s *Session) remedy(found *whynot.Remedy) *explain.Remedy {
	r := &explain.Remedy{Edits: []explain.Edit{}, CF: certainty.Round(found.CF), Exhaustive: found.Exhaustive}
	for _, a := range found.Answers {
		e := explain.Edit{Key: s.memory.Terms.Format(a.Atom), Text: s.words().Subject(a.Pred, a.Atom), To: "unknown"}
		if !a.Unknown {
			e.To = s.spellAnswer(a.Pred.Param, a.Values)
		}
		given := s.memory.Given(a.Pred, a.Atom)
		var now []kb.Weighted
		for _, g := range given.Values {
			now = append(now, g.Weighted)
		}
		if given.Answer != nil {
			e.Answer, e.From = given.Answer.Number, "unknown"
		}
		if len(now) > 0 || given.Closed {
			e.From = s.spellAnswer(a.Pred.Param, now)
		}
		r.Edits = append(r.Edits, e)
	}
	// Answers in the order given, then the rest.
	slices.SortStableFunc(r.Edits, func(a, b explain.Edit) int { return cmp.Or(a.Answer, math.MaxInt32) - cmp.Or(b.Answer, math.MaxInt32) })
	return r
}

func (s *Session) contradiction(fault *backward.Fault) error {
	builder := how.New(s.evaluator, s.words())
	p := &Proof{Verb: "how", Query: s.words().Claim(fault.Pred, fault.Atom, term.None), Roots: builder.Contradiction(fault)}
	p.Steps = builder.Steps()
	return &Contradiction{Message: fault.Message, Proof: p}
}

// A Reason is one level of the answer to "why do you ask?". Its String lays it out for reading.
type Reason struct {
	explain.Reason
	// Rule is the rule that is being tried. It is the zero RuleInfo at the goal.
	Rule RuleInfo `json:"rule,omitzero"`
}

// Why says what a question is for: first the rule that asks it, then the rule
// that wants that rule's conclusion, and so on up to the goal.
func (s *Session) Why(ctx context.Context, q *Question) ([]Reason, error) {
	asked, current := q.asked, q.memory == s.memory
	if q.Number <= len(s.interview.Entries()) {
		// An earlier question is explained by what was known when it was asked.
		s = s.fork()
		s.interview.Rewind(q.Number - 1)
	}
	b, err := s.begin(ctx)
	if err != nil {
		return nil, err
	}
	if !current || len(asked.Stack) == 0 {
		if asked, _ = s.interview.Next(b); asked == nil || asked.Atom != q.asked.Atom {
			return []Reason{{Reason: explain.Reason{Finding: "nothing by it now", Effect: "It was asked before the rules changed."}}}, b.Err()
		}
	}
	open := s.interview.Evaluator()
	open.Begin(b)
	builder := how.New(s.evaluator, s.words())
	var reasons []Reason
	for _, level := range slices.Backward(asked.Stack) {
		reason := Reason{Reason: builder.Reason(open, level)}
		if level.Rule.Source != nil {
			reason.Rule = s.ruleInfo(s.siblings(level.Rule))
		}
		reasons = append(reasons, reason)
	}
	return reasons, b.Err()
}
