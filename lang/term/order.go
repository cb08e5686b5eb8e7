package term

import (
	"cmp"
	"strings"
)

// Compare puts all terms in one order, for output that is the same on every
// run: numbers, dates, names, variables, then compounds. Runs of digits in
// names compare as numbers, so organism_2 comes before organism_10.
func (t *Table) Compare(a, b Value) int {
	for a != b {
		if c := cmp.Compare(rank(a), rank(b)); c != 0 {
			return c
		}
		switch {
		case a.IsNumber():
			return t.Number(a).Compare(t.Number(b))
		case a.IsName():
			return compareNames(t.Text(a), t.Text(b))
		case !a.IsCompound():
			return cmp.Compare(a.signed(), b.signed())
		}
		f, x := t.Split(a)
		g, y := t.Split(b)
		if c := cmp.Or(t.Compare(f, g), cmp.Compare(len(x), len(y))); c != 0 {
			return c
		}
		i := 0
		for x[i] == y[i] {
			i++
		}
		a, b = x[i], y[i]
	}
	return 0
}

func rank(v Value) int {
	switch {
	case v.IsNumber():
		return 0
	case v.IsDate():
		return 1
	case v.IsName():
		return 2
	case v.IsVariable():
		return 3
	}
	return 4
}

func compareNames(a, b string) int {
	for i := 0; i < len(a) && i < len(b); {
		x, y := digitRun(a[i:]), digitRun(b[i:])
		n := 1
		if x > 0 && y > 0 {
			if x != y {
				return cmp.Compare(x, y)
			}
			n = x
		}
		if c := strings.Compare(a[i:i+n], b[i:i+n]); c != 0 {
			return c
		}
		i += n
	}
	return cmp.Compare(len(a), len(b))
}

func digitRun(s string) int {
	n := 0
	for n < len(s) && s[n]-'0' <= 9 {
		n++
	}
	return n
}
