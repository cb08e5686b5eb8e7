package forwhy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/forwhy/explain"
	"example.com/forwhy/inference/backward"
	"example.com/forwhy/inference/forward"
	"example.com/forwhy/kb"
	"example.com/forwhy/lang/term"
)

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

// traceForward makes the forward engine work from scratch and keep its steps. The function returned reports them, round by round.
func (s *Session) traceForward() (finish func()) {
	if s.trace == nil {
		return func() {}
	}
	var events []forward.Event
	s.forward.Forget()
	s.forward.Trace = func(e forward.Event) { events = append(events, e) }
	return func() {
		s.forward.Trace = nil
		terms, words := s.memory.Terms, explain.Words{Memory: s.memory}
		slices.SortStableFunc(events, func(a, b forward.Event) int {
			return cmp.Or(a.Round-b.Round, a.Rule.ID-b.Rule.ID, terms.Compare(a.Atom, b.Atom))
		})
		const whenCutShort = 1000 // a derivation that reached a limit has made millions of steps, and its start tells the most
		if s.evaluator.Budget.Stopped() {
			events = events[:min(len(events), whenCutShort)]
		}
		for i, e := range events {
			if i == 0 || e.Round != events[i-1].Round {
				s.trace(fmt.Sprintf("round %d", e.Round))
			}
			s.trace("  " + words.Term(e.Atom) + withCF(e.CF) + " by " + e.Rule.Label() + unifier(words, e.Rule, e.Bindings))
		}
	}
}

func withCF(cf float64) string {
	if cf == 1 {
		return ""
	}
	return " cf " + explain.Certainty(cf)
}

func traceLine(words explain.Words, e backward.Event) string {
	goal := words.Term(e.Atom)
	switch e.Kind {
	case backward.Call:
		return "goal " + goal
	case backward.Try:
		return "try " + e.Rule.Citation() + unifier(words, e.Rule, e.Bindings)
	case backward.Succeed:
		return "success: " + words.Claim(e.Pred, e.Atom, e.Value) + withCF(e.CF) + " by " + e.Rule.Label() + unifier(words, e.Rule, e.Bindings)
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
		if name := r.Vars[slot]; !name.Hidden && name.Name != "_" && !v.IsVariable() && v != term.None {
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
