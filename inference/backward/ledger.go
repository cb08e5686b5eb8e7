package backward

import (
	"example.com/forwhy/kb"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

// A ledger is the part of a table that weighs evidence.
type ledger struct {
	entries []entry  // by key
	general []offer  // those whose keys hold variables, which count for every key that fits
	totaled bool     // all the evidence from outside the recursion is in
	news    []int32  // while the table is in a run: the entries, each time they rise
	history *history // in an Open evaluator, outside recursion
}

// An offer is a stated fact, or one solution of a rule.
type offer struct {
	key     term.Value
	mention bool     // only says that the rule's head fits
	rule    *kb.Rule // nil for a fact or an answer
	premise certainty.Range
	cf      float64
}

// An entry is what is known of one atom or value.
type entry struct {
	grade certainty.Range
	basis Basis

	stated    bool // it has a fact or an answer that replaces the rules
	named     bool // it has a fact or a rule's solution, and so is a candidate for an aggregate
	concluded bool // some rule's head fits
	doubted   bool // and one of those rules has a cf other than 1
	borrowed  bool // it has a rule's solution for a more general key, to which it may be an exception
	evidence  certainty.Evidence
	shortfall certainty.Range // the best premise among its rules
	raised    certainty.Range // the best contribution of a recursive rule

	// A rule counts once, by its best solution, so its contribution is held back until the next rule starts.
	rule *kb.Rule
	best certainty.Range
}

// record enters an offer under its key and, if that holds variables, under every key that fits it.
func (e *Evaluator) record(t *table, o offer) {
	if o.rule != nil && t.history != nil {
		t.history.offers = append(t.history.offers, o)
	}
	first := e.entry(t, o.key)
	last := first
	if !o.key.IsGround() {
		if certainty.Holds(o.premise.Hi) && !t.totaled {
			e.addOverlaps(t, o.key)
		}
		t.general = append(t.general, o)
		first, last = 0, len(t.keys)-1
	}
	for i := first; i <= last; i++ {
		if t.keys[i] == o.key || e.Bindings.Subsumes(o.key, t.keys[i]) {
			if t.entries[i].take(o, t.keys[i]); t.totaled {
				e.reassess(t, i)
			}
		}
	}
}

// addOverlaps makes an entry for what a key with variables has in common with each other one, since their evidence combines there.
func (e *Evaluator) addOverlaps(t *table, key term.Value) {
	if len(t.general) == 0 {
		return
	}
	for _, other := range t.keys {
		if other.IsGround() || other == key {
			continue
		}
		mark := e.Bindings.Mark()
		if f := e.Bindings.Push(e.terms.Variables(key)); e.Bindings.Match(key, f, other) {
			e.entry(t, e.Bindings.Resolve(key, f))
		}
		e.Bindings.Undo(mark)
	}
}

// entry returns the place of a key, which starts with what was offered for more general ones.
func (e *Evaluator) entry(t *table, key term.Value) int {
	i, added := t.insert(key)
	if added {
		t.entries = append(t.entries, entry{grade: certainty.No, shortfall: certainty.No, raised: certainty.No})
		for _, o := range t.general {
			if e.Bindings.Subsumes(o.key, key) {
				t.entries[i].take(o, key)
			}
		}
	}
	return i
}

// mention records that a rule's head fits, which decides whether an atom is closed.
func (e *Evaluator) mention(t *table, at Site) {
	r, head := at.Rule, at.Rule.Head
	if t.ofValues() {
		head = r.Value
	} else if t.pred.Param != nil || r.Closes() {
		return
	}
	key := e.Bindings.Resolve(head, at.Frame)
	if t.ofValues() && !key.IsGround() {
		key = anyValue
	}
	e.record(t, offer{key: key, rule: r, mention: true})
}

func (n *entry) take(o offer, key term.Value) {
	n.named = n.named || !o.mention
	switch {
	case o.rule == nil:
		n.evidence.Add(certainty.Yes, o.cf)
		return
	case o.rule.Kind != kb.GeneralFact:
		n.concluded, n.doubted = true, n.doubted || !o.rule.Closes()
	}
	if o.mention || n.stated {
		return
	}
	n.shortfall, n.borrowed = n.shortfall.Or(o.premise), n.borrowed || o.key != key && o.rule.Body.Graded
	switch {
	case o.rule.Recursive:
		n.raised = n.raised.Or(certainty.Range{Lo: lift(o.premise.Lo, o.cf), Hi: lift(o.premise.Hi, o.cf)})
	case o.rule == n.rule:
		n.best = n.best.Or(o.premise)
	default:
		n.flush()
		n.rule, n.best = o.rule, o.premise
	}
}

// lift is what a recursive rule raises an atom to.
func lift(premise, cf float64) float64 {
	if certainty.Holds(premise) {
		return premise * cf
	}
	return -1
}

func (n *entry) flush() {
	if n.rule != nil {
		n.evidence.Add(n.best, n.rule.CF)
		n.rule = nil
	}
}

// total works out every entry's value, once the facts and the rules outside the recursion have been heard.
func (e *Evaluator) total(t *table) {
	if t.ledger == nil {
		return
	}
	t.totaled = true
	for i := range t.entries {
		e.reassess(t, i)
	}
}

// reassess works out an entry's value by the table in the manual.
func (e *Evaluator) reassess(t *table, i int) {
	n := &t.entries[i]
	n.flush()
	grade := n.evidence.Net()
	if param := t.pred.Param; !n.evidence.Sure && !n.doubted && (param == nil || n.concluded && param.Ask == nil && param.Default == nil) {
		// It is closed: without evidence it is as false as its best premise.
		failed := n.shortfall.And(certainty.Unknown)
		if grade.Lo = failed.Lo; grade.Hi == 0 {
			grade.Hi = failed.Hi
		}
	}
	if t.need == Candidates && t.pred.Param == nil && !n.named {
		return
	}
	against := n.evidence.Against
	if against.Hi < 1 {
		grade.Lo = max(grade.Lo, n.raised.Lo)
	}
	if against.Lo < 1 || n.raised.Hi == 1 {
		grade.Hi = max(grade.Hi, n.raised.Hi)
	}
	if clash := n.evidence.Clashes() || against.Lo == 1 && n.raised.Lo == 1; clash && e.Tolerant {
		grade = certainty.Yes
	} else if clash && e.fault == nil {
		e.fault = e.contradiction(t, t.keys[i], t.keys[i])
	}
	if t.run != nil && t.run.excludes(t, t.keys[i], grade) {
		n.basis, grade = Excluded, certainty.No
	}
	if grade != n.grade {
		if n.grade = grade; t.run != nil {
			t.news = append(t.news, int32(i))
			t.announce()
		}
	}
}
