package term

import "testing"

func TestNumbersHaveOneSpelling(t *testing.T) {
	terms := NewTable()
	for text, want := range map[string]string{
		"1.0": "1", "1e3": "1000", "-0.0": "0", "0.10": "0.1", "1e-9": "1e-09", "1e30": "1e+30",
		"268435455": "268435455", "268435456": "268435456", "-268435457": "-268435457",
		"9007199254740993.0": "9007199254740993", "-9223372036854775808": "-9223372036854775808",
	} {
		n, err := ParseNumber(text)
		again, _ := ParseNumber(want)
		if v := terms.FromNumber(n); err != nil || terms.Format(v) != want || v != terms.FromNumber(again) || terms.Number(v) != n {
			t.Errorf("%s reads as %s, %v; want %s", text, terms.Format(v), err, want)
		}
	}
	for _, text := range []string{"9223372036854775808", "1e999"} {
		if n, err := ParseNumber(text); err == nil {
			t.Errorf("%s reads as %s, want an error", text, n)
		}
	}
}
