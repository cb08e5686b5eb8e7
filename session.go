package forwhy

import (
	"context"
	"errors"
	"time"

	"example.com/forwhy/explain"
	"example.com/forwhy/inference/backward"
	"example.com/forwhy/inference/budget"
	"example.com/forwhy/inference/consult"
	"example.com/forwhy/inference/forward"
	"example.com/forwhy/kb"
	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

// A Session is one user's view of a knowledge base: the facts and rules told to
// it, and the answers given. It must not be used by two goroutines at once.
// A method that returns an error has changed nothing.
type Session struct {
	known   *KnowledgeBase
	amended amendments
	today   term.Value // the day that the session started, or the one that was set

	memory    *kb.Memory
	evaluator *backward.Evaluator
	forward   *forward.Engine
	interview *consult.Interview

	settings
	unwatchable []string // names with too much above them to report the consequences of a change
}

// NewSession starts a session. Its date, which rules read as today, is fixed now.
func (k *KnowledgeBase) NewSession() *Session {
	today, _ := term.Date(time.Now())
	s := &Session{today: today, settings: settings{memoryLimit: DefaultMemoryLimit}}
	s.start(k, kb.NewMemory(k.base, today))
	return s
}

func (s *Session) start(k *KnowledgeBase, m *kb.Memory) {
	s.known, s.memory = k, m
	s.evaluator, s.interview = backward.New(m, k.planner), consult.New(m, k.planner)
	s.forward, s.unwatchable = nil, nil
}

// fork returns a session to try changes in, and to drop before s changes again.
func (s *Session) fork() *Session {
	f := &Session{amended: s.amended.clone(), today: s.today, settings: settings{memoryLimit: s.memoryLimit}}
	f.start(s.known, s.memory.Fork())
	f.interview = s.interview.Fork(f.memory)
	return f
}

// KnowledgeBase returns the session's knowledge, with the files loaded and the rules told since it started.
func (s *Session) KnowledgeBase() *KnowledgeBase { return s.known }

// SetToday sets the date that rules read as today. It reports false for a year outside 1 to 9999.
func (s *Session) SetToday(day time.Time) bool {
	today, ok := term.Date(day)
	if ok {
		s.today = today
		s.memory.SetToday(today)
	}
	return ok
}

// Load adds files to the session's knowledge. One that is loaded already is read again, with those that it includes.
// What was told and answered is kept. It returns the warnings that are new.
func (s *Session) Load(paths ...string) (Diagnostics, error) {
	return s.rebuild(s.known.library.with(paths), s.amended)
}

// Reload reads all the files again. What was told is kept, and so are the
// answers that still fit their questions. It returns the warnings that are new.
func (s *Session) Reload() (Diagnostics, error) {
	return s.rebuild(s.known.library.unread(), s.amended)
}

// Reset forgets all that was told, retracted and answered. The files stay loaded.
func (s *Session) Reset() error {
	k, err := compile(s.known.library.with(nil), nil, s.memory)
	if err == nil {
		s.amended = amendments{}
		s.start(k, kb.NewMemory(k.base, s.today))
	}
	return err
}

// rebuild compiles the knowledge anew, and carries the told facts and the answers over to it.
func (s *Session) rebuild(lib *library, amended amendments) (Diagnostics, error) {
	k, err := compile(lib, &amended, s.memory)
	if err != nil {
		return nil, err
	}
	m := kb.NewMemory(k.base, s.today)
	for _, name := range s.memory.Made() {
		m.KeepMade(name)
	}
	for _, e := range amended.edits {
		e.replay(m)
	}
	if problems := m.Census().Problems; problems.HasErrors() {
		return nil, problems
	}
	warnings := newWarnings(s.known.Warnings(), k.Warnings())
	earlier := s.interview
	s.amended = amended
	s.start(k, m)
	s.interview.Adopt(earlier)
	return warnings, nil
}

func newWarnings(before, after Diagnostics) Diagnostics {
	seen := map[string]bool{}
	for _, d := range before {
		seen[d.Pos.Place()+d.Message] = true
	}
	var fresh Diagnostics
	for _, d := range after {
		if !seen[d.Pos.Place()+d.Message] {
			fresh = append(fresh, d)
		}
	}
	return fresh
}

// begin starts a piece of work under ctx, and readies the evaluator for it.
func (s *Session) begin(ctx context.Context) (*budget.Budget, error) {
	b := budget.New(ctx, s.memoryLimit)
	return b, s.beginWith(b)
}

func (s *Session) beginWith(b *budget.Budget) error {
	if s.interview.HasParked() {
		// Answers set aside by a change count again once their questions come up.
		if _, err := s.interview.Next(b); err != nil && b.Stopped() {
			return err
		}
	}
	if s.forward == nil {
		s.forward = forward.New(s.evaluator)
		s.forward.Progress = s.reportProgress
	}
	s.evaluator.Trace, s.evaluator.Stored = nil, s.forward.Tables
	s.evaluator.Begin(b)
	s.forward.Direction = forward.Either
	s.forward.Begin(b)
	return b.Err()
}

// words words things as they stand in the session now.
func (s *Session) words() explain.Words {
	return explain.Words{Memory: s.memory, Param: s.evaluator.Shown}
}

// report turns an engine's error into one of this package's.
func (s *Session) report(err error) error {
	fault, ok := errors.AsType[*backward.Fault](err)
	switch {
	case !ok:
		return err
	case fault.Kind == backward.Contradiction:
		return s.contradiction(fault)
	case fault.Cause != nil:
		return &functionError{Diagnostics{fault.Diagnostic()}, fault.Cause}
	}
	return Diagnostics{fault.Diagnostic()}
}

// A functionError is the Diagnostics of a registered function, and also the error that it returned.
type functionError struct {
	Diagnostics
	cause error
}

func (e *functionError) Unwrap() []error { return []error{e.Diagnostics, e.cause} }

// input names the text of a query or a told statement in messages and proofs.
func input(text string) (*lang.Source, error) { return lang.Decode("input", []byte(text)) }
