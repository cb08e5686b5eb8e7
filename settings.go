package forwhy

import (
	"fmt"

	"example.com/forwhy/inference/budget"
	"example.com/forwhy/inference/forward"
	"example.com/forwhy/kb"
)

// settings say how a session works, and not what it knows.
type settings struct {
	engine      Engine
	memoryLimit uint64
	watching    bool
	trace       func(line string)
	progress    func(status string)
}

// An Engine is a direction of chaining. The answers are the same by each.
type Engine string

// The engines.
const (
	// Automatic derives a relation in full where much of it is wanted, and otherwise works back from the goal.
	Automatic Engine = "auto"
	// Forward derives in full every relation that the query rests on, except those whose rules need a caller.
	Forward Engine = "forward"
	// Backward works back from the goal, and derives nothing that it does not need.
	Backward Engine = "backward"
)

// SetEngine sets the direction in which Ask chains.
func (s *Session) SetEngine(e Engine) { s.engine = e }

func (e Engine) direction() forward.Direction {
	switch e {
	case Forward:
		return forward.Forward
	case Backward:
		return forward.Backward
	}
	return forward.Either
}

// DefaultMemoryLimit is the memory limit of a new session.
const DefaultMemoryLimit = budget.DefaultMemory

// SetMemoryLimit sets how many bytes the program's heap may grow by during one call, before that gives up with a *LimitError.
func (s *Session) SetMemoryLimit(bytes uint64) { s.memoryLimit = bytes }

// SetWatch has Tell and Retract report what newly follows and what no longer does. For that, the
// relations above the change are derived in full, if they are not too large, and then kept current.
func (s *Session) SetWatch(on bool) { s.watching = on }

// SetTrace has each step of Ask, Derive and Findings reported as a line of text, or stops that if report is nil.
func (s *Session) SetTrace(report func(line string)) { s.trace = report }

// SetProgress has a derivation say now and then, in a few words, how far it has come. A nil report stops that.
func (s *Session) SetProgress(report func(status string)) { s.progress = report }

func (s *Session) reportProgress(p *kb.Predicate, round, rows int) {
	if s.progress != nil {
		s.progress(fmt.Sprintf("deriving %s: round %d, %s", p.Name, round, howMany(rows, "fact")))
	}
}
