package consult

import (
	"slices"

	"example.com/forwhy/kb"
	"example.com/forwhy/lang/term"
)

// Rewind takes back all but the first n answers.
func (iv *Interview) Rewind(n int) { iv.commit(iv.entries[:n]) }

// Withdraw takes back the answer about an atom, and reports whether there was one.
func (iv *Interview) Withdraw(atom term.Value) bool {
	if iv.open.Memory.AnswerTo(atom) == nil {
		return false
	}
	iv.commit(slices.DeleteFunc(slices.Clone(iv.entries), func(e Entry) bool { return e.Answer.Atom == atom }))
	return true
}

// Change replaces the answer with the given number. The others stay, as far as they still apply.
func (iv *Interview) Change(number int, values []kb.Weighted, unknown bool) {
	entries := slices.Clone(iv.entries)
	changed := *entries[number-1].Answer
	changed.Values, changed.Unknown = values, unknown
	entries[number-1].Answer = &changed
	if changed.Pred.Context != nil {
		entries = iv.replay(entries, iv.open.Memory)
	}
	iv.commit(entries)
}

// overridesRules reports whether a question is asked only because rules settled nothing.
func overridesRules(p *kb.Predicate) bool {
	return p.Param != nil && !p.Param.AskFirst && len(p.Rules) > 0
}

// Adopt takes over the answers of an interview on an earlier version of the
// knowledge, whose terms this one shares. It drops those that no longer fit.
func (iv *Interview) Adopt(old *Interview) {
	m := iv.open.Memory
	var entries []Entry
	for _, e := range old.entries {
		a := *e.Answer
		if a.Pred = m.Base.Lookup(a.Pred.Name, a.Pred.Arity); !stillFits(m.Terms, &a, e.Answer.Pred) {
			continue
		}
		entries = append(entries, Entry{Question: &Question{Pred: a.Pred, Atom: a.Atom}, Answer: &a})
	}
	iv.commit(iv.replay(entries, old.open.Memory))
}

func stillFits(terms *term.Table, a *kb.Answer, was *kb.Predicate) bool {
	if a.Pred == nil || was.Context != nil {
		return a.Pred != nil && a.Pred.Context != nil
	}
	param := a.Pred.Param
	return param != nil && param.Ask != nil && param.IsYesNo() == was.Param.IsYesNo() && param.Single() == was.Param.Single() &&
		!slices.ContainsFunc(a.Values, func(w kb.Weighted) bool { return !param.Takes(terms, w.Value) })
}

// commit numbers the entries afresh and makes them the Memory's answers. Those that
// rules might now make needless are parked, since an answer beneath the rules may have changed.
func (iv *Interview) commit(entries []Entry) {
	iv.entries = slices.Clone(entries)
	var active []*kb.Answer
	for i := range iv.entries {
		e := &iv.entries[i]
		if e.Answer.Number != i+1 {
			renumbered := *e.Answer
			renumbered.Number, e.Answer = i+1, &renumbered
		}
		if e.Parked = overridesRules(e.Answer.Pred); !e.Parked {
			active = append(active, e.Answer)
		}
	}
	iv.open.Memory.SetAnswers(active)
	iv.walked = nil
}

// replay makes the instances anew from the answers that add them. Each answer
// follows its instance, which may get another name, or is dropped with it.
func (iv *Interview) replay(entries []Entry, before *kb.Memory) []Entry {
	r := renaming{before: before, after: iv.open.Memory.Fork()}
	r.after.SetAnswers(nil)
	var kept []Entry
	for _, e := range entries {
		q, a := *e.Question, *e.Answer
		if a.Pred.Context != nil {
			if q.Vacancy = r.vacancy(&a); q.Vacancy == nil {
				continue
			}
			a.Atom = q.Vacancy.Atom
			r.after.AddAnswer(&a)
		} else if a.Atom = r.subject(&a); a.Atom == term.None || !r.after.Given(a.Pred, a.Atom).Askable {
			continue
		}
		if q.Atom != a.Atom {
			q.Atom, q.Stack = a.Atom, nil
		}
		kept = append(kept, Entry{Question: &q, Answer: &a})
	}
	return kept
}

// A renaming matches the instances of one Memory to those of another, by their places in the tree.
type renaming struct{ before, after *kb.Memory }

// instance returns the name now of what was called name, or None if it is gone.
func (r renaming) instance(context *kb.Context, name term.Value) term.Value {
	earlier := r.before.Base.Lookup(context.Pred.Name, context.Pred.Arity)
	if earlier == nil || earlier.Context == nil {
		return name
	}
	was := r.before.Census().Of(earlier.Context).Named(name)
	if was == nil || was.Pos.Source != nil {
		return name // facts name it, if anything does
	}
	parent := term.None
	if context.Parent != nil {
		parent = r.instance(context.Parent, was.Parent.Name)
	}
	for _, now := range r.after.Census().Of(context).Instances {
		if now.Ordinal == was.Ordinal && (now.Parent == nil || now.Parent.Name == parent) {
			return now.Name
		}
	}
	return term.None
}

func (r renaming) subject(a *kb.Answer) term.Value {
	args := slices.Clone(r.after.Terms.Args(a.Atom))
	for i, arg := range a.Pred.Param.Args {
		if arg.Context != nil {
			if args[i] = r.instance(arg.Context, args[i]); args[i] == term.None {
				return term.None
			}
		}
	}
	return r.after.Terms.Compound(a.Pred.Symbol, args...)
}

func (r renaming) vacancy(a *kb.Answer) *kb.Vacancy {
	context, parent := a.Pred.Context, term.None
	if context.Parent != nil {
		parent = r.instance(context.Parent, r.after.Terms.Args(a.Atom)[1])
	}
	vacancies := r.after.Census().Of(context).Vacancies
	for i, v := range vacancies {
		if v.Answer == nil && (v.Parent == nil || v.Parent.Name == parent) {
			return &vacancies[i]
		}
	}
	return nil
}
