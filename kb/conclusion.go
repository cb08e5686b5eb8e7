package kb

import (
	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

// A claim is a literal taken apart: a relation or a yes_no, or a parameter with a value.
type claim struct {
	subject lang.Expr
	value   lang.Expr // nil unless there is an = sign
	sign    float64
}

// splitClaim takes a literal apart. It reports false for anything else.
func (c *compiler) splitClaim(e lang.Expr) (claim, bool) {
	k := claim{subject: e, sign: 1}
	if not, ok := e.(*lang.Unary); ok && not.Op == lang.Not {
		k.subject, k.sign = not.X, -1
	}
	if is, ok := k.subject.(*lang.Binary); ok && (is.Op == lang.Equal || is.Op == lang.NotEqual) {
		if is.Op == lang.NotEqual {
			k.sign = -k.sign
		}
		k.subject, k.value = is.X, is.Y
		return k, c.paramNamed(is.X) != nil
	}
	name, _ := nameAndArgs(k.subject)
	return k, name != nil
}

// misspeltParam words the complaint about "name = value" where name is not a parameter. It is empty for other forms.
func (c *compiler) misspeltParam(k claim) string {
	name, _ := nameAndArgs(k.subject)
	if name == nil || k.value == nil {
		return ""
	}
	return name.Text + " is not a parameter" + suggest(name.Text, c.paramNames(), "; declare it with: param "+lang.QuoteName(name.Text)+": ...")
}

func (c *compiler) rule(s *lang.Rule) {
	name := ""
	if s.Name != nil {
		name = s.Name.Text
		if first, taken := c.ruleNames[name]; taken {
			c.problems.Errorf(s.Name.Pos, "redeclared", "there is already a rule %s, at %s", name, ShortPlace(first))
		}
		c.ruleNames[name] = s.Name.Pos
	}
	before := len(c.problems)
	for _, conclusion := range s.Conclusions {
		cl := c.newClause(inRule)
		for _, each := range s.Conclusions {
			cl.noteOutside(each.Expr)
		}
		cl.noteOutside(s.Premise)
		r := &Rule{Name: name, Pos: s.Start(), Source: s}
		if cl.conclude(r, conclusion) {
			computed := cl.hoisted
			r.Body = cl.body(s.Premise.Start(), append([]*Cond{cl.condition(s.Premise)}, computed...)...)
			r.Because, r.Vars = cl.template(s.Because), cl.vars
			c.addRule(r)
		}
	}
	c.dropRepeats(before)
}

// dropRepeats removes what was reported again because a premise is compiled once for each conclusion.
func (c *compiler) dropRepeats(from int) {
	seen := map[lang.Diagnostic]bool{}
	kept := c.problems[:from]
	for _, d := range c.problems[from:] {
		if !seen[d] {
			kept, seen[d] = append(kept, d), true
		}
	}
	c.problems = kept
}

// conclude compiles the head of r. The arithmetic in it is left hoisted, to be done after the premise.
func (cl *clause) conclude(r *Rule, conclusion lang.Claim) bool {
	k, ok := cl.splitClaim(conclusion.Expr)
	if !ok {
		message := cl.misspeltParam(k)
		if message == "" {
			message = "a rule concludes a fact such as flies(?x), its negation, or a parameter's value; " + lang.FormatExpr(conclusion.Expr) + " is none of these"
		}
		cl.problems.Errorf(conclusion.Expr.Start(), "conclusion", "%s", message)
		return false
	}
	r.CF = k.sign * cl.certainty(conclusion.CF)
	cl.head(r, k)
	switch {
	case r.Pred.Context != nil:
		cl.problems.Errorf(k.subject.Start(), "conclusion", "%s is a context: its instances come from facts and answers, not from rules", r.Pred.Name)
	case r.Pred.Function != nil:
		cl.problems.Errorf(k.subject.Start(), "conclusion", "%s is a registered Go function, so no rule can conclude it", r.Pred.Name)
	case r.Pred.Param != nil && r.Pred.Param.Kind == lang.YesNo && !r.Value.IsGround():
		cl.problems.Errorf(k.value.Start(), "conclusion", "%s is yes or no; conclude %[1]s or not %[1]s", r.Pred.Name)
	}
	cl.noteDefinition(r.Pred)
	return true
}

func (cl *clause) head(r *Rule, k claim) {
	cl.concluding = true
	var head *Cond
	if k.value == nil {
		head = cl.literal(k.subject)
	} else {
		head = cl.paramAtom(cl.paramNamed(k.subject), k.subject, term.None)
	}
	cl.concluding = false
	r.Pred, r.Head, r.Value = head.Pred, head.Atom, head.Value
	if r.Pred.Param == nil {
		return
	}
	cl.anchors, cl.instances = nil, nil
	for i, arg := range r.Pred.Param.Args {
		if arg.Context != nil {
			cl.anchors = append(cl.anchors, anchor{arg.Context, cl.terms.Args(r.Head)[i]})
		}
	}
	if k.value != nil {
		cl.give(r, k.value)
	}
}

// give compiles the value that r gives its parameter.
func (cl *clause) give(r *Rule, value lang.Expr) {
	r.Value = cl.value(r.Pred.Param, value)
	if r.Pred.Param.Kind == lang.YesNo && r.Value == term.No {
		r.Value, r.CF = term.Yes, -r.CF
	}
}
