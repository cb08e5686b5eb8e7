package check

import (
	"cmp"
	"slices"

	"example.com/forwhy/explain"
	"example.com/forwhy/kb"
	"example.com/forwhy/kb/relation"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

// atomStep checks that a step about an atom has the grounds that it gives.
// Whether those are all that there is to say of the atom is checked where it is used.
func (k *Checker) atomStep(id int) error {
	s := k.step(id)
	a, err := k.readClaim(s.Claim)
	if err != nil {
		return k.wrong(id, "its claim %v", err)
	}
	k.atoms[id] = a
	text := ""
	switch s.Kind {
	case explain.Rule, explain.Miss:
		return k.ruleStep(id, nil)
	case explain.Fact, explain.Answer:
		err = k.stated(id)
	case explain.Instance:
		if a.pred.Context == nil || s.CF != 1 || !a.atom.IsGround() || !k.isInstance(a.pred, a.atom) {
			err = k.wrong(id, "there is no such instance")
		}
	case explain.Function:
		if a.pred.Function == nil {
			err = k.wrong(id, "%s is not a Go function", a.pred.Name)
		}
	case explain.Combination:
		err = k.combination(id)
	case explain.Default, explain.Excluded:
		text, err = k.decided(id)
	case explain.Absent, explain.Unknown:
		err = k.unsupported(id)
	case explain.Frontier:
		text, err = explain.FrontierText, k.frontier(id)
	default:
		err = k.wrong(id, "there is no kind of step %q", s.Kind)
	}
	if err != nil {
		return err
	}
	if leaves := []explain.Kind{explain.Fact, explain.Answer, explain.Instance, explain.Function}; len(s.Premises) > 0 && slices.Contains(leaves, s.Kind) {
		return k.wrong(id, "a step of kind %s has no premises", s.Kind)
	}
	if text == "" {
		text = k.words.Statement(s.Kind, a.pred, a.atom, a.value, s.CF)
	}
	return cmp.Or(k.reads(id, "text", s.Text, text), k.plain(id))
}

// plain checks that a step which uses no rule does not pass itself off as one that does.
func (k *Checker) plain(id int) error {
	s := k.step(id)
	if s.Rule != "" || s.Table || s.Factor != 0 || s.Because != "" || len(s.Bindings) > 0 ||
		s.Working != "" && s.Kind != explain.Combination || len(s.Values) > 0 && !isCondition(s.Kind) {
		return k.wrong(id, "it has fields that a step of kind %s does not", s.Kind)
	}
	return nil
}

// stated checks a fact or an answer.
func (k *Checker) stated(id int) error {
	s, a := k.step(id), k.atoms[id]
	found := false
	for _, g := range k.statements(a) {
		if !near(g.CF, s.CF, 1) || g.Answered != (s.Kind == explain.Answer) {
			continue
		}
		if found = true; g.Answered && k.memory.AnswerTo(a.atom).Number != s.Answer {
			return k.wrong(id, "that is answer %d, not %d", k.memory.AnswerTo(a.atom).Number, s.Answer)
		}
		if g.Answered || g.Origin.Place() == s.Place {
			return nil
		}
	}
	switch {
	case found:
		k.Moved++
		return nil
	case s.Kind == explain.Answer:
		return k.wrong(id, "the proof carries no such answer with cf %s", number(s.CF))
	case s.CF == 1:
		return k.wrong(id, "the knowledge base states no such fact")
	}
	return k.wrong(id, "the knowledge base states no such fact with cf %s", number(s.CF))
}

// statements lists the facts, those with variables too, and the answer about an atom.
func (k *Checker) statements(a atom) []kb.GivenValue {
	var all []kb.GivenValue
	add := func(cf float64, origin kb.Origin) {
		all = append(all, kb.GivenValue{Weighted: kb.Weighted{Value: a.value, CF: cf}, Origin: origin})
	}
	switch facts := k.memory.Facts(a.pred); {
	case !a.atom.IsGround() || a.pred.Context != nil:
	case a.pred.Param != nil:
		all = slices.DeleteFunc(k.memory.Given(a.pred, a.atom).Values, func(g kb.GivenValue) bool { return g.Value != a.value })
	case facts.Len() > 0:
		if row, ok := facts.Find(k.terms.Args(a.atom)); ok {
			for _, s := range facts.Statements(row, nil) {
				add(s.CF, s.Origin)
			}
		}
	}
	for _, r := range a.pred.RulesFor(k.terms, a.atom, a.value) {
		// Given has those for a question already.
		counted := a.pred.Param != nil && a.pred.Param.Ask != nil && r.Value.IsGround() && len(all) > 0
		if r.Kind == kb.GeneralFact && !counted {
			mark := k.b.Mark()
			if k.covers(site{rule: r, frame: k.b.Push(len(r.Vars))}, a) {
				add(r.CF, kb.Origin{Pos: r.Pos})
			}
			k.b.Undo(mark)
		}
	}
	return all
}

// isInstance reports whether some instance of a context fits an atom.
func (k *Checker) isInstance(p *kb.Predicate, pattern term.Value) bool {
	rows, args := k.memory.Census().Of(p.Context).Table, k.terms.Args(pattern)
	return !rows.Select(relation.GroundColumns(args), args, func(row int) bool {
		return !k.b.Unifiable(pattern, k.terms.Compound(p.Symbol, rows.Row(row)...))
	})
}

// combination checks that each source counts once, and does the algebra again.
func (k *Checker) combination(id int) error {
	s := k.step(id)
	var evidence certainty.Evidence
	var cfs []float64
	recursive := false
	used, unused := map[*kb.Rule]bool{}, k.statements(k.atoms[id])
	for _, premise := range s.Premises {
		source := k.step(premise)
		if source.Claim != s.Claim {
			return k.wrong(id, "its premise, step %d, is about something else", premise)
		}
		switch source.Kind {
		case explain.Miss, explain.Frontier:
			continue
		case explain.Fact, explain.Answer:
			i := slices.IndexFunc(unused, func(g kb.GivenValue) bool { return near(g.CF, source.CF, 1) })
			if i < 0 {
				return k.wrong(id, "it counts the fact of step %d more often than that is stated", premise)
			}
			unused = slices.Delete(unused, i, i+1)
		case explain.Rule:
			// Two rules can look alike, down to the line that they stand on.
			if used[k.atoms[premise].rule] && k.ruleStep(premise, used) != nil {
				return k.wrong(id, "it counts %s twice", source.Citation())
			}
			if r := k.atoms[premise].rule; r != nil {
				used[r], recursive = true, recursive || r.Recursive
			}
		default:
			return k.wrong(id, "its premise, step %d, is not a fact, an answer or a rule", premise)
		}
		evidence.Add(certainty.Yes, source.CF)
		cfs = append(cfs, source.CF)
	}
	if recursive && len(cfs) > 1 {
		return k.wrong(id, "the evidence of a recursive rule does not combine with any other")
	}
	total := certainty.Combine(evidence.For.Lo, -evidence.Against.Lo)
	if len(cfs) == 0 || !near(s.CF, total, 1-min(evidence.For.Lo, evidence.Against.Lo)) {
		return k.wrong(id, "its cf is %s, but its %d sources combine to %s", number(s.CF), len(cfs), number(total))
	}
	return k.reads(id, "working", s.Working, explain.Pooling(cfs))
}

// decided checks a value that a default gives, or that is ruled out. It returns its text, if that is not the usual one.
func (k *Checker) decided(id int) (string, error) {
	s, a := k.step(id), k.atoms[id]
	param := a.pred.Param
	switch {
	case param == nil || s.Kind == explain.Default && param.Default == nil:
		return "", k.wrong(id, "%s is not a parameter that a step of kind %s can be about", a.pred.Name, s.Kind)
	case s.Kind == explain.Default:
		cf := -1.0
		if i := slices.IndexFunc(param.Default, func(d kb.Weighted) bool { return d.Value == a.value }); i >= 0 {
			cf = param.Default[i].CF
		} else if param.Single() {
			return "", k.wrong(id, "that is not the default")
		}
		return "", cmp.Or(k.agrees(id, cf, "the default gives"), k.misses(id, s.Premises))
	case s.CF != -1:
		return "", k.agrees(id, -1, "a value that is ruled out has")
	case !param.Single():
		return "", k.misses(id, s.Premises)
	case len(s.Premises) == 0:
		return "", k.wrong(id, "it does not show the value that rules this one out")
	}
	other := k.atoms[s.Premises[0]]
	if other.atom != a.atom || other.value == a.value || k.step(s.Premises[0]).CF != 1 {
		return "", k.wrong(id, "its first premise is not another value that is certain")
	}
	return k.words.Exclusion(a.pred, a.atom, a.value, other.value), cmp.Or(k.settles(s.Premises[0], a.pred), k.misses(id, s.Premises[1:]))
}

// unsupported checks an atom that has no evidence.
func (k *Checker) unsupported(id int) error {
	s := k.step(id)
	if certainty.Holds(s.CF) || certainty.False(s.CF) != (s.Kind == explain.Absent) {
		return k.wrong(id, "a step of kind %s cannot have cf %s", s.Kind, number(s.CF))
	}
	return k.misses(id, s.Premises)
}

// misses checks that premises tell why the claim of a step lacks evidence.
func (k *Checker) misses(id int, premises []int) error {
	for _, premise := range premises {
		if p := k.step(premise); p.Kind != explain.Miss && p.Kind != explain.Frontier || p.Claim != k.step(id).Claim {
			return k.wrong(id, "its premise, step %d, is not a rule that fails to conclude it", premise)
		}
	}
	return nil
}

func (k *Checker) frontier(id int) error {
	group := k.atoms[id].pred.Group
	for _, premise := range k.step(id).Premises {
		end := k.atoms[premise]
		if end.pred == nil || end.pred.ID < 0 || end.pred.Group != group || !end.atom.IsGround() || certainty.Holds(k.step(premise).CF) {
			return k.wrong(id, "its premise, step %d, is not a failing goal of the same recursion", premise)
		}
		if err := k.settles(premise, end.pred); err != nil {
			return err
		}
	}
	return k.agrees(id, -1, "a frontier has")
}

// settles checks that a step gives its atom, which is ground or holds, the certainty that it has all things considered.
func (k *Checker) settles(id int, p *kb.Predicate) error {
	s, a := k.step(id), k.atoms[id]
	switch {
	case s.Kind == explain.Miss || s.Kind == explain.Frontier:
		return k.wrong(id, "a step of kind %s cannot stand for its claim", s.Kind)
	case s.Kind == explain.Instance, !p.Graded && s.CF == 1 && (s.Kind == explain.Fact || s.Kind == explain.Rule):
		return nil // nothing could speak against it
	case p.Context != nil || (p.Param != nil || p.Function != nil) && !a.atom.IsGround():
		return k.wrong(id, "a step of kind %s cannot show that", s.Kind)
	}
	v := k.witness.Weigh(p, a.atom, a.value)
	if v.Fault != "" && s.Kind != explain.Unknown {
		return k.wrong(id, "%s", v.Fault)
	}
	if err := k.agrees(id, v.CF, "all that is known gives"); err != nil {
		return err
	}
	var fits bool
	switch s.Kind {
	case explain.Default:
		fits = v.Assumed
	case explain.Excluded:
		fits = v.Excluded || v.Assumed && p.Param != nil && p.Param.Single()
	case explain.Absent, explain.Unknown:
		fits = !v.Evidence && !v.Assumed && !v.Excluded
	default:
		fits = !v.Assumed && !v.Excluded
	}
	if !fits {
		return k.wrong(id, "it has that certainty, but not as a step of kind %s", s.Kind)
	}
	return nil
}
