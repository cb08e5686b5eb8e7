package explain

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/forwhy/prob/certainty"
)

// A Style says how to draw a Proof.
type Style struct {
	// Depth is how many levels to show below each root. Zero means DefaultDepth.
	Depth  int
	Colour bool
}

// DefaultDepth is the depth below which a proof is folded unless a Style says otherwise.
const DefaultDepth = 20

func (s Style) depth() int {
	if s.Depth <= 0 {
		return DefaultDepth
	}
	return s.Depth
}

// levelsPerTree is where a tree is cut and continued further down, so that indentation stays bounded.
const levelsPerTree = 25

const (
	markHolds   = "✓ "
	markFalse   = "✗ "
	markUnknown = "? "
)

var markColours = map[string]string{markHolds: green, markFalse: red, markUnknown: yellow}

// WriteText draws the proof as a tree, in which a shared step is spelled out once.
func (p *Proof) WriteText(w io.Writer, style Style) error {
	d := drawing{proof: p, page: page{colour: style.Colour}, limit: style.depth(), drawn: make([]bool, len(p.Steps))}
	if p.Verb == "whatif" {
		d.changes()
	} else {
		d.trees()
	}
	_, err := io.WriteString(w, d.page.String())
	return err
}

type drawing struct {
	proof *Proof
	page  page
	limit int
	drawn []bool
	later []place // subtrees that were cut off
}

// A place is a step as it stands in the tree.
type place struct {
	step   *Step
	parent *Step
	depth  int
}

func (d *drawing) trees() {
	if d.proof.Verb == "whynot" && d.proof.Holds {
		d.page.add(line{text: "It does hold:"})
	}
	for i, root := range d.proof.Roots {
		if i > 0 {
			d.page.add(line{})
		}
		d.tree(place{step: &d.proof.Steps[root]}, "", "", 0)
	}
	for i := 0; i < len(d.later); i++ {
		d.page.add(line{})
		d.page.add(line{text: fmt.Sprintf("part %d:", i+2), quiet: true})
		d.tree(d.later[i], "", "", 0)
	}
	if d.proof.More > 0 {
		d.page.add(line{})
		d.page.add(line{text: fmt.Sprintf("There are %d more answers; ask how for one of them by name.", d.proof.More)})
	}
	if d.proof.Remedy != nil {
		for _, text := range d.proof.Remedy.lines() {
			d.page.add(line{text: text})
		}
	}
}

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

func (d *drawing) tree(at place, first, rest string, level int) {
	s := d.proof.essence(at.step)
	premises, note := d.proof.open(s)
	l := line{indent: first, text: s.headline(at.parent), note: note}
	if at.parent != nil && at.parent.lists() {
		l.mark = markOf(at.step.CF)
	}
	if at.parent != nil && at.parent.Kind == Combination && s.Kind == Rule {
		l.note = s.Place
	}
	more := ""
	switch {
	case len(premises) == 0:
	case l.mark == markHolds:
		premises = nil // it is the conditions that fail that are of interest
	case d.drawn[s.ID]:
		more = "shown above"
	case at.depth >= d.limit:
		more = "folded; raise --depth to see more"
	case level >= levelsPerTree:
		d.later = append(d.later, place{step: s, depth: at.depth})
		more = fmt.Sprintf("see part %d", len(d.later)+1)
	}
	if more != "" {
		l.note = strings.TrimPrefix(l.note+"; "+more, "; ")
		d.page.add(l)
		return
	}
	d.page.add(l)
	d.drawn[s.ID] = len(premises) > 0 || d.drawn[s.ID]
	for _, remark := range s.remarks() {
		d.page.add(line{indent: rest + choose(len(premises) > 0, "│  ", "   "), text: remark, quiet: true})
	}
	for i, id := range premises {
		last := i == len(premises)-1
		d.tree(place{&d.proof.Steps[id], s, at.depth + 1}, rest+choose(last, "└─ ", "├─ "), rest+choose(last, "   ", "│  "), level+1)
	}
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

func (d *drawing) changes() {
	if len(d.proof.Changes) == 0 {
		d.page.add(line{text: "Nothing would change."})
	}
	width := 0
	for _, c := range d.proof.Changes {
		width = max(width, (&line{text: c.Text}).width())
	}
	for _, c := range d.proof.Changes {
		from, to := Certainty(c.Before), Certainty(c.After)
		if c.Before*c.After == -1 {
			from, to = choose(c.Before > 0, "yes", "no"), choose(c.After > 0, "yes", "no")
		}
		text := fmt.Sprintf("%-*s  %s → %s", min(width, 60), c.Text, from, to)
		d.page.add(line{indent: "  ", text: text, note: strings.Join(c.Reasons, "; ")})
	}
	if d.proof.More > 0 {
		d.page.add(line{indent: "  ", text: fmt.Sprintf("and %d more", d.proof.More)})
	}
}
