package check

import (
	"cmp"
	"slices"

	"example.com/forwhy/explain"
	"example.com/forwhy/kb"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

// A site is one use of a rule, with its variables in a frame of the checker's Bindings.
type site struct {
	rule  *kb.Rule
	frame term.Frame
}

func (k *Checker) values(at site) []term.Value { return k.b.Snapshot(at.frame, len(at.rule.Vars)) }

func (k *Checker) scene(at site) explain.Scene { return k.words.In(at.rule, k.values(at)) }

// enter pushes a frame for r with the values that a step gives. The caller undoes it.
func (k *Checker) enter(r *kb.Rule, id int) (site, error) {
	spelled := k.step(id).Values
	if len(spelled) != len(r.Vars) {
		return site{}, k.wrong(id, "it gives %d values, but %s has %d variables", len(spelled), r.Label(), len(r.Vars))
	}
	values := make([]term.Value, len(spelled))
	in := termReader{terms: k.terms}
	for slot, text := range spelled {
		var err error
		if values[slot], err = in.read(text); err != nil {
			return site{}, k.wrong(id, "its value %q %v", explain.Clip(text, 100), err)
		}
	}
	return site{r, k.b.Restore(values)}, nil
}

// ruleStep finds the rule that a step uses or misses, other than those taken, and checks the step against it.
// A rule that has moved in its file is still the same rule, so the place only says which to try first.
func (k *Checker) ruleStep(id int, taken map[*kb.Rule]bool) error {
	s, a := k.step(id), &k.atoms[id]
	var first error
	for _, moved := range []bool{false, true} {
		for _, r := range a.pred.RulesFor(k.terms, a.atom, a.value) {
			if r.Name != s.Rule || r.Kind == kb.GeneralFact || taken[r] || (k.place(r) != s.Place) != moved {
				continue
			}
			err := k.use(id, r)
			if err == nil {
				if a.rule = r; moved && taken == nil {
					k.Moved++
				}
				return nil
			}
			first = cmp.Or(first, err)
		}
	}
	if first == nil {
		return k.wrong(id, "it cites %s, but the knowledge base has no such rule for it", s.Citation())
	}
	return first
}

func (k *Checker) place(r *kb.Rule) string {
	if k.places[r] == "" {
		k.places[r] = kb.ShortPlace(r.Pos)
	}
	return k.places[r]
}

// use checks a step against one rule.
func (k *Checker) use(id int, r *kb.Rule) error {
	defer k.b.Undo(k.b.Mark())
	s, a := k.step(id), k.atoms[id]
	applies := s.Kind == explain.Rule
	at, err := k.enter(r, id)
	switch {
	case err != nil:
		return err
	case s.Factor != r.CF || s.Table != (r.Kind == kb.TableRow):
		return k.wrong(id, "it gives %s the factor %s, but that is %s", r.Label(), number(s.Factor), number(r.CF))
	case applies && !k.covers(at, a), !applies && !k.mayConclude(at, a):
		return k.wrong(id, "with these values %s concludes %s", r.Label(), k.words.Claim(r.Pred, k.b.Resolve(r.Head, at.frame), k.b.Resolve(r.Value, at.frame)))
	case !slices.Equal(s.Bindings, k.words.Bindings(r, k.values(at))):
		return k.wrong(id, "its bindings are not its values")
	case applies && k.isAnswered(a):
		return k.wrong(id, "an answer or a fact replaces the rules for it")
	}
	if err := k.conjuncts(at, r.Body, id, s.Premises, applies); err != nil {
		return err
	}
	premise, because := k.least(s.Premises), ""
	if r.Because != nil {
		because = k.scene(at).Because()
	}
	if certainty.Holds(premise) != applies {
		return k.wrong(id, "its conditions come to %s, which does not fit a step of kind %s", number(premise), s.Kind)
	}
	if applies {
		return cmp.Or(k.agrees(id, premise*r.CF, "its premise × the rule's cf is"),
			k.reads(id, "text", s.Text, k.words.Statement(s.Kind, a.pred, a.atom, a.value, s.CF)),
			k.reads(id, "working", s.Working, explain.Product(s.CF, premise, r.CF)), k.reads(id, "because", s.Because, because))
	}
	cfs := make([]float64, len(s.Premises))
	for i, premise := range s.Premises {
		cfs[i] = k.step(premise).CF
	}
	return cmp.Or(k.agrees(id, premise, "the least of its conditions is"), k.reads(id, "text", s.Text, explain.MissText(s.Citation(), cfs)),
		k.reads(id, "working", s.Working, ""), k.reads(id, "because", s.Because, because))
}

func (k *Checker) isAnswered(a atom) bool {
	return a.pred.Param != nil && a.pred.Param.Ask != nil && a.atom.IsGround() && k.memory.Given(a.pred, a.atom).ReplacesRules
}

// covers reports whether the head of a rule says all that an atom does.
func (k *Checker) covers(at site, a atom) bool {
	r := at.rule
	if a.pred.Param == nil {
		head := k.b.Resolve(r.Head, at.frame)
		return head == a.atom || k.b.Subsumes(head, a.atom)
	}
	head := k.terms.Args(k.b.Resolve(k.terms.Compound(term.Yes, r.Head, r.Value), at.frame))
	value := a.pred.Param.Coerce(k.terms, head[1])
	return a.atom.IsGround() && k.b.Subsumes(k.terms.Compound(term.Yes, head[0], value), k.terms.Compound(term.Yes, a.atom, a.value))
}

// mayConclude reports whether the head of a rule has anything in common with an atom.
func (k *Checker) mayConclude(at site, a atom) bool {
	defer k.b.Undo(k.b.Mark())
	return a.fits(&k.b, &kb.Cond{Atom: at.rule.Head, Value: at.rule.Value}, at.frame)
}

// fits unifies an atom with a condition.
func (a atom) fits(b *term.Bindings, c *kb.Cond, f term.Frame) bool {
	return a.pred != nil && b.Match(c.Atom, f, a.atom) && (c.Value == term.None || b.Match(c.Value, f, a.value))
}
