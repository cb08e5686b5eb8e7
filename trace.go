package forwhy

import (
	"fmt"
	"strings"

	"example.com/forwhy/explain"
	"example.com/forwhy/inference/backward"
	"example.com/forwhy/kb"
	"example.com/forwhy/lang/term"
)

// SetTrace has each step of Ask and Findings reported as a line of text, or stops that if report is nil.
func (s *Session) SetTrace(report func(line string)) { s.trace = report }

// startTrace makes the evaluator report its steps, and work from scratch so that there are some to see.
func (s *Session) startTrace() {
	if s.trace == nil {
		return
	}
	const deepest = 40 // beyond this, indenting no further keeps the lines readable
	words := explain.Words{Memory: s.memory, Name: func(slot int) string { return fmt.Sprintf("?_%d", slot+1) }}
	s.evaluator.Forget()
	s.evaluator.Trace = func(e backward.Event) {
		s.trace(strings.Repeat("  ", min(e.Depth, deepest)) + traceLine(words, e))
	}
}

func traceLine(words explain.Words, e backward.Event) string {
	goal := words.Term(e.Atom)
	switch e.Kind {
	case backward.Call:
		return "goal " + goal
	case backward.Try:
		return "try " + e.Rule.Citation() + unifier(words, e.Rule, e.Bindings)
	case backward.Succeed:
		text := "success: " + words.Claim(e.Pred, e.Atom, e.Value)
		if e.CF != 1 {
			text += " cf " + explain.Certainty(e.CF)
		}
		return text + " by " + e.Rule.Label() + unifier(words, e.Rule, e.Bindings)
	case backward.Fail:
		return "failure: " + e.Rule.Label() + " does not apply"
	case backward.Wait:
		return "goal " + goal + " is recursive: its answers are used as they come"
	case backward.Recall:
		return "goal " + goal + ": " + howMany(e.Answers, "answer") + ", found earlier"
	case backward.Lookup:
		return "goal " + goal + ": " + howMany(e.Answers, "fact")
	}
	return "done " + goal + ": " + howMany(e.Answers, "answer")
}

// unifier spells what is bound of a rule's own variables.
func unifier(words explain.Words, r *kb.Rule, bindings []term.Value) string {
	var pairs []string
	for slot, v := range bindings {
		if name := r.Vars[slot]; !name.Hidden && name.Name != "_" && !v.IsVariable() {
			pairs = append(pairs, name.Name+" = "+words.Term(v))
		}
	}
	if len(pairs) == 0 {
		return ""
	}
	return " with {" + strings.Join(pairs, ", ") + "}"
}

func howMany(n int, noun string) string {
	switch n {
	case 0:
		return "no " + noun + "s"
	case 1:
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
