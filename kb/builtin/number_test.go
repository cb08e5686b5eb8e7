package builtin

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"testing"

	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

func randomNumber(random *rand.Rand) term.Number {
	text := fmt.Sprintf("%de%d", random.Int64N(2e6)-1e6, -random.IntN(7))
	switch random.IntN(6) {
	case 0:
		text = fmt.Sprint(random.IntN(9) - 4)
	case 1:
		text = fmt.Sprint(int64(random.Uint64()) >> random.IntN(64))
	case 2:
		text = []string{"9223372036854775807", "-9223372036854775808", "9007199254740994", "0.5", "-2.5", "1e19"}[random.IntN(6)]
	case 3:
		text = fmt.Sprintf("%de%d", random.Int64N(2e17)-1e17, random.IntN(40)-30)
	}
	n, _ := term.ParseNumber(text)
	return n
}

func exactly(n term.Number) *big.Rat {
	r, _ := new(big.Rat).SetString(n.String())
	return r
}

func roundDown(r *big.Rat) *big.Rat { return new(big.Rat).SetInt(new(big.Int).Div(r.Num(), r.Denom())) }

// nearest is the number that stands for an exact result.
func nearest(r *big.Rat) term.Number {
	if r.IsInt() && r.Num().IsInt64() {
		return term.Int(r.Num().Int64())
	}
	f, _ := r.Float64()
	return term.Float(f)
}

func TestOperatorsAgainstRationals(t *testing.T) {
	div := func(z, x, y *big.Rat) *big.Rat { return roundDown(z.Quo(x, y)) }
	operators := []struct {
		op      lang.Op
		divides bool
		exact   func(z, x, y *big.Rat) *big.Rat
	}{
		{lang.Plus, false, (*big.Rat).Add}, {lang.Minus, false, (*big.Rat).Sub}, {lang.Times, false, (*big.Rat).Mul},
		{lang.Divide, true, (*big.Rat).Quo}, {lang.Div, true, div},
		{lang.Mod, true, func(z, x, y *big.Rat) *big.Rat { return z.Sub(x, z.Mul(div(z, x, y), y)) }},
	}
	random, terms := rand.New(rand.NewPCG(1, 1)), term.NewTable()
	for range 5000 {
		a, b := randomNumber(random), randomNumber(random)
		if got, want := a.Compare(b), exactly(a).Cmp(exactly(b)); got != want {
			t.Fatalf("%s compares with %s as %d, want %d", a, b, got, want)
		}
		for _, o := range operators {
			want := term.None
			if !o.divides || b != term.Int(0) {
				r := o.exact(new(big.Rat), exactly(a), exactly(b))
				if _, _, whole := integers(a, b); !whole || !r.IsInt() || r.Num().IsInt64() {
					want = terms.FromNumber(nearest(r))
				}
			}
			got, err := Operator(o.op).Apply(terms, []term.Value{terms.FromNumber(a), terms.FromNumber(b)})
			if (err != nil) != (want == term.None) || err == nil && got != want {
				t.Fatalf("%s %s %s = %s, %v; want %s", a, o.op, b, terms.Format(got), err, terms.Format(want))
			}
		}
	}
}

func TestSumRoundsOnce(t *testing.T) {
	random, terms := rand.New(rand.NewPCG(2, 2)), term.NewTable()
	for range 2000 {
		values, total := []term.Value{terms.FromNumber(term.Float(0.1))}, big.NewRat(1, 10)
		for range random.IntN(6) {
			n := randomNumber(random)
			values = append(values, terms.FromNumber(n))
			total.Add(total, exactly(n))
		}
		if got, err := Sum.Over(terms, values); err != nil || terms.Number(got) != nearest(total) {
			t.Fatalf("the sum of %s is %s, %v; want %s", terms.Format(terms.List(values, term.Nil)), terms.Format(got), err, nearest(total))
		}
	}
}
