package lang

// The levels of precedence, from loose to tight.
const (
	precArgument = iota + 1
	precQuantifier
	precIff
	precImplies
	precOr
	precAnd
	precNot
	precComparison
	precSum
	precProduct
	precNegate
	precPrimary
)

var operators = [...]struct {
	spelling   string
	precedence int
}{
	Negate:       {"-", precNegate},
	Times:        {"*", precProduct},
	Divide:       {"/", precProduct},
	Div:          {"div", precProduct},
	Mod:          {"mod", precProduct},
	Plus:         {"+", precSum},
	Minus:        {"-", precSum},
	Equal:        {"=", precComparison},
	NotEqual:     {"!=", precComparison},
	Less:         {"<", precComparison},
	LessEqual:    {"<=", precComparison},
	Greater:      {">", precComparison},
	GreaterEqual: {">=", precComparison},
	In:           {"in", precComparison},
	Not:          {"not", precNot},
	Known:        {"known", precNot},
	Unless:       {"unless", precNot},
	And:          {"and", precAnd},
	Or:           {"or", precOr},
	Implies:      {"=>", precImplies},
	Iff:          {"<=>", precIff},
	Forall:       {"forall", precQuantifier},
	Exists:       {"exists", precQuantifier},
	For:          {"for", precArgument},
	Given:        {"given", precArgument},
}

// String is the operator's ASCII spelling.
func (op Op) String() string { return operators[op].spelling }

// Precedence is higher for an operator that binds tighter.
func (op Op) Precedence() int { return operators[op].precedence }
