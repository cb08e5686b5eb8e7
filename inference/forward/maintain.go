package forward

import (
	"errors"
	"slices"

	"example.com/forwhy/inference/join"
	"example.com/forwhy/kb"
	"example.com/forwhy/lang/term"
)

// An update brings the derived relations up to date after facts have changed, group by group from the bottom.
//
// For each group it does three things (the DRed algorithm). It marks as suspect
// every row that had a derivation, before the change, through something that is
// gone or different, and deletes those rows. It derives each suspect afresh from
// what is left, so that one with a second support comes back. Then it derives
// what the new rows add. All three start from the changed rows, so their cost follows the change.
type update struct {
	*Engine
	edits   map[*kb.Predicate][]int // the rows of facts that changed
	touched map[*kb.Group]bool      // the groups with anything changed beneath them
	changed []*stored
}

var errEverything = errors.New("anything may have changed")

func (e *Engine) catchUp() error {
	changes := e.memory.Changes[e.seen:]
	if e.seen = len(e.memory.Changes); len(changes) == 0 || len(e.strata)+len(e.stated) == 0 {
		return nil
	}
	u := update{Engine: e, edits: map[*kb.Predicate][]int{}, touched: map[*kb.Group]bool{}}
	for _, c := range changes {
		if c.Pred == nil {
			return errEverything
		}
		u.edits[c.Pred] = append(u.edits[c.Pred], c.Row)
		Above(c.Pred.Group, u.touched)
	}
	if e.forgetCalls(); len(e.strata) > 0 {
		e.backward.Forget()
	}
	defer func(d Direction, trace func(Event)) { e.Direction, e.Trace = d, trace }(e.Direction, e.Trace)
	e.Direction, e.Trace = Backward, nil // a relation derived now would have no past to compare with
	for p := range u.edits {
		if s := e.stated[p]; s != nil {
			e.pointAtFacts(s)
			u.publish(s)
		}
	}
	for _, g := range groupsInOrder(u.touched) {
		delete(e.surveys, g)
		if s := e.strata[g]; s != nil {
			if err := u.stratum(s); err != nil {
				return err
			}
		}
	}
	for _, s := range u.changed {
		s.Commit()
		s.added.Clear()
		s.removed.Clear()
	}
	return nil
}

// Above adds to groups the given one and all that rest on it.
func Above(first *kb.Group, groups map[*kb.Group]bool) {
	for stack := []*kb.Group{first}; len(stack) > 0; {
		g := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; groups[g] {
			continue
		}
		groups[g] = true
		for _, p := range g.Predicates {
			for _, r := range p.Readers {
				stack = append(stack, r.Pred.Group)
			}
		}
	}
}

// deltas gives a relation the ones that an update keeps beside it.
func (s *stored) deltas() *stored {
	if s.added == nil {
		s.added, s.removed = join.NewRelation(s.pred.Arity, 1, s.Graded), join.NewRelation(s.pred.Arity, 1, s.Graded)
		s.suspect = join.NewRelation(s.pred.Arity, 1, true)
	}
	return s
}

// publish works out how a relation has changed, for the groups above it.
func (u *update) publish(s *stored) {
	s.deltas().NoteDeleted()
	s.Committed().Compare(s.Relation, func(row []term.Value, before, after float64) {
		if before != 0 {
			s.removed.Add(row, before)
		}
		if after != 0 {
			s.added.Add(row, after)
		}
	})
	s.added.Settle()
	s.removed.Settle()
	u.changed = append(u.changed, s)
}

func (u *update) stratum(s *stratum) error {
	s.complete = false
	done := false
	if u.canFollow(s) {
		var err error
		if done, err = u.deleteAndRederive(s); err != nil {
			return err
		}
	}
	for _, r := range s.members {
		// Dead rows slow every scan, so once they are the greater part it pays to start over.
		done = done && !slices.ContainsFunc(r.Parts, func(p *join.Part) bool { return p.End() > 2*p.Len()+worthSharing })
	}
	if !done {
		if err := u.retrying(func() error { return u.refill(s) }); err != nil {
			return err
		}
	}
	for _, r := range s.members {
		u.publish(r)
	}
	s.complete = true
	return nil
}

func (u *update) refill(s *stratum) error {
	for _, r := range s.members {
		r.Clear()
		clear(r.tallies)
	}
	return u.fill(s)
}

// canFollow reports whether all that has changed beneath a stratum reaches it as rows of stored relations.
func (u *update) canFollow(s *stratum) bool {
	var visible func(c *kb.Cond, delegated bool) bool
	visible = func(c *kb.Cond, delegated bool) bool {
		if delegated = delegated || join.Delegated(c); c.Kind == kb.Atom {
			return !u.touched[c.Pred.Group] || !delegated && u.wasStored(c.Pred)
		}
		return !slices.ContainsFunc(c.Args, func(arg *kb.Cond) bool { return !visible(arg, delegated) })
	}
	ok := true
	s.eachRule(func(r *kb.Rule, _ *stored) { ok = ok && visible(r.Body, false) })
	return ok
}

// wasStored reports whether a relation has been stored since before this update.
func (u *update) wasStored(p *kb.Predicate) bool {
	if isStated(p) {
		return u.stated[p] != nil && (u.edits[p] == nil || slices.Contains(u.changed, u.stated[p]))
	}
	return u.strata[p.Group] != nil
}

// deleteAndRederive updates a stratum. It gives up, and reports false, where so much is suspect that starting over is quicker.
func (u *update) deleteAndRederive(s *stratum) (bool, error) {
	size := 0
	for _, r := range s.members {
		r.deltas().suspect.Clear()
		for _, id := range u.edits[r.pred] {
			r.doubt(u.memory.Facts(r.pred).Row(id))
		}
		size += r.Len()
	}
	tooMany := func() bool {
		suspects := 0
		for _, r := range s.members {
			suspects += r.suspect.Len()
		}
		return suspects > size/4+worthSharing
	}
	suspicion := u.suspicion(s)
	if err := u.runDriven(suspicion.first); err != nil {
		return false, err
	}
	if err := u.iterate(s, suspicion.after, func(r *stored) *join.Relation { return r.suspect }, tooMany); err != nil || tooMany() {
		return false, err
	}
	for _, r := range s.members {
		r.suspect.Each(func(row []term.Value, _ float64) {
			if id, found := r.PartFor(row).Find(row); found {
				r.PartFor(row).Delete(id)
			}
		})
		facts := u.memory.Facts(r.pred)
		r.suspect.Each(func(row []term.Value, _ float64) {
			if facts.Len() > 0 {
				if id, found := facts.Find(row); found {
					r.state(facts, id)
				}
			}
		})
	}
	base, start := u.rederivation(s)
	start = append(start, u.extension(s).first...)
	return true, u.conclude(s, slices.DeleteFunc(base, (*task).isIdle), slices.DeleteFunc(start, (*task).isIdle))
}

// doubt marks a row as suspect, with the value that it has.
func (s *stored) doubt(row []term.Value) bool { return s.suspect.Add(row, s.Grade(row)) }

func (t *task) isIdle() bool {
	if t.feed != nil {
		return t.feed[0].isIdle() && t.feed[1].isIdle()
	}
	return t.Driver.Relation.Len() == 0
}

func (u *update) runDriven(tasks []*task) error {
	return u.runAll(slices.DeleteFunc(slices.Clone(tasks), (*task).isIdle))
}

// Prepare builds the indexes and programs that updates will need, so that the first costs no more than the others.
func (e *Engine) Prepare() error {
	defer func(d Direction) { e.Direction = d }(e.Direction)
	e.Direction = Backward
	for _, s := range e.stated {
		e.memory.Own(s.pred)
		e.pointAtFacts(s)
		s.Commit()
	}
	for _, s := range e.strata {
		base, start := e.rederivation(s)
		tasks := slices.Concat(base, start, e.suspicion(s).first, e.extension(s).first)
		for _, r := range s.members {
			for _, part := range r.Parts {
				part.Number()
			}
			tasks = slices.Concat(tasks, e.suspicion(s).after[r], e.recursion(s).after[r])
		}
		for _, t := range tasks {
			if p, err := e.program(t, 0); err == nil {
				p.Prime(false)
			}
		}
	}
	return e.budget.Err()
}
