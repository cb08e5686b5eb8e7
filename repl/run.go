package repl

import (
	"errors"
	"fmt"
	"os"

	"example.com/forwhy"
	"example.com/forwhy/lang"
)

// A Console is where the program is run.
type Console struct {
	In, Out, Err *os.File
	// Interrupts delivers Ctrl-C. Exit ends the program, when work goes on in spite of that.
	Interrupts <-chan os.Signal
	Exit       func(Status)
}

// An Invocation is a command line.
type Invocation struct {
	// Verb is one of Verbs, or nil to open the prompt.
	Verb     *Command
	Files    []string
	Text     string
	Settings []Setting
}

// Run loads the files, and then runs the verb or opens the prompt.
func (con Console) Run(inv Invocation) Status {
	s := newShell(con)
	s.start(inv)
	return s.close()
}

// Refuse reports a command line that could not be read.
func (con Console) Refuse(err error, asJSON bool) Status {
	s := newShell(con)
	s.fail(err, asJSON)
	return s.close()
}

func (s *shell) start(inv Invocation) {
	if inv.Verb == nil {
		defaults := call{Command: &Command{Name: "forwhy", where: onCommandLine}}
		if err := defaults.apply(inv.Settings); err != nil {
			s.fail(err, defaults.json)
			return
		}
		s.defaults, s.limits = defaults.options, defaults.limits
		if err := s.open(inv.Files); err != nil {
			s.fail(withVerbHint(err, inv.Files), s.defaults.json)
			return
		}
		s.greet()
		s.converse()
		return
	}
	c := call{Command: inv.Verb, text: inv.Text}
	err := c.apply(inv.Settings)
	if err == nil && c.needsText() && c.text == "" {
		err = fmt.Errorf("%s needs -q %s, as in: forwhy %[1]s FILE -q '%[3]s'", c.Name, c.Text, c.Example)
	}
	if s.limits, s.defaults.limits = c.limits, c.limits; err == nil {
		err = s.open(inv.Files)
	}
	if err != nil {
		s.fail(err, c.json)
		return
	}
	s.oneShot = true
	err = s.execute(c)
	// A consultation is worth staying for, if only to take back the answer that led to an error.
	begun := err == nil || errors.Is(err, errPaused) || s.stage != unstarted && len(s.session.Answers()) > 0
	if c.Name == "consult" && !c.batch && !c.json && begun && !s.over() {
		s.oneShot, s.surplus = false, !s.interactive && s.stage == finished
		s.converse()
	}
}

// open starts the session. Loading cannot be cancelled, so an interrupt leaves it behind.
func (s *shell) open(files []string) error {
	var known *forwhy.KnowledgeBase
	loaded := make(chan error, 1)
	go func() {
		var err error
		known, err = forwhy.Load(files...)
		loaded <- err
	}()
	ctx := s.work()
	select {
	case <-ctx.Done():
		if s.ctx.Err() == nil {
			return &forwhy.LimitError{Reason: "the time limit was reached", Doing: "while loading"}
		}
		return errInterrupted
	case err := <-loaded:
		if err == nil {
			s.warn(known.Warnings())
			s.session = known.NewSession()
			s.session.SetProgress(s.screen.progress.report)
		}
		return err
	}
}

// withVerbHint explains a first argument that is no file but looks like a verb.
func withVerbHint(err error, files []string) error {
	if len(files) == 0 {
		return err
	}
	first := files[0]
	if _, missing := os.Stat(first); missing == nil {
		return err
	}
	if lookup(first) != nil {
		return fmt.Errorf("%s is a command of the prompt, which forwhy FILE opens", first)
	}
	if near, ok := lang.Nearest(first, verbsAt(onCommandLine)); ok {
		return fmt.Errorf("there is no verb or file %s; did you mean %s?", first, near)
	}
	return err
}
