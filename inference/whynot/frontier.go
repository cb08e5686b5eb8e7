package whynot

import (
	"slices"

	"example.com/forwhy/inference/backward"
	"example.com/forwhy/kb"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

// A Goal is a ground atom of a relation.
type Goal struct {
	Pred *kb.Predicate
	Atom term.Value
}

// A Frontier says where the recursion beneath a failing goal runs out.
//
// One goal leads to another if that is all that some instance of its rule lacks.
// A dead end leads to none: there, something outside the recursion is missing.
type Frontier struct {
	Goals    int // how many it leads to, in any number of steps
	Depth    int // the steps to the furthest
	DeadEnds int
	Ends     []Goal // the furthest dead ends or, if there are none, the furthest goal
	Cut      bool   // the search ran out of room
}

const (
	maxEnds     = 2
	maxFollowed = 4_000_000 // conditions tried
)

// Follow goes breadth first through the goals that a failing goal leads to.
func Follow(e *backward.Evaluator, start Goal) *Frontier {
	w := follower{e: e, seen: map[term.Value]bool{start.Atom: true}, queue: []reached{{Goal: start}}}
	for ; w.next < len(w.queue) && w.going(); w.next++ {
		w.expand(w.queue[w.next].Goal)
	}
	f := &Frontier{Cut: w.next < len(w.queue)}
	var furthest Goal
	for _, r := range slices.Backward(w.queue[1:max(w.next, 1)]) {
		if r.Pred.Hidden {
			continue
		}
		if f.Goals++; f.Goals == 1 {
			furthest, f.Depth = r.Goal, r.depth
		}
		if !r.leads {
			if f.DeadEnds++; f.DeadEnds <= maxEnds {
				f.Ends = append(f.Ends, r.Goal)
			}
		}
	}
	if f.DeadEnds == 0 && f.Goals > 0 {
		f.Ends = []Goal{furthest}
	}
	return f
}

type follower struct {
	e     *backward.Evaluator
	seen  map[term.Value]bool
	queue []reached
	next  int // the goal that is being expanded
	work  int
}

type reached struct {
	Goal
	depth int
	owner int // itself or, for a recursive "or", which has a hidden relation, the goal whose rule it is in
	leads bool
}

func (w *follower) going() bool { return w.work < maxFollowed && !w.e.Budget.Stopped() }

func (w *follower) expand(g Goal) {
	for _, r := range g.Pred.RulesFor(w.e.Memory.Terms, g.Atom, term.None) {
		if !r.Recursive {
			continue
		}
		mark := w.e.Bindings.Mark()
		if frame, fits := r.Fit(&w.e.Bindings, g.Atom, term.None); fits {
			at := backward.Site{Rule: r, Frame: frame}
			w.solve(at, w.e.Body(at).Args, Goal{})
		}
		w.e.Bindings.Undo(mark)
	}
}

// solve solves conditions, all but one failing goal of the recursion.
func (w *follower) solve(at backward.Site, conds []*kb.Cond, lacking Goal) {
	if w.work++; len(conds) == 0 {
		if lacking.Pred != nil {
			w.reach(lacking)
		}
		return
	}
	c, solved := conds[0], false
	w.e.Each(at, c, backward.Holding, func(certainty.Range) bool {
		solved = true
		w.solve(at, conds[1:], lacking)
		return w.going()
	})
	if !solved && lacking.Pred == nil && c.Recursive && c.Pred != nil && c.Pred.Param == nil && w.e.Bindings.IsGround(c.Atom, at.Frame) {
		w.solve(at, conds[1:], Goal{c.Pred, w.e.Bindings.Resolve(c.Atom, at.Frame)})
	}
}

func (w *follower) reach(g Goal) {
	from := w.queue[w.next]
	r := reached{Goal: g, depth: from.depth, owner: from.owner}
	if !g.Pred.Hidden {
		w.queue[from.owner].leads, r.depth, r.owner = true, from.depth+1, len(w.queue)
	}
	if !w.seen[g.Atom] {
		w.seen[g.Atom], w.queue = true, append(w.queue, r)
	}
}
