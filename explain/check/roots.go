package check

import (
	"cmp"

	"example.com/forwhy/explain"
	"example.com/forwhy/kb"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

// answers checks the roots of a how or a whynot.
func (k *Checker) answers(q *kb.Rule) error {
	p := k.proof
	if !p.Holds && (len(p.Roots) != 1 || p.More != 0) || len(p.Roots) == 0 {
		return k.wrong(whole, "it has %d roots; a query that holds has one for each answer, and any other has just one", len(p.Roots))
	}
	seen := map[term.Value]bool{}
	for _, id := range p.Roots {
		if certainty.Holds(k.step(id).CF) != p.Holds {
			return k.wrong(id, "its cf is %s, but the proof has \"holds\": %t", number(k.step(id).CF), p.Holds)
		}
		answer, err := k.root(q, id)
		if err != nil {
			return err
		}
		if seen[answer] {
			return k.wrong(id, "it gives the same answer as an earlier root")
		}
		seen[answer] = true
	}
	count := 1
	if !p.Holds || !q.Head.IsGround() {
		count = k.witness.Answers(q)
	}
	switch claimed := len(p.Roots) + p.More; {
	case !p.Holds && count > 0:
		return k.wrong(whole, "it says that the query does not hold, but it does")
	case p.Holds && (claimed != count || p.More < 0):
		return k.wrong(whole, "it says that the number of answers is %d, but that is %d", claimed, count)
	}
	return nil
}

// root checks that a step is about an instance of a query, and returns that instance of its head.
func (k *Checker) root(q *kb.Rule, id int) (term.Value, error) {
	defer k.b.Undo(k.b.Mark())
	s, at := k.step(id), site{rule: q, frame: k.b.Push(len(q.Vars))}
	holds := certainty.Holds(s.CF)
	var err error
	if isCondition(s.Kind) {
		at, err = k.enter(q, id)
	} else if c := onlyCondition(q); c == nil || c.Kind != kb.Atom || !k.atoms[id].fits(&k.b, c, at.frame) {
		err = k.wrong(id, "it is a root, but not about the query")
	}
	if err != nil {
		return term.None, err
	}
	if s.Kind == explain.And {
		err = k.condition(at, q.Body, whole, id, nil)
	} else {
		err = k.conjuncts(at, q.Body, whole, []int{id}, holds)
	}
	answer := k.b.Resolve(q.Head, at.frame)
	if err == nil && holds && q.Body.Graded && answer.IsGround() {
		frame, _ := q.Fit(&k.b, answer, term.None)
		err = k.agrees(id, k.witness.Best(q, k.values(site{rule: q, frame: frame}), q.Body), "that of the answer is")
	}
	return answer, err
}

// onlyCondition returns the one condition that was written in a query, or nil.
func onlyCondition(q *kb.Rule) *kb.Cond {
	if shown := explain.Shown(q.Body); len(shown) == 1 {
		return shown[0]
	}
	return nil
}

// changes checks the roots of a whatif, each of which gives a change its new certainty.
func (k *Checker) changes(queries []*kb.Rule) error {
	p := k.proof
	if len(p.Roots) != len(p.Changes) || !p.Holds {
		return k.wrong(whole, "a whatif holds, and has a root for each change; this has %d roots and %d changes", len(p.Roots), len(p.Changes))
	}
	for i, id := range p.Roots {
		change, a := p.Changes[i], k.atoms[id]
		if _, err := k.root(queries[i], id); err != nil {
			return err
		}
		if a.pred == nil {
			return k.wrong(id, "a change is about an atom")
		}
		if err := cmp.Or(k.reads(id, "claim", k.step(id).Claim, change.Claim), k.agrees(id, change.After, "its change says")); err != nil {
			return err
		}
	}
	return nil
}
