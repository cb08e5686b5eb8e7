package builtin

import (
	"slices"

	"example.com/forwhy/lang/term"
)

// An Aggregator is count, sum, min, max or mean.
type Aggregator uint8

// The aggregators.
const (
	Count Aggregator = iota
	Sum
	Least
	Greatest
	Mean
)

var aggregatorNames = []string{"count", "sum", "min", "max", "mean"}

// AggregatorNamed returns the aggregator with the given name.
func AggregatorNamed(name string) (Aggregator, bool) {
	i := slices.Index(aggregatorNames, name)
	return Aggregator(max(i, 0)), i >= 0
}

func (a Aggregator) String() string { return aggregatorNames[a] }

// Over aggregates one value for each solution. It returns
// None where there is no result: the min, max or mean of nothing.
func (a Aggregator) Over(t *term.Table, values []term.Value) (term.Value, error) {
	count := term.Int(int64(len(values)))
	switch {
	case a == Count || a == Sum && len(values) == 0:
		return t.FromNumber(count), nil
	case len(values) == 0:
		return term.None, nil
	case a == Least:
		return extreme(-1)(t, values)
	case a == Greatest:
		return extreme(1)(t, values)
	}
	total, err := sum(t, values)
	if err == nil && a == Mean {
		total, err = divide(total, count)
	}
	return t.FromNumber(total), err
}
