package lang

import (
	"fmt"
	"slices"
)

// A failure abandons a statement. It travels as a panic, from fail up to attempt.
type failure struct {
	offset  int
	message string
}

func fail(offset int, format string, args ...any) {
	panic(&failure{offset, fmt.Sprintf(format, args...)})
}

func attempt(read func()) (f *failure) {
	defer func() {
		if r := recover(); r != nil {
			var ours bool
			if f, ours = r.(*failure); !ours {
				panic(r)
			}
		}
	}()
	read()
	return nil
}

func describe(t *token) string {
	switch {
	case t.Type == tEnd && t.Value == "":
		return "the end of the text"
	case t.Type == tEnd:
		return "the full stop"
	case t.Type == tComma:
		return "a comma"
	}
	return "`" + brief(t.Value) + "`"
}

func (p *parser) previousEnd() int { return endOf(&p.tokens[p.at-1]) }

// failIfBad lets the scanner's own message speak for a token that it could not read.
func (p *parser) failIfBad() {
	if t := p.peek(); t.Type == tBad {
		fail(t.Pos.Offset, "%s", t.Value)
	}
}

// missing reports that something had to start at the next token.
func (p *parser) missing(what string) {
	p.failIfBad()
	t := p.peek()
	if p.at > 0 {
		what += " after " + describe(&p.tokens[p.at-1])
	}
	if isReserved(t) {
		fail(t.Pos.Offset, "expected %s, found the reserved word %s; as a name it needs double quotes", what, describe(t))
	}
	if p.reading != nil && t.Type == tName {
		p.suggest(p.at, p.reading.words)
	}
	fail(t.Pos.Offset, "expected %s, found %s", what, describe(t))
}

const misplacedIf = "a rule has one `if`, outside all brackets; inside a sentence write `a => b`"

func (p *parser) missingOperand() {
	switch t := p.peek(); {
	case t.Type == tNot, t.Type == tForall, t.Type == tExists:
		if after := p.ahead(); startsOperand(after) || after.Type == tMinus {
			fail(t.Pos.Offset, "a value belongs here, not a condition: put %s before the whole comparison, or use `!=`", describe(t))
		}
	case t.Type == tIf && startsOperand(p.ahead()):
		fail(t.Pos.Offset, misplacedIf)
	case p.at == 0 && t.Type == tWhen:
		fail(t.Pos.Offset, "a production needs a name first, as in `production restock: when`; a rule starts with `if`")
	case t.Type == tThen, t.Type == tDo, t.Type == tAnd, t.Type == tOr:
		if p.at > 0 && p.tokens[p.at-1].Type >= tIf {
			fail(t.Pos.Offset, "a condition is missing between %s and %s", describe(&p.tokens[p.at-1]), describe(t))
		}
	}
	p.missing("a condition or a value")
}

// suggest fails if the token at i is a name that looks like one of the keywords.
func (p *parser) suggest(i int, keywords []string) {
	if t := &p.tokens[i]; t.Type == tName && !slices.Contains(keywords, t.Value) {
		if near, ok := Nearest(t.Value, keywords); ok {
			fail(t.Pos.Offset, "%s is not a keyword; did you mean `%s`?", describe(t), near)
		}
	}
}

// stuck reports that the next token cannot continue what has been read,
// which the given keywords could have.
func (p *parser) stuck(expected string, keywords ...string) {
	p.failIfBad()
	t := p.peek()
	if p.at == 1 && p.reading == nil && !p.startsStatement(1) {
		p.misspeltOpening()
	}
	if p.reading != nil {
		keywords = append(keywords, p.reading.words...)
	}
	if !p.startsStatement(p.at) {
		p.suggest(p.at, keywords)
	}
	switch {
	case t.Type == tClose, t.Type == tCloseList:
		if p.depth == 0 {
			fail(t.Pos.Offset, "this %s closes nothing; remove it, or add the opening bracket", describe(t))
		}
	case t.Type == tNot && p.ahead().Value == "in":
		fail(t.Pos.Offset, "put `not` before the whole test, as in `not ?x in [a, b]`")
	case t.Type == tRange:
		fail(t.Pos.Offset, "a range belongs only in a param's type; compare with `>=` and `<=`, and end a statement with one full stop")
	case t.Type == tName && t.Value == "is":
		fail(t.Pos.Offset, "write `=` instead of `is`")
	case t.Type == tName && t.Value == "else":
		fail(t.Pos.Offset, "a rule has no `else`; write a second rule, a table or a default")
	}
	message := fmt.Sprintf("expected %s, found %s", expected, describe(t))
	switch {
	case p.reading != nil && p.depth == 0:
		message += "; for example: " + p.reading.example
	case t.Type == tName && p.tokens[p.at-1].Type == tName && !p.startsLine(p.at):
		message += "; a name with a space in it needs double quotes"
	}
	fail(t.Pos.Offset, "%s", message)
}

// misspeltOpening looks for a keyword behind a statement that went wrong at its second token.
func (p *parser) misspeltOpening() {
	first := &p.tokens[0]
	if first.Type != tName {
		return
	}
	if d := declarationFor(first.Value); d != nil {
		fail(p.pos().Offset, "%s cannot follow `%s`; for example: %s", describe(p.peek()), d.keyword, d.example)
	}
	switch {
	case first.Value == "rule":
		fail(p.pos().Offset, "`rule` needs a name and a colon after it, as in `rule r1: if a then b.`")
	case p.is(tColon) && p.ahead().Type == tIf:
		fail(first.Pos.Offset, "a rule is named with the word `rule`: write `rule %s:`", brief(first.Value))
	case startsOperand(p.peek()):
		keywords := []string{"rule", "if", "not", "known", "forall", "exists"}
		for _, d := range declarations {
			keywords = append(keywords, d.keyword)
		}
		p.suggest(0, keywords)
	}
}

// endCondition catches the connectives of other languages.
func (p *parser) endCondition() {
	switch p.peek().Type {
	case tComma:
		p.commaForAnd()
	case tSemicolon:
		fail(p.pos().Offset, "end a statement with a full stop, and join alternatives with `or`; `;` only separates rows")
	case tArrow:
		fail(p.pos().Offset, "\"implies\" is written `=>`; `->` belongs only in the rows of a table")
	}
}

func (p *parser) commaForAnd() {
	if after := p.ahead(); digitsLength(after.Value) > 0 && after.Pos.Offset == p.previousEnd()+1 {
		fail(p.pos().Offset, "a number has no commas in it, and its decimals follow a point, as in 1500.75")
	}
	fail(p.pos().Offset, "join conditions with `and`, not a comma")
}

// end checks that the statement has been read to its end.
func (p *parser) end() {
	switch {
	case p.is(tEnd):
	case p.startsStatement(p.at):
		p.missingStop()
	case p.reading != nil:
		p.stuck("a full stop")
	case p.is(tThen):
		fail(p.pos().Offset, "this `then` has no `if` of its own; a rule is written `if a then b.`")
	default:
		p.stuck("a full stop, or `and` before more", "and", "unless", "because")
	}
}

func (p *parser) missingStop() {
	fail(p.previousEnd(), "missing full stop at the end of this statement")
}

func (p *parser) unclosed(open *token, expected string) {
	switch t := p.peek(); {
	case t.Type == tIf && p.groups > 0:
		fail(t.Pos.Offset, misplacedIf)
	case t.Type == tEnd, t.Type == tThen, t.Type == tDo, t.Type == tIf, p.startsStatement(p.at):
		closer := ")"
		if open.Type == tOpenList {
			closer = "]"
		}
		fail(open.Pos.Offset, "this `%s` is never closed: add `%s` before %s", open.Value, closer, describe(t))
	case t.Type == tComma && expected == "`)`":
		p.commaForAnd()
	}
	p.stuck(expected, "and", "for")
}

func (p *parser) startsLine(i int) bool {
	_, first := indentation(p.text, p.tokens[i].Pos.Offset)
	return first
}

// startsStatement guesses, from the layout, that the token at i was meant to start a
// statement: it begins a line that is indented no further than the current statement,
// after something complete. Layout only ever improves errors; it changes no valid parse.
func (p *parser) startsStatement(i int) bool {
	if i == 0 {
		return false
	}
	t, before := &p.tokens[i], &p.tokens[i-1]
	// A bad token that stopped the parser belongs to the current statement.
	opens := startsOperand(t) || t.Type == tIf || t.Type == tBad && i > p.at
	if !opens || !endsOperand(before) && before.Type != tBad {
		return false
	}
	if followsOperand(t.Value) || p.reading != nil && slices.Contains(p.reading.words, t.Value) {
		return false
	}
	width, first := indentation(p.text, t.Pos.Offset)
	own, _ := indentation(p.text, p.tokens[0].Pos.Offset)
	return first && width <= own
}
