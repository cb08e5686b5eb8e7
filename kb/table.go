package kb

import (
	"fmt"
	"slices"

	"example.com/forwhy/lang"
)

// declareTables makes a parameter of each table's target that is not declared as one.
// It belongs to the innermost context of the table's inputs, which may be other tables.
func (c *compiler) declareTables(tables []*lang.Table) {
	waiting := map[string]*lang.Table{}
	for _, s := range slices.Backward(tables) {
		name, _ := nameAndArgs(s.Target)
		waiting[name.Text] = s
	}
	var declare func(name string)
	declare = func(name string) {
		s := waiting[name]
		if s == nil || c.base.Parameter(name) != nil {
			return
		}
		delete(waiting, name)
		var innermost *Context
		for _, input := range s.Inputs {
			lang.Inspect(input, func(e lang.Expr) bool {
				if bare, ok := e.(*lang.Name); ok {
					declare(bare.Text)
					innermost = c.innerContext(innermost, bare.Text)
				}
				return true
			})
		}
		c.declareTarget(s, innermost)
	}
	for _, s := range tables {
		name, _ := nameAndArgs(s.Target)
		declare(name.Text)
	}
}

func (c *compiler) innerContext(outer *Context, name string) *Context {
	if p := c.base.Parameter(name); p != nil {
		for _, arg := range p.Param.Args {
			if arg.Context != nil && (outer == nil || arg.Context.Within(outer)) {
				outer = arg.Context
			}
		}
	}
	return outer
}

func (c *compiler) declareTarget(s *lang.Table, context *Context) {
	name, args := nameAndArgs(s.Target)
	if !c.isFree(*name) {
		return
	}
	param := &Param{Kind: lang.YesNo}
	for _, row := range s.Rows {
		if result, ok := row.Result.(*lang.Name); !ok || result.Text != "yes" && result.Text != "no" {
			param.Kind = 0
		}
	}
	c.declareType(param, lang.Type{Kind: param.Kind})
	for _, arg := range args {
		param.Args = append(param.Args, Argument{Name: lang.FormatExpr(arg), Context: c.base.context(lang.FormatExpr(arg))})
	}
	if len(args) == 0 && context != nil {
		param.Args = []Argument{{context.Pred.Name, context}}
	}
	c.addParam(*name, param)
}

// table compiles each row to a rule: if no earlier row is so, and this one is, then the result.
// The rules share their variables and the tests of the earlier rows.
func (c *compiler) table(s *lang.Table) {
	p := c.paramNamed(s.Target)
	if p == nil {
		return
	}
	defer c.dropRepeats(len(c.problems))
	cl := c.newClause(inRule)
	for _, e := range append([]lang.Expr{s.Target}, s.Inputs...) {
		cl.noteOutside(e)
	}
	var first Rule
	cl.head(&first, claim{subject: s.Target, value: &lang.Variable{}})
	tests := make([]*Cond, len(s.Rows))
	rules := make([]*Rule, len(s.Rows))
	for i, row := range s.Rows {
		tests[i] = cl.rowTest(s, row)
		r := &Rule{
			Kind: TableRow, Name: fmt.Sprintf("row %d of table %s", i+1, p.Name), Pos: row.Pos, Source: s,
			Pred: p, Head: first.Head, CF: 1,
		}
		cl.hoisted = nil
		cl.give(r, row.Result)
		parts := append([]*Cond{tests[i]}, cl.hoisted...)
		if i > 0 {
			earlier := &Cond{Kind: Or, Pos: s.Rows[0].Pos, Args: tests[:i:i], InOrder: true}
			parts = slices.Insert(parts, 0, wrap(Not, earlier.Pos, earlier))
		}
		r.Body, rules[i] = conjunction(row.Pos, parts...), r
	}
	for _, r := range rules {
		r.Body, r.Vars = cl.body(r.Pos, r.Body), cl.vars
		c.addRule(r)
	}
}

func (cl *clause) rowTest(s *lang.Table, row lang.TableRow) *Cond {
	if len(row.Cells) != len(s.Inputs) {
		cl.problems.Errorf(row.Pos, "table", "this row has %d cells, but the table has %d inputs; write _ for any value", len(row.Cells), len(s.Inputs))
		return conjunction(row.Pos)
	}
	var tests []*Cond
	for i, cell := range row.Cells {
		if cell.Value != nil {
			tests = append(tests, cl.withHoisted(func() *Cond { return cl.cellTest(s.Inputs[i], cell) }))
		}
	}
	return conjunction(row.Pos, tests...)
}

// cellTest compares an input with a cell. An input that is a condition is tested by yes and no.
func (cl *clause) cellTest(input lang.Expr, cell lang.Cell) *Cond {
	_, variable := input.(*lang.Variable)
	if answer, ok := cell.Value.(*lang.Name); ok && cell.Op == lang.Equal && !variable && !cl.isArithmetic(input) {
		switch answer.Text {
		case "yes":
			return cl.condition(input)
		case "no":
			return wrap(Not, cell.Pos, cl.condition(input))
		}
	}
	return cl.comparison(cell.Pos, cell.Op, input, cell.Value)
}
