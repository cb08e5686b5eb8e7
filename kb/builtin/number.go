package builtin

import (
	"errors"
	"math"
	"math/bits"
	"strings"

	"github.com/cockroachdb/apd/v3"

	"example.com/forwhy/lang/term"
)

var (
	errOverflow = errors.New("the result overflows: integers have 64 bits")
	errTooLarge = errors.New("the result is too large a number")
	errByZero   = errors.New("division by zero")
)

// decimalContext has digits enough to span the whole range of a float.
func decimalContext(precision uint32, rounding apd.Rounder) *apd.Context {
	return &apd.Context{
		Precision: precision, Rounding: rounding,
		MaxExponent: apd.MaxExponent, MinExponent: apd.MinExponent, Traps: apd.DefaultTraps,
	}
}

var (
	exact   = decimalContext(1000, apd.RoundHalfUp)
	inexact = decimalContext(38, apd.RoundHalfEven) // for quotients, well beyond what a float keeps
)

func toDecimal(n term.Number, d *apd.Decimal) *apd.Decimal {
	if whole, ok := n.Int(); ok {
		return d.SetInt64(whole)
	}
	// An amount with a few decimals is recognised without spelling it out.
	const scale, places = 1e4, 4
	f := n.Float()
	if scaled := math.Round(f * scale); math.Abs(scaled) < 1e15 && scaled/scale == f {
		return d.SetFinite(int64(scaled), -places)
	}
	_, _ = d.SetFloat64(f) // fails only on a float that is not finite
	return d
}

func fromDecimal(d *apd.Decimal) (term.Number, error) {
	if d.Coeff.IsInt64() && d.Coeff.Int64() < 1<<53 && -22 <= d.Exponent && d.Exponent <= 0 {
		// Both operands are exact, so the quotient is rounded just once.
		f := float64(d.Coeff.Int64()) / math.Pow10(int(-d.Exponent))
		if d.Negative {
			f = -f
		}
		return term.Float(f), nil
	}
	if whole, err := d.Int64(); err == nil {
		return term.Int(whole), nil
	}
	f, err := d.Float64()
	if err != nil {
		return term.Number{}, errTooLarge
	}
	return term.Float(f), nil
}

func inDecimal(op func(d, x, y *apd.Decimal) (apd.Condition, error), a, b term.Number) (term.Number, error) {
	var x, y, result apd.Decimal
	if _, err := op(&result, toDecimal(a, &x), toDecimal(b, &y)); err != nil {
		return term.Number{}, errTooLarge
	}
	return fromDecimal(&result)
}

func integers(a, b term.Number) (x, y int64, both bool) {
	x, aWhole := a.Int()
	y, bWhole := b.Int()
	return x, y, aWhole && bWhole
}

func checked(n int64, overflows bool) (term.Number, error) {
	if overflows {
		return term.Number{}, errOverflow
	}
	return term.Int(n), nil
}

func add(a, b term.Number) (term.Number, error) {
	if x, y, ok := integers(a, b); ok {
		return checked(x+y, (x+y > x) != (y > 0))
	}
	return inDecimal(exact.Add, a, b)
}

func subtract(a, b term.Number) (term.Number, error) {
	if x, y, ok := integers(a, b); ok {
		return checked(x-y, (x-y < x) != (y > 0))
	}
	return inDecimal(exact.Sub, a, b)
}

func multiply(a, b term.Number) (term.Number, error) {
	if x, y, ok := integers(a, b); ok {
		high, _ := bits.Mul64(uint64(x), uint64(y))
		signedHigh := int64(high) - x>>63&y - y>>63&x
		return checked(x*y, signedHigh != x*y>>63)
	}
	return inDecimal(exact.Mul, a, b)
}

func divide(a, b term.Number) (term.Number, error) {
	if b == term.Int(0) {
		return b, errByZero
	}
	if x, y, ok := integers(a, b); ok && x%y == 0 {
		return quotient(a, b)
	}
	return inDecimal(inexact.Quo, a, b)
}

// quotient rounds down, so that modulus takes the sign of the divisor.
func quotient(a, b term.Number) (term.Number, error) {
	if b == term.Int(0) {
		return b, errByZero
	}
	if x, y, ok := integers(a, b); ok {
		q := x / y
		if x%y != 0 && (x < 0) != (y < 0) {
			q--
		}
		return checked(q, x == math.MinInt64 && y == -1)
	}
	return inDecimal(func(d, x, y *apd.Decimal) (apd.Condition, error) {
		var rest apd.Decimal
		if c, err := exact.Rem(&rest, x, y); err != nil {
			return c, err
		}
		if c, err := exact.QuoInteger(d, x, y); err != nil || rest.IsZero() || x.Negative == y.Negative {
			return c, err
		}
		return exact.Sub(d, d, apd.New(1, 0))
	}, a, b)
}

func modulus(a, b term.Number) (term.Number, error) {
	if b == term.Int(0) {
		return b, errByZero
	}
	if x, y, ok := integers(a, b); ok {
		r := x % y
		if r != 0 && (r < 0) != (y < 0) {
			r += y
		}
		return term.Int(r), nil
	}
	return inDecimal(func(d, x, y *apd.Decimal) (apd.Condition, error) {
		if c, err := exact.Rem(d, x, y); err != nil || d.IsZero() || d.Negative == y.Negative {
			return c, err
		}
		return exact.Add(d, d, y)
	}, a, b)
}

func negate(n term.Number) (term.Number, error) { return subtract(term.Int(0), n) }

func absolute(n term.Number) (term.Number, error) {
	if n.Float() < 0 {
		return negate(n)
	}
	return n, nil
}

func floor(n term.Number) (term.Number, error)   { return toWhole(n, math.Floor), nil }
func ceiling(n term.Number) (term.Number, error) { return toWhole(n, math.Ceil), nil }

func toWhole(n term.Number, move func(float64) float64) term.Number {
	if _, whole := n.Int(); whole {
		return n
	}
	return term.Float(move(n.Float()))
}

// roundTo rounds to a number of decimal places, halves away from zero.
func roundTo(n, places term.Number) (term.Number, error) {
	p, whole := places.Int()
	if !whole || p < -300 || p > 300 {
		return n, errors.New("the places to round to must be a whole number from -300 to 300")
	}
	rounded, err := inDecimal(func(d, x, _ *apd.Decimal) (apd.Condition, error) {
		return exact.Quantize(d, x, int32(-p))
	}, n, places)
	_, wasWhole := n.Int()
	if _, isWhole := rounded.Int(); wasWhole && !isWhole {
		return n, errOverflow
	}
	return rounded, err
}

// Fixed spells n with exactly the given number of decimal places.
func Fixed(n term.Number, places int) string {
	var d apd.Decimal
	if _, err := exact.Quantize(&d, toDecimal(n, &d), int32(-places)); err != nil {
		return n.String()
	}
	if d.IsZero() {
		return strings.TrimPrefix(d.Text('f'), "-")
	}
	return d.Text('f')
}

// sum rounds once, at the end, so that the order of the values does not matter.
func sum(t *term.Table, values []term.Value) (term.Number, error) {
	var total, addend apd.Decimal
	small, allWhole := int64(0), true
	for _, v := range values {
		if n, ok := v.Small(); ok {
			small += n
			continue
		}
		n, err := number(t, v)
		if err != nil {
			return n, err
		}
		_, whole := n.Int()
		allWhole = allWhole && whole
		if _, err := exact.Add(&total, &total, toDecimal(n, &addend)); err != nil {
			return n, errTooLarge
		}
	}
	if total.IsZero() {
		return term.Int(small), nil
	}
	if _, err := exact.Add(&total, &total, addend.SetInt64(small)); err != nil {
		return term.Number{}, errTooLarge
	}
	if allWhole {
		n, err := total.Int64()
		return checked(n, err != nil)
	}
	return fromDecimal(&total)
}
