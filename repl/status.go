package repl

import (
	"context"
	"errors"

	"example.com/forwhy"
	"example.com/forwhy/explain"
)

// A Status is the program's exit status. A greater one is worse.
type Status int

// The statuses.
const (
	Answered Status = iota // yes or no alike
	Faulty                 // a case failed
	BadInput               // a contradiction included
	Limited                // a limit was reached, or the work was interrupted
)

var (
	errInterrupted = errors.New("interrupted")
	errPaused      = errors.New("the consultation is paused; type consult to go on")
	errLeft        = errors.New("the consultation was left unfinished")
)

func statusOf(err error) Status {
	if _, limit := errors.AsType[*forwhy.LimitError](err); limit || errors.Is(err, errInterrupted) || errors.Is(err, errPaused) {
		return Limited
	}
	return BadInput
}

// A failure is an error as --json prints it.
type failure struct {
	Error string        `json:"error"`
	Proof *forwhy.Proof `json:"proof,omitempty"`
}

// fail reports an error, also as a JSON value if one is expected.
func (s *shell) fail(err error, asJSON bool) {
	report := failure{Error: err.Error()}
	switch {
	case errors.Is(err, errLeft) && s.quitting: // as was asked
	case errors.Is(err, context.Canceled) && s.interactive:
		s.errs.linef("") // the terminal has echoed ^C
		fallthrough
	default:
		s.status = max(s.status, statusOf(err))
		s.errs.linef("%s", err)
	}
	if c, ok := errors.AsType[*forwhy.Contradiction](err); ok && c.Proof != nil {
		report.Proof = c.Proof
		s.errs.proof(c.Proof, explain.Style{})
	}
	if asJSON {
		s.out.json(report)
	}
}

func (s *shell) warn(warnings forwhy.Diagnostics) {
	if len(warnings) > 0 {
		s.errs.linef("%s", warnings)
	}
}
