package term

import (
	"fmt"
	"time"
)

const secondsPerDay = 24 * 60 * 60

// Date returns the calendar day on which t falls, in t's own time zone. It
// reports false outside the years 1 to 9999, which are those that can be written.
func Date(t time.Time) (Value, bool) {
	year, month, day := t.Date()
	days := time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay
	return tagDate | Value(days)&payloadMask, year >= 1 && year <= 9999
}

// ParseDate reads a date of the form 2024-10-15.
func ParseDate(text string) (Value, error) {
	if t, err := time.Parse(time.DateOnly, text); err == nil {
		if v, ok := Date(t); ok {
			return v, nil
		}
	}
	return None, fmt.Errorf("%s is not a day of the calendar; dates are written year-month-day, as in 2024-10-15", text)
}

// Day is a date as a count of days since 1970-01-01.
func (v Value) Day() int64 { return v.signed() }

// Time is the midnight, in UTC, that starts a date.
func (v Value) Time() time.Time { return time.Unix(v.Day()*secondsPerDay, 0).UTC() }
