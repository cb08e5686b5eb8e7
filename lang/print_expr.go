package lang

// FormatExpr spells e on one line, in ASCII, with only the brackets that it needs.
func FormatExpr(e Expr) string { return formatOperand(e, precArgument) }

func formatOperand(e Expr, loosest int) string {
	var p printer
	p.expr(e, loosest, true)
	return string(p.text)
}

// A printer spells a statement on one line, and notes where that line may be broken.
type printer struct {
	text  []byte
	wraps bool // whether gaps are wanted
	gaps  []gap
	level int // how many constructs enclose what is being printed
}

func (p *printer) write(texts ...string) {
	for _, text := range texts {
		p.text = append(p.text, text...)
	}
}

// space writes a space at which the line may be broken, before what was written at next.
func (p *printer) space(next interface{ Start() Pos }) {
	if p.wraps {
		p.gaps = append(p.gaps, gap{at: len(p.text), level: p.level, next: next.Start()})
	}
	p.write(" ")
}

func precedence(e Expr) int {
	switch e := e.(type) {
	case *Unary:
		return e.Op.Precedence()
	case *Binary:
		return e.Op.Precedence()
	case *Junction:
		return e.Op.Precedence()
	case *Quantified:
		return precNot // to its left it is a prefix like "not"; to its right, see expr
	}
	return precPrimary
}

// expr prints e where nothing looser than loosest may stand bare. A quantifier would
// swallow whatever operator followed it, so it may stand bare only when it is last.
func (p *printer) expr(e Expr, loosest int, last bool) {
	if _, quantified := e.(*Quantified); precedence(e) < loosest || quantified && !last {
		p.bracketed(e)
		return
	}
	p.level++
	switch e := e.(type) {
	case *Name:
		p.name(*e)
	case *Variable:
		if e.Name == "" {
			p.write("_")
		} else {
			p.write("?", e.Name)
		}
	case *Number:
		p.write(e.Text)
	case *Date:
		p.write(e.Text)
	case *Truth:
		if e.Value {
			p.write("true")
		} else {
			p.write("false")
		}
	case *Call:
		p.name(e.Name)
		p.write("(")
		p.list(e.Args)
		p.write(")")
	case *List:
		p.write("[")
		p.list(e.Items)
		if e.Tail != nil {
			p.write(" | ")
			p.expr(e.Tail, precQuantifier, true)
		}
		p.write("]")
	case *Unary:
		p.unary(e, last)
	case *Binary:
		p.binary(e, last)
	case *Junction:
		p.junction(e, last)
	case *Quantified:
		p.write(e.Op.String(), " ")
		p.list(e.Bound)
		p.write(":")
		p.level--
		p.space(e.Body)
		p.expr(e.Body, precQuantifier, true)
		p.level++
	}
	p.level--
}

func (p *printer) bracketed(e Expr) {
	p.write("(")
	p.expr(e, precArgument, true)
	p.write(")")
}

// name keeps an author's quotes, which make a constant of "x".
func (p *printer) name(n Name) {
	if n.Quoted {
		p.write(Quote(n.Text))
	} else {
		p.write(QuoteName(n.Text))
	}
}

func (p *printer) list(items []Expr) {
	commas(p, items, func(item Expr) { p.expr(item, precArgument, true) })
}

func commas[T interface{ Start() Pos }](p *printer, items []T, each func(T)) {
	p.level++
	for i, item := range items {
		if i > 0 {
			p.write(",")
			p.space(item)
		}
		each(item)
	}
	p.level--
}

func (p *printer) unary(e *Unary, last bool) {
	p.write(e.Op.String())
	if e.Op != Negate {
		p.write(" ")
	}
	n, isNumber := e.X.(*Number)
	if e.Op == Negate && isNumber && digitsLength(n.Text) > 0 || e.Op == Known && !mayFollowKnown(e.X) {
		p.bracketed(e.X) // bare, the minus would join the number, and "known" would be a name
	} else {
		p.expr(e.X, e.Op.Precedence(), last)
	}
}

func mayFollowKnown(e Expr) bool {
	switch e := e.(type) {
	case *Name:
		return e.Quoted || !followsOperand(e.Text)
	case *Call:
		return mayFollowKnown(&e.Name)
	}
	_, ok := e.(*Variable)
	return ok
}

func (p *printer) binary(e *Binary, last bool) {
	own := e.Op.Precedence()
	left, right := own, own+1
	switch own {
	case precImplies:
		left, right = own+1, own
	case precComparison, precArgument:
		left = own + 1
	}
	// The operands of a chain such as a + b + c share one level, so that they fill lines evenly.
	operand := func(x Expr, loosest int, last bool) {
		level := p.level
		if precedence(x) == own {
			p.level--
		}
		p.expr(x, loosest, last)
		p.level = level
	}
	operand(e.X, left, own == precArgument)
	if own == precComparison {
		p.write(" ")
	} else {
		p.space(e.Y)
	}
	p.write(e.Op.String(), " ")
	operand(e.Y, right, last)
}

func (p *printer) junction(e *Junction, last bool) {
	exceptions := firstException(e)
	for i, operand := range e.Operands {
		if i > 0 {
			p.space(operand)
			if i < exceptions {
				p.write(e.Op.String(), " ")
			}
		}
		if inner, ok := operand.(*Junction); ok && firstException(inner) < len(inner.Operands) {
			p.bracketed(operand) // "a unless b" may not stand bare beside "or"
		} else {
			p.expr(operand, e.Op.Precedence()+1, last && i == len(e.Operands)-1)
		}
	}
}

// firstException is the index from which the operands are written "unless x", with no "and".
func firstException(e *Junction) int {
	i := len(e.Operands)
	for e.Op == And && i > 1 {
		if u, ok := e.Operands[i-1].(*Unary); !ok || u.Op != Unless {
			break
		}
		i--
	}
	return i
}
