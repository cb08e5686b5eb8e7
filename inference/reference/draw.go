package reference

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"pgregory.net/rapid"
)

// A source makes the random choices of one program. They follow from one seed,
// since rapid's own integers favour small values. What shrinks is the list of statements.
type source struct {
	random *rand.Rand
	names  int
}

var orderOps = []string{"<", "<=", ">", ">="}

func newSource(t *rapid.T) *source {
	var seed [32]byte
	copy(seed[:], rapid.SliceOfN(rapid.Byte(), 8, 8).Draw(t, "seed"))
	return &source{random: rand.New(rand.NewChaCha8(seed))}
}

// thin drops a few statements, and more as a failing test shrinks.
func thin[T any](t *rapid.T, statements []T, needed func(T) bool) []T {
	return slices.DeleteFunc(statements, func(s T) bool {
		return !slices.Contains(rapid.SliceOfN(rapid.Bool(), 4, 4).Draw(t, "keep"), true) && !needed(s)
	})
}

func never[T any](T) bool { return false }

// below draws a number from 0 to n-1.
func (s *source) below(n int) int { return s.random.IntN(n) }

func (s *source) oneIn(n int) bool { return s.below(n) == n-1 }

func pick[T any](s *source, options ...T) T { return options[s.below(len(options))] }

func subset[T any](s *source, options []T) []T {
	var some []T
	for _, option := range options {
		if s.oneIn(2) {
			some = append(some, option)
		}
	}
	return some
}

// several draws up to limit items.
func several[T any](s *source, limit int, draw func() T) []T {
	var items []T
	for range limit {
		if s.oneIn(2) {
			items = append(items, draw())
		}
	}
	return items
}

// variable makes a new variable. With the prefix _ it prints as a wildcard.
func (s *source) variable(prefix string, values []Term) Variable {
	s.names++
	return Variable{Term(fmt.Sprint(prefix, s.names)), values}
}

// strength draws a positive certainty. Some lie at the threshold, and some reach it as a product.
func (s *source) strength() float64 { return pick(s, 1, 1, 1, 1, 1, 0.9, 0.8, 0.5, 0.4, 0.2, 0.1) }

// weight draws a certainty of either sign.
func (s *source) weight() float64 { return s.strength() * pick(s, 1.0, 1, 1, -1) }
