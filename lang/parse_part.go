package lang

import (
	"slices"
	"strings"
)

// This file reads the parts of declarations that repeat without limit, or that deserve
// messages of their own. The grammar tells them apart by their types.

var typeNames = [...]string{
	YesNo: "yes_no", OneOf: "one of", AnyOf: "any of", NumberType: "number",
	IntegerType: "integer", DateType: "date", TextType: "text",
}

// String is the type's keyword.
func (k TypeKind) String() string { return typeNames[k] }

func (p *parser) paramType() Type {
	t := Type{Pos: p.pos()}
	word := p.peek().Value
	kind := slices.IndexFunc(typeNames[:], func(name string) bool { return strings.TrimSuffix(name, " of") == word })
	if kind <= 0 {
		if p.is(tName) {
			p.suggest(p.at, typeNames[1:])
		}
		p.missing("a type (yes_no, one of, any of, number, integer, date or text)")
	}
	p.next()
	switch t.Kind = TypeKind(kind); t.Kind {
	case OneOf, AnyOf:
		if !p.acceptWord("of") {
			p.suggest(p.at, []string{"of"})
			p.missing("`of`")
		}
		t.Choices = p.choices()
	case NumberType, IntegerType:
		if p.is(tNumber) || p.is(tMinus) {
			low := p.number()
			if !p.accept(tRange) {
				fail(p.pos().Offset, "a range is written with two points, as in 0..120")
			}
			high := p.number()
			t.Min, t.Max = &low, &high
		}
	}
	return t
}

type choices []Expr

func (p *parser) choices() choices {
	list := separated(p, func(p *parser) Expr {
		if p.is(tDate) {
			return p.primary()
		}
		return p.nameOrNumber()
	})
	if p.is(tMinus) {
		fail(p.pos().Offset, "a name with `-` in it needs double quotes; or spell it with `_`")
	}
	lone := p.is(tName) && (p.ahead().Type == tComma || p.ahead().Type == tEnd)
	if lone && !slices.Contains(p.reading.words, p.peek().Value) && !p.startsStatement(p.at) {
		fail(p.pos().Offset, "put a comma between values, or double quotes around a name with a space in it")
	}
	return list
}

func (p *parser) nameOrNumber() Expr {
	if p.is(tNumber) || p.is(tMinus) {
		return p.numbers.add(p.number())
	}
	return p.names.add(p.name())
}

func (p *parser) nameList() []Name { return separated(p, (*parser).name) }

func (p *parser) inputs() []Expr { return separated(p, (*parser).condition) }

// A literal is an expression with no unbracketed connective but negation.
type literal struct{ Expr }

func (p *parser) literal() literal { return literal{p.expression(precNot)} }

// A subject is a name, with or without arguments.
type subject struct{ Expr }

func (p *parser) subject() subject {
	if !p.is(tName) && !p.is(tString) {
		p.missing("a name")
	}
	return subject{p.expression(precPrimary)}
}

// A premise is the condition of a production or of advice.
type premise struct{ Expr }

func (p *parser) premise() premise {
	e := p.condition()
	p.endCondition()
	return premise{e}
}

// rows reads one or more rows with semicolons between them, and perhaps one after the last.
func rows[T any](p *parser, read func(*parser) T) []T {
	list := []T{read(p)}
	for p.accept(tSemicolon) && !p.is(tEnd) {
		list = append(list, read(p))
	}
	if !p.startsStatement(p.at) && !p.is(tBad) && p.rowHasArrow() {
		fail(p.previousEnd(), "missing `;` at the end of this row")
	}
	return list
}

func (p *parser) rowHasArrow() bool {
	for i := p.at; ; i++ {
		switch t := &p.tokens[i]; {
		case isArrow(t):
			return true
		case t.Type == tEnd, t.Type == tSemicolon, t.Type == tColon:
			return false
		}
	}
}

func isArrow(t *token) bool { return t.Type == tArrow || t.Value == "→" }

func (p *parser) arrow() {
	if !isArrow(p.peek()) {
		p.stuck("a comma or `->`")
	}
	p.next()
}

func (p *parser) tableRows() []TableRow {
	return rows(p, func(p *parser) TableRow {
		row := TableRow{Pos: p.pos(), Cells: separated(p, (*parser).cell)}
		p.arrow()
		row.Result = p.expression(precSum)
		return row
	})
}

func (p *parser) cell() Cell {
	c := Cell{Pos: p.pos(), Op: Equal}
	alone := p.ahead().Type == tComma || isArrow(p.ahead())
	switch op := p.infix(); {
	case alone && p.peek().Value == "_":
		p.next()
		return c
	case !alone && op.Precedence() == precComparison:
		c.Op = op
		p.next()
	}
	c.Value = p.expression(precSum)
	return c
}

func (p *parser) chanceRows() []ChanceRow {
	return rows(p, func(p *parser) ChanceRow {
		row := ChanceRow{Pos: p.pos()}
		if p.rowHasArrow() {
			row.Keys = separated(p, (*parser).key)
			p.arrow()
		}
		row.Weights = separated(p, (*parser).weight)
		return row
	})
}

func (p *parser) key() Expr {
	if p.peek().Value == "_" {
		return p.primary()
	}
	return p.state()
}

func (p *parser) state() Expr {
	if p.is(tTrue) || p.is(tFalse) {
		return p.primary()
	}
	return p.nameOrNumber()
}

func (p *parser) weight() Weight {
	if !p.is(tMinus) && !startsOperand(p.peek()) {
		p.missing("a number")
	}
	first := p.state()
	// A second number makes the first a state, unless it starts a row that lacks its semicolon.
	if n, ok := first.(*Number); ok && (!p.is(tNumber) && !p.is(tMinus) || isArrow(p.ahead())) {
		return Weight{Number: *n}
	}
	return Weight{first, p.number()}
}

func (p *parser) numberList() []Number { return separated(p, (*parser).number) }

var actionNames = [...]string{Assert: "assert", Retract: "retract", Print: "print", Halt: "halt"}

// String is the action's keyword.
func (k ActionKind) String() string { return actionNames[k] }

func (p *parser) actions() []Action {
	list := separated(p, (*parser).action)
	if p.is(tAnd) || p.is(tSemicolon) || p.is(tName) && slices.Contains(actionNames[:], p.peek().Value) {
		fail(p.pos().Offset, "put commas between actions, each with its own verb: `assert a, assert b`")
	}
	return list
}

func (p *parser) action() Action {
	kind := slices.Index(actionNames[:], p.peek().Value)
	if kind <= 0 {
		p.suggest(p.at, actionNames[1:])
		p.missing("an action (assert, retract, print or halt)")
	}
	a := Action{Pos: p.pos(), Kind: ActionKind(kind)}
	p.next()
	switch a.Kind {
	case Assert, Retract:
		a.Fact = p.expression(precNot)
	case Print:
		text := p.quotedText()
		a.Text = &text
	}
	return a
}
