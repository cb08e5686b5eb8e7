package backward

import (
	"example.com/forwhy/kb"
	"example.com/forwhy/kb/relation"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

// An Event is one step of the search.
type Event struct {
	Kind  EventKind
	Depth int
	Pred  *kb.Predicate
	Atom  term.Value

	Rule     *kb.Rule     // of Try, Succeed and Fail
	Bindings []term.Value // of Try and Succeed: the rule's variables
	Value    term.Value   // of Succeed, for a parameter
	CF       float64      // of Succeed: the rule's contribution
	Answers  int          // of Finish, Recall and Lookup: how many hold
}

// An EventKind says what happened.
type EventKind uint8

// The kinds of event.
const (
	Call    EventKind = iota // a new goal
	Try                      // a rule's head fits it
	Succeed                  // the rule's premise holds
	Fail                     // the rule's premise has no solution
	Finish                   // the goal has all its answers
	Recall                   // the goal was answered earlier
	Wait                     // the goal is being worked on, and its answers will be used as they come
	Lookup                   // the goal is matched against stated facts
)

func (e *Evaluator) trace(kind EventKind, t *table, at *Site) {
	if e.Trace == nil || t.pred.Hidden {
		return
	}
	event := Event{Kind: kind, Depth: e.depth, Pred: t.pred, Atom: t.goal}
	if at != nil {
		event.Rule, event.Bindings = at.Rule, e.Bindings.Snapshot(at.Frame, len(at.Rule.Vars))
	}
	if kind == Finish || kind == Recall {
		for i := range t.keys {
			if certainty.Holds(t.grade(i).Lo) {
				event.Answers++
			}
		}
	}
	e.Trace(event)
}

func (e *Evaluator) traceConclusion(t *table, at Site, premise certainty.Range) {
	if e.Trace == nil || t.pred.Hidden || !certainty.Holds(premise.Lo) {
		return
	}
	b, r := &e.Bindings, at.Rule
	e.Trace(Event{
		Kind: Succeed, Depth: e.depth, Pred: t.pred, Atom: b.Resolve(r.Head, at.Frame), Value: b.Resolve(r.Value, at.Frame),
		Rule: r, Bindings: b.Snapshot(at.Frame, len(r.Vars)), CF: premise.Lo * r.CF,
	})
}

func (e *Evaluator) tracedRows(s *scope, c *kb.Cond, rows *relation.Table, p progress, yield Yield) bool {
	event := Event{Kind: Lookup, Depth: e.depth, Pred: c.Pred, Atom: e.Bindings.Resolve(c.Atom, s.Frame)}
	e.rows(s, c, rows, progress{grade: certainty.Yes}, func(certainty.Range) bool {
		event.Answers++
		return true
	})
	e.Trace(event)
	return e.rows(s, c, rows, p, yield)
}
