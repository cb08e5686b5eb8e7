package explain

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/forwhy/kb"
)

// Given is what a proof may rest on that no file states. With it the proof can be checked in another session.
type Given struct {
	Today      string      `json:"today,omitempty"` // empty if nothing reads it
	Amendments []Amendment `json:"amendments,omitempty"`
	Answers    []Reply     `json:"answers,omitempty"` // the first is number 1
	// Made are the instances that the consultation made, and that told facts went on to mention.
	Made []string `json:"made,omitempty"`
}

// An Amendment is a statement that was told or retracted.
type Amendment struct {
	Statement string `json:"statement"`
	Retracted bool   `json:"retracted,omitempty"`
	// Fact says that it adds a fact with no variables, or removes those that fit a pattern.
	Fact bool `json:"fact,omitempty"`
	// BothWays says that what speaks against the fact was retracted too.
	BothWays bool `json:"both_ways,omitempty"`
	// About is the parameter with its instances, where the statement leaves those out.
	About string `json:"about,omitempty"`
}

// A Reply is the answer to one question of a consultation.
type Reply struct {
	Key     string     `json:"key"`
	Values  []Weighted `json:"values,omitempty"`
	Unknown bool       `json:"unknown,omitempty"`
	// Parked says that the answer was set aside after a change, and does not count while rules settle its question.
	Parked bool `json:"parked,omitempty"`
}

// A Weighted is a value with its certainty. "No" is yes with a negative certainty.
type Weighted struct {
	Value string  `json:"value"`
	CF    float64 `json:"cf"`
}

// Assumptions words all that is given, one thing to a line.
func (g *Given) Assumptions() []string {
	lines := []string{}
	if g.Today != "" {
		lines = append(lines, "today: "+g.Today)
	}
	for _, a := range g.Amendments {
		line := choose(a.Retracted, "retracted: ", "told: ") + strings.ReplaceAll(a.Statement, "\n", " ")
		lines = append(lines, line+choose(a.About != "", " (about "+a.About+")", ""))
	}
	for _, name := range g.Made {
		lines = append(lines, "made by the consultation: "+name)
	}
	for i, r := range g.Answers {
		lines = append(lines, fmt.Sprintf("answer %d: %s = %s%s", i+1, r.Key, r.spelling(), choose(r.Parked, " (set aside)", "")))
	}
	return lines
}

func (r Reply) spelling() string {
	if len(r.Values) == 0 {
		return choose(r.Unknown, "unknown", "none")
	}
	values := make([]string, len(r.Values))
	for i, w := range r.Values {
		if w.Value == "yes" && w.CF < 0 {
			w = Weighted{"no", -w.CF}
		}
		values[i] = w.Value + choose(w.CF != 1, " cf "+strconv.FormatFloat(w.CF, 'f', -1, 64), "")
	}
	return strings.Join(values, ", ")
}

// ReadsToday reports whether any rule computes with today's date.
func ReadsToday(base *kb.Base) bool {
	var reads func(e *kb.Expr) bool
	reads = func(e *kb.Expr) bool { return e.Today || slices.ContainsFunc(e.Args, reads) }
	var within func(c *kb.Cond) bool
	within = func(c *kb.Cond) bool {
		if c.Kind == kb.Compare && (reads(c.Left) || reads(c.Right)) {
			return true
		}
		return !c.InOrder && slices.ContainsFunc(c.Args, within) // the earlier rows of a table have rules of their own
	}
	return slices.ContainsFunc(base.Rules, func(r *kb.Rule) bool { return within(r.Body) })
}

// Mentions reports whether a word stands in the query, or in the English of a step.
func (p *Proof) Mentions(word string) bool {
	for i := range p.Steps {
		if strings.Contains(p.Steps[i].Text, word) || strings.Contains(p.Steps[i].Because, word) {
			return true
		}
	}
	return strings.Contains(p.Query, word)
}
