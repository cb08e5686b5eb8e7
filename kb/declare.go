package kb

import (
	"slices"

	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

// declare reads the contexts and parameters, wherever they stand.
func (c *compiler) declare(statements []lang.Statement) {
	var contexts []*lang.Context
	var params []*lang.Param
	var tables []*lang.Table
	for _, s := range statements {
		switch s := s.(type) {
		case *lang.Context:
			contexts = append(contexts, s)
		case *lang.Param:
			params = append(params, s)
		case *lang.Table:
			tables = append(tables, s)
		}
	}
	contexts = slices.DeleteFunc(contexts, func(s *lang.Context) bool { return !c.declareContext(s) })
	for _, s := range contexts {
		c.linkContext(s)
	}
	for _, s := range contexts {
		if context := c.base.context(s.Name.Text); context.Parent == nil {
			c.listContexts(context)
		}
	}
	params = slices.DeleteFunc(params, func(s *lang.Param) bool { return !c.declareParam(s) })
	c.declareTables(tables)
	// Texts come last, since they may mention any parameter.
	for _, s := range contexts {
		c.contextTexts(s)
	}
	for _, s := range params {
		c.paramTexts(s)
	}
}

func (c *compiler) isFree(name lang.Name) bool {
	all := c.base.named[name.Text]
	switch {
	case name.Text == "today":
		c.problems.Errorf(name.Pos, "redeclared", "today is built in; state it as a fact (today = 2027-01-02.) or choose another name")
	case len(all) == 0:
		return true
	case all[0].Param != nil:
		c.problems.Errorf(name.Pos, "redeclared", "%s is already a parameter, declared at %s", name.Text, ShortPlace(all[0].Param.Pos))
	default:
		c.problems.Errorf(name.Pos, "redeclared", "%s is already a context, declared at %s", name.Text, ShortPlace(all[0].Context.Pos))
	}
	return false
}

func (c *compiler) declareContext(s *lang.Context) bool {
	if !c.isFree(s.Name) {
		return false
	}
	p := c.addPredicate(s.Name.Text, 1)
	p.Context = &Context{Pred: p, Pos: s.Name.Pos}
	p.Graded, p.Asks = true, true
	return true
}

func (c *compiler) linkContext(s *lang.Context) {
	context := c.base.context(s.Name.Text)
	if s.Parent == nil {
		return
	}
	context.Pred.Arity = 2
	switch parent := c.base.context(s.Parent.Text); {
	case parent == nil:
		c.problems.Errorf(s.Parent.Pos, "undefined", "there is no context %s%s", s.Parent.Text,
			suggest(s.Parent.Text, c.contextNames(), "; declare it with: context "+s.Parent.Text+"."))
	case parent.Within(context):
		c.problems.Errorf(s.Parent.Pos, "cycle", "context %s cannot lie inside itself", s.Name.Text)
	default:
		context.Parent, parent.Children = parent, append(parent.Children, context)
	}
}

func (c *compiler) contextNames() []string {
	return c.base.Names(func(p *Predicate) bool { return p.Context != nil })
}

func (c *compiler) listContexts(context *Context) {
	c.base.Contexts = append(c.base.Contexts, context)
	for _, child := range context.Children {
		c.listContexts(child)
	}
}

func (c *compiler) contextTexts(s *lang.Context) {
	context := c.base.context(s.Name.Text)
	cl := c.newClause(inText)
	if context.Parent != nil {
		cl.anchors = []anchor{{context.Parent, cl.hidden(context.Parent.Pred.Name)}}
	} else if s.Again != nil && s.Parent == nil {
		c.problems.Warnf(s.Again.Pos, "unasked", "a consultation makes only one %s, since it is the outermost context, so this is never asked", s.Name.Text)
	}
	context.Ask, context.Again = cl.template(s.Ask), cl.template(s.Again)
}

func (c *compiler) addParam(name lang.Name, param *Param) {
	p := c.addPredicate(name.Text, len(param.Args))
	param.Name, param.Pos = name.Text, name.Pos
	p.Param, p.Graded = param, true
	for _, arg := range param.Args {
		if arg.Context != nil && !slices.Contains(arg.Context.Params, p) {
			arg.Context.Params = append(arg.Context.Params, p)
		}
	}
}

func (c *compiler) declareParam(s *lang.Param) bool {
	if !c.isFree(s.Name) {
		return false
	}
	param := &Param{Kind: s.Type.Kind, AskFirst: s.AskFirst, choice: map[term.Value]bool{}}
	for _, arg := range s.Args {
		context := c.base.context(arg.Text)
		if context == nil {
			if near, ok := lang.Nearest(arg.Text, c.contextNames()); ok {
				c.problems.Warnf(arg.Pos, "undefined", "there is no context %s, so %s takes any value here; did you mean %s?", arg.Text, s.Name.Text, near)
			}
		}
		param.Args = append(param.Args, Argument{arg.Text, context})
	}
	c.addParam(s.Name, param)
	c.declareType(param, s.Type)
	return true
}

func (c *compiler) declareType(param *Param, t lang.Type) {
	cl := c.newClause(inFact)
	if t.Kind == lang.YesNo {
		param.Choices = []term.Value{term.Yes, term.No}
	}
	for _, e := range t.Choices {
		v := cl.term(e)
		if param.choice[v] {
			c.problems.Errorf(e.Start(), "redeclared", "%s is listed twice", c.terms.Format(v))
			continue
		}
		param.Choices, param.choice[v] = append(param.Choices, v), true
	}
	if t.Min != nil {
		param.Min, param.Max = cl.term(t.Min), cl.term(t.Max)
		if c.terms.Compare(param.Min, param.Max) > 0 {
			c.problems.Errorf(t.Min.Pos, "range", "this range is empty; put the lower bound first")
		}
	}
}

func (c *compiler) paramTexts(s *lang.Param) {
	p := c.base.Parameter(s.Name.Text)
	cl := c.newClause(inText)
	for _, arg := range p.Param.Args {
		v := cl.hidden(arg.Name)
		if arg.Context != nil {
			cl.anchors = append(cl.anchors, anchor{arg.Context, v})
		} else {
			cl.setNamed(arg.Name, v.Slot())
		}
	}
	p.Param.Ask, p.Param.Help, p.Param.Means = cl.template(s.Ask), cl.template(s.Help), cl.template(s.Means)
	p.Asks = s.Ask != nil
	if s.Default != nil {
		p.Param.Default = c.newClause(inFact).statedValues(p.Param, s.Default)
		if slices.ContainsFunc(p.Param.Default, func(w Weighted) bool { return !w.Value.IsGround() }) {
			c.problems.Errorf(s.Default.Start(), "value", "a default must be a value, not a variable")
		}
	}
}
