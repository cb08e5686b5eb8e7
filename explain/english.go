package explain

import (
	"strings"

	"example.com/forwhy/kb"
)

// Effect words what the rule concludes, and how strongly.
func (s Scene) Effect() string {
	switch s.rule.CF {
	case 1:
		return s.Conclusion(true)
	case -1:
		return s.Conclusion(false)
	}
	return Strength(s.rule.CF) + " that " + s.Conclusion(true)
}

// English words one statement: the rules that share a premise, or the rows of a table.
func (w Words) English(rules []*kb.Rule) string {
	if rules[0].Kind == kb.TableRow {
		return w.table(rules)
	}
	s := w.In(rules[0], nil)
	var text strings.Builder
	text.WriteString("If\n")
	conditions := Shown(rules[0].Body)
	for i, c := range conditions {
		text.WriteString("  " + s.operand(c) + choose(i < len(conditions)-1, ", and", "") + "\n")
	}
	if len(conditions) == 0 {
		text.WriteString("  nothing more is needed\n")
	}
	effects := make([]string, len(rules))
	for i, r := range rules {
		effects[i] = w.In(r, nil).Effect()
	}
	text.WriteString("then " + strings.Join(effects, ",\nand ") + ".")
	if because := s.Because(); because != "" {
		text.WriteString("\nBecause: " + because)
	}
	return text.String()
}

func (w Words) table(rows []*kb.Rule) string {
	var lines []string
	for i, r := range rows {
		s, tests := w.In(r, nil), Shown(r.Body)
		if i > 0 {
			tests = tests[1:] // that no earlier row applies
		}
		line := choose(i == 0, "If ", "Otherwise, if ") + s.join(tests, "and", "") + ", then "
		if len(tests) == 0 {
			line = choose(i == 0, "Always, ", "Otherwise, ")
		}
		lines = append(lines, line+s.Effect()+".")
	}
	return strings.Join(lines, "\n")
}

// A Reason is one level of the answer to "why do you ask?".
type Reason struct {
	// Finding says what is being worked out, as in "the identity of organism_1".
	Finding string `json:"finding"`
	// By cites the rule that is being tried. It is empty at the goal.
	By string `json:"by,omitempty"`
	// Known are the rule's conditions that hold already, and Needed the others.
	Known  []Step   `json:"known,omitempty"`
	Needed []string `json:"needed,omitempty"`
	// Effect is what follows if they all hold or, at the goal, what it is wanted for.
	Effect  string `json:"effect"`
	Because string `json:"because,omitempty"`
}

// String lays the reason out over several lines, with no newline at the end.
func (r Reason) String() string {
	var p page
	if r.By == "" {
		p.add(line{text: "I am finding " + r.Finding + ". " + r.Effect})
		return strings.TrimSuffix(p.String(), "\n")
	}
	p.add(line{text: "I am finding " + r.Finding + ", by " + r.By + "."})
	if len(r.Known) > 0 {
		p.add(line{text: "I already know that"})
	}
	for i := range r.Known {
		p.add(line{indent: "  ", text: r.Known[i].Text + certaintyOf(&r.Known[i]), note: r.Known[i].source()})
	}
	p.add(line{text: choose(len(r.Known) > 0, "So if", "If")})
	for i, needed := range r.Needed {
		p.add(line{indent: "  ", text: needed + choose(i < len(r.Needed)-1, ", and", "")})
	}
	p.add(line{text: "then " + r.Effect + "."})
	if r.Because != "" {
		p.add(line{text: "Because: " + r.Because})
	}
	return strings.TrimSuffix(p.String(), "\n")
}
