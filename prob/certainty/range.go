package certainty

// A Range is the certainties that a condition may yet take. With no question open, Lo equals Hi.
type Range struct{ Lo, Hi float64 }

// The ranges that have names.
var (
	Yes      = Range{1, 1}
	No       = Range{-1, -1}
	Unknown  = Range{0, 0}
	Anything = Range{-1, 1}
)

// Exactly returns the range that holds only x.
func Exactly(x float64) Range { return Range{x, x} }

// Fixed reports whether no answer could change r.
func (r Range) Fixed() bool { return r.Lo == r.Hi }

// And is the range of a conjunction.
func (r Range) And(s Range) Range { return Range{lesser(r.Lo, s.Lo), lesser(r.Hi, s.Hi)} }

// Or is the range of a disjunction.
func (r Range) Or(s Range) Range { return Range{greater(r.Lo, s.Lo), greater(r.Hi, s.Hi)} }

// Not is the range of a negation.
func (r Range) Not() Range { return Range{0 - r.Hi, 0 - r.Lo} }

// Hull is the least range that takes in both.
func (r Range) Hull(s Range) Range { return Range{lesser(r.Lo, s.Lo), greater(r.Hi, s.Hi)} }

// Holding is 1 where r holds and -1 where it does not. Its negation is "unless".
func (r Range) Holding() Range { return Range{sign(Holds(r.Lo)), sign(Holds(r.Hi))} }

// Settled is 1 where r holds or is false, and -1 in between.
func (r Range) Settled() Range { return r.Holding().Or(r.Not().Holding()) }

func sign(b bool) float64 {
	if b {
		return 1
	}
	return -1
}

// lesser and greater skip the care for NaN and signed zero that makes min and max slow.
func lesser(x, y float64) float64 {
	if x < y {
		return x
	}
	return y
}

func greater(x, y float64) float64 {
	if x > y {
		return x
	}
	return y
}

// Evidence gathers what speaks for and against one conclusion. The zero value is no evidence.
type Evidence struct {
	For, Against Range // both from 0 to 1
	Sure         bool  // there is some evidence, whatever the open questions bring
}

// Add counts a rule with the given premise and factor. A stated fact is a rule whose premise is Yes.
func (e *Evidence) Add(premise Range, cf float64) {
	side := &e.For
	if cf < 0 {
		side, cf = &e.Against, -cf
	}
	*side = Range{Combine(side.Lo, Contribution(premise.Lo, cf)), Combine(side.Hi, Contribution(premise.Hi, cf))}
	e.Sure = e.Sure || Holds(premise.Lo)
}

// Clashes reports whether the evidence is certain on both sides.
func (e *Evidence) Clashes() bool { return e.For.Lo == 1 && e.Against.Lo == 1 }

// Net is the combination of all the evidence. While a contradiction may still come, it could be anything.
func (e *Evidence) Net() Range {
	if e.For.Hi == 1 && e.Against.Hi == 1 {
		return Anything
	}
	return Range{Combine(e.For.Lo, -e.Against.Hi), Combine(e.For.Hi, -e.Against.Lo)}
}
