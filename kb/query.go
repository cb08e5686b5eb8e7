package kb

import (
	"slices"
	"strconv"

	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

// query makes a rule whose head lists the given variables.
func (cl *clause) query(pos lang.Pos, body *Cond, shown []term.Value) *Rule {
	return &Rule{
		ID: -1, Kind: Question, Pos: pos, CF: 1, Body: cl.body(pos, body), Vars: cl.vars,
		Head: cl.terms.Compound(term.Yes, shown...),
	}
}

// against returns a compiler for queries and told facts, which leaves the Base as it is.
func (m *Memory) against() *compiler {
	return &compiler{base: m.Base, terms: m.Terms, finished: true}
}

// Query compiles a condition to ask about. The head of the rule lists the
// variables that an answer binds. The rule is nil if any problem is an error.
func (m *Memory) Query(e lang.Expr) (*Rule, lang.Diagnostics) {
	c := m.against()
	cl := c.newClause(inQuery)
	r := cl.query(e.Start(), cl.premise(e), nil)
	if c.checkLetters(); c.problems.HasErrors() {
		return nil, c.problems
	}
	var shown []term.Value
	eachOutside(c.terms, r.Body, func(slot int) {
		if v := term.Variable(slot); !r.Vars[slot].Hidden && r.Vars[slot].Name != "_" && !slices.Contains(shown, v) {
			shown = append(shown, v)
		}
	})
	slices.Sort(shown)
	r.Head = c.terms.Compound(term.Yes, shown...)
	c.settle(r)
	return r, c.problems
}

// ReadFacts compiles a statement of fact for Tell or Retract. It reports whether
// the Base has room for the facts; if not, a new Base must be compiled with them as Told.
func (m *Memory) ReadFacts(stated lang.Claim) (facts []Fact, room bool, problems lang.Diagnostics) {
	c := m.against()
	facts = c.facts(stated)
	return facts, len(facts) > 0 && len(c.letters) == 0 && !slices.ContainsFunc(facts, func(f Fact) bool {
		return f.Pred != nil && (f.Pred.ID < 0 || f.CF != 1 && !f.Pred.Graded || !f.Pred.defined)
	}), c.problems
}

func (c *compiler) goal(s *lang.Goal) {
	cl := c.newClause(inTour)
	target := cl.goalTarget(s.Target)
	if target == nil {
		return
	}
	c.noteTest(target.Pred, target.Pos)
	g := &Goal{Target: target, By: -1, Descending: s.Descending}
	if s.By != nil {
		var ok bool
		if g.By, ok = cl.named["?"+s.By.Name]; !ok {
			c.problems.Errorf(s.By.Pos, "goal", "?%s does not stand in this goal, so the findings cannot be ordered by it", s.By.Name)
		}
	}
	if s.Top != nil {
		var err error
		if g.Top, err = strconv.Atoi(s.Top.Text); err != nil || g.Top < 1 {
			c.problems.Errorf(s.Top.Pos, "goal", "top needs a whole number, 1 or more")
		}
	}
	if len(cl.hoisted) > 0 {
		c.problems.Errorf(s.Target.Start(), "goal", "a goal cannot hold arithmetic")
	}
	g.Query = cl.query(s.Start(), target, nil)
	if n := len(c.base.Goals); n > 0 {
		g.SameTour = sameTour(c.terms, c.base.Goals[n-1], g)
	}
	c.base.Goals = append(c.base.Goals, g)
}

// sameTour reports whether two goals are bare parameters of the same contexts. Their variables then have the same slots.
func sameTour(terms *term.Table, a, b *Goal) bool {
	bare := func(g *Goal) bool {
		return g.Target.Pred.Param != nil && len(g.Query.Body.Args) > 1 && !slices.ContainsFunc(g.Query.Vars, func(v Var) bool { return !v.Hidden })
	}
	return bare(a) && bare(b) && slices.Equal(terms.Args(a.Target.Atom), terms.Args(b.Target.Atom)) &&
		slices.Equal(a.Target.Pred.Param.Args, b.Target.Pred.Param.Args)
}

func (cl *clause) goalTarget(e lang.Expr) *Cond {
	name, args := nameAndArgs(e)
	if name == nil {
		cl.problems.Errorf(e.Start(), "goal", "a goal is a parameter or a relation, as in: goal identity.")
		return nil
	}
	// A bare name stands for all its arguments.
	if all := cl.base.named[name.Text]; len(args) == 0 && len(all) == 1 && (all[0].Param == nil || !all[0].Param.Implicit()) {
		for range all[0].Arity {
			args = append(args, &lang.Variable{Pos: name.Pos})
		}
		e = &lang.Call{Name: *name, Args: args}
	}
	p := cl.base.Parameter(name.Text)
	if p == nil {
		return cl.literal(e)
	}
	target := cl.paramAtom(p, e, term.Yes)
	if value := cl.hidden("the value"); p.Param.Kind != lang.YesNo {
		target.Value = value
	}
	return target
}

func (c *compiler) advice(s *lang.Advice) {
	cl := c.newClause(inTour)
	body := conjunction(s.Start())
	if s.Condition != nil {
		body = cl.premise(s.Condition)
	}
	text := cl.template(&s.Text)
	c.base.Advice = append(c.base.Advice, &Advice{Query: cl.query(s.Start(), body, text.variables()), Text: text})
}

func (c *compiler) say(s *lang.Say) {
	k, ok := c.splitClaim(s.Pattern)
	if !ok {
		c.problems.Errorf(s.Pattern.Start(), "say", "say words a fact such as parent(?x, ?y), its negation, or a parameter's value")
		return
	}
	cl := c.newClause(inText)
	r := &Rule{CF: k.sign}
	cl.head(r, k)
	c.noteSaying(r.Pred, s.Pattern.Start())
	r.Pred.Sayings = append(r.Pred.Sayings, &Saying{
		Atom: r.Head, Value: r.Value, Negated: r.CF < 0, Text: cl.template(&s.Text), Variables: len(cl.vars),
	})
}
