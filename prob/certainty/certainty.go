// Package certainty is MYCIN's algebra of certainty factors.
//
// A certainty runs from -1 (certainly not) through 0 (unknown) to 1. It holds
// above a threshold of 0.2 and is false below -0.2. Conjunction takes the
// minimum, disjunction the maximum, and independent evidence combines so that
// each piece closes its share of the distance that is left.
//
// Every operation is monotone in each argument. So a Range can carry the least
// and the greatest value that a condition could still take while questions are
// open, and a consultation can see which of them no longer matter.
package certainty

import "math"

// Threshold is the certainty above which a condition holds.
const Threshold = 0.2

// Tolerance absorbs rounding when certainties are compared.
const Tolerance = 1e-9

// Holds reports whether x is high enough to act on.
func Holds(x float64) bool { return x > Threshold+Tolerance }

// False reports whether x is low enough to count as a no.
func False(x float64) bool { return Holds(-x) }

// Same reports whether two certainties differ by no more than rounding.
func Same(x, y float64) bool { return math.Abs(x-y) <= Tolerance }

// almost is the greatest certainty short of 1. Rounding must not turn a heap of uncertain evidence into proof.
var almost = math.Nextafter(1, 0)

// Combine merges two pieces of evidence for one conclusion. 1 and -1 have no
// combination: the caller reports a contradiction, and Combine returns 0.
func Combine(x, y float64) float64 {
	switch {
	case x == -y:
		return 0
	case x == 0 || math.Abs(y) == 1:
		return y
	case y == 0 || math.Abs(x) == 1:
		return x
	case x > 0 && y > 0:
		return min(x+y-x*y, almost)
	case x < 0 && y < 0:
		return max(x+y+x*y, -almost)
	}
	return max(-almost, min((x+y)/(1-min(math.Abs(x), math.Abs(y))), almost))
}

// Contribution is what a rule with the given factor gives its conclusion.
func Contribution(premise, cf float64) float64 {
	if Holds(premise) {
		return premise * cf
	}
	return 0
}

// Round drops the noise of binary arithmetic, for output.
func Round(x float64) float64 { return math.Round(x*1e12)/1e12 + 0 }
