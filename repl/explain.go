package repl

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"example.com/forwhy"
)

func (s *shell) how(c call) (result, error) {
	if c.text == "" {
		outcome, err := s.session.Findings(s.work())
		if errors.Is(err, forwhy.ErrNoGoal) || err == nil && len(outcome.Findings) == 0 {
			err = errors.New("there is no finding to explain, so how needs a query")
		}
		if err != nil {
			return result{}, err
		}
		c.text = outcome.Findings[0].Claim
	}
	return s.prove(c, s.session.How)
}

func (s *shell) whyNot(c call) (result, error) { return s.prove(c, s.session.WhyNot) }

func (s *shell) whatIf(c call) (result, error) { return s.prove(c, s.session.WhatIf) }

func (s *shell) prove(c call, find func(context.Context, string) (*forwhy.Proof, error)) (result, error) {
	proof, err := find(s.work(), c.text)
	if err != nil {
		return result{}, err
	}
	s.warn(proof.Warnings)
	return result{value: proof, text: func(p *printer) { p.draw(proof, c.format, c.depth) }}, nil
}

// draw writes a proof as it is made, since a deep one is long. Every format but JSON makes its text harmless.
func (p *printer) draw(proof *forwhy.Proof, format forwhy.Format, depth int) {
	style := forwhy.Style{Depth: depth, Colour: p.colour}
	p.screen.keep(proof.Write(p.screen.to(p.file), cmp.Or(format, forwhy.FormatText), style))
	p.filled = true
}

// A climb is how far up why has gone from a question.
type climb struct {
	key   string
	shown int // how many levels
}

func (s *shell) why(c call) (result, error) {
	q, err := s.questionMeant(c.argument())
	if err != nil {
		return result{}, err
	}
	reasons, err := s.session.Why(s.work(), q)
	if err != nil {
		return result{}, err
	}
	if s.climb.key != q.Key {
		s.climb = climb{key: q.Key}
	}
	level := s.climb.shown
	s.climb.shown = min(level+1, len(reasons))
	aside := q != s.asking
	return result{value: map[string]any{"question": q, "why": reasons}, text: func(p *printer) {
		if level == len(reasons) {
			p.linef("That is the goal: there is nothing above it.")
			s.climb.shown = 0
			return
		}
		if aside && level == 0 {
			p.linef("About question %d: %s  %s", q.Number, q.Text, faint("(For a finding, use how.)"))
		}
		p.linef("%s", strings.TrimSuffix(reasons[level].String(), "\n"))
	}}, nil
}

// questionMeant is the question with the given number, or else the open one, or else the last.
func (s *shell) questionMeant(number string) (*forwhy.Question, error) {
	switch {
	case number != "":
		answer, err := s.answerNumbered(number)
		return answer.Question, err
	case s.asking != nil:
		return s.asking, nil
	case s.stage == unfinished:
		if q, err := s.session.Next(s.work()); q != nil || err != nil {
			return q, err
		}
	}
	answers := s.session.Answers()
	if len(answers) == 0 {
		return nil, errors.New("why explains a question, and none has been asked; for a conclusion, use how")
	}
	return answers[len(answers)-1].Question, nil
}

// ruleAsking is the rule that why last showed, or else the one that asks the open question.
func (s *shell) ruleAsking() (forwhy.RuleInfo, error) {
	reasons, err := s.session.Why(s.work(), s.asking)
	level := 0
	if s.climb.key == s.asking.Key {
		level = max(s.climb.shown-1, 0)
	}
	for ; level >= 0 && level < len(reasons); level-- {
		if rule := reasons[level].Rule; rule.Source != "" {
			return rule, nil
		}
	}
	return forwhy.RuleInfo{}, err
}
