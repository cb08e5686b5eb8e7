package repl

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"example.com/forwhy"
	"example.com/forwhy/lang"
)

// A consultation is the little that the front end knows of one; the session has the answers.
type consultation struct {
	stage  stage
	asking *forwhy.Question // nil at the forwhy> prompt
	// revising says that asking has been answered before.
	revising bool
	// moved says that a command has made asking the wrong question to ask.
	moved   bool
	stopped bool
	climb   climb
}

type stage uint8

const (
	unstarted stage = iota
	unfinished
	finished
)

// replyMargin sets what is said about a question under its text.
const replyMargin = 3

func (s *shell) consult(c call) (result, error) {
	if len(s.session.KnowledgeBase().Files()) == 0 && !s.session.KnowledgeBase().HasGoal() && c.text == "" {
		return result{}, errors.New("there is nothing to consult: name a file, or one of the examples, such as @bacteremia")
	}
	if c.text != "" {
		update, err := s.session.Tell(s.work(), c.text)
		if err != nil {
			return result{}, err
		}
		s.warn(update.Warnings)
	}
	if c.batch {
		return s.findings(false)
	}
	if s.stage == finished {
		s.session.Restart()
		s.stage = unstarted
	}
	return s.interview()
}

// interview asks whatever is still needed, and then reports.
func (s *shell) interview() (result, error) {
	s.stopped = false
	for !s.stopped {
		q, err := s.session.Next(s.work())
		if err != nil {
			return result{}, err
		}
		if q == nil {
			s.stage = finished
			break
		}
		if s.stage == unstarted {
			s.dialogue.linef("%sType ? for help, why to see what a question is for.", titleOf(s.session.KnowledgeBase()))
			s.dialogue.gap()
		}
		s.stage = unfinished
		if err := s.pose(q, false, func(r forwhy.Reply) error { return s.session.Answer(q, r) }); err != nil {
			return result{}, err
		}
	}
	s.dialogue.gap()
	return s.findings(s.stopped)
}

// pose asks a question until record takes a reply, or a command moves on to something else.
func (s *shell) pose(q *forwhy.Question, revising bool, record func(forwhy.Reply) error) error {
	outer, outerRevising := s.asking, s.revising
	s.asking, s.revising, s.moved, s.climb = q, revising, false, climb{}
	defer func() { s.asking, s.revising, s.climb = outer, outerRevising, climb{} }()
	writeQuestion(s.dialogue, q)
	for !s.moved {
		line, err := s.read(answerPrompt)
		switch {
		case errors.Is(err, io.EOF) && s.interactive:
			return errLeft
		case errors.Is(err, io.EOF):
			return fmt.Errorf("the input ended at question %d, so %w; --batch takes what is unanswered as unknown", q.Number, errLeft)
		case errors.Is(err, errInterrupted) && s.interactive && (!s.oneShot || s.dialogue == s.out):
			return errPaused
		case err != nil:
			return err
		}
		s.echo(answerPrompt, line)
		if command, rest := classifyReply(q, line); command != nil {
			if err := s.interject(command, rest); err != nil {
				return err
			}
		} else if revising && strings.TrimSpace(line) == "" || s.reply(q, line, record) {
			break
		}
	}
	return nil
}

// reply records an answer, or explains why it cannot, and reports which.
func (s *shell) reply(q *forwhy.Question, line string, record func(forwhy.Reply) error) bool {
	line = strings.TrimSpace(line)
	r, err := q.Parse(line)
	word, forced := strings.CutPrefix(line, ":")
	if name, _ := cutVerb(word); forced && name != "" && !strings.EqualFold(word, "unknown") && !q.IsValue(line) {
		err = fmt.Errorf("there is no command %s", name) // and it must not pass for a text
	}
	if err == nil {
		err = record(r)
	}
	s.dialogue.indented(replyMargin, func() {
		if err != nil {
			s.dialogue.linef("%s", red(sentence(err.Error())))
			if near, ok := lang.Nearest(word, verbsAt(atQuestion)); ok && !strings.Contains(err.Error(), "Did you mean") {
				s.dialogue.linef("For the command, type %s.", near)
			}
		} else if place, err := strconv.Atoi(line); err == nil && 1 <= place && place <= len(q.Choices) && !slices.Contains(q.Choices, line) {
			s.dialogue.linef("%s", faint("That is "+q.Choices[place-1]+"."))
		}
	})
	return err == nil
}

// sentence gives a message a capital and a full stop.
func sentence(text string) string {
	if strings.HasSuffix(text, ".") || strings.HasSuffix(text, "?") {
		return text
	}
	return capital(text) + "."
}

func capital(text string) string {
	if text == "" || text[0] < 'a' || text[0] > 'z' {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// interject runs a command at a question. Its result is part of the dialogue,
// and its failure is no reason to give up the consultation.
func (s *shell) interject(command *Command, rest string) error {
	c, err := s.parseCall(command, rest)
	if command.where&atQuestion == 0 {
		err = fmt.Errorf("%s cannot be used at a question; type stop first", command.Name)
	}
	var r result
	if err == nil {
		r, err = c.run(s, c)
	}
	switch {
	case errors.Is(err, errPaused), err != nil && s.over():
		return err
	case s.quitting:
		return errLeft
	case err != nil:
		s.errs.indented(replyMargin, func() { s.fail(err, false) })
		s.rearm()
	default:
		s.dialogue.indented(replyMargin, func() { s.show(s.dialogue, r, c.json && !s.defaults.json) })
	}
	// After anything but a word about the question itself, it may have scrolled out of mind.
	if err == nil && !s.moved && command.Name != "why" {
		writeQuestion(s.dialogue, s.asking)
	}
	return nil
}

// longestChoices is the most columns that choices may take on a question's own line.
const longestChoices = 80

func writeQuestion(p *printer, q *forwhy.Question) {
	hint := strings.Join(q.Choices, ", ")
	listed := cells(hint) > longestChoices
	switch {
	case listed && q.Type == forwhy.TypeAnyOf:
		hint = "any of these, or none"
	case listed:
		hint = "one of these"
	case q.Type == forwhy.TypeAnyOf:
		hint = "any of " + hint + "; or none"
	case hint == "":
		hint = q.Expects
	}
	p.linef("%d. %s  %s", q.Number, bold(q.Text), faint("["+hint+"]"))
	if listed {
		p.indented(replyMargin, func() { writeChoices(p, q) })
	}
}

func writeChoices(p *printer, q *forwhy.Question) {
	var rows [][]span
	for i, choice := range q.Choices {
		rows = append(rows, []span{faint(strconv.Itoa(i + 1)), plain(choice)})
	}
	p.indented(2, func() { p.table(rows) })
}
