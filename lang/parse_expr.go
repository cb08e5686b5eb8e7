package lang

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// MaxDepth limits the levels of an expression's tree, and the brackets open at once, so that
// code may recurse over any parsed Expr. Lists, arguments and chains of "and" or "or" are
// one level however long they are; each operator in 1 + 1 + 1 is a level.
const MaxDepth = 1000

// nesting is what an expression needs to know about those around it.
type nesting struct {
	depth     int  // calls of climb in progress
	groups    int  // open round brackets that only group
	barIsStop bool // whether | ends the expression, as in a list, instead of meaning "or"
}

// expression reads an outermost expression of at least the given precedence.
func (p *parser) expression(loosest int) Expr {
	start := p.at
	e := p.climb(loosest)
	p.checkDepth(e, start)
	return e
}

// checkDepth catches the trees that grow in a loop, such as a long sum.
// Every level takes a token, so short expressions need no look.
func (p *parser) checkDepth(e Expr, start int) {
	if p.at-start > MaxDepth && deeperThan(e, MaxDepth) {
		p.tooDeep(start)
	}
}

func (p *parser) tooDeep(at int) {
	fail(p.tokens[at].Pos.Offset, "this expression is nested more than %d levels deep; split it into smaller ones", MaxDepth)
}

// climb reads an operand, then every operator that binds at least as tightly as loosest.
func (p *parser) climb(loosest int) Expr {
	if p.depth++; p.depth-p.groups > MaxDepth || p.groups > MaxDepth {
		p.tooDeep(p.at)
	}
	x := p.prefixed(loosest)
	for {
		switch op := p.infix(); {
		case op == 0, op.Precedence() < loosest:
			p.depth--
			return x
		case op == And:
			// Only the operands after an "or" are read at exactly this precedence.
			x = p.conjunction(x, loosest == precAnd)
		case op == Or:
			x = p.disjunction(x)
		default:
			x = p.binary(x, op)
		}
	}
}

var infixOps = [...]Op{
	tTimes: Times, tDivide: Divide, tPlus: Plus, tMinus: Minus,
	tEqual: Equal, tNotEqual: NotEqual, tLess: Less, tLessEqual: LessEqual,
	tGreater: Greater, tGreaterEqual: GreaterEqual,
	tAnd: And, tUnless: And, tOr: Or, tBar: Or, tImplies: Implies, tIff: Iff,
}

// infix is the operator that the next token stands for after a complete operand, or 0.
func (p *parser) infix() Op {
	switch t := p.peek(); {
	case t.Type == tName:
		switch t.Value {
		case "in":
			return In
		case "div":
			return Div
		case "mod":
			return Mod
		case "V":
			return Or
		case "Λ":
			return And
		}
	case t.Type == tBar && p.barIsStop:
	case t.Type != tEnd && int(t.Type) < len(infixOps):
		return infixOps[t.Type]
	}
	return 0
}

func (p *parser) binary(x Expr, op Op) Expr {
	e := &Binary{OpPos: p.pos(), Op: op, X: x}
	p.next()
	if op == Implies {
		if e.Y = p.climb(precImplies); startsWithBareNumber(e.Y) {
			fail(e.OpPos.Offset, "`=>` means \"implies\"; \"at least\" is written `>=`")
		}
		return e
	}
	e.Y = p.climb(op.Precedence() + 1)
	if op.Precedence() == precComparison && p.infix().Precedence() == precComparison {
		fail(p.pos().Offset, "comparisons do not chain: write `a < b and b < c`")
	}
	return e
}

func startsWithBareNumber(e Expr) bool {
	if j, ok := e.(*Junction); ok {
		return startsWithBareNumber(j.Operands[0])
	}
	_, ok := e.(*Number)
	return ok
}

func (p *parser) conjunction(x Expr, afterOr bool) Expr {
	base := len(p.operands)
	p.pushOperand(And, x)
	for p.infix() == And {
		if !p.is(tUnless) {
			p.next()
			p.pushOperand(And, p.climb(precNot))
			continue
		}
		if afterOr {
			fail(p.pos().Offset, "`unless` after `or` needs brackets: write `(a or b) unless c`, or `a or (b unless c)`")
		}
		p.push(p.climb(precNot))
		if op := p.infix(); (op == And || op == Or) && !p.is(tUnless) {
			fail(p.pos().Offset, "`%s` after `unless` needs brackets: write `a unless (b %[1]s c)`, or `(a unless b) %[1]s c`", op)
		}
	}
	return &Junction{And, p.pop(base)}
}

func (p *parser) disjunction(x Expr) Expr {
	base := len(p.operands)
	p.pushOperand(Or, x)
	for p.infix() == Or {
		p.next()
		p.pushOperand(Or, p.climb(precAnd))
	}
	return &Junction{Or, p.pop(base)}
}

func (p *parser) push(e Expr) { p.operands = append(p.operands, e) }

// pushOperand keeps a junction flat even where its author bracketed part of it.
func (p *parser) pushOperand(op Op, e Expr) {
	if j, ok := e.(*Junction); ok && j.Op == op {
		p.operands = append(p.operands, j.Operands...)
	} else {
		p.push(e)
	}
}

// pop takes the expressions pushed since the stack had base of them.
func (p *parser) pop(base int) []Expr {
	list := p.exprs.take(len(p.operands) - base)
	copy(list, p.operands[base:])
	p.operands = p.operands[:base]
	return list
}

// prefixed reads an operand with whatever prefix operators the precedence allows.
func (p *parser) prefixed(loosest int) Expr {
	pos, logical := p.pos(), loosest <= precNot
	var op Op
	switch kind := p.peek().Type; {
	case kind == tMinus && p.ahead().Type != tNumber:
		p.next()
		return &Unary{pos, Negate, p.climb(precNegate)}
	case logical && (kind == tForall || kind == tExists):
		return p.quantified()
	case logical && kind == tNot:
		op = Not
	case logical && kind == tUnless:
		op = Unless
	case logical && p.atKnown():
		op = Known
	default:
		return p.primary()
	}
	p.next()
	return &Unary{pos, op, p.climb(precNot)}
}

// atKnown tells the operator from a name, since "known" is not reserved: known(x) is an atom.
func (p *parser) atKnown() bool {
	if !p.isWord("known") {
		return false
	}
	switch t := p.ahead(); t.Type {
	case tName:
		return !followsOperand(t.Value)
	case tOpen:
		return t.Pos.Offset > endOf(p.peek())
	default:
		return t.Type == tString || t.Type == tVariable
	}
}

func (p *parser) quantified() Expr {
	e := &Quantified{Pos: p.pos(), Op: Forall}
	if p.next().Type == tExists {
		e.Op = Exists
	}
	e.Bound = separated(p, (*parser).boundName)
	if p.is(tEnd) && p.peek().Value != "" {
		fail(p.pos().Offset, "a full stop ends the statement; write a colon after the names that `%s` binds", e.Op)
	}
	if !p.accept(tColon) && (p.is(tName) || p.is(tVariable)) && p.ahead().Type == tColon {
		fail(p.pos().Offset, "put commas between the names that `%s` binds", e.Op)
	}
	e.Body = p.climb(precQuantifier)
	return e
}

func (p *parser) boundName() Expr {
	switch t := p.peek(); {
	case t.Type == tName:
		return p.names.add(p.name())
	case t.Type != tVariable || t.Value == "_":
		p.missing("a name to quantify over")
	}
	return p.variables.add(p.variable())
}

func (p *parser) primary() Expr {
	switch pos := p.pos(); p.peek().Type {
	case tName, tString:
		name := p.name()
		// A bracket on a new line more likely starts a statement whose predecessor lacks its full stop.
		if p.is(tOpen) && !strings.Contains(p.text[endOf(&p.tokens[p.at-1]):p.pos().Offset], "\n") {
			return p.call(name)
		}
		return p.names.add(name)
	case tVariable:
		return p.variables.add(p.variable())
	case tNumber, tMinus:
		return p.numbers.add(p.number())
	case tDate:
		return &Date{pos, p.next().Value}
	case tTrue, tFalse:
		return &Truth{pos, p.next().Type == tTrue}
	case tOpenList:
		return p.list()
	case tOpen:
		open := p.open(false)
		p.groups++
		e := p.climb(precQuantifier)
		p.close(open, tClose, "`)`")
		p.groups--
		return e
	}
	p.missingOperand()
	return nil
}

// An opening is an open bracket, and what the bar meant outside it.
type opening struct {
	token     *token
	barIsStop bool
}

func (p *parser) open(barIsStop bool) opening {
	o := opening{p.next(), p.barIsStop}
	p.barIsStop = barIsStop
	return o
}

func (p *parser) close(o opening, kind tokenKind, expected string) {
	if !p.accept(kind) {
		p.unclosed(o.token, expected)
	}
	p.barIsStop = o.barIsStop
}

func (p *parser) call(name Name) Expr {
	isProb := name.Text == "prob" && !name.Quoted
	open, base := p.open(isProb), len(p.operands)
	if p.is(tClose) {
		fail(open.token.Pos.Offset, "with no arguments, write %s without brackets", brief(QuoteName(name.Text)))
	}
	p.pushList()
	switch pos := p.pos(); {
	case isProb && p.atGiven():
		target := p.conjoin(p.pop(base))
		p.push(&Binary{pos, Given, target, p.evidence()})
	case len(p.operands) == base+1 && p.acceptWord("for"):
		value := p.pop(base)[0]
		p.push(&Binary{pos, For, value, p.climb(precQuantifier)})
		if p.is(tComma) {
			p.commaForAnd()
		}
	}
	p.close(open, tClose, "a comma or `)`")
	return p.calls.add(Call{name, p.pop(base)})
}

func (p *parser) pushList() {
	for more := true; more; more = p.accept(tComma) {
		p.push(p.climb(precQuantifier))
	}
}

func (p *parser) list() Expr {
	e := &List{Pos: p.pos()}
	open, base := p.open(true), len(p.operands)
	if !p.is(tCloseList) {
		p.pushList()
		e.Items = p.pop(base)
	}
	if p.accept(tBar) {
		e.Tail = p.climb(precQuantifier)
		p.close(open, tCloseList, "`]` after the tail of the list")
	} else {
		p.close(open, tCloseList, "a comma or `]`")
	}
	return e
}

func (p *parser) atGiven() bool { return p.is(tBar) || p.isWord("given") }

// evidence reads a bar or "given", and the propositions after it.
func (p *parser) evidence() Expr {
	p.next()
	base := len(p.operands)
	p.pushList()
	if p.atGiven() {
		fail(p.pos().Offset, "a probability has one `|` or `given`; join its evidence with commas, `and` or `or`")
	}
	return p.conjoin(p.pop(base))
}

func (p *parser) conjoin(list []Expr) Expr {
	if len(list) == 1 {
		return list[0]
	}
	base := len(p.operands)
	for _, e := range list {
		p.pushOperand(And, e)
	}
	return &Junction{And, p.pop(base)}
}

type probabilityQuery struct {
	targets  []Expr
	evidence Expr
}

func (p *parser) probabilityQuery() probabilityQuery {
	// A random variable has no arguments, so this can only be the textbook's P(A | B).
	if (p.isWord("P") || p.isWord("prob")) && p.ahead().Type == tOpen && p.at == 0 {
		p.next()
		open := p.open(true)
		query := p.probabilityQuery()
		p.close(open, tClose, "`)`")
		return query
	}
	p.barIsStop = true
	query := probabilityQuery{targets: separated(p, (*parser).condition)}
	if start := p.at; p.atGiven() {
		query.evidence = p.evidence()
		p.checkDepth(query.evidence, start)
	}
	return query
}

func (p *parser) condition() Expr { return p.expression(precQuantifier) }

func (p *parser) name() Name {
	switch pos := p.pos(); p.peek().Type {
	case tName:
		return Name{Pos: pos, Text: normalize(p.next().Value)}
	case tString:
		return Name{Pos: pos, Text: normalize(unquote(p.next())), Quoted: true}
	}
	p.missing("a name")
	return Name{}
}

// normalize makes one name of the ways in which Unicode can spell it.
func normalize(name string) string {
	if !slices.ContainsFunc([]byte(name), func(b byte) bool { return b >= 0x80 }) {
		return name
	}
	return norm.NFC.String(name)
}

func (p *parser) variable() Variable {
	if !p.is(tVariable) {
		p.missing("a variable such as ?x")
	}
	return Variable{p.pos(), normalize(p.next().Value[1:])}
}

func (p *parser) number() Number {
	pos, negative := p.pos(), p.accept(tMinus)
	if !p.is(tNumber) {
		p.missing("a number")
	}
	if negative {
		return Number{pos, "-" + p.next().Value}
	}
	return Number{pos, p.next().Value}
}

func (p *parser) quotedText() Text {
	if !p.is(tString) {
		p.missing("text in double quotes")
	}
	return Text{p.pos(), unquote(p.next())}
}
