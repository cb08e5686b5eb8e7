package term

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A Number is a 64-bit integer or, if it is not one, a finite float that stands
// for its shortest decimal spelling. Each number has one form, so == compares them.
type Number struct {
	whole int64
	float float64 // zero for an integer
}

// Int returns an integer as a Number.
func Int(n int64) Number { return Number{whole: n} }

// Float returns a finite float as a Number.
func Float(f float64) Number {
	if f != math.Trunc(f) {
		return Number{float: f}
	}
	if math.Abs(f) <= 1<<53 {
		return Int(int64(f))
	}
	if n, err := strconv.ParseInt(strconv.FormatFloat(f, 'f', -1, 64), 10, 64); err == nil {
		return Int(n)
	}
	return Number{float: f}
}

// ParseNumber reads a numeric literal.
func ParseNumber(text string) (Number, error) {
	digits, fraction, _ := strings.Cut(text, ".")
	if !strings.ContainsAny(digits, "eE") && strings.Trim(fraction, "0") == "" {
		n, err := strconv.ParseInt(digits, 10, 64)
		if err != nil {
			return Number{}, fmt.Errorf("%s does not fit in a 64-bit integer", text)
		}
		return Int(n), nil
	}
	f, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsInf(f, 0) || math.IsNaN(f) {
		return Number{}, fmt.Errorf("%s is too large a number", text)
	}
	return Float(f), nil
}

// Int returns n as an integer, if it is one.
func (n Number) Int() (int64, bool) { return n.whole, n.float == 0 }

// Float returns the float nearest to n.
func (n Number) Float() float64 { return n.float + float64(n.whole) }

// Compare returns -1, 0 or 1 as n is less than, equal to or greater than m.
func (n Number) Compare(m Number) int {
	if n.float == 0 && m.float == 0 {
		return cmp.Compare(n.whole, m.whole)
	}
	// A float that rounds to the same as an integer lies just beyond the integers.
	return cmp.Or(cmp.Compare(n.Float(), m.Float()), cmp.Compare(n.float, m.float))
}

// String spells n so that ParseNumber reads it back.
func (n Number) String() string {
	if n.float == 0 {
		return strconv.FormatInt(n.whole, 10)
	}
	if size := math.Abs(n.float); size < 1e-7 || size > 1e18 {
		return strconv.FormatFloat(n.float, 'e', -1, 64)
	}
	return strconv.FormatFloat(n.float, 'f', -1, 64)
}

// FromNumber returns n as a value.
func (t *Table) FromNumber(n Number) Value {
	if v, fits := SmallInt(n.whole); fits && n.float == 0 {
		return v
	}
	if t.under != nil {
		if v, ok := t.under.boxed[n]; ok {
			return v
		}
	}
	v, ok := t.boxed[n]
	if !ok {
		if t.boxed == nil {
			t.boxed = map[Number]Value{}
		}
		v = tagBoxed | Value(t.firstNumber+len(t.numbers))
		t.numbers, t.boxed[n] = append(t.numbers, n), v
	}
	return v
}

// Number returns the number that v is.
func (t *Table) Number(v Value) Number {
	if n, small := v.Small(); small {
		return Int(n)
	}
	if v.index() < t.firstNumber {
		t = t.under
	}
	return t.numbers[v.index()-t.firstNumber]
}
