package repl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"example.com/forwhy"
	"example.com/forwhy/lang"
)

// A shell is one run of the program.
type shell struct {
	session  *forwhy.Session
	defaults options
	status   Status
	oneShot  bool // the command that is running is the program's only one
	surplus  bool // piped lines that follow may be answers which the consultation did not need
	tracing  bool
	limits   limits // of the command that is running
	endWork  context.CancelFunc
	consultation

	console     Console
	interactive bool  // a person is typing
	input       input // opened by the first read
	quitting    bool
	exhausted   bool // there is no more input

	screen    *screen
	out, errs *printer
	dialogue  *printer // for questions and echoes, which --json keeps off standard output

	interruption
}

const (
	commandPrompt      = "forwhy> "
	continuationPrompt = "   ...> "
	answerPrompt       = "> "
)

func newShell(con Console) *shell {
	s := &shell{console: con, interactive: isTerminal(con.In), screen: newScreen()}
	s.out, s.errs = s.screen.printer(con.Out), s.screen.printer(con.Err)
	if takesEscapes(con.Err) {
		s.screen.progress.file = con.Err
	}
	s.directDialogue(false)
	s.watch(con)
	return s
}

func (s *shell) over() bool {
	return s.quitting || s.exhausted || s.screen.err != nil || !s.interactive && s.ctx.Err() != nil
}

func (s *shell) close() Status {
	if s.screen.flush(); s.screen.err != nil {
		_, _ = fmt.Fprintln(s.console.Err, s.screen.err) // there is nowhere else to say so
		s.status = max(s.status, BadInput)
	}
	if s.input != nil {
		s.input.close()
	}
	close(s.closed)
	return s.status
}

// directDialogue puts questions where the person can see them and where they do not spoil a JSON value.
func (s *shell) directDialogue(asJSON bool) {
	s.dialogue = s.out
	if asJSON || s.interactive && !isTerminal(s.console.Out) {
		s.dialogue = s.errs
	}
}

func (s *shell) read(prompt string) (string, error) {
	if s.input == nil {
		s.input = s.openInput()
	}
	s.screen.flush()
	s.rearm()
	line, err := s.input.read(s.ctx, prompt)
	s.rearm()
	if err != nil && !errors.Is(err, errInterrupted) && !errors.Is(err, errLongLine) {
		s.exhausted = true
	}
	return line, err
}

// echo shows a line that was piped in, as a terminal would have.
func (s *shell) echo(prompt, line string) {
	if !s.interactive {
		s.dialogue.linef("%s", strings.TrimRight(prompt+line, " "))
	}
}

func (s *shell) greet() {
	if !s.interactive {
		return
	}
	switch known := s.session.KnowledgeBase(); {
	case len(known.Files()) == 0:
		s.dialogue.linef("Type facts and rules, examples to see what there is to load, or help.")
	case known.HasGoal():
		s.dialogue.linef("%sType consult to begin, or help.", titleOf(known))
	default:
		s.dialogue.linef("%sType ask and a query, or help.", titleOf(known))
	}
}

// titleOf is the title as a sentence to stand before another, or empty.
func titleOf(known *forwhy.KnowledgeBase) string {
	switch title := known.Title(); {
	case title == "":
		return ""
	case strings.ContainsAny(title[len(title)-1:], ".?!"):
		return title + " "
	default:
		return title + ". "
	}
}

// converse reads and runs commands until there are no more.
func (s *shell) converse() {
	for !s.over() {
		if s.interactive {
			s.status = Answered                                    // the person has seen the error, and dealt with it
			s.dialogue.filled = s.dialogue.filled || s.errs.filled // they share the terminal
			s.dialogue.gap()
			s.errs.filled = false
		}
		switch line, err := s.read(commandPrompt); {
		case err == nil:
			s.obey(line)
		case errors.Is(err, io.EOF), errors.Is(err, errInterrupted) && s.interactive:
		default:
			s.fail(err, s.defaults.json)
		}
	}
}

// obey carries out a line typed at the prompt.
func (s *shell) obey(line string) {
	if word, _ := nextWord(line); word == "" {
		return
	}
	command, rest, err := classify(line)
	if s.surplus && command == nil && !lang.Complete(line) {
		s.errs.linef("The consultation needed no more answers, so the input from %q on was not read.", line)
		s.quitting = true
		return
	}
	s.surplus = false
	c := call{options: s.defaults}
	if command != nil {
		c, err = s.parseCall(command, rest)
	}
	s.directDialogue(c.json)
	if !s.interactive {
		s.dialogue.gap()
	}
	s.echo(commandPrompt, line)
	switch {
	case command == nil && err == nil:
		c.Command = lookup("tell")
		c.text, err = s.readStatement(line)
		s.input.remember(c.text)
	case command != nil && command.Name == "change":
		number, _ := nextWord(c.text)
		s.input.remember("change " + number) // without the answer, which may be private
	default:
		s.input.remember(line)
	}
	switch {
	case err == nil:
		_ = s.execute(c) // it has been reported
	case !s.interactive || !errors.Is(err, errInterrupted):
		s.fail(err, c.json)
	}
}

func (s *shell) parseCall(command *Command, rest string) (call, error) {
	text, settings := command.cutFlags(rest)
	c := call{command, text, s.defaults}
	if c.argument() == "" {
		c.text = ""
	}
	switch err := c.apply(settings); {
	case err != nil:
		return c, err
	case c.needsText() && c.text == "":
		return c, fmt.Errorf("%s needs %s, as in: %[1]s %[3]s", c.Name, c.Text, c.Example)
	case c.Text == "" && c.text != "":
		return c, fmt.Errorf("%s takes nothing after it", c.Name)
	}
	return c, nil
}

// readStatement reads on to the full stop of a statement. With an error, it returns as much as there is.
func (s *shell) readStatement(first string) (string, error) {
	lines := []string{first}
	// No token spans lines, so the last two tell, and a long statement is not scanned over and over.
	for !lang.Complete(strings.Join(lines[max(0, len(lines)-2):], "\n")) {
		line, err := s.read(continuationPrompt)
		if errors.Is(err, io.EOF) {
			err = errors.New("the input ended in the middle of a statement, which needs a full stop")
		}
		if err != nil {
			return strings.Join(lines, "\n"), err
		}
		s.echo(continuationPrompt, line)
		if s.interactive && (strings.TrimSpace(line) == "" || lookup(strings.TrimSpace(line)) != nil) {
			s.dialogue.linef("%s", faint("A statement is being read. A full stop ends it, and Ctrl-C drops it."))
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n"), nil
}

// execute runs a command and reports its result or its error.
func (s *shell) execute(c call) error {
	s.directDialogue(c.json || c.csv)
	s.limits = c.limits
	s.session.SetWatch(!s.oneShot || c.Name != "derive") // nothing can follow a lone derive, so it need not prepare for updates
	r, err := c.run(s, c)
	if err != nil {
		s.fail(err, c.json)
		return err
	}
	s.status = max(s.status, r.status)
	s.show(s.out, r, c.json)
	return nil
}

func (s *shell) show(p *printer, r result, asJSON bool) {
	switch {
	case asJSON && r.value == nil:
		p.json(struct{}{})
	case asJSON:
		p.json(r.value)
	case r.text != nil:
		r.text(p)
	}
}

// note is the result of a command that has only a sentence to say.
func note(text string) result {
	return result{value: map[string]string{"note": text}, text: func(p *printer) { p.linef("%s", text) }}
}

func (s *shell) quit(call) (result, error) {
	s.quitting = true
	return result{}, nil
}
