// Package explain holds the one proof type that every engine produces, and its wording and drawing.
//
// A Proof is a graph, not a tree: a step that several others rest on is stored
// once. Each step makes a claim, in the language's own spelling and in English,
// gives it a certainty, and lists the steps that it follows from. The same type
// tells why something does not hold, with steps for the rules that failed.
//
// A Proof is plain data, made on demand from what an engine has found. This
// package never calls an engine. Package check reads a proof back and verifies it.
package explain

import (
	"fmt"

	"example.com/forwhy/lang"
)

// A Proof answers how, whynot or whatif.
type Proof struct {
	Verb  string `json:"verb"`
	Query string `json:"query"`
	// Assuming lists the facts that whatif supposed.
	Assuming []string `json:"assuming,omitempty"`
	// Holds says whether the query holds.
	Holds bool `json:"holds"`
	// Given is what the session added to the files of the knowledge base.
	Given *Given `json:"given,omitempty"`
	// Roots are the steps that answer the query, and More counts the answers left out.
	Roots []int `json:"roots"`
	More  int   `json:"more,omitempty"`
	// Steps are in an order in which each comes after its premises.
	Steps []Step `json:"steps"`

	Remedy  *Remedy  `json:"remedy,omitempty"`
	Changes []Change `json:"changes,omitempty"`

	// Warnings are about the query, such as a name that nothing defines.
	Warnings lang.Diagnostics `json:"-"`
}

// Disorder says what keeps the proof from being a graph in which each step comes
// after its premises, and at which step; that is -1 for a root. It returns nil if nothing does.
func (p *Proof) Disorder() (step int, err error) {
	for id := range p.Steps {
		s := &p.Steps[id]
		if s.ID != id {
			return id, fmt.Errorf("its id is %d, which is not its position", s.ID)
		}
		for _, premise := range s.Premises {
			if premise < 0 || premise >= id {
				return id, fmt.Errorf("its premise %d is not an earlier step", premise)
			}
		}
	}
	for _, root := range p.Roots {
		if root < 0 || root >= len(p.Steps) {
			return -1, fmt.Errorf("its root %d is not a step", root)
		}
	}
	return 0, nil
}

// A Step is one claim with its grounds.
type Step struct {
	ID    int     `json:"id"` // its position in Steps
	Kind  Kind    `json:"kind"`
	Claim string  `json:"claim"`
	Text  string  `json:"text"`
	CF    float64 `json:"cf"`

	Premises []int `json:"premises,omitempty"`
	// Values are those of all the variables of the rule or query that the step is a use or a
	// condition of, the anonymous and implicit ones too. One that is not bound is ?_1, ?_2 and so on.
	Values []string `json:"values,omitempty"`

	Rule     string    `json:"rule,omitempty"`  // its name, if it has one
	Table    bool      `json:"table,omitempty"` // the rule is a row of a table
	Place    string    `json:"place,omitempty"`
	Factor   float64   `json:"factor,omitempty"` // the rule's own cf
	Bindings []Binding `json:"bindings,omitempty"`
	Because  string    `json:"because,omitempty"`
	Answer   int       `json:"answer,omitempty"`  // the number of the answer that it rests on
	Working  string    `json:"working,omitempty"` // the arithmetic of its certainty
	Note     string    `json:"note,omitempty"`
}

// A Binding is the value of one of a rule's variables.
type Binding struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// MaxListed is the most misses, alternatives or members of an aggregate that one step lists.
const MaxListed = 100

// A Kind says what sort of grounds a Step has.
type Kind string

// The steps that give an atom, or a parameter's value, its certainty.
const (
	Fact        Kind = "fact"
	Answer      Kind = "answer"
	Rule        Kind = "rule"        // one rule's contribution; its premises are the rule's conditions
	Combination Kind = "combination" // of several facts, answers and rules
	Default     Kind = "default"
	Excluded    Kind = "excluded" // its premise is another value that is certain, or it is left out of a list
	Instance    Kind = "instance" // of a context
	Function    Kind = "function" // a registered Go function's word
	Unknown     Kind = "unknown"  // nothing speaks for or against it; its premises are Misses
	Absent      Kind = "absent"   // it is closed, and nothing shows it; its premises are Misses
)

// The steps for the other conditions.
const (
	And        Kind = "and"
	Or         Kind = "or"
	Not        Kind = "not"
	Unless     Kind = "unless"
	Known      Kind = "known"
	Comparison Kind = "comparison"
	Aggregate  Kind = "aggregate"
	Unjudged   Kind = "unjudged" // it needs a variable that a failing condition would have bound
)

// The steps that tell why an atom does not hold.
const (
	// Miss is a rule that does not apply. Its premises are its conditions in the instance that comes nearest.
	Miss Kind = "miss"
	// Frontier is where a recursion runs out. Its premises are atoms of the same recursion that do not hold either.
	Frontier Kind = "frontier"
)

// A Remedy is the fewest changed answers that would make a query hold.
type Remedy struct {
	// Edits is empty if there are none.
	Edits []Edit  `json:"edits"`
	CF    float64 `json:"cf,omitempty"`
	// Exhaustive is false if the search ran out of room, so that fewer edits, or any at all, may have been missed.
	Exhaustive bool `json:"exhaustive"`
}

// An Edit is a different answer to one question.
type Edit struct {
	Key    string `json:"key"`
	Text   string `json:"text"`
	Answer int    `json:"answer,omitempty"` // its number, if it was answered and not stated as a fact
	From   string `json:"from,omitempty"`   // empty if it is unanswered
	To     string `json:"to"`
}

// A Change is a conclusion whose certainty a supposition alters.
type Change struct {
	Claim   string   `json:"claim"`
	Text    string   `json:"text"`
	Before  float64  `json:"before"`
	After   float64  `json:"after"`
	Reasons []string `json:"reasons,omitempty"`
}
