package consult

import (
	"slices"

	"example.com/forwhy/inference/backward"
	"example.com/forwhy/kb"
	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

// A walker looks for the first question that could change a finding. Its
// methods report whether the search is over: a question or an error was found.
type walker struct {
	e      *backward.Evaluator
	terms  *term.Table
	walked map[sweep]int
	inside map[visit]bool // the recursive atoms that this search has entered
	stack  []level

	question *Question
	err      error
}

type level struct {
	backward.Site
	goal *kb.Goal
}

func (w *walker) ask(pred *kb.Predicate, atom term.Value, vacancy *kb.Vacancy) bool {
	w.question = &Question{Pred: pred, Atom: atom, Vacancy: vacancy}
	for _, l := range w.stack {
		w.question.Stack = append(w.question.Stack, Level{l.Rule, w.e.Bindings.Snapshot(l.Frame, len(l.Rule.Vars)), l.goal})
	}
	return true
}

// within calls search with a rule on the stack.
func (w *walker) within(l level, search func() bool) bool {
	w.stack = append(w.stack, l)
	over := search()
	w.stack = w.stack[:len(w.stack)-1]
	return over || w.e.Budget.Stopped()
}

func (w *walker) consult() {
	base := w.e.Memory.Base
	defer w.e.Bindings.Undo(w.e.Bindings.Mark())
	for _, g := range base.Goals {
		// No answer can undo a contradiction that is already certain, so the findings may as well report it.
		if !w.e.Lax && w.e.Solve(w.e.Enter(g.Query), Need(g), func(certainty.Range) bool { return true }) != nil {
			return
		}
	}
	for goals := base.Goals; len(goals) > 0; {
		n := 1
		for n < len(goals) && goals[n].SameTour {
			n++
		}
		if w.tour(goals[:n]) {
			return
		}
		goals = goals[n:]
	}
	for _, a := range base.Advice {
		if w.advice(a) {
			return
		}
	}
}

// Need is what matters of a goal: a yes_no is also reported when it is false.
func Need(g *kb.Goal) backward.Need {
	if param := g.Target.Pred.Param; param != nil && param.IsYesNo() {
		return backward.Exact
	}
	return backward.Holding
}

// Instances is the part of a goal's query that picks the instances it is about.
func Instances(g *kb.Goal) *kb.Cond {
	steps := g.Query.Body.Args
	return &kb.Cond{Kind: kb.And, Args: steps[:len(steps)-1]}
}

// tour finds some goals for each instance in turn, and asks for another instance after each parent's last.
func (w *walker) tour(goals []*kb.Goal) bool {
	at, instances := w.e.Enter(goals[0].Query), Instances(goals[0])
	return !w.e.Each(at, instances, backward.Holding, func(grade certainty.Range) bool {
		return !slices.ContainsFunc(goals, func(g *kb.Goal) bool {
			at := backward.Site{Rule: g.Query, Frame: at.Frame}
			return w.within(level{at, g}, func() bool {
				if !grade.Fixed() {
					return w.conjuncts(at, instances, backward.Holding, grade)
				}
				return w.atom(at, g.Target, Need(g), true)
			})
		})
	})
}

// advice finds out whether a piece of advice applies, and then the parameters that its text shows.
func (w *walker) advice(a *kb.Advice) bool {
	at := w.e.Enter(a.Query)
	return w.within(level{Site: at}, func() bool {
		body := w.e.Body(at)
		if w.premise(at, body, backward.Holding, func(best, _ certainty.Range) bool { return !certainty.Holds(best.Lo) }) {
			return true
		}
		over := false
		w.e.Each(at, body, backward.Holding, func(grade certainty.Range) bool {
			if certainty.Holds(grade.Lo) {
				a.Text.Fill(kb.Filling{
					Memory: w.e.Memory, Values: w.e.Bindings.Snapshot(at.Frame, len(a.Query.Vars)),
					Param: func(p *kb.Predicate, atom term.Value) []term.Value {
						over = over || w.visit(visit{p, atom, term.None, backward.Exact})
						return nil
					},
				})
			}
			return !over
		})
		return over
	})
}

// premise searches each solution of a rule's body that could still become the
// best for its conclusion and that matters, which is told both their values.
func (w *walker) premise(at backward.Site, body *kb.Cond, need backward.Need, matters func(best, this certainty.Range) bool) bool {
	if !body.Asks {
		return false
	}
	b := &w.e.Bindings
	if b.IsGround(at.Rule.Head, at.Frame) && b.IsGround(at.Rule.Value, at.Frame) {
		best := w.e.Best(at, body, need)
		return need.Admits(best) && !best.Fixed() &&
			w.solutions(at, body, need, func(this certainty.Range) bool { return this.Hi > best.Lo && matters(best, this) })
	}
	best := map[[2]term.Value]certainty.Range{}
	conclusion := func() [2]term.Value {
		return [2]term.Value{b.Resolve(at.Rule.Head, at.Frame), b.Resolve(at.Rule.Value, at.Frame)}
	}
	w.e.Each(at, body, need, func(this certainty.Range) bool {
		key := conclusion()
		if earlier, ok := best[key]; ok {
			this = this.Or(earlier)
		}
		best[key] = this
		return true
	})
	return w.solutions(at, body, need, func(this certainty.Range) bool {
		best := best[conclusion()]
		return this.Hi > best.Lo && matters(best, this)
	})
}

// solutions searches the conjuncts of each solution of c that is not fixed and that matters.
func (w *walker) solutions(at backward.Site, c *kb.Cond, need backward.Need, matters func(certainty.Range) bool) bool {
	return !w.e.Each(at, c, need, func(this certainty.Range) bool {
		return this.Fixed() || !matters(this) || !w.conjuncts(at, c, need, this)
	})
}

func (w *walker) conjuncts(at backward.Site, c *kb.Cond, need backward.Need, whole certainty.Range) bool {
	if c.Kind != kb.And {
		return w.condition(at, c, need, whole)
	}
	return slices.ContainsFunc(c.Args, func(arg *kb.Cond) bool { return w.condition(at, arg, need, whole) })
}

// condition searches c, which is part of a conjunction with the value whole.
func (w *walker) condition(at backward.Site, c *kb.Cond, need backward.Need, whole certainty.Range) bool {
	if !c.Asks {
		return false
	}
	if c.Kind == kb.Range {
		c = c.Args[0]
	}
	value := w.e.Best(at, c, need)
	if c.Kind == kb.Atom && !w.e.Bindings.IsGround(c.Atom, at.Frame) || need == backward.Candidates && c.Kind == kb.Atom && !w.e.Bindings.IsGround(c.Value, at.Frame) {
		// It stands here for the solutions that nothing names yet.
		return w.atom(at, c, need, certainty.Holds(whole.Hi))
	}
	if c.Kind == kb.Atom && !w.e.Bindings.IsGround(c.Value, at.Frame) && len(c.Vars) > 0 {
		value.Lo = -1 // another value may be the one that the rest accepts
	}
	if value.Fixed() || !need.Admits(value) || value.Lo >= whole.Hi {
		return false
	}
	switch c.Kind {
	case kb.Atom:
		return w.atom(at, c, need, true)
	case kb.And:
		return w.solutions(at, c, need, func(this certainty.Range) bool { return this.Hi > value.Lo })
	case kb.Or:
		return slices.ContainsFunc(c.Args, func(arg *kb.Cond) bool {
			return w.e.Best(at, arg, need).Hi > value.Lo && w.condition(at, arg, need, whole)
		})
	}
	if slices.ContainsFunc(c.Needs, func(slot int) bool { return !w.e.Bindings.IsGround(term.Variable(slot), at.Frame) }) {
		return false
	}
	return slices.ContainsFunc(c.Args, func(arg *kb.Cond) bool { return w.operand(at, c, arg) })
}

// operand searches what a negation or a comparison is applied to.
func (w *walker) operand(at backward.Site, c, arg *kb.Cond) bool {
	switch {
	case arg.Kind == kb.Aggregate:
		return arg.Asks && w.solutions(at, arg.Args[0], backward.Candidates, func(certainty.Range) bool { return true })
	case c.Kind == kb.Compare || arg.Kind == kb.Atom && arg.Pred.Param != nil && arg.Value == term.None:
		return w.atom(at, arg, backward.Holding, true)
	case c.Kind == kb.Unless:
		return w.condition(at, arg, backward.Holding, certainty.Anything)
	}
	return w.condition(at, arg, backward.Exact, certainty.Anything)
}

// atom searches for what decides the atom c. If it may hold, it is an error that it cannot be asked.
func (w *walker) atom(at backward.Site, c *kb.Cond, need backward.Need, mayHold bool) bool {
	if c.Pred.Context != nil {
		return !w.e.EachVacancy(at, c, func(v *kb.Vacancy) bool { return v.Answer != nil || !w.ask(v.Context.Pred, v.Atom, v) })
	}
	b := &w.e.Bindings
	atom, value := b.Resolve(c.Atom, at.Frame), b.Resolve(c.Value, at.Frame)
	if !value.IsGround() {
		value = term.None
	}
	if param := c.Pred.Param; param != nil && !atom.IsGround() {
		for i, arg := range w.terms.Args(atom) {
			if !arg.IsGround() && param.Args[i].Context != nil {
				return false
			}
		}
		if param.Ask != nil {
			return mayHold && w.cannotAsk(at, c)
		}
	}
	if need == backward.Candidates && c.Pred.Param != nil && atom.IsGround() {
		need = backward.Exact
	}
	return c.Pred.Asks && w.visit(visit{c.Pred, atom, value, need})
}

func (w *walker) cannotAsk(at backward.Site, c *kb.Cond) bool {
	name := ""
	for _, slot := range slices.Backward(c.Needs) {
		if !w.e.Bindings.IsGround(term.Variable(slot), at.Frame) {
			name = at.Rule.Vars[slot].Name
		}
	}
	w.err = &backward.Fault{Kind: backward.Unbound, Rule: at.Rule, Pos: c.Pos, Message: "nothing binds " + name +
		", so there is nothing to ask " + lang.QuoteName(c.Pred.Name) + " about; add a condition that lists what it can be"}
	return true
}
