package explain

import (
	"fmt"
	"slices"
	"strings"

	"example.com/forwhy/prob/certainty"
)

const (
	markHolds   = "✓ "
	markFalse   = "✗ "
	markUnknown = "? "
)

const noteFolded = "folded; raise --depth to see more"

// essence skips the steps that add nothing to the one beneath them.
func (p *Proof) essence(s *Step) *Step {
	for len(s.Premises) == 1 && s.repeats(&p.Steps[s.Premises[0]]) {
		s = &p.Steps[s.Premises[0]]
	}
	return s
}

func (s *Step) repeats(only *Step) bool {
	switch s.Kind {
	case And, Or:
		return true
	case Not:
		// A negation that fails is best told by what is so instead.
		return !certainty.Holds(s.CF) || only.CF == -1 && only.Kind != Or && only.Kind != And
	}
	return s.Kind == Comparison && s.Text == only.Text
}

// open returns the premises to draw beneath a step, and the note to put beside it.
func (p *Proof) open(s *Step) (premises []int, note string) {
	if len(s.Premises) != 1 {
		return s.Premises, s.source()
	}
	only := p.essence(&p.Steps[s.Premises[0]])
	restates := s.Kind == Excluded || s.Kind == Not || s.Kind == Known || s.Kind == Unless && s.CF > 0
	if !restates || len(only.Premises) > 0 || only.Kind == Comparison {
		return s.Premises, s.source()
	}
	return nil, strings.Trim(s.source()+"; "+only.source(), "; ")
}

// lists reports whether some of the step's premises may hold and others not, so that each needs a mark.
func (s *Step) lists() bool {
	return s.Kind == Miss || (s.Kind == And || s.Kind == Or) && !certainty.Holds(s.CF)
}

func markOf(cf float64) string {
	switch {
	case certainty.Holds(cf):
		return markHolds
	case certainty.False(cf):
		return markFalse
	}
	return markUnknown
}

func certaintyOf(s *Step) string {
	if s.CF == 1 || s.CF == -1 || s.CF == 0 && s.Working == "" || s.Kind == Miss {
		return ""
	}
	return ": " + Certainty(s.CF)
}

// headline is the step's text with its certainty. The parent may be nil.
func (s *Step) headline(parent *Step) string {
	single := s.Working != "" && !strings.Contains(s.Working, "; ")
	switch {
	case parent != nil && parent.Kind == Combination && s.Kind == Rule:
		return s.ruleLabel() + " gives " + choose(single, s.Working, Certainty(s.CF))
	case single:
		return s.Text + ": " + s.Working
	}
	return s.Text + certaintyOf(s)
}

// remarks are the lines that go between a step and its premises.
func (s *Step) remarks() []string {
	var remarks []string
	if strings.Contains(s.Working, "; ") {
		remarks = strings.Split(s.Working, "; ")
	}
	if s.Because != "" {
		remarks = append(remarks, "because: "+s.Because)
	}
	return remarks
}

func (s *Step) ruleLabel() string {
	switch {
	case s.Rule == "":
		return "a rule"
	case s.Table:
		return s.Rule
	}
	return "rule " + s.Rule
}

// Citation names the rule of a step.
func (s *Step) Citation() string {
	if s.Rule == "" {
		return "the rule at " + s.Place
	}
	return s.ruleLabel()
}

// source says where a step comes from.
func (s *Step) source() string {
	var parts []string
	switch {
	case s.Kind == Rule && s.Rule != "":
		parts = []string{"by " + s.Citation(), s.Place}
	case s.Kind == Rule:
		parts = []string{"by " + s.Citation()}
	case s.Kind == Miss && s.Rule == "":
	case s.Kind == Fact:
		parts = []string{"stated", s.Place}
	case s.Answer > 0:
		parts = []string{fmt.Sprintf("answer %d", s.Answer)}
	default:
		parts = []string{s.Place}
	}
	return strings.Join(slices.DeleteFunc(append(parts, s.Note), func(part string) bool { return part == "" }), ", ")
}

func (r *Remedy) lines() []string {
	if len(r.Edits) == 0 {
		return []string{choose(r.Exhaustive, "No change of answers would make it hold.", "I found no change of answers that would make it hold, but could not try them all.")}
	}
	doubt := choose(r.Exhaustive, "", " Fewer changes may do.")
	if len(r.Edits) == 1 {
		text := r.Edits[0].String()
		return []string{strings.ToUpper(text[:1]) + text[1:] + " would give " + Certainty(r.CF) + "."}
	}
	lines := []string{fmt.Sprintf("These %d changes together would give %s:%s", len(r.Edits), Certainty(r.CF), doubt)}
	for _, e := range r.Edits {
		lines = append(lines, "  "+e.String())
	}
	return lines
}

func (e Edit) String() string {
	switch {
	case e.Answer > 0:
		return fmt.Sprintf("changing answer %d (%s) from %s to %s", e.Answer, e.Text, e.From, e.To)
	case e.From != "":
		return fmt.Sprintf("changing %s from %s to %s", e.Text, e.From, e.To)
	}
	return fmt.Sprintf("answering %s for %s", e.To, e.Text)
}

// shift words the certainties before and after a change.
func (c *Change) shift() string {
	if c.Before*c.After == -1 {
		return choose(c.After > 0, "no → yes", "yes → no")
	}
	return Certainty(c.Before) + " → " + Certainty(c.After)
}

// opening is what to say before the steps, if anything.
func (p *Proof) opening() string {
	switch {
	case p.Verb == "whynot" && p.Holds:
		return "It does hold:"
	case p.Verb == "whatif" && len(p.Changes) == 0:
		return "Nothing would change."
	}
	return ""
}

// omission tells of the answers or changes that are left out, if any are.
func (p *Proof) omission() string {
	switch {
	case p.More <= 0:
		return ""
	case p.Verb == "whatif":
		return fmt.Sprintf("and %d more", p.More)
	}
	return fmt.Sprintf("There are %d more answers; ask how for one of them by name.", p.More)
}

// closing is what to say after the steps.
func (p *Proof) closing() []string {
	var lines []string
	if text := p.omission(); text != "" {
		lines = append(lines, text)
	}
	if p.Remedy != nil {
		lines = append(lines, p.Remedy.lines()...)
	}
	return lines
}
