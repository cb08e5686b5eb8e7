package builtin

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"example.com/forwhy/lang/term"
)

// call applies a function, given as its name and arguments with spaces between, and spells the result or the error.
func call(text string) string {
	terms, words := term.NewTable(), strings.Fields(text)
	var args []term.Value
	for _, word := range words[1:] {
		if date, err := term.ParseDate(word); err == nil {
			args = append(args, date)
		} else if n, err := term.ParseNumber(word); err == nil {
			args = append(args, terms.FromNumber(n))
		} else {
			args = append(args, terms.Name(word))
		}
	}
	v, err := Named(words[0]).Apply(terms, args)
	if err != nil {
		return err.Error()
	}
	return terms.Format(v)
}

func TestNamedFunctions(t *testing.T) {
	for text, want := range map[string]string{
		"round 2.5": "3", "round -2.5": "-3", "round 0.4": "0", "round 0.5": "1", "round -0.04": "0", "round 2.675 2": "2.68", "round 1.005 2": "1.01",
		"round 1250 -2": "1300", "round 0.004 2": "0", "round 0.005 2": "0.01",
		"round 9223372036854775807 -1": errOverflow.Error(),
		"floor -0.5":                   "-1", "ceil -0.5": "0", "abs -1.5": "1.5", "abs -9223372036854775808": errOverflow.Error(),
		"abs tom": "tom is not a number", "min 2 1.5 3": "1.5", "max 2024-01-01 2023-12-31": "2024-01-01",

		"days 2024-02-28 2024-03-01": "2", "days 9999-12-31 0001-01-01": "-3652058",
		"months 2024-01-15 2024-02-14": "0", "months 2024-01-31 2024-02-29": "1", "months 2024-03-15 2024-01-16": "-1",
		"years 2000-06-15 2018-06-14": "17", "years 2000-06-15 2018-06-15": "18",
		"add_months 2024-01-31 1": "2024-02-29", "add_months 2024-03-31 -13": "2023-02-28", "add_days 1969-12-31 1": "1970-01-01",
		"add_days 9999-12-31 1": errNoSuchDate.Error(), "add_months 2024-01-01 9223372036854775807": errNoSuchDate.Error(),
		"add_days 2024-01-01 0.5": "cannot add 0.5 to a date: it is not a whole number", "days 1 2": "1 is not a date",
	} {
		if got := call(text); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}

func TestCountingUndoesAdding(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		from, n := time.Date(1600, 1, random.IntN(200000), 0, 0, 0, 0, time.UTC), 1+random.IntN(1000)
		to := addMonths(from, n)
		if days(from, addDays(from, n)) != n || months(from, to) != n || months(from, addDays(to, -1)) != n-1 {
			t.Fatalf("adding %d to %s does not count back", n, from.Format(time.DateOnly))
		}
	}
}
