package lang

// A File is a parsed source: the statements that could be read, in order.
type File struct {
	Source     *Source
	Statements []Statement
	Comments   []Comment
}

// A Comment runs from # to the end of its line.
type Comment struct {
	Pos
	Text string // with the #
}

// A Statement is one of the types in this file.
type Statement interface {
	Start() Pos
	// Extent is the statement's text, full stop included.
	Extent() Span
}

// A Span is a stretch of a source, from Pos up to the byte offset End.
type Span struct {
	Pos
	End int
}

// Extent implements Statement for the types that embed a Span.
func (s Span) Extent() Span { return s }

// A Text is a quoted string, with its escapes decoded.
type Text struct {
	Pos
	Value string
}

// A Claim is an expression with an optional certainty: a fact, a conclusion or an expectation.
type Claim struct {
	Expr Expr
	CF   *Number
}

// Title is: title "Family".
type Title struct {
	Span
	Text Text
}

// Include is: include "people.rules".
type Include struct {
	Span
	Path Text
}

// FactsFrom is: facts parent from "parents.csv".
type FactsFrom struct {
	Span
	Name Name
	Path Text
}

// An Assertion is an expression standing alone: a fact, a parameter's value or
// a sentence of logic. Telling which takes the declarations of every file.
type Assertion struct {
	Span
	Claim
}

// Rule is "if A then B" or, when ConclusionFirst, "B if A".
type Rule struct {
	Span
	Name            *Name
	Premise         Expr
	Conclusions     []Claim
	Because         *Text
	ConclusionFirst bool
}

// Say is: say parent(?x, ?y) as "{?x} is a parent of {?y}".
type Say struct {
	Span
	Pattern Expr
	Text    Text
}

// Context is: context organism of culture ask "..." again "...".
type Context struct {
	Span
	Name       Name
	Parent     *Name
	Ask, Again *Text
}

// Param declares a parameter.
type Param struct {
	Span
	Name     Name
	Args     []Name
	Type     Type
	Ask      *Text
	AskFirst bool
	Help     *Text
	Means    *Text
	Default  Expr
}

// A Type says what values a parameter takes.
type Type struct {
	Pos
	Kind     TypeKind
	Choices  []Expr  // of OneOf and AnyOf: each a *Name, *Number or *Date
	Min, Max *Number // of NumberType and IntegerType: both or neither
}

// A TypeKind is one of the parameter types.
type TypeKind uint8

// The parameter types.
const (
	YesNo TypeKind = iota + 1
	OneOf
	AnyOf
	NumberType
	IntegerType
	DateType
	TextType
)

// Table is a decision table.
type Table struct {
	Span
	Target Expr   // a *Name or a *Call
	Inputs []Expr // one per column
	Rows   []TableRow
}

// A TableRow is: >= 1, < 1500 -> 0.7.
type TableRow struct {
	Pos
	Cells  []Cell
	Result Expr
}

// A Cell tests one input of a table. Value is nil for _, and Op is Equal for a bare value.
type Cell struct {
	Pos
	Op    Op // a comparison or In
	Value Expr
}

// Goal is: goal score(?wine, ?points) by ?points descending top 3.
type Goal struct {
	Span
	Target     Expr
	By         *Variable
	Descending bool
	Top        *Number
}

// Advice is: advice if eligible "...". Condition is nil for advice that is always given.
type Advice struct {
	Span
	Condition Expr
	Text      Text
}

// Case is a consultation with its expected outcome.
type Case struct {
	Span
	Name   Text
	Given  []Claim
	Expect []Claim
}

// Random declares a random variable, by Rows or by NoisyOr.
type Random struct {
	Span
	Name    Name
	Parents []Name
	Ask     *Text
	Help    *Text
	Rows    []ChanceRow // one row with no Keys when there are no parents
	NoisyOr []Number
	Leak    *Number
}

// A ChanceRow is: rain, _ -> light 0.2, heavy 0.8.
type ChanceRow struct {
	Pos
	Keys    []Expr // each a *Name, a *Number, a *Truth or the *Variable _
	Weights []Weight
}

// A Weight is a probability or a utility, for a named State or, when that is nil, for the row.
type Weight struct {
	State  Expr
	Number Number
}

// Joint is a full joint distribution.
type Joint struct {
	Span
	Variables []Name
	Rows      []ChanceRow
}

// Decision is: decision Leave: early, late.
type Decision struct {
	Span
	Name    Name
	Choices []Expr
}

// Utility is: utility given OnTime, Leave: yes, late -> 100; ...
type Utility struct {
	Span
	Parents []Name
	Rows    []ChanceRow
}

// Production is a condition-action rule.
type Production struct {
	Span
	Name     Name
	Priority *Number
	Repeat   bool
	When     Expr
	Actions  []Action
}

// An Action is one step of a production.
type Action struct {
	Pos
	Kind ActionKind
	Fact Expr  // of Assert and Retract
	Text *Text // of Print
}

// An ActionKind says what an Action does.
type ActionKind uint8

// The actions.
const (
	Assert ActionKind = iota + 1
	Retract
	Print
	Halt
)
