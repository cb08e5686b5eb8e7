package lang

import (
	"errors"
	"io"
	"regexp"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// A grammar is the participle parsers built so far, one per kind of declaration. Participle
// gives its callbacks no state, so they find theirs here, and a grammar serves one parser at a time.
type grammar struct {
	parser *parser
	built  map[*declaration]shapeParser
}

var grammars = sync.Pool{New: func() any { return &grammar{built: map[*declaration]shapeParser{}} }}

// A shape is a struct whose tags are the grammar of a declaration.
type shape interface{ statement(Span) Statement }

type shapeParser func(*lexer.PeekingLexer) (shape, error)

func build[S shape](g *grammar) shapeParser {
	built := participle.MustBuild[S](
		participle.Lexer(definition{}),
		participle.CaseInsensitive("If", "When", "Do"),
		participle.UseLookahead(0), // one token decides every choice, so nothing is read twice
		handOver(g, (*parser).name),
		handOver(g, (*parser).nameList),
		handOver(g, (*parser).label),
		handOver(g, (*parser).variable),
		handOver(g, (*parser).number),
		handOver(g, (*parser).numberList),
		handOver(g, (*parser).quotedText),
		handOver(g, (*parser).paramType),
		handOver(g, (*parser).choices),
		handOver(g, (*parser).subject),
		handOver(g, (*parser).literal),
		handOver(g, (*parser).premise),
		handOver(g, (*parser).inputs),
		handOver(g, (*parser).claims),
		handOver(g, (*parser).tableRows),
		handOver(g, (*parser).chanceRows),
		handOver(g, (*parser).actions),
	)
	return func(tokens *lexer.PeekingLexer) (shape, error) {
		s, err := built.ParseFromLexer(tokens, participle.AllowTrailing(true))
		if err != nil {
			return nil, err
		}
		return *s, nil
	}
}

// A part is a field of a shape that is read by a method of parser, and is nil where the
// grammar let it be left out. It is an interface because ParseTypeWith accepts nothing else.
type part[T any] interface{ get() T }

type filled[T any] struct{ value T }

func (f filled[T]) get() T { return f.value }

func orZero[T any](p part[T]) (value T) {
	if p != nil {
		value = p.get()
	}
	return value
}

func pointer[T any](p part[T]) *T {
	if p == nil {
		return nil
	}
	value := p.get()
	return &value
}

// handOver has every part[T] read by the given method, and keeps the two cursors in step.
func handOver[T any](g *grammar, read func(*parser) T) participle.Option {
	return participle.ParseTypeWith(func(tokens *lexer.PeekingLexer) (part[T], error) {
		p := g.parser
		p.at = tokens.Cursor()
		value := read(p)
		for tokens.Cursor() < p.at {
			tokens.Next()
		}
		return filled[T]{value}, nil
	})
}

// declaration reads a statement that starts with a keyword.
func (p *parser) declaration(span Span) Statement {
	if p.grammar == nil {
		p.grammar = grammars.Get().(*grammar)
		p.grammar.parser = p
	}
	p.reading = declarationFor(p.peek().Value)
	parse := p.grammar.built[p.reading]
	if parse == nil {
		parse = p.reading.build(p.grammar)
		p.grammar.built[p.reading] = parse
	}
	tokens, _ := lexer.Upgrade(&replay{p.tokens}) // a replay has no errors
	tokens.Next()
	s, err := parse(tokens)
	p.at = tokens.Cursor()
	if err != nil {
		p.stuck(wantedWord(err))
	}
	p.end()
	return s.statement(span)
}

func (p *parser) releaseGrammar() {
	if p.grammar != nil {
		p.grammar.parser = nil
		grammars.Put(p.grammar)
	}
}

var firstExpected = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\(expected "([^"]+)"`) })

// wantedWord picks the missing keyword or sign out of the rest of the grammar, which is
// how participle says what it expected.
func wantedWord(err error) string {
	var unexpected *participle.UnexpectedTokenError
	if errors.As(err, &unexpected) {
		unexpected.Unexpected = token{} // the author's own text must not match
		if match := firstExpected().FindStringSubmatch(unexpected.Message()); match != nil {
			return "`" + match[1] + "`"
		}
	}
	return "the rest of the statement"
}

// definition describes the scanner to participle.
type definition struct{}

// Symbols names the reserved words that the shapes mention.
func (definition) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{"EOF": tEnd, "If": tIf, "When": tWhen, "Do": tDo}
}

// Lex gives the tokens of the first statement in r.
func (definition) Lex(_ string, r io.Reader) (lexer.Lexer, error) {
	text, err := io.ReadAll(r)
	p := parser{scanner: scanner{text: string(text)}}
	p.load()
	return &replay{p.tokens}, err
}

// A replay is a lexer.Lexer over the tokens of one statement.
type replay struct{ tokens []token }

// Next repeats the last token for ever.
func (r *replay) Next() (token, error) {
	t := r.tokens[0]
	if len(r.tokens) > 1 {
		r.tokens = r.tokens[1:]
	}
	return t, nil
}
