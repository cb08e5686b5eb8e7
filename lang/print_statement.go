package lang

import (
	"bytes"
	"strings"
)

// statement spells s with its full stop. Its sections, such as "if ..." and "then ...",
// are separated by the gaps of level 0.
func (p *printer) statement(s Statement) {
	switch s := s.(type) {
	case *Title:
		p.write("title ", Quote(s.Text.Value))
	case *Include:
		p.write("include ", Quote(s.Path.Value))
	case *FactsFrom:
		p.write("facts ")
		p.name(s.Name)
		p.clause("from", &s.Path)
	case *Assertion:
		p.claim(s.Claim, precQuantifier, true, looksLikeDeclaration(s.Expr))
	case *Rule:
		p.rule(s)
	case *Say:
		p.write("say ")
		p.expr(s.Pattern, precNot, true)
		p.clause("as", &s.Text)
	case *Context:
		p.context(s)
	case *Param:
		p.param(s)
	case *Table:
		p.table(s)
	case *Goal:
		p.goal(s)
	case *Advice:
		p.advice(s)
	case *Case:
		p.write("case ", Quote(s.Name.Value), ":")
		p.claims("given", s.Given)
		p.claims("expect", s.Expect)
	case *Random:
		p.random(s)
	case *Joint:
		p.write("joint ")
		commas(p, s.Variables, p.name)
		p.write(":")
		p.chanceRows(s.Rows)
	case *Decision:
		p.write("decision ")
		p.name(s.Name)
		p.write(": ")
		p.list(s.Choices)
	case *Utility:
		p.write("utility given ")
		commas(p, s.Parents, p.name)
		p.write(":")
		p.chanceRows(s.Rows)
	case *Production:
		p.production(s)
	}
	p.write(".")
}

// line is a space at which the line is always broken.
func (p *printer) line(next Pos) {
	p.space(next)
	p.gaps[len(p.gaps)-1].forced = true
}

func (p *printer) clause(keyword string, text *Text) {
	if text != nil {
		p.space(text)
		p.write(keyword, " ", Quote(text.Value))
	}
}

// looksLikeDeclaration reports whether e starts with a keyword and a name, as "goal in [a]" does.
func looksLikeDeclaration(e Expr) bool {
	switch e := e.(type) {
	case *Junction:
		return looksLikeDeclaration(e.Operands[0])
	case *Binary:
		if name, ok := e.X.(*Name); ok {
			return followsOperand(e.Op.String()) && !name.Quoted && isStatementKeyword(name.Text)
		}
		return looksLikeDeclaration(e.X)
	}
	return false
}

// shieldKnown brackets a final name "known", which would take the next word as its operand.
func (p *printer) shieldKnown() {
	if before, ok := bytes.CutSuffix(p.text, []byte(" known")); ok {
		p.text = append(before, " (known)"...)
	}
}

// Start is where the claim's expression starts.
func (c Claim) Start() Pos { return c.Expr.Start() }

func (p *printer) claim(c Claim, loosest int, last, bracket bool) {
	if bracket {
		p.bracketed(c.Expr)
	} else {
		p.expr(c.Expr, loosest, last)
	}
	if c.CF != nil {
		p.write(" cf ", c.CF.Text)
	}
}

func (p *printer) claims(keyword string, claims []Claim) {
	if len(claims) > 0 {
		p.line(claims[0].Start())
		p.write(keyword, " ")
		commas(p, claims, func(c Claim) { p.claim(c, precQuantifier, true, false) })
	}
}

func (p *printer) label(n Name) {
	if !n.Quoted && n.Text != "" && digitsLength(n.Text) == len(n.Text) {
		p.write(n.Text)
	} else {
		p.name(n)
	}
}

func (p *printer) rule(r *Rule) {
	if r.Name != nil {
		p.write("rule ")
		p.label(*r.Name)
		p.write(":")
	}
	if r.ConclusionFirst {
		if r.Name != nil {
			p.space(r.Conclusions[0])
		}
		p.conclusions(r.Conclusions, r.Name == nil)
	}
	if len(p.text) > 0 {
		p.space(r.Premise)
	}
	p.write("if ")
	p.expr(r.Premise, precQuantifier, true)
	if !r.ConclusionFirst {
		p.space(r.Conclusions[0])
		p.write("then ")
		p.conclusions(r.Conclusions, false)
	}
	p.clause("because", r.Because)
}

func (p *printer) conclusions(claims []Claim, startsStatement bool) {
	name, _ := claims[0].Expr.(*Name)
	isAdvice := name != nil && name.Text == "advice" && !name.Quoted && len(claims) == 1 && claims[0].CF == nil
	misleads := startsStatement && (isAdvice || looksLikeDeclaration(claims[0].Expr))
	p.level++
	for i, c := range claims {
		if i > 0 {
			p.space(c)
			p.write("and ")
		}
		p.claim(c, precNot, i == len(claims)-1, i == 0 && misleads)
	}
	p.level--
}

func (p *printer) context(c *Context) {
	p.write("context ")
	p.name(c.Name)
	if c.Parent != nil {
		p.write(" of ")
		p.name(*c.Parent)
	}
	p.clause("ask", c.Ask)
	p.clause("again", c.Again)
}

func (p *printer) param(s *Param) {
	p.write("param ")
	p.name(s.Name)
	if len(s.Args) > 0 {
		p.write("(")
		commas(p, s.Args, p.name)
		p.write(")")
	}
	p.write(":")
	p.space(s.Type)
	p.write(s.Type.Kind.String())
	if len(s.Type.Choices) > 0 {
		p.write(" ")
		p.list(s.Type.Choices)
	}
	if s.Type.Min != nil {
		p.write(" ", s.Type.Min.Text, "..", s.Type.Max.Text)
	}
	if s.AskFirst {
		p.clause("ask first", s.Ask)
	} else {
		p.clause("ask", s.Ask)
	}
	p.clause("help", s.Help)
	p.clause("means", s.Means)
	if s.Default != nil {
		p.space(s.Default)
		p.write("default ")
		p.expr(s.Default, precNot, true)
	}
}

func (p *printer) goal(g *Goal) {
	p.write("goal ")
	p.expr(g.Target, precNot, true)
	if g.By != nil || g.Top != nil {
		p.shieldKnown()
	}
	if g.By != nil {
		p.space(g.By)
		p.write("by ", FormatExpr(g.By))
		if g.Descending {
			p.write(" descending")
		}
	}
	if g.Top != nil {
		p.write(" top ", g.Top.Text)
	}
}

func (p *printer) advice(a *Advice) {
	p.write("advice")
	if a.Condition == nil {
		p.write(" ")
	} else {
		p.write(" if ")
		p.expr(a.Condition, precQuantifier, true)
		p.shieldKnown()
		p.space(a.Text)
	}
	p.write(Quote(a.Text.Value))
}

func (p *printer) production(s *Production) {
	p.write("production ")
	p.label(s.Name)
	if s.Priority != nil {
		p.write(" priority ", s.Priority.Text)
	}
	if s.Repeat {
		p.write(" repeat")
	}
	p.write(":")
	p.line(s.When.Start())
	p.write("when ")
	p.expr(s.When, precQuantifier, true)
	p.line(s.Actions[0].Pos)
	p.write("do ")
	commas(p, s.Actions, func(a Action) {
		p.write(a.Kind.String())
		if a.Fact != nil {
			p.write(" ")
			p.expr(a.Fact, precNot, true)
		}
		if a.Text != nil {
			p.write(" ", Quote(a.Text.Value))
		}
	})
}

func (p *printer) table(t *Table) {
	p.write("table ")
	p.expr(t.Target, precPrimary, true)
	p.write(" given ")
	p.list(t.Inputs)
	p.write(":")
	cells := make([][]string, len(t.Rows))
	for i, row := range t.Rows {
		for _, c := range row.Cells {
			cells[i] = append(cells[i], formatCell(c))
		}
	}
	p.rows(cells, func(i int) Pos { return t.Rows[i].Pos }, func(i int) { p.expr(t.Rows[i].Result, precSum, true) })
}

func formatCell(c Cell) string {
	if c.Value == nil {
		return "_"
	}
	value := formatOperand(c.Value, precSum)
	startsWithIn := value != "in" && value[:nameLength(value)] == "in"
	if c.Op == Equal && value != "_" && !startsWithIn {
		return value
	}
	return c.Op.String() + " " + value
}

func (p *printer) random(r *Random) {
	p.write("random ")
	p.name(r.Name)
	if len(r.Parents) > 0 {
		p.write(" given ")
		commas(p, r.Parents, p.name)
	}
	p.clause("ask", r.Ask)
	p.clause("help", r.Help)
	p.write(":")
	switch {
	case len(r.NoisyOr) > 0:
		p.space(r.NoisyOr[0])
		p.write("noisy_or ")
		commas(p, r.NoisyOr, func(n Number) { p.write(n.Text) })
		if r.Leak != nil {
			p.write(" leak ", r.Leak.Text)
		}
	case len(r.Parents) == 0 && len(r.Rows) == 1:
		p.space(r.Rows[0])
		p.weights(r.Rows[0].Weights)
	default:
		p.chanceRows(r.Rows)
	}
}

func (p *printer) chanceRows(rows []ChanceRow) {
	keys := make([][]string, len(rows))
	for i, row := range rows {
		for _, key := range row.Keys {
			keys[i] = append(keys[i], formatState(key))
		}
	}
	p.rows(keys, func(i int) Pos { return rows[i].Pos }, func(i int) { p.weights(rows[i].Weights) })
}

func formatState(e Expr) string {
	text := FormatExpr(e)
	if text == "noisy_or" {
		return Quote(text)
	}
	return text
}

// Start is where the weight's state, or else its number, starts.
func (w Weight) Start() Pos {
	if w.State != nil {
		return w.State.Start()
	}
	return w.Number.Pos
}

func (p *printer) weights(weights []Weight) {
	commas(p, weights, func(w Weight) {
		if w.State != nil {
			p.write(formatState(w.State), " ")
		}
		p.write(w.Number.Text)
	})
}

// widestColumn keeps one long cell from pushing every row across the page.
const widestColumn = 24

// rows prints a row to a line, with the columns aligned.
func (p *printer) rows(cells [][]string, start func(row int) Pos, result func(row int)) {
	widths := map[int]int{}
	for _, row := range cells {
		for column, cell := range row {
			if width := widthUpTo(cell, widestColumn); width <= widestColumn {
				widths[column] = max(widths[column], width)
			}
		}
	}
	for i, row := range cells {
		if i > 0 {
			p.write(";")
		}
		p.line(start(i))
		for column, cell := range row {
			p.write(cell)
			if column < len(row)-1 {
				p.write(",")
			}
			p.write(strings.Repeat(" ", 1+max(0, widths[column]-widthUpTo(cell, widestColumn))))
		}
		p.write("-> ")
		result(i)
	}
}
