package builtin

import (
	"errors"
	"fmt"
	"time"

	"example.com/forwhy/lang/term"
)

func date(t *term.Table, v term.Value) (time.Time, error) {
	if !v.IsDate() {
		return time.Time{}, fmt.Errorf("%s is not a date", t.Format(v))
	}
	return v.Time(), nil
}

// between counts completed units from one date to another, negatively if the second is earlier.
func between(count func(from, to time.Time) int) func(*term.Table, []term.Value) (term.Value, error) {
	return func(t *term.Table, args []term.Value) (term.Value, error) {
		from, err := date(t, args[0])
		if err != nil {
			return term.None, err
		}
		to, err := date(t, args[1])
		if err != nil {
			return term.None, err
		}
		if to.Before(from) {
			return t.FromNumber(term.Int(int64(-count(to, from)))), nil
		}
		return t.FromNumber(term.Int(int64(count(from, to)))), nil
	}
}

func days(from, to time.Time) int { return int((to.Unix() - from.Unix()) / (24 * 60 * 60)) }

// months is the most months that can be added to from without passing to.
func months(from, to time.Time) int {
	n := (to.Year()-from.Year())*12 + int(to.Month()-from.Month())
	if addMonths(from, n).After(to) {
		n--
	}
	return n
}

func years(from, to time.Time) int { return months(from, to) / 12 }

var errNoSuchDate = errors.New("the date falls outside the years 1 to 9999")

func shift(add func(time.Time, int) time.Time) func(*term.Table, []term.Value) (term.Value, error) {
	return func(t *term.Table, args []term.Value) (term.Value, error) {
		from, err := date(t, args[0])
		if err != nil {
			return term.None, err
		}
		amount, err := number(t, args[1])
		if err != nil {
			return term.None, err
		}
		n, whole := amount.Int()
		if !whole {
			return term.None, fmt.Errorf("cannot add %s to a date: it is not a whole number", amount)
		}
		const calendar = 10000 * 366
		v, ok := term.Date(add(from, int(max(-calendar, min(n, calendar)))))
		if !ok {
			return term.None, errNoSuchDate
		}
		return v, nil
	}
}

func addDays(from time.Time, n int) time.Time { return from.AddDate(0, 0, n) }

// addMonths stops at the end of a month that is too short, where AddDate would run on into the next.
func addMonths(from time.Time, n int) time.Time {
	last := time.Date(from.Year(), from.Month()+time.Month(n)+1, 0, 0, 0, 0, 0, time.UTC)
	return last.AddDate(0, 0, min(from.Day()-last.Day(), 0))
}
