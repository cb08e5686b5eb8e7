package lang

import "slices"

// statement reads the loaded tokens, up to their tEnd.
func (p *parser) statement() Statement {
	last := &p.tokens[len(p.tokens)-1]
	span := Span{p.pos(), endOf(last)}
	if p.is(tEnd) {
		fail(span.Offset, "this full stop has no statement before it")
	}
	if p.startsDeclaration() {
		if p.isWord("rule") {
			return p.namedRule(span)
		}
		return p.declaration(span)
	}
	if p.hasIf() {
		return p.rule(span, nil)
	}
	claim := p.claim()
	if claim.CF != nil && p.infix() == And {
		fail(p.pos().Offset, "a fact with a cf is a statement of its own: end it with a full stop")
	}
	p.endCondition()
	p.end()
	return p.assertions.add(Assertion{span, claim})
}

// startsDeclaration reports whether the next token is a statement keyword in that role.
func (p *parser) startsDeclaration() bool {
	switch p.ahead().Type {
	case tName, tString, tNumber, tNot:
		return p.is(tName) && isStatementKeyword(p.peek().Value)
	case tIf:
		return p.isWord("advice")
	}
	return false
}

func isStatementKeyword(word string) bool { return word == "rule" || declarationFor(word) != nil }

// hasIf reports whether the statement is a rule. An "if ... then" that starts a line is
// taken as the next statement, so that a fact without its full stop is not a conclusion.
func (p *parser) hasIf() bool {
	for i := range p.tokens {
		if p.tokens[i].Type == tIf {
			return i == 0 || !p.startsStatement(i) || !slices.ContainsFunc(p.tokens[i:], isThen)
		}
	}
	return false
}

func isThen(t token) bool { return t.Type == tThen }

func (p *parser) namedRule(span Span) Statement {
	p.next()
	name := Name(p.label())
	if !p.accept(tColon) {
		p.stuck("`:` after the rule's name")
	}
	return p.rule(span, &name)
}

// A label names a rule or a production, and may be a whole number: rule 52.
type label Name

func (p *parser) label() label {
	if t := p.peek(); t.Type == tNumber && digitsLength(t.Value) == len(t.Value) {
		return label{Pos: p.pos(), Text: p.next().Value}
	}
	return label(p.name())
}

func (p *parser) rule(span Span, name *Name) Statement {
	r := &Rule{Span: span, Name: name, ConclusionFirst: !p.is(tIf)}
	if r.ConclusionFirst {
		r.Conclusions = p.conclusions()
		if !p.is(tIf) {
			p.stuck("`if` and the rule's conditions", "and")
		}
	}
	p.next()
	r.Premise = p.condition()
	p.endCondition()
	switch {
	case p.is(tCF):
		fail(p.pos().Offset, "a cf goes straight after the conclusion that it qualifies: `b cf 0.8 if a`, or `if a then b cf 0.8`")
	case r.ConclusionFirst && p.is(tThen):
		fail(p.pos().Offset, "this rule has a conclusion before its `if` as well as `then`; end the statement before `if` with a full stop, or name the rule as in `rule r1: if`")
	case r.ConclusionFirst:
	case p.accept(tThen):
		r.Conclusions = p.conclusions()
	default:
		p.stuck("`then` and the rule's conclusion", "then", "and", "unless")
	}
	if p.acceptWord("because") {
		because := p.quotedText()
		r.Because = &because
	}
	p.end()
	return r
}

// conclusions reads claims joined by "and". A cf after brackets applies to each claim inside.
func (p *parser) conclusions() []Claim {
	var claims []Claim
	for {
		e := p.expression(precNot)
		cf := p.certainty()
		if j, ok := e.(*Junction); ok && j.Op == And {
			for _, operand := range j.Operands {
				claims = append(claims, Claim{operand, cf})
			}
		} else {
			claims = append(claims, Claim{e, cf})
		}
		switch op := p.infix(); {
		case p.is(tUnless):
			fail(p.pos().Offset, "`unless` belongs with the conditions: `if a unless b then c`")
		case op == Or, op == Implies, op == Iff:
			fail(p.pos().Offset, "a rule cannot conclude `%s`; write a sentence of logic instead, as in `a => b or c`", op)
		case p.is(tComma):
			fail(p.pos().Offset, "join conclusions with `and`, not a comma")
		case op != And:
			return claims
		}
		p.next()
	}
}

func (p *parser) claim() Claim { return Claim{p.condition(), p.certainty()} }

func (p *parser) claims() []Claim { return separated(p, (*parser).claim) }

func (p *parser) certainty() *Number {
	if !p.accept(tCF) {
		return nil
	}
	return p.numbers.add(p.number())
}
