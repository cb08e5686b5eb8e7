package sheet

import (
	"strconv"
	"strings"
	"time"

	"example.com/forwhy/lang/term"
)

// Dates reads text as a date, with the day before the month and with the month before the day.
// A reading that is no day of the calendar is None. The two are the same when the
// spelling leaves no choice, as in 2024/10/15 and 15 October 2024.
func Dates(text string) (dayFirst, monthFirst term.Value) {
	if d, ok := splitDate(text); ok && len(d.year) == 4 {
		return d.readings()
	}
	return term.None, term.None
}

// A writtenDate is the parts of a text that has the shape of a date.
type writtenDate struct {
	year       string // two digits or four
	day, month int
	swappable  bool // day and month are in the order written, which may be the wrong one
}

func (d writtenDate) readings() (dayFirst, monthFirst term.Value) {
	year, _ := strconv.Atoi(d.year) // it is all digits
	if len(d.year) == 2 {
		year += 2000
	}
	if dayFirst = calendarDay(year, d.month, d.day); d.swappable {
		return dayFirst, calendarDay(year, d.day, d.month)
	}
	return dayFirst, dayFirst
}

func calendarDay(year, month, day int) term.Value {
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if date, ok := term.Date(t); ok && t.Day() == day && int(t.Month()) == month {
		return date
	}
	return term.None
}

func splitDate(text string) (writtenDate, bool) {
	a, first, rest := cutWord(text)
	if isWeekday(a) {
		a, first, rest = cutWord(rest)
	}
	b, second, rest := cutWord(rest)
	c, third, _ := cutWord(rest)
	if c == "" || third != "" {
		return writtenDate{}, false
	}
	var d writtenDate
	switch {
	case monthNamed(a) > 0:
		d = writtenDate{year: c, day: dayNumber(b), month: monthNamed(a)}
	case monthNamed(b) > 0 && len(a) == 4 && isDigits(a):
		d = writtenDate{year: a, day: dayNumber(c), month: monthNamed(b)}
	case monthNamed(b) > 0:
		d = writtenDate{year: c, day: dayNumber(a), month: monthNamed(b)}
	case first != second || first != "-" && first != "/" && first != "." && first != ". ":
		return writtenDate{}, false
	case len(a) == 4:
		d = writtenDate{year: a, day: smallNumber(c), month: smallNumber(b)}
	default:
		d = writtenDate{year: c, day: smallNumber(a), month: smallNumber(b), swappable: true}
	}
	return d, d.day >= 0 && d.month >= 0 && (len(d.year) == 2 || len(d.year) == 4) && isDigits(d.year)
}

// cutWord returns the first part of a date, and the punctuation after it.
func cutWord(text string) (word, gap, rest string) {
	punctuation := func(b byte) bool { return b == ' ' || ',' <= b && b <= '/' } // , - . /
	end := 0
	for end < len(text) && !punctuation(text[end]) {
		end++
	}
	next := end
	for next < len(text) && punctuation(text[next]) {
		next++
	}
	return text[:end], text[end:next], text[next:]
}

func isDigits(text string) bool {
	digits, rest := cutDigits(text)
	return digits != "" && rest == ""
}

// smallNumber is the value of one digit or two, or else -1.
func smallNumber(text string) int {
	if len(text) > 2 || !isDigits(text) {
		return -1
	}
	n, _ := strconv.Atoi(text)
	return n
}

func dayNumber(text string) int {
	switch digits, suffix := cutDigits(text); strings.ToLower(suffix) {
	case "", "st", "nd", "rd", "th":
		return smallNumber(digits)
	}
	return -1
}

// abbreviates reports whether word is a name, or three letters or more of its start.
func abbreviates(word, name string) bool {
	return 3 <= len(word) && len(word) <= len(name) && word[0]|0x20 == name[0]|0x20 && strings.EqualFold(word, name[:len(word)])
}

// monthNamed is the number of the month with an English name, or 0.
func monthNamed(word string) int {
	for month := time.January; month <= time.December && len(word) >= 3 && !isDigit(word[0]); month++ {
		if abbreviates(word, month.String()) {
			return int(month)
		}
	}
	return 0
}

func isWeekday(word string) bool {
	for day := time.Sunday; day <= time.Saturday && len(word) >= 3 && !isDigit(word[0]); day++ {
		if abbreviates(word, day.String()) {
			return true
		}
	}
	return false
}
