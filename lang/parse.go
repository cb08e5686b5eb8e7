package lang

import "slices"

// Parse reads a file. After an error it carries on at the next statement, so
// the File holds every statement that could be read, and is never nil.
func Parse(src *Source) (*File, Diagnostics) { return parseFile(src, true) }

// ParseStatements is Parse for typed text, whose last full stop is optional.
func ParseStatements(src *Source) (*File, Diagnostics) { return parseFile(src, false) }

func parseFile(src *Source, needsLastStop bool) (*File, Diagnostics) {
	p, problems := newParser(src)
	file := &File{Source: src}
	if problems != nil {
		return file, problems
	}
	defer p.releaseGrammar()
	for !problems.full() && p.load() {
		for again := true; again && !problems.full(); {
			failure := attempt(func() {
				statement := p.statement()
				if needsLastStop && p.peek().Value == "" {
					p.missingStop()
				}
				file.Statements = append(file.Statements, statement)
			})
			if failure != nil {
				problems.Errorf(Pos{src, failure.offset}, codeSyntax, "%s", failure.message)
			}
			again = failure != nil && p.resume()
		}
	}
	file.Comments = p.comments
	return file, problems
}

// ParseQuery reads one expression. A final full stop is optional.
func ParseQuery(src *Source) (Expr, Diagnostics) {
	return parseOne(src, func(p *parser) Expr {
		query := p.expression(precQuantifier)
		p.endCondition()
		return query
	})
}

// ParseClaims reads claims with commas between them, as after a case's "given".
// A final full stop is optional.
func ParseClaims(src *Source) ([]Claim, Diagnostics) { return parseOne(src, (*parser).claims) }

// ParseProbabilityQuery reads "A, B | C, not D", which may stand inside P(...) or prob(...).
// The evidence is nil if there is none.
func ParseProbabilityQuery(src *Source) (targets []Expr, evidence Expr, problems Diagnostics) {
	query, problems := parseOne(src, (*parser).probabilityQuery)
	return query.targets, query.evidence, problems
}

// parseOne reads a source that holds a single thing.
func parseOne[T any](src *Source, read func(*parser) T) (result T, problems Diagnostics) {
	p, problems := newParser(src)
	if problems != nil {
		return result, problems
	}
	failure := attempt(func() {
		p.load()
		value := read(p)
		if !p.is(tEnd) {
			p.stuck("the end of the query")
		}
		if p.load() {
			fail(p.peek().Pos.Offset, "nothing may follow the full stop; write one query at a time")
		}
		result = value
	})
	if failure != nil {
		problems.Errorf(Pos{src, failure.offset}, codeSyntax, "%s", failure.message)
	}
	return result, problems
}

// A parser holds the tokens of one statement at a time.
type parser struct {
	scanner
	tokens []token // the last is a tEnd, and no other is
	at     int     // the index of the next token
	nesting
	grammar *grammar     // borrowed at the first declaration
	reading *declaration // the declaration being read, if any

	operands   []Expr // a stack of the lists being read
	exprs      slab[Expr]
	names      slab[Name]
	variables  slab[Variable]
	numbers    slab[Number]
	calls      slab[Call]
	assertions slab[Assertion]
}

func newParser(src *Source) (*parser, Diagnostics) {
	if at := firstNonText(src.Text); at >= 0 {
		return nil, Diagnostics{{Pos{src, at}, Error, codeEncoding, nonTextMessage(src.Text[at])}}
	}
	return &parser{scanner: scanner{src: src, text: src.Text}}, nil
}

// load scans up to the next full stop, and reports whether there was anything to scan.
func (p *parser) load() bool {
	p.restart(p.tokens[:0])
	for {
		end := p.offset
		p.tokens = slices.Grow(p.tokens, 1)[:len(p.tokens)+1]
		t := &p.tokens[len(p.tokens)-1]
		if p.scan(t); t.Type != tEnd {
			continue
		}
		if t.Value == "" {
			t.Pos.Offset = end // point at the last thing written, not at the space after it
		}
		return len(p.tokens) > 1 || t.Value != ""
	}
}

func (p *parser) restart(tokens []token) {
	p.tokens, p.at, p.nesting, p.reading, p.operands = tokens, 0, nesting{}, nil, p.operands[:0]
}

// resume looks past an error for a statement that began without the last one's full stop.
func (p *parser) resume() bool {
	for i := max(p.at, 1); i < len(p.tokens); i++ {
		if p.startsStatement(i) {
			p.restart(p.tokens[i:])
			return true
		}
	}
	return false
}

func (p *parser) peek() *token { return &p.tokens[p.at] }

// ahead is the token after the next, or the last.
func (p *parser) ahead() *token { return &p.tokens[min(p.at+1, len(p.tokens)-1)] }

func (p *parser) pos() Pos { return Pos{p.src, p.peek().Pos.Offset} }

// next takes a token, which the caller knows is not the tEnd.
func (p *parser) next() *token {
	p.at++
	return &p.tokens[p.at-1]
}

func (p *parser) is(kind tokenKind) bool { return p.peek().Type == kind }

func (p *parser) isWord(word string) bool { return p.is(tName) && p.peek().Value == word }

func (p *parser) accept(kind tokenKind) bool {
	if !p.is(kind) {
		return false
	}
	p.at++
	return true
}

func (p *parser) acceptWord(word string) bool { return p.isWord(word) && p.accept(tName) }

// separated reads one or more things with commas between them.
func separated[T any](p *parser, read func(*parser) T) []T {
	list := []T{read(p)}
	for p.accept(tComma) {
		list = append(list, read(p))
	}
	return list
}
