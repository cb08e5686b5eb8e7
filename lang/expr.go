package lang

// An Expr is a node of the one expression grammar, which covers terms,
// arithmetic, conditions and sentences of logic. Brackets leave no node.
type Expr interface {
	// Start is where the expression's first token stands.
	Start() Pos
	expr()
}

// A Name is a constant: tom, John, 007 or "New York".
type Name struct {
	Pos
	Text   string
	Quoted bool // a quoted name is never a keyword or a variable
}

// A Variable is ?x, or _ when Name is empty.
type Variable struct {
	Pos
	Name string // without the question mark
}

// A Number is a numeric literal as written, with its minus sign if it has one.
type Number struct {
	Pos
	Text string
}

// A Date is a literal of the form 2024-10-15.
type Date struct {
	Pos
	Text string
}

// A Truth is true or false.
type Truth struct {
	Pos
	Value bool
}

// A Call is a name with one or more arguments: an atom, a nested term, a
// parameter of an instance, a function or an aggregate. The compiler tells which.
type Call struct {
	Name
	Args []Expr
}

// A List is [a, b] or [a, b | ?rest].
type List struct {
	Pos
	Items []Expr
	Tail  Expr // nil without a bar
}

// A Unary applies Negate, Not, Known or Unless.
type Unary struct {
	Pos
	Op Op
	X  Expr
}

// A Binary applies an arithmetic operator, a comparison, In, Implies, Iff, For or Given.
type Binary struct {
	OpPos Pos
	Op    Op
	X, Y  Expr
}

// A Junction joins two or more operands by And or by Or. It is flat, so that a
// long chain is not a deep tree. "A unless B" is the And of A and a Unary Unless.
type Junction struct {
	Op       Op
	Operands []Expr
}

// A Quantified is a Forall or Exists sentence.
type Quantified struct {
	Pos
	Op    Op
	Bound []Expr // each a *Name or a *Variable
	Body  Expr
}

// An Op is an operator, whichever way it was spelled.
type Op uint8

// The operators.
const (
	Negate Op = iota + 1
	Times
	Divide
	Div
	Mod
	Plus
	Minus
	Equal
	NotEqual
	Less
	LessEqual
	Greater
	GreaterEqual
	In
	Not
	Known
	Unless
	And
	Or
	Implies
	Iff
	Forall
	Exists
	For   // sum(X for Y): only as the sole argument of a Call
	Given // prob(X | Y): only as the sole argument of prob, or in a probability query
)

// Start implements Expr.
func (e *Binary) Start() Pos { return e.X.Start() }

// Start implements Expr.
func (e *Junction) Start() Pos { return e.Operands[0].Start() }

func (*Name) expr()       {}
func (*Variable) expr()   {}
func (*Number) expr()     {}
func (*Date) expr()       {}
func (*Truth) expr()      {}
func (*Call) expr()       {}
func (*List) expr()       {}
func (*Unary) expr()      {}
func (*Binary) expr()     {}
func (*Junction) expr()   {}
func (*Quantified) expr() {}
