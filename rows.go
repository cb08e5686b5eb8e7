package forwhy

import (
	"cmp"
	"slices"

	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

// A rowList is rows of equal width, each with a certainty.
type rowList struct {
	width, count int
	words        []term.Value
	cfs          []float64 // nil while all are 1
}

func (l *rowList) add(row []term.Value, cf float64) {
	if cf != 1 && l.cfs == nil {
		l.cfs = slices.Repeat([]float64{1}, l.count)
		l.cfs = append(l.cfs, certainty.Round(cf))
	} else if l.cfs != nil {
		l.cfs = append(l.cfs, certainty.Round(cf))
	}
	l.words = append(l.words, row...)
	l.count++
}

func (l *rowList) at(i int) (row []term.Value, cf float64) {
	if cf = 1; l.cfs != nil {
		cf = l.cfs[i]
	}
	return l.words[i*l.width:][:l.width], cf
}

// sort puts the most certain rows first, and otherwise orders them by their values.
// Comparing terms is slow, so it ranks each column's distinct values once, and counts the rows into place from the last column on.
func (l *rowList) sort(terms *term.Table) {
	if l.count < 2 {
		return
	}
	ranks := make([]int32, l.count)
	for column := l.width - 1; column >= 0; column-- {
		l.reorder(ranks, rank(ranks, func(i int) term.Value { return l.words[i*l.width+column] }, terms.Compare))
	}
	if l.cfs != nil {
		l.reorder(ranks, rank(ranks, func(i int) float64 { return l.cfs[i] }, func(a, b float64) int { return cmp.Compare(b, a) }))
	}
}

// rank fills in the rank of each row's key, and returns how many different keys there are.
func rank[K comparable](ranks []int32, key func(row int) K, compare func(a, b K) int) int {
	var keys []K
	numbers := map[K]int32{}
	for i := range ranks {
		k := key(i)
		if i > 0 && k == keys[ranks[i-1]] {
			ranks[i] = ranks[i-1]
			continue
		}
		number, seen := numbers[k]
		if !seen {
			number, keys = int32(len(keys)), append(keys, k)
			numbers[k] = number
		}
		ranks[i] = number
	}
	slices.SortFunc(keys, compare)
	place := make([]int32, len(keys))
	for i, k := range keys {
		place[numbers[k]] = int32(i)
	}
	for i, number := range ranks {
		ranks[i] = place[number]
	}
	return len(keys)
}

// reorder is a stable counting sort by rank.
func (l *rowList) reorder(ranks []int32, distinct int) {
	next := make([]int, distinct+1)
	for _, r := range ranks {
		next[r+1]++
	}
	for r := range distinct {
		next[r+1] += next[r]
	}
	words, cfs := make([]term.Value, len(l.words)), slices.Clone(l.cfs)
	for i, r := range ranks {
		row, cf := l.at(i)
		if copy(words[next[r]*l.width:], row); cfs != nil {
			cfs[next[r]] = cf
		}
		next[r]++
	}
	l.words, l.cfs = words, cfs
}

func (l *rowList) each(visit func(row []term.Value, cf float64)) {
	for i := range l.count {
		visit(l.at(i))
	}
}
