package consult

import (
	"math"
	"slices"

	"example.com/forwhy/inference/backward"
	"example.com/forwhy/kb"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

// A visit is an atom whose value is wanted. For a parameter, value is the one that is tested, or None for all.
type visit struct {
	pred        *kb.Predicate
	atom, value term.Value
	need        backward.Need
}

// A sweep is one pass over the rules of a visit. A rule that cannot spare
// the user a pending question may still matter once that is answered "unknown".
type sweep struct {
	visit
	pending bool
}

// visit searches an atom's question and rules, unless that has been done.
func (w *walker) visit(v visit) bool {
	if v.pred.Group.Recursive {
		// What is left to ask may lie behind an atom that is still being searched, so nothing is remembered for later.
		if w.inside[v] {
			return false
		}
		if w.inside == nil {
			w.inside = map[visit]bool{}
		}
		w.inside[v] = true
	}
	over := false
	w.e.Budget.Deeper(func() { over = w.sources(v) })
	return over
}

func (w *walker) sources(v visit) bool {
	param, pending := v.pred.Param, false
	if param != nil && v.atom.IsGround() {
		if !w.e.Undecided(v.pred, v.atom, v.need) {
			return false
		}
		pending = w.e.Judge(v.pred, v.atom, term.Variable(0), v.need).Pending
		if pending && param.AskFirst {
			return w.ask(v.pred, v.atom, nil)
		}
		if param.Ask != nil && w.e.Memory.Given(v.pred, v.atom).ReplacesRules {
			return pending && w.ask(v.pred, v.atom, nil)
		}
	}
	rules, pass := v.pred.RulesFor(w.terms, v.atom, term.None), sweep{v, pending}
	for i := w.walked[pass]; i < len(rules); i++ {
		if w.rule(v, rules[i], pending) {
			if !v.pred.Group.Recursive {
				w.walked[pass] = i
			}
			return true
		}
	}
	if !v.pred.Group.Recursive && len(rules) > 0 {
		w.walked[pass] = len(rules)
	}
	return pending && w.ask(v.pred, v.atom, nil)
}

func (w *walker) rule(v visit, r *kb.Rule, pending bool) bool {
	if !r.Body.Asks || r.Value.IsGround() && !v.concerns(r.Value) && !pending && !rivals(r) {
		return false
	}
	b := &w.e.Bindings
	defer b.Undo(b.Mark())
	frame, fits := r.Fit(b, v.atom, term.None)
	if !fits {
		return false
	}
	at := backward.Site{Rule: r, Frame: frame}
	need := backward.Holding
	if head, value := b.Resolve(r.Head, frame), b.Resolve(r.Value, frame); v.need != backward.Holding && v.concerns(value) {
		// Where the atom is closed, how far its premise falls short counts too.
		mayClose := r.Closes() && !hasFallback(r.Pred) && (!head.IsGround() || !value.IsGround() || r.Pred.Closed(b, head, value))
		if v.need == backward.Candidates || mayClose {
			need = v.need
		}
	}
	return w.within(level{Site: at}, func() bool {
		return w.premise(at, w.e.Body(at), need, func(_, this certainty.Range) bool { return w.matters(v, at, this, pending) })
	})
}

func hasFallback(p *kb.Predicate) bool {
	return p.Param != nil && (p.Param.Ask != nil || p.Param.Default != nil)
}

func (v visit) concerns(value term.Value) bool {
	return v.value == term.None || v.value == value || !value.IsGround()
}

// rivals reports whether r, by concluding one value of a parameter, can change another.
func rivals(r *kb.Rule) bool {
	param := r.Pred.Param
	return param != nil && (param.Default != nil || param.Single() && math.Abs(r.CF) == 1)
}

// matters reports whether a solution of a rule, with the value premise, could change what the visit is after.
func (w *walker) matters(v visit, at backward.Site, premise certainty.Range, pending bool) bool {
	r, b := at.Rule, &w.e.Bindings
	head, value := b.Resolve(r.Head, at.Frame), b.Resolve(r.Value, at.Frame)
	if !head.IsGround() {
		return true
	}
	if value.IsGround() {
		return w.sways(v, r, head, value, premise, pending)
	}
	// The value is still to be computed, and may turn out to be one that has other evidence.
	return slices.ContainsFunc(w.e.Mentioned(r.Pred, head, v.need), func(value term.Value) bool {
		return w.sways(v, r, head, value, premise, pending)
	})
}

// sways reports whether r could change what the visit is after, by concluding one value of a ground atom.
func (w *walker) sways(v visit, r *kb.Rule, head, value term.Value, premise certainty.Range, pending bool) bool {
	verdict := w.e.Judge(r.Pred, head, value, v.need)
	grade, evidence := verdict.Grade, verdict.Outside
	decisive := math.Abs(r.CF) == 1 && premise.Hi == 1
	switch {
	case verdict.Fault != nil:
		return false
	case pending:
		return r.CF > 0 || evidence.For.Hi > 0 || r.Pred.Param.IsYesNo()
	case grade.Fixed():
		return false
	case evidence.For.Lo == 1:
		return decisive && (r.CF < 0 || !value.IsGround()) // only a contradiction is left
	case evidence.Against.Lo == 1 || verdict.Certain != term.None:
		return decisive && r.CF > 0
	case !v.concerns(value):
		return r.Pred.Param.Default != nil && certainty.Holds(grade.Hi) || decisive && evidence.For.Hi == 1
	case !certainty.Holds(premise.Hi):
		return !evidence.Sure && min(premise.Hi, 0) > grade.Lo || v.need == backward.Candidates
	}
	return v.need.Admits(grade)
}
