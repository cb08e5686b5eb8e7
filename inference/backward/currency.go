package backward

import "example.com/forwhy/kb"

// currency tracks which tables a change to the Memory has outdated. A change
// climbs from a predicate to the rules that read it, and stops where nothing has been worked out.
type currency struct {
	seen    int // how many of the Memory's changes have been dealt with
	clock   int
	groups  []groupState // by index
	touched []int        // by rule: when something that it reads last changed
	impure  []*kb.Predicate
}

type groupState struct {
	changed int
	live    bool // it has had a table filled since then
}

func (e *Evaluator) markLive(p *kb.Predicate) {
	if e.groups == nil {
		e.groups = make([]groupState, len(e.Memory.Base.Predicates)+1)
	}
	g := &e.groups[p.Group.Index]
	if p.Function != nil && !g.live {
		e.impure = append(e.impure, p)
	}
	g.live = true
}

func (e *Evaluator) isCurrent(t *table) bool { return t.filled >= e.groups[t.pred.Group.Index].changed }

func (e *Evaluator) ruleIsCurrent(r *kb.Rule, since int) bool {
	return e.touched == nil || e.touched[r.ID] <= since
}

func (e *Evaluator) catchUp() {
	changes := e.Memory.Changes[e.seen:]
	if e.seen = len(e.Memory.Changes); e.groups == nil {
		return
	}
	e.clock++
	// A Go function may give another answer next time, so its results last for one piece of work.
	outdated := e.impure
	e.impure = nil
	for _, change := range changes {
		if change.Pred == nil {
			e.Forget()
			return
		}
		outdated = append(outdated, change.Pred)
	}
	for _, p := range outdated {
		e.groups[p.Group.Index].live = true // facts are read without a table
		e.outdate(p.Group)
	}
}

// Forget drops every table.
func (e *Evaluator) Forget() {
	clear(e.tables)
	e.groups, e.touched, e.impure = nil, nil, nil
}

func (e *Evaluator) outdate(first *kb.Group) {
	if e.touched == nil {
		e.touched = make([]int, len(e.Memory.Base.Rules))
	}
	for stack := []*kb.Group{first}; len(stack) > 0; {
		g := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; !e.groups[g.Index].live {
			continue
		}
		e.groups[g.Index] = groupState{changed: e.clock}
		for _, p := range g.Predicates {
			for _, r := range p.Readers {
				if e.touched[r.ID] = e.clock; e.groups[r.Pred.Group.Index].live {
					stack = append(stack, r.Pred.Group)
				}
			}
		}
	}
}
