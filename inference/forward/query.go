package forward

import (
	"errors"
	"slices"

	"example.com/forwhy/inference/backward"
	"example.com/forwhy/inference/join"
	"example.com/forwhy/kb"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

// Answers returns the answers to a query, as rows of its head. It returns nil where the evaluator should
// be asked instead: for a query beyond ground terms, or after an error, which the query may not really rest on.
func (e *Engine) Answers(query *kb.Rule) *join.Relation {
	var answers *join.Relation
	if e.retrying(func() (err error) {
		answers, err = e.answers(query)
		return err
	}) != nil {
		return nil
	}
	return answers
}

func (e *Engine) answers(query *kb.Rule) (*join.Relation, error) {
	head, facts, consults := e.memory.Terms.Args(query.Head), 0, false
	eachAtom(query.Body, func(atom *kb.Cond) {
		s := e.survey(atom.Pred.Group)
		facts, consults = facts+s.facts, consults || s.consults
	})
	if consults && e.Direction != Forward {
		return nil, nil
	}
	body, ground, err := e.plan(query, query.Body, nil, nil)
	if err != nil || !ground {
		return nil, err
	}
	if only := body.Args; len(only) == 1 && only[0].Kind == kb.Atom {
		switch s := e.stored(only[0].Pred); {
		case s == nil && (e.loops[only[0].Pred.Group] || only[0].Graded):
			return nil, nil // it would only be handed on
		case s != nil && !s.Graded && slices.Equal(e.memory.Terms.Args(only[0].Atom), head):
			return s.Relation, nil
		}
	}
	parts := 1
	if facts >= dividedFrom && len(head) > 0 {
		parts = e.cores
	}
	answers := join.NewRelation(len(head), parts, body.Graded)
	t := e.newTask(query, answers, best(answers))
	t.Bulk = true
	return answers, e.run(t)
}

// best is the sink that keeps each row of a graded relation with its best value.
func best(into *join.Relation) func(*join.Machine) func([]term.Value, float64) bool {
	if !into.Graded {
		return nil
	}
	return func(*join.Machine) func([]term.Value, float64) bool {
		return func(row []term.Value, grade float64) bool {
			part := into.PartFor(row)
			if id, added := part.Insert(row); added {
				part.Grades = append(part.Grades, grade)
			} else {
				part.Grades[id] = max(part.Grades[id], grade)
			}
			return false
		}
	}
}

// Relation returns all that is concluded of a predicate, with a parameter's value as the last column.
// It also returns the rules that are left out, since they cannot run until a caller binds their variables.
func (e *Engine) Relation(p *kb.Predicate) (*join.Relation, []*kb.Rule, error) {
	if e.stored(p) == nil && e.isDerivable(p.Group) {
		err := e.retrying(func() error { return e.derive(p.Group) })
		if err != nil && !errors.Is(err, join.ErrPartial) {
			return nil, nil, e.fault(err)
		}
	}
	if s := e.stored(p); s != nil {
		return s.Relation, nil, nil
	}
	rows := join.NewRelation(p.Columns(), 1, true)
	var leftOut []*kb.Rule
	var err error
	if p.Param != nil {
		leftOut, err = e.listValues(p, rows)
	} else {
		leftOut, err = e.listByRule(p, rows)
	}
	return rows, slices.DeleteFunc(leftOut, func(r *kb.Rule) bool { return r.Kind == kb.GeneralFact }), err
}

// fault turns an error of this engine into the one that the evaluator would give.
func (e *Engine) fault(err error) error {
	if f, ok := errors.AsType[*join.Fault](err); ok {
		return &backward.Fault{Rule: f.Rule, Pos: f.Cond.Pos, Message: f.Err.Error()}
	}
	if c, ok := errors.AsType[*Clash](err); ok {
		atom := e.memory.Terms.Compound(c.Pred.Symbol, c.Row...)
		if f := e.backward.Judge(c.Pred, atom, term.None, backward.Holding).Fault; f != nil {
			return f
		}
	}
	return err
}

func isUnbound(err error) bool {
	f, ok := errors.AsType[*backward.Fault](err)
	return ok && f.Kind == backward.Unbound
}

func (e *Engine) listValues(p *kb.Predicate, rows *join.Relation) ([]*kb.Rule, error) {
	answers, err := e.backward.Answers(e.memory.Everything(p), backward.Holding)
	if isUnbound(err) {
		return slices.Clone(p.Rules), nil
	}
	for _, a := range answers {
		if a.Head.IsGround() {
			rows.Add(e.memory.Terms.Args(a.Head), a.Grade.Lo)
		}
	}
	return nil, err
}

// listByRule lists what those rules of a relation conclude that can run by themselves.
func (e *Engine) listByRule(p *kb.Predicate, rows *join.Relation) (leftOut []*kb.Rule, err error) {
	terms, b := e.memory.Terms, &e.backward.Bindings
	var atoms []term.Value
	for _, r := range p.Rules {
		plan := e.backward.Planner().Rule(terms, r, 0)
		whole := plan.Safe && plan.Ground == everyColumn
		if whole {
			mark := b.Mark()
			at := e.backward.Enter(r)
			err = e.backward.Solve(at, backward.Holding, func(certainty.Range) bool {
				atoms = append(atoms, b.Resolve(r.Head, at.Frame))
				return true
			})
			b.Undo(mark)
		}
		if !whole || isUnbound(err) {
			leftOut = append(leftOut, r)
		} else if err != nil {
			return nil, err
		}
	}
	for _, atom := range slices.DeleteFunc(atoms, func(atom term.Value) bool { return !atom.IsGround() }) {
		verdict := backward.Verdict{Grade: certainty.Yes}
		if p.Graded {
			verdict = e.backward.Judge(p, atom, term.None, backward.Holding)
		}
		if verdict.Fault != nil {
			return nil, verdict.Fault
		}
		rows.Add(terms.Args(atom), verdict.Grade.Lo)
	}
	return leftOut, e.budget.Err()
}
