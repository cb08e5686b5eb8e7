package forward

import (
	"slices"

	"example.com/forwhy/inference/join"
	"example.com/forwhy/kb"
	"example.com/forwhy/lang/term"
)

// This file makes the tasks of an update. Each is a rule driven by rows that have changed.

func before(*kb.Cond) join.Window { return join.Before }

func (s *stored) doubting(*join.Machine) func([]term.Value, float64) bool {
	return func(row []term.Value, _ float64) bool { return s.doubt(row) }
}

// suspicion returns the tasks that find the rows whose support has changed.
func (e *Engine) suspicion(s *stratum) *batch {
	return e.batch(s, suspecting, func(b *batch, r *kb.Rule, head *stored) {
		doubt := func() *task { return e.newTask(r, head.deltas().suspect, head.doubting) }
		lost := e.affected(r, doubt, func(read *stored) *join.Relation { return read.removed })
		for _, atom := range positiveAtoms(r.Body) {
			if read := s.relations[atom.Pred]; read != nil {
				t := doubt().drivenBy(e.memory.Terms, atom, join.Source{Relation: read.deltas().suspect, Window: join.Recent})
				t.Window, b.after[read] = before, append(b.after[read], t)
			}
		}
		for _, t := range lost {
			t.Window = before
		}
		if b.first = append(b.first, lost...); head.Graded && !r.Recursive {
			// New evidence changes the combination, which is worked out afresh.
			b.first = append(b.first, e.affected(r, doubt, func(read *stored) *join.Relation { return read.added })...)
		}
	})
}

// extension returns the tasks that derive what follows from new rows beneath the stratum.
func (e *Engine) extension(s *stratum) *batch {
	return e.batch(s, extending, func(b *batch, r *kb.Rule, head *stored) {
		if !head.Graded || r.Recursive {
			derive := func() *task { return e.newTask(r, head.Relation, head.sink(r)) }
			b.first = append(b.first, e.affected(r, derive, func(read *stored) *join.Relation { return read.added })...)
		}
	})
}

// rederivation returns the tasks that derive the suspects afresh, by the rules outside the recursion and by those in it.
func (e *Engine) rederivation(s *stratum) (base, recursive []*task) {
	for _, t := range e.batch(s, rederiving, func(b *batch, r *kb.Rule, head *stored) {
		t := e.newTask(r, head.Relation, head.sink(r))
		t.Driver, t.Pattern = join.Source{Relation: head.deltas().suspect, Window: join.Listed}, t.Head
		b.first = append(b.first, t)
	}).first {
		if t.Rule.Recursive {
			recursive = append(recursive, t)
		} else {
			base = append(base, t)
		}
	}
	return base, recursive
}

// affected returns a task for each atom of r that reads a stored relation beneath it.
// A positive atom is driven by the given delta. Under a negation or an aggregate any change counts.
func (e *Engine) affected(r *kb.Rule, newTask func() *task, delta func(*stored) *join.Relation) []*task {
	var tasks []*task
	for _, conjunct := range r.Body.Args {
		positive := positiveAtoms(conjunct)
		eachAtom(conjunct, func(atom *kb.Cond) {
			switch read := e.stored(atom.Pred); {
			case read == nil || atom.Recursive:
			case slices.Contains(positive, atom):
				tasks = append(tasks, newTask().drivenBy(e.memory.Terms, atom, join.Source{Relation: delta(read.deltas())}))
			default:
				tasks = append(tasks, e.fedBy(newTask(), conjunct, atom, read.deltas()))
			}
		})
	}
	return tasks
}

// fedBy makes a task try only those values of the variables that an atom shares with
// the rest of the rule for which the atom has gained or lost a row.
func (e *Engine) fedBy(t *task, conjunct, atom *kb.Cond, read *stored) *task {
	var shared []term.Value
	for _, slot := range atom.Vars {
		if slices.Contains(conjunct.Vars, slot) {
			shared = append(shared, term.Variable(slot))
		}
	}
	seeds := join.NewRelation(len(shared), 1, false)
	t.Driver, t.Pattern = join.Source{Relation: seeds}, shared
	for _, delta := range []*join.Relation{read.added, read.removed} {
		t.feed = append(t.feed, &task{
			Job: join.Job{
				Rule: t.Rule, Driver: join.Source{Relation: delta}, Pattern: e.memory.Terms.Args(atom.Atom),
				Body: &kb.Cond{Kind: kb.And}, Head: shared, Into: seeds,
			},
		})
	}
	return t
}
