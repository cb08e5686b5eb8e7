package check

import (
	"cmp"
	"errors"
	"slices"

	"example.com/forwhy/explain"
	"example.com/forwhy/kb"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

// conjuncts checks the premises of the step owner against the conditions of an "and", in order.
// A condition that the compiler made has a premise only if it fails. exact says that they
// make a solution which holds, so that all must be about the very same values.
func (k *Checker) conjuncts(at site, and *kb.Cond, owner int, premises []int, exact bool) error {
	for _, c := range and.Args {
		switch {
		case c.Kind == kb.Range:
			if exact && !k.inRange(at, c) {
				return k.wrong(owner, "it is about an instance that does not exist")
			}
		case c.Hidden && k.goesWithoutSaying(at, c, exact):
		case len(premises) == 0:
			return k.wrong(owner, "nothing in it shows the condition %s", k.scene(at).Source().Condition(c))
		default:
			var kept []int
			if exact {
				kept = c.Vars
			}
			if err := k.condition(at, c, owner, premises[0], kept); err != nil {
				return err
			}
			premises = premises[1:]
		}
	}
	if len(premises) > 0 {
		return k.wrong(owner, "step %d stands for none of its conditions", premises[0])
	}
	return nil
}

// inRange reports whether a variable that ranges over the instances of a context is one, unless a caller may have bound it.
func (k *Checker) inRange(at site, c *kb.Cond) bool {
	over, passed := c.Args[0], false
	if at.rule.Kind != kb.Question {
		k.terms.EachVariable(at.rule.Head, func(slot int) { passed = passed || slot == c.Needs[0] })
	}
	return passed || over.Pred.Context == nil || k.isInstance(over.Pred, k.b.Resolve(over.Atom, at.frame))
}

// goesWithoutSaying reports whether a hidden condition holds. It finds an instance, or tells yes from no.
func (k *Checker) goesWithoutSaying(at site, c *kb.Cond, exact bool) bool {
	if c.Kind == kb.Compare {
		answer := k.b.Resolve(c.Left.Term, at.frame)
		return answer == c.Right.Term || !exact && answer.IsVariable()
	}
	instance := k.b.Resolve(c.Atom, at.frame)
	if c.Only {
		return len(k.memory.Census().Of(c.Pred.Context).Instances) == 1 && k.isInstance(c.Pred, instance)
	}
	return (instance.IsGround() || !exact) && k.isInstance(c.Pred, instance)
}

// condition checks that a premise of the step owner is about c, and gives it its value. It may
// be about an instance of c, the best or the nearest miss, as long as that binds none of the variables kept.
func (k *Checker) condition(outer site, c *kb.Cond, owner, id int, kept []int) error {
	s := k.step(id)
	if c.Kind == kb.Atom && s.Kind != explain.Unjudged {
		return k.atom(outer, c, owner, id, kept)
	}
	if s.Kind != explain.KindOf(c) && s.Kind != explain.Unjudged {
		return k.misplaced(outer, c, owner, id)
	}
	if mark := cmp.Or(owner+1, -1); k.owners[id] == 0 {
		k.owners[id] = mark
	} else if k.owners[id] != mark {
		return k.wrong(id, "it stands for conditions of two steps")
	}
	defer k.b.Undo(k.b.Mark())
	at, err := k.enter(outer.rule, id)
	if err != nil {
		return err
	}
	// Only a solution, or the nearest miss of an "and", binds anything.
	binds := c.Kind == kb.And || c.Kind == kb.Or && certainty.Holds(s.CF) || c.Kind == kb.Compare
	if !slices.Equal(k.values(outer), k.values(at)) && (!binds || !k.narrows(outer, at, kept)) {
		return k.misplaced(outer, c, owner, id)
	}
	scene, waits := k.scene(at), c.Kind != kb.Aggregate && !k.allGround(outer, c.Needs)
	claim, text := scene.Source().Condition(c), ""
	switch {
	case waits != (s.Kind == explain.Unjudged):
		err = k.wrong(id, "a condition can be judged when its variables are bound, and only then")
	case !k.leavesFree(at, c):
		err = k.wrong(id, "it binds a variable of its own, and so is about less than the condition")
	case s.Kind == explain.Unjudged:
		if text, err = scene.Waiting(c), k.agrees(id, 0, "what cannot be judged has"); len(s.Premises) > 0 {
			err = k.wrong(id, "what cannot be judged has no premises")
		}
	case c.Kind == kb.And:
		text, err = scene.Junction(c, s.CF), k.and(outer, at, c, id)
	case c.Kind == kb.Or:
		text, err = scene.Junction(c, s.CF), k.or(at, c, id)
	case c.Kind == kb.Compare:
		text, err = k.comparison(outer, at, c, id)
	case c.Kind == kb.Aggregate:
		var empty bool
		empty, err = k.aggregate(at, c, id)
		claim, text = scene.Total(c, s.CF, empty)
	default:
		text, err = scene.Negation(c, s.CF), k.negation(at, c, id)
	}
	return cmp.Or(err, k.reads(id, "claim", s.Claim, claim), k.reads(id, "text", s.Text, text), k.plain(id))
}

func (k *Checker) misplaced(at site, c *kb.Cond, owner, id int) error {
	if owner == whole {
		return k.wrong(id, "it is a root, but not about the query")
	}
	return k.wrong(owner, "its condition %s is not what step %d shows, which is %s", k.scene(at).Source().Condition(c), id, k.step(id).Claim)
}

// atom checks a premise that stands for an atom or, where c has no Value, for the best value of a parameter.
func (k *Checker) atom(at site, c *kb.Cond, owner, id int, kept []int) error {
	s, a := k.step(id), k.atoms[id]
	wanted, value := k.b.Resolve(c.Atom, at.frame), k.b.Resolve(c.Value, at.frame)
	if c.Pred.Param != nil && c.Value == term.None {
		return k.reading(at, c, owner, id)
	}
	same, holds := a.pred != nil && a.atom == wanted && a.value == value, certainty.Holds(s.CF)
	if !same && (!holds || !k.isInstanceOf(at, c, a, kept)) {
		return k.misplaced(at, c, owner, id)
	}
	if holds || c.Pred.Context == nil && wanted.IsGround() && value.IsGround() {
		return k.settles(id, c.Pred)
	}
	if s.Kind != explain.Absent && s.Kind != explain.Unknown {
		return k.wrong(id, "a step of kind %s cannot show that there is no solution", s.Kind)
	}
	return k.agrees(id, k.witness.Best(at.rule, k.values(at), c), "its best solution has")
}

// reading checks a premise that gives a parameter a value which holds, or says that it has none.
func (k *Checker) reading(at site, c *kb.Cond, owner, id int) error {
	s, a := k.step(id), k.atoms[id]
	switch {
	case !k.isInstanceOf(at, c, a, nil):
		return k.misplaced(at, c, owner, id)
	case certainty.Holds(s.CF):
		return k.settles(id, c.Pred)
	case s.Kind != explain.Unknown || s.CF != 0 || a.value.IsGround() || k.witness.Holds(at.rule, k.values(at), c):
		return k.wrong(id, "it should give the parameter's value, or say truly that there is none")
	}
	return nil
}

func (k *Checker) and(outer, at site, c *kb.Cond, id int) error {
	s := k.step(id)
	holds := certainty.Holds(s.CF)
	if err := cmp.Or(k.conjuncts(at, c, id, s.Premises, holds), k.agrees(id, k.least(s.Premises), "the least of its conditions is")); err != nil {
		return err
	}
	if !holds && k.witness.Holds(at.rule, k.values(outer), c) {
		return k.wrong(id, "these conditions do hold, with other values")
	}
	return nil
}

func (k *Checker) or(at site, c *kb.Cond, id int) error {
	s := k.step(id)
	if !certainty.Holds(s.CF) {
		if want := min(len(c.Args), explain.MaxListed); len(s.Premises) != want {
			return k.wrong(id, "it shows %d alternatives, not %d", len(s.Premises), want)
		}
		for i, premise := range s.Premises {
			if err := k.condition(at, c.Args[i], id, premise, nil); err != nil {
				return err
			}
		}
		return k.agrees(id, k.witness.Best(at.rule, k.values(at), c), "its best alternative has")
	}
	if len(s.Premises) != 1 {
		return k.wrong(id, "an \"or\" that holds rests on one alternative")
	}
	var deepest error // a fault inside an alternative says more than that the premise is not about it
	for _, branch := range c.Args {
		err := k.condition(at, branch, id, s.Premises[0], c.Vars)
		if err == nil {
			if c.Graded && k.allGround(at, c.Vars) {
				err = k.agrees(id, k.witness.Best(at.rule, k.values(at), c), "its best alternative has")
			}
			return cmp.Or(k.agrees(id, k.step(s.Premises[0]).CF, "its alternative has"), err)
		}
		if p, _ := errors.AsType[Problem](err); *p.Step != id {
			deepest = cmp.Or(deepest, err)
		}
	}
	return cmp.Or(deepest, k.wrong(id, "step %d is none of its alternatives", s.Premises[0]))
}

// negation checks a "not", an "unless" or a "known". Its premise only illustrates what the witness says.
func (k *Checker) negation(at site, c *kb.Cond, id int) error {
	s := k.step(id)
	if len(s.Premises) != 1 {
		return k.wrong(id, "it should have one premise")
	}
	return cmp.Or(k.condition(at, c.Args[0], id, s.Premises[0], nil), k.agrees(id, k.witness.Best(at.rule, k.values(at), c), "all that is known gives"))
}
