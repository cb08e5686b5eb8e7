package forward

import (
	"fmt"
	"slices"

	"example.com/forwhy/inference/join"
	"example.com/forwhy/kb"
)

// A stratum is a group of predicates that has been derived.
type stratum struct {
	group     *kb.Group
	relations map[*kb.Predicate]*stored
	members   []*stored // the same, in order
	complete  bool      // it is not being derived or updated
	filled    bool      // it has been derived once
	grew      int       // when traced: the last round in which it did

	tasks      map[purpose]*batch // made when first wanted
	generation int
}

// A batch is the tasks for one purpose: some to start with, and others for when a relation has recent rows.
type batch struct {
	first []*task
	after map[*stored][]*task
}

type purpose uint8

const (
	deriving purpose = iota
	suspecting
	rederiving
	extending
)

// dividedFrom is the number of facts beneath a relation from which it is divided among cores.
const dividedFrom = 256

// derive derives a group in full.
func (e *Engine) derive(g *kb.Group) error {
	s, survey := &stratum{group: g, relations: map[*kb.Predicate]*stored{}}, e.survey(g)
	for _, p := range g.Predicates {
		parts := 1
		if survey.facts >= dividedFrom && p.Arity > 0 {
			parts = e.cores
		}
		s.relations[p] = &stored{Relation: join.NewRelation(p.Arity, parts, p.Graded), pred: p, tallies: make([][]tally, parts)}
		s.members = append(s.members, s.relations[p])
	}
	e.strata[g], e.impure = s, e.impure || survey.impure
	if err := e.fill(s); err != nil {
		delete(e.strata, g)
		return err
	}
	for _, r := range s.members {
		r.Commit()
	}
	e.generation++
	s.complete, s.filled = true, true
	return nil
}

func (s *stratum) eachRule(visit func(r *kb.Rule, head *stored)) {
	for _, head := range s.members {
		for _, r := range head.pred.Rules {
			visit(r, head)
		}
	}
}

// fill derives the empty relations of a stratum.
func (e *Engine) fill(s *stratum) error {
	var base, start []*task
	var err error
	s.eachRule(func(r *kb.Rule, head *stored) {
		t := e.newTask(r, head.Relation, head.sink(r))
		if t.Bulk = true; err == nil {
			_, err = e.program(t, 0) // this derives the groups beneath it
		}
		switch {
		case !r.Recursive:
			base = append(base, t)
		case slices.ContainsFunc(r.Body.Args, func(c *kb.Cond) bool { return c.Kind == kb.Or && c.Recursive }):
			start = append(start, t) // an alternative may need no recursion
		}
	})
	if err != nil {
		return err
	}
	if e.Trace != nil {
		e.round = e.firstRound(s)
	}
	for _, r := range s.members {
		facts := e.memory.Facts(r.pred)
		facts.Select(0, nil, func(id int) bool { return r.state(facts, id) })
	}
	return e.conclude(s, base, start)
}

// conclude runs the rules outside the recursion, and then the recursion from the given start to its fixed point.
func (e *Engine) conclude(s *stratum, base, start []*task) error {
	if err := e.runAll(base); err != nil {
		return err
	}
	for _, r := range s.members {
		if err := r.total(); err != nil {
			return err
		}
	}
	if err := e.runAll(start); err != nil {
		return err
	}
	return e.iterate(s, e.recursion(s).after, func(r *stored) *join.Relation { return r.Relation }, nil)
}

// recursion returns a task for each recursive atom, which is driven by the recent
// rows. The recursive atoms before it see only the stable rows, so no instance is found twice.
func (e *Engine) recursion(s *stratum) *batch {
	return e.batch(s, deriving, func(b *batch, r *kb.Rule, head *stored) {
		atoms := slices.DeleteFunc(positiveAtoms(r.Body), func(c *kb.Cond) bool { return !c.Recursive })
		for i, atom := range atoms {
			read := s.relations[atom.Pred]
			t := e.newTask(r, head.Relation, head.sink(r)).drivenBy(e.memory.Terms, atom, join.Source{Relation: read.Relation, Window: join.Recent})
			t.Window = func(other *kb.Cond) join.Window {
				switch {
				case other == atom:
					return join.Recent
				case slices.Contains(atoms[:i], other):
					return join.Stable
				}
				return join.All
			}
			t.replanned = func() *task {
				whole := e.newTask(r, head.Relation, head.sink(r))
				whole.Body = &kb.Cond{Kind: kb.And, Args: append([]*kb.Cond{atom}, without(r.Body, atom)...)}
				whole.Window, whole.recent, whole.Bulk = t.Window, atom, true
				return whole
			}
			b.after[read] = append(b.after[read], t)
		}
	})
}

// batch returns the tasks for a purpose, and has add make them rule by rule if they are not there.
func (e *Engine) batch(s *stratum, p purpose, add func(b *batch, r *kb.Rule, head *stored)) *batch {
	if s.tasks == nil || s.generation != e.generation {
		s.tasks, s.generation = map[purpose]*batch{}, e.generation
	}
	b := s.tasks[p]
	if b == nil {
		b = &batch{after: map[*stored][]*task{}}
		s.eachRule(func(r *kb.Rule, head *stored) { add(b, r, head) })
		s.tasks[p] = b
	}
	return b
}

// earlyRounds are each planned afresh in a large relation: near its end, an index made for a few last rows would cost more than it saved.
const earlyRounds = 64

// bytesPerRound ties the limit on rounds to that on memory. A recursion without end may add only a few bytes in each.
const bytesPerRound = 512

// iterate runs rounds until no relation has recent rows, or until enough says so.
func (e *Engine) iterate(s *stratum, after map[*stored][]*task, rows func(*stored) *join.Relation, enough func() bool) error {
	endless := e.survey(s.group).endless
	// Only the relations that were read or written in the last round can have changed.
	stirred, active := slices.Clone(s.members), []*stored(nil)
	for round := 1; enough == nil || !enough(); round++ {
		active = active[:0]
		for _, r := range stirred {
			if r.stirred = false; rows(r).Advance() > 0 {
				active = append(active, r)
			}
		}
		if stirred = stirred[:0]; len(active) == 0 {
			return nil
		}
		e.round = s.grew + 1
		if endless && uint64(round) > e.budget.Memory()/bytesPerRound {
			e.budget.Stop(fmt.Sprintf("%d rounds, as many as the memory limit allows, were not enough", round-1))
		}
		for _, r := range active {
			stirred = r.stir(stirred)
			for _, t := range after[r] {
				if t.replanned != nil && (r.Recent() >= worthSharing || !s.filled && round <= earlyRounds && r.Len() >= worthSharing) {
					t = t.replanned()
				}
				if err := e.run(t); err != nil {
					return err
				}
				stirred = s.relations[t.Rule.Pred].stir(stirred)
			}
		}
		if e.Progress != nil && (round&(round-1) == 0 || round%4096 == 0 || round < 256) {
			e.Progress(active[0].pred, round, active[0].Len())
		}
	}
	return nil
}

func (s *stored) stir(stirred []*stored) []*stored {
	if s.stirred {
		return stirred
	}
	s.stirred = true
	return append(stirred, s)
}
