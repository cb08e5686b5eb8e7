package backward

import "example.com/forwhy/kb"

// currency tracks which tables a change to the Memory may have outdated. A change
// climbs from a predicate to the rules that read it, and stops where nothing has been worked out.
type currency struct {
	seen   int // how many of the Memory's changes have been dealt with
	clock  int
	groups []groupState // by index
	rules  []ruleState  // by ID
	impure []*kb.Predicate
}

type groupState struct {
	touched int  // when anything beneath it last changed
	edited  int  // when its own facts or answers did
	live    bool // it has had a table checked since it was touched
}

type ruleState struct {
	touched int
	edited  int // when facts that it reads without a table last changed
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
		g := &e.groups[p.Group.Index]
		g.edited, g.live = e.clock, true
		e.outdate(p.Group)
		for _, r := range p.Readers {
			if p.Param == nil {
				e.rules[r.ID].edited = e.clock
			}
		}
	}
}

// Forget drops every table.
func (e *Evaluator) Forget() {
	clear(e.tables)
	e.impure = nil
	clear(e.groups)
}

func (e *Evaluator) outdate(first *kb.Group) {
	if e.rules == nil {
		e.rules = make([]ruleState, len(e.Memory.Base.Rules))
	}
	for stack := []*kb.Group{first}; len(stack) > 0; {
		g := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; !e.groups[g.Index].live {
			continue
		}
		e.groups[g.Index].touched, e.groups[g.Index].live = e.clock, false
		for _, p := range g.Predicates {
			for _, r := range p.Readers {
				if e.rules[r.ID].touched = e.clock; e.groups[r.Pred.Group.Index].live {
					stack = append(stack, r.Pred.Group)
				}
			}
		}
	}
}
