// Package whynot analyses a failure: which instance of a rule comes nearest to
// applying, and which answers would have to change for a query to hold.
//
// The nearest miss is found by branch and bound over the rule's conditions,
// passing over those that have no solution. A recursion is followed breadth
// first to where it runs out. The fewest changes are found by
// asking the evaluator to count chosen questions as any answer: only where that
// leaves the query able to hold are actual values tried.
package whynot

import (
	"slices"

	"example.com/forwhy/inference/backward"
	"example.com/forwhy/kb"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

// maxTrials bounds the search of a rule over large relations. What it has found by then is still a true miss.
const maxTrials = 20_000

// Nearest returns the variables of the instance of a conjunction in which the
// fewest conditions fail, and the first failure comes latest. It also counts those that fail.
func Nearest(e *backward.Evaluator, at backward.Site, c *kb.Cond) (bindings []term.Value, failing int) {
	steps := c.Args
	if c.Kind != kb.And {
		steps = []*kb.Cond{c}
	}
	n := nearest{e: e, at: at, steps: steps, failing: len(steps) + 1}
	n.search(0, 0, len(steps))
	return n.bindings, n.failing
}

type nearest struct {
	e      *backward.Evaluator
	at     backward.Site
	steps  []*kb.Cond
	trials int

	bindings       []term.Value
	failing, first int
}

func (n *nearest) search(i, failing, first int) {
	if failing > n.failing || failing == n.failing && first <= n.first {
		return
	}
	if i == len(n.steps) {
		n.bindings, n.failing, n.first = n.e.Bindings.Snapshot(n.at.Frame, len(n.at.Rule.Vars)), failing, first
		return
	}
	solved := false
	n.e.Each(n.at, n.steps[i], backward.Holding, func(certainty.Range) bool {
		solved = true
		n.search(i+1, failing, first)
		n.trials++
		return n.trials < maxTrials
	})
	switch {
	case solved:
	case failing > 0 && n.waits(n.steps[i]):
		n.search(i+1, failing, first) // it is not to blame: what failed would have bound its variables
	default:
		n.search(i+1, failing+1, min(first, i))
	}
}

func (n *nearest) waits(c *kb.Cond) bool {
	return slices.ContainsFunc(c.Needs, func(slot int) bool { return !n.e.Bindings.IsGround(term.Variable(slot), n.at.Frame) })
}
