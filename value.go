package forwhy

import (
	"encoding/json"
	"time"

	"example.com/forwhy/lang/term"
)

// A Value is a name, a number, a date, a list or a nested term. It stays valid, and may be read by any goroutine.
type Value struct {
	terms *term.Table
	word  term.Value
}

func valuesOf(view *term.Table, words []term.Value) []Value {
	values := make([]Value, len(words))
	for i, word := range words {
		values[i] = Value{view, word}
	}
	return values
}

// String spells the value for display. A name stands without quotes. The zero Value is empty.
func (v Value) String() string {
	if v.word == term.None {
		return ""
	}
	return v.terms.Plain(v.word)
}

// Source spells the value as a rule file would, so that it is safe to put into a statement or a query.
func (v Value) Source() string {
	if v.word == term.None {
		return ""
	}
	return v.terms.Format(v.word)
}

// Name returns the value's text, if it is a name.
func (v Value) Name() (string, bool) {
	if !v.word.IsName() || v.word == term.None || v.word == term.Nil {
		return "", false
	}
	return v.terms.Text(v.word), true
}

// Int returns the value, if it is a whole number.
func (v Value) Int() (int64, bool) {
	if !v.word.IsNumber() {
		return 0, false
	}
	return v.terms.Number(v.word).Int()
}

// Float returns the value, if it is a number.
func (v Value) Float() (float64, bool) {
	if !v.word.IsNumber() {
		return 0, false
	}
	return v.terms.Number(v.word).Float(), true
}

// Date returns the midnight, in UTC, that starts the value, if it is a date.
func (v Value) Date() (time.Time, bool) {
	if !v.word.IsDate() {
		return time.Time{}, false
	}
	return v.word.Time(), true
}

// List returns the items of the value, if it is a list with a definite end.
func (v Value) List() ([]Value, bool) {
	items, tail := v.terms.Items(v.word)
	if tail != term.Nil {
		return nil, false
	}
	return valuesOf(v.terms, items), true
}

// Compound returns the name and the arguments of the value, if it is a term such as father(John).
func (v Value) Compound() (name string, args []Value, ok bool) {
	functor, words := v.terms.Split(v.word)
	if len(words) == 0 || functor == term.Cons {
		return "", nil, false
	}
	return v.terms.Text(functor), valuesOf(v.terms, words), true
}

// MarshalJSON writes a number as a number, and anything else as its String.
func (v Value) MarshalJSON() ([]byte, error) { return v.appendJSON(nil), nil }

func (v Value) appendJSON(out []byte) []byte {
	if v.word.IsNumber() {
		return append(out, v.String()...)
	}
	quoted, _ := json.Marshal(v.String()) // a string always has an encoding
	return append(out, quoted...)
}
