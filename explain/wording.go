package explain

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"example.com/forwhy/kb"
	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

// A step's Text and Working are functions of what it claims. They are all in
// this file, so that the checker can word a step again and compare.

// Statement words a step about an atom. It says that the atom is not so only if that is certain.
func (w Words) Statement(kind Kind, p *kb.Predicate, atom, value term.Value, cf float64) string {
	if kind == Unknown || kind == Absent {
		if text := w.lack(kind, p, atom, value, cf); text != "" {
			return text
		}
	}
	text := w.Atom(p, atom, value, cf != -1)
	if -1 < cf && cf < 0 {
		return "there is evidence against the claim that " + text
	}
	return text
}

// lack words an atom with no evidence, or is empty if a plain denial will do.
func (w Words) lack(kind Kind, p *kb.Predicate, atom, value term.Value, cf float64) string {
	switch {
	case kind == Unknown && p.Param != nil && !value.IsGround():
		return w.Subject(p, atom) + " is unknown"
	case kind == Unknown:
		return "it is not known whether " + w.Clause(p, atom, value)
	case p.Context != nil:
	case p.Param == nil && len(p.Rules) == 0 && (len(p.Sayings) == 0 || !atom.IsGround()):
		return "there is no fact " + w.Claim(p, atom, value)
	case cf > -1 || p.Param == nil || !value.IsGround():
		return "nothing shows that " + w.Clause(p, atom, value)
	}
	return ""
}

// Exclusion words a value of a parameter that another rules out.
func (w Words) Exclusion(p *kb.Predicate, atom, value, other term.Value) string {
	return w.Subject(p, atom) + " is " + w.Plain(other) + ", not " + w.Plain(value)
}

// FrontierText is the text of every Frontier step.
const FrontierText = "following the recursion gets as far as this"

// MissText words a rule that does not apply, given the certainties of its conditions.
func MissText(label string, conditions []float64) string {
	holding := 0
	for _, cf := range conditions {
		if certainty.Holds(cf) {
			holding++
		}
	}
	if holding == 0 {
		return label + " does not apply"
	}
	return fmt.Sprintf("%s does not apply: %d of its %d conditions %s", label, holding, len(conditions), choose(holding == 1, "holds", "hold"))
}

// Product is the Working of a rule that gives cf.
func Product(cf, premise, factor float64) string {
	if math.Abs(cf) == 1 {
		return ""
	}
	return Certainty(cf) + " = " + Certainty(premise) + " × " + strconv.FormatFloat(factor, 'f', -1, 64)
}

// Pooling is the Working of a combination of these certainties.
func Pooling(cfs []float64) string {
	var equations []string
	var total float64
	for i, cf := range cfs {
		next := certainty.Combine(total, cf)
		if i > 0 {
			equations = append(equations, Certainty(next)+" = "+formula(total, cf))
		}
		total = next
	}
	return strings.Join(equations, "; ")
}

func formula(x, y float64) string {
	size := func(v float64) string { return Certainty(math.Abs(v)) }
	switch {
	case x >= 0 && y >= 0:
		return fmt.Sprintf("%s + %s × (1 - %[1]s)", size(x), size(y))
	case x <= 0 && y <= 0:
		return fmt.Sprintf("-%s - %s × (1 - %[1]s)", size(x), size(y))
	}
	return fmt.Sprintf("(%s - %s) / (1 - %s)", size(max(x, y)), size(min(x, y)), size(min(math.Abs(x), math.Abs(y))))
}

// Bindings lists the variables of a rule that its author named and that are bound in a snapshot.
func (w Words) Bindings(r *kb.Rule, snapshot []term.Value) []Binding {
	var bindings []Binding
	for slot, v := range snapshot {
		if name := r.Vars[slot]; !name.Hidden && name.Name != "_" && v.IsGround() {
			if bindings == nil {
				bindings = make([]Binding, 0, len(snapshot)-slot)
			}
			bindings = append(bindings, Binding{Name: name.Name[1:], Value: w.Term(v)})
		}
	}
	return bindings
}

// KindOf is the kind of step that judges a condition other than an atom.
func KindOf(c *kb.Cond) Kind { return conditionKinds[c.Kind] }

var conditionKinds = map[kb.CondKind]Kind{
	kb.And: And, kb.Or: Or, kb.Not: Not, kb.Unless: Unless, kb.Known: Known, kb.Compare: Comparison, kb.Aggregate: Aggregate,
}

// Junction words the step for an "and" or an "or".
func (s Scene) Junction(c *kb.Cond, cf float64) string {
	switch some := choose(c.Kind == kb.And, "all of these hold", "any of these holds"); {
	case certainty.Holds(cf) && c.Kind == kb.Or:
		return s.Condition(c)
	case certainty.Holds(cf):
		return some
	case !certainty.False(cf):
		return "it is not known whether " + some
	case c.Kind == kb.Or:
		return "none of these holds"
	default:
		return "not " + some
	}
}

// Negation words the step for a "not", an "unless" or a "known".
func (s Scene) Negation(c *kb.Cond, cf float64) string {
	switch {
	case c.Kind == kb.Known && cf < 0:
		return s.Topic(c.Args[0]) + " is not known"
	case c.Kind == kb.Unless && cf < 0:
		return "the exception applies"
	case c.Kind == kb.Unless:
		return s.Denial(c.Args[0])
	}
	return s.Condition(c)
}

// Comparison words the step for a comparison, given the text for the first thing that it reads.
// decided says that it could be worked out.
func (s Scene) Comparison(c *kb.Cond, cf float64, decided bool, firstRead string) string {
	switch {
	case !decided && c.Hoisted:
		return s.Expr(c.Right, false) + " cannot be worked out"
	case !decided && cf == 0:
		return "it is not known whether " + s.Condition(c)
	case !decided:
		return s.Denial(c)
	case cf < 0:
		return s.Source().worked(c) + " is false"
	case c.Op == lang.Equal && c.Left.IsTerm() && c.Right.IsTerm() && len(c.Args) == 1:
		return firstRead // it only gives a name to that value
	}
	return s.Source().worked(c)
}

// Waiting words the step for a condition that cannot be judged, since a variable is not bound.
func (s Scene) Waiting(c *kb.Cond) string {
	if c.Kind == kb.Compare {
		return s.Source().worked(c)
	}
	return s.Condition(c)
}

// worked spells a comparison with its values and, if there is arithmetic in it, again with that done.
func (s Scene) worked(c *kb.Cond) string {
	sides := [2]string{s.Expr(c.Left, true), s.Expr(c.Right, true)}
	done := sides
	for i, side := range []*kb.Expr{c.Left, c.Right} {
		ready := side.Function != nil
		side.EachTerm(func(e *kb.Expr) { ready = ready && s.Value(e.Term).IsGround() })
		if !ready {
			continue
		}
		b := term.Bindings{Terms: s.Memory.Terms}
		if v, err := side.Eval(&b, b.Restore(s.values), s.Memory.Today); err == nil {
			done[i] = s.Term(v)
		}
	}
	op := " " + c.Op.String() + " "
	switch {
	case c.Op == lang.Equal && done[0] == done[1] && c.Left.IsTerm():
		return sides[1] + op + sides[0]
	case done == sides || c.Op == lang.Equal && done[0] == done[1]:
		return sides[0] + op + sides[1]
	}
	return sides[0] + op + sides[1] + ", that is, " + done[0] + op + done[1]
}

// Total returns the claim and the text of the step for an aggregate. empty says that no candidate holds.
func (s Scene) Total(c *kb.Cond, cf float64, empty bool) (claim, text string) {
	source := s.Source()
	claim, text = source.Condition(c), s.Condition(c)
	switch value := s.Value(c.Value); {
	case value.IsGround():
		return claim + " = " + source.Term(value), text + " is " + source.Term(value)
	case !certainty.Holds(cf):
		return claim, text + " is unknown"
	case empty:
		return claim, text + " is over nothing"
	}
	return claim, text
}
