package consult

import (
	"cmp"
	"slices"

	"example.com/forwhy/inference/backward"
	"example.com/forwhy/kb"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

// A Report is what a consultation has found out about one goal, for one instance.
type Report struct {
	Goal     *kb.Goal
	Subject  term.Value // the goal's atom for the instance; it holds variables where a relation's does
	Findings []Finding
}

// A Finding is an atom that holds. For a parameter it has a value, which for a yes_no may be No.
type Finding struct {
	Atom, Value term.Value
	CF          float64

	order term.Value
}

// Reports returns the findings for each goal. An unanswered question counts as unknown.
func Reports(e *backward.Evaluator) ([]Report, error) {
	var reports []Report
	defer e.Bindings.Undo(e.Bindings.Mark())
	for _, g := range e.Memory.Base.Goals {
		at := e.Enter(g.Query)
		var err error
		e.Each(at, Instances(g), backward.Holding, func(certainty.Range) bool {
			report := Report{Goal: g, Subject: e.Bindings.Resolve(g.Target.Atom, at.Frame)}
			report.Findings, err = findings(e, at, g)
			reports = append(reports, report)
			return err == nil
		})
		if err = cmp.Or(err, e.Budget.Err()); err != nil {
			return nil, err
		}
	}
	return reports, nil
}

func findings(e *backward.Evaluator, at backward.Site, g *kb.Goal) ([]Finding, error) {
	b, terms := &e.Bindings, e.Memory.Terms
	var found []Finding
	seen := map[[2]term.Value]bool{}
	err := e.Solve(at, Need(g), func(grade certainty.Range) bool {
		f := Finding{Atom: b.Resolve(g.Target.Atom, at.Frame), Value: b.Resolve(g.Target.Value, at.Frame), CF: grade.Lo}
		if g.By >= 0 {
			f.order = b.Resolve(term.Variable(g.By), at.Frame)
		}
		if key := [2]term.Value{f.Atom, f.Value}; certainty.Holds(f.CF) && !seen[key] {
			found, seen[key] = append(found, f), true
		}
		return true
	})
	if Need(g) == backward.Exact {
		found = append(found, denials(e, g, b.Resolve(g.Target.Atom, at.Frame))...)
	}
	slices.SortFunc(found, func(x, y Finding) int {
		order := terms.Compare(x.order, y.order)
		if g.Descending {
			order = -order
		}
		return cmp.Or(order, cmp.Compare(certainty.Round(y.CF), certainty.Round(x.CF)), terms.Compare(x.Atom, y.Atom), terms.Compare(x.Value, y.Value))
	})
	if g.Top > 0 {
		found = found[:min(g.Top, len(found))]
	}
	return found, err
}

// denials returns the atoms of a yes_no goal that are false.
func denials(e *backward.Evaluator, g *kb.Goal, pattern term.Value) []Finding {
	subjects := []term.Value{pattern}
	if !pattern.IsGround() {
		subjects = e.Subjects(g.Target.Pred, pattern)
	}
	var found []Finding
	for _, atom := range subjects {
		for _, w := range e.Values(g.Target.Pred, atom) {
			if w.Value == term.No {
				found = append(found, Finding{Atom: atom, Value: term.No, CF: w.CF})
			}
		}
	}
	return found
}

// Advice returns the text of each piece of advice that applies, once each.
func Advice(e *backward.Evaluator) ([]string, error) {
	var texts []string
	seen := map[string]bool{}
	defer e.Bindings.Undo(e.Bindings.Mark())
	for _, a := range e.Memory.Base.Advice {
		at := e.Enter(a.Query)
		var fault error
		err := e.Solve(at, backward.Holding, func(certainty.Range) bool {
			text := a.Text.Fill(kb.Filling{
				Memory: e.Memory, Values: e.Bindings.Snapshot(at.Frame, len(a.Query.Vars)),
				Param: func(p *kb.Predicate, atom term.Value) []term.Value {
					if f := e.Judge(p, atom, term.Variable(0), backward.Holding).Fault; f != nil {
						fault = f
					}
					return e.Shown(p, atom)
				},
			})
			if !seen[text] {
				texts, seen[text] = append(texts, text), true
			}
			return fault == nil
		})
		if err = cmp.Or(err, fault); err != nil {
			return nil, err
		}
	}
	return texts, nil
}
