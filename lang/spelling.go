package lang

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Nearest finds the candidate that word is most plausibly a misspelling of: one that
// differs in letter case, or by about one slip in three characters. The first of
// equally near candidates wins, and word itself is never the answer.
func Nearest(word string, candidates []string) (string, bool) {
	folded := strings.ToLower(word)
	length := utf8.RuneCountInString(folded)
	nearest, least, found := "", min(length/3, 3)+1, false
	for _, candidate := range candidates {
		other := strings.ToLower(candidate)
		gap := utf8.RuneCountInString(other) - length
		if candidate == word || max(gap, -gap) >= least {
			continue
		}
		if distance := slips(folded, other); distance < least {
			nearest, least, found = candidate, distance, true
		}
	}
	return nearest, found
}

// slips is the edit distance, except that swapping two neighbours is one slip, not two.
func slips(a, b string) int {
	distance := levenshtein.ComputeDistance(a, b)
	if distance != 2 {
		return distance
	}
	x, y := []rune(a), []rune(b)
	for i := 0; i+1 < len(x) && len(x) == len(y); i++ {
		if x[i] != y[i] {
			x[i], x[i+1] = x[i+1], x[i]
			break
		}
	}
	if slices.Equal(x, y) {
		return 1
	}
	return 2
}
