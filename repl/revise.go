package repl

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"example.com/forwhy"
)

func (s *shell) review(call) (result, error) {
	answers := s.session.Answers()
	return result{value: map[string]any{"answers": answers}, text: func(p *printer) {
		var rows [][]span
		for _, a := range answers {
			row := []span{plain(fmt.Sprintf("%d. %s", a.Question.Number, a.Question.Text)), bold(a.Reply)}
			if a.SetAside {
				row = append(row, faint("(not in use now)"))
			}
			rows = append(rows, row)
		}
		if p.table(rows); len(rows) == 0 {
			p.linef("Nothing has been answered.")
		}
	}}, nil
}

func (s *shell) back(call) (result, error) {
	switch {
	case s.revising:
		s.moved = true
		return note("The answer stays as it was."), nil
	case !s.session.Back():
		return note("There is no answer to take back."), nil
	}
	return s.resume()
}

// resume goes on after the answers have changed. At a question, the interview that is under way will.
func (s *shell) resume() (result, error) {
	if s.asking != nil {
		s.moved = true
		return result{}, nil
	}
	s.stage = unfinished
	return s.interview()
}

func (s *shell) change(c call) (result, error) {
	number, typed, _ := strings.Cut(c.argument(), " ")
	earlier, err := s.answerNumbered(number)
	if err != nil {
		return result{}, err
	}
	q := earlier.Question
	record := func(r forwhy.Reply) error { return s.session.Change(q.Number, r) }
	if s.stopped = false; typed != "" {
		var r forwhy.Reply
		if r, err = q.Parse(typed); err == nil {
			err = record(r)
		}
	} else {
		s.dialogue.linef("%s", faint("The answer was "+earlier.Reply+". An empty line keeps it."))
		err = s.pose(q, true, record)
	}
	switch {
	case err != nil:
		return result{}, err
	case s.stopped && s.asking == nil:
		return s.findings(s.stage != finished)
	}
	return s.resume()
}

func (s *shell) answerNumbered(text string) (forwhy.Exchange, error) {
	answers := s.session.Answers()
	switch n, err := strconv.Atoi(text); {
	case len(answers) == 0:
		return forwhy.Exchange{}, errors.New("nothing has been answered")
	case err != nil || n < 1 || n > len(answers):
		return forwhy.Exchange{}, fmt.Errorf("there is no answer %s; the last is %d, and review lists them", text, len(answers))
	default:
		return answers[n-1], nil
	}
}

func (s *shell) stop(call) (result, error) {
	s.stopped, s.moved = true, true
	return result{}, nil
}
