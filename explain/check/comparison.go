package check

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"example.com/forwhy/explain"
	"example.com/forwhy/kb"
	"example.com/forwhy/kb/builtin"
	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

// comparison checks what a comparison reads, and does its arithmetic again. It returns the text that the step should have.
func (k *Checker) comparison(outer, at site, c *kb.Cond, id int) (string, error) {
	s := k.step(id)
	if len(s.Premises) != len(c.Args) {
		return "", k.wrong(id, "it has %d premises, but reads %d values", len(s.Premises), len(c.Args))
	}
	decided, firstRead := true, ""
	for i, read := range c.Args {
		known, check := k.b.IsGround(read.Value, at.frame), k.reading
		if read.Kind == kb.Aggregate {
			check = func(at site, c *kb.Cond, owner, id int) error { return k.condition(at, c, owner, id, nil) }
		}
		if err := check(at, read, id, s.Premises[i]); err != nil {
			return "", err
		}
		decided, firstRead = decided && known, k.step(s.Premises[0]).Text
	}
	cf := 0.0
	if decided {
		passes, err := k.compute(at, c)
		if cf, decided = k.least(s.Premises), err == nil; !decided {
			cf = 0
		} else if !passes {
			cf = -cf
		}
	}
	var err error
	if decided || len(c.Args) == 0 || certainty.Holds(s.CF) {
		err = k.agrees(id, cf, "working it out gives")
	}
	// Another value of what it reads may do better, and so may other values of the variables that it binds.
	if err == nil && (len(c.Args) > 0 && (!decided || c.Graded) || cf < 0 && !slices.Equal(k.values(outer), k.values(at))) {
		err = k.agrees(id, k.witness.Best(at.rule, k.values(outer), c), "its best solution has")
	}
	return k.scene(at).Comparison(c, s.CF, decided, firstRead), err
}

// compute reports whether a comparison passes. One that would pass only by binding a variable that it shares has not been shown to.
func (k *Checker) compute(at site, c *kb.Cond) (bool, error) {
	defer k.b.Undo(k.b.Mark())
	var sides [2]term.Value
	for i, side := range []*kb.Expr{c.Left, c.Right} {
		if sides[i] = side.Term; side.IsTerm() {
			continue
		}
		var err error
		if sides[i], err = side.Eval(&k.b, at.frame, k.memory.Today); err != nil {
			return false, err
		}
	}
	before := k.values(at)
	equal := func(other term.Value) (unifies, already bool) {
		defer k.b.Undo(k.b.Mark())
		unifies = k.b.Unify(sides[0], at.frame, other, at.frame)
		shared := k.tuple(c.Vars)
		return unifies, unifies && k.b.Resolve(shared, at.frame) == k.b.Resolve(shared, k.b.Restore(before))
	}
	switch c.Op {
	case lang.Equal:
		unifies, already := equal(sides[1])
		if unifies && !already {
			return false, errOpen
		}
		return unifies, nil
	case lang.NotEqual:
		unifies, _ := equal(sides[1])
		return !unifies, nil
	case lang.In:
		items, tail := k.terms.Items(k.b.Resolve(sides[1], at.frame))
		if tail != term.Nil {
			return false, errOpen
		}
		var err error
		for _, item := range items {
			if unifies, already := equal(item); already {
				return true, nil
			} else if unifies {
				err = errOpen
			}
		}
		return false, err
	}
	order, err := builtin.Order(k.terms, k.b.Resolve(sides[0], at.frame), k.b.Resolve(sides[1], at.frame))
	return err == nil && builtin.Ordered(c.Op, order), err
}

var errOpen = errors.New("the values do not decide it")

// aggregate works an aggregate out again from the candidates that the witness names, and reports whether none of them holds.
func (k *Checker) aggregate(at site, c *kb.Cond, id int) (empty bool, err error) {
	s := k.step(id)
	var members []term.Value
	count, cf := 0, 1.0
	k.witness.Candidates(at.rule, k.values(at), c, func(of term.Value, grade float64) {
		if count, cf = count+1, min(cf, math.Abs(grade)); certainty.Holds(grade) {
			members = append(members, of)
		}
	})
	if !certainty.Holds(cf) {
		cf = 0
	}
	if value := k.b.Resolve(c.Value, at.frame); value.IsGround() {
		total, err := c.Aggregator.Over(k.terms, members)
		if err != nil || total == term.None || cf == 0 {
			return false, k.wrong(id, "the %s has no value", c.Aggregator)
		}
		if total != value {
			return false, k.wrong(id, "the %s is %s", c.Aggregator, k.terms.Format(total))
		}
	}
	if want := min(count, explain.MaxListed); len(s.Premises) != want || len(slices.Compact(slices.Sorted(slices.Values(s.Premises)))) != want {
		return false, k.wrong(id, "it should list %d different candidates", want)
	}
	for _, premise := range s.Premises {
		err = cmp.Or(err, k.member(at, c.Args[0], id, premise))
	}
	return len(members) == 0, cmp.Or(err, k.agrees(id, cf, "its least settled candidate has"))
}

// member checks one candidate of an aggregate, which says for itself which it is.
func (k *Checker) member(outer site, c *kb.Cond, owner, id int) error {
	defer k.b.Undo(k.b.Mark())
	at, err := k.enter(outer.rule, id)
	if err != nil || !k.narrows(outer, at, nil) {
		return k.misplaced(outer, c, owner, id)
	}
	return k.condition(at, c, owner, id, nil)
}
