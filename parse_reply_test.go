package forwhy

import (
	"strings"
	"testing"
)

// The types that replies are tried against, by a short name.
var replyTypes = map[string]string{
	"yes_no":  "yes_no",
	"gram":    "one of acid_fast, pos, neg",
	"shape":   "one of rod, coccus, coccobacillus",
	"city":    `one of "New York", "Paris, TX", york, York`,
	"doors":   "one of 2, 4, 5",
	"kind":    "one of type_2, other",
	"words":   "one of why, back, unknown, stopped, changed",
	"signs":   "any of cough, fever, sore_throat",
	"pains":   "any of back, neck, none",
	"age":     "number 0..120",
	"amount":  "number",
	"count":   "integer",
	"day":     "date",
	"comment": "text",
}

// questionOfType starts a consultation whose one question has the given type.
func questionOfType(t *testing.T, name string) (*Session, *Question) {
	t.Helper()
	k, err := Parse("reply.rules", "param p: "+replyTypes[name]+` ask "?". goal p.`)
	if err != nil {
		t.Fatal(err)
	}
	s := k.NewSession()
	q, err := s.Next(t.Context())
	if q == nil {
		t.Fatalf("no question: %v", err)
	}
	return s, q
}

func TestParseReply(t *testing.T) {
	for _, c := range []struct{ kind, typed, want string }{
		{"yes_no", "y", "yes"},
		{"yes_no", " NO ", "no"},
		{"yes_no", "True", "yes"},
		{"yes_no", "false 0.3", "no 0.3"},
		{"yes_no", "2", "no"},
		{"yes_no", "80%", "yes 0.8"},
		{"yes_no", "0.8", "yes 0.8"},
		{"yes_no", "cf .8", "yes 0.8"},
		{"yes_no", "-0.5", "no 0.5"},
		{"yes_no", "-1", "no"},
		{"yes_no", "n 57 %", "no 0.57"},
		{"yes_no", "Unknown", "unknown"},
		{"gram", "NEG", "neg"},
		{"gram", "a", "acid_fast"},
		{"gram", "Acid Fast", "acid_fast"},
		{"gram", "3", "neg"},
		{"gram", "3 0.5", "neg 0.5"},
		{"gram", "neg 0.8, pos 0.2", "neg 0.8, pos 0.2"},
		{"gram", "neg 0.8,pos 20%", "neg 0.8, pos 0.2"},
		{"gram", "neg cf 0.8", "neg 0.8"},
		{"gram", "neg -1", "neg -1"},
		{"city", "new_york", "New York"},
		{"city", `"New York" 0.5, "Paris, TX" 0.4`, "New York 0.5, Paris, TX 0.4"},
		{"city", "paris, tx 0.4", "Paris, TX 0.4"},
		{"city", "York", "York"},
		{"doors", "2", "2"},
		{"doors", "4.0", "4"},
		{"doors", "1", "2"},
		{"kind", "type 2", "type_2"},
		{"kind", "type 2 0.5", "type_2 0.5"},
		{"signs", "none", "none"},
		{"signs", "cough, sore throat 0.5", "cough, sore_throat 0.5"},
		{"signs", "cough and fever", "cough, fever"},
		{"signs", "1,3", "cough, sore_throat"},
		{"signs", "2 1", "fever, cough"},
		{"age", "70 0.6", "70 0.6"},
		{"age", "70 60%, 80 0.3", "70 0.6, 80 0.3"},
		{"age", "120", "120"},
		{"age", "007", "7"},
		{"amount", "-.5", "-0.5"},
		{"amount", "−3", "-3"},
		{"amount", "+1e3", "1000"},
		{"amount", "1,5", "1.5"},
		{"amount", "0,500", "0.5"},
		{"amount", "1,500.25", "1500.25"},
		{"amount", "1.500,25", "1500.25"},
		{"amount", "1,500,000", "1500000"},
		{"amount", "1 000", "1000"},
		{"amount", "1\u00a0000 0.5", "1000 0.5"},
		{"count", "9007199254740993", "9007199254740993"},
		{"count", "3.0", "3"},
		{"day", "2024-10-15", "2024-10-15"},
		{"day", "2024/1/5 0.5", "2024-01-05 0.5"},
		{"day", "15/10/2024", "2024-10-15"},
		{"day", "10/15/2024", "2024-10-15"},
		{"day", "3.3.2024", "2024-03-03"},
		{"day", "march 3rd, 2024", "2024-03-03"},
		{"day", "3 May 2024", "2024-05-03"},
		{"comment", "red,  or 0.5", "red,  or 0.5"},
		{"comment", `"why"`, "why"},
		{"comment", `"a" or "b"`, `"a" or "b"`},
	} {
		t.Run(c.kind+"/"+c.typed, func(t *testing.T) {
			s, q := questionOfType(t, c.kind)
			reply, err := q.Parse(c.typed)
			if err == nil {
				err = s.Answer(q, reply)
			}
			if err != nil {
				t.Fatal(err)
			}
			if got := s.Answers()[0].Reply; got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestParseReplyRefuses(t *testing.T) {
	for _, c := range []struct{ kind, typed, want string }{
		{"yes_no", "", "The answer is yes or no"},
		{"yes_no", "maybe", "The answer is yes or no"},
		{"yes_no", "0", "could mean no or unknown"},
		{"yes_no", "80", "not a choice"},
		{"yes_no", "120%", `"120%" is not a certainty`},
		{"shape", "rood", `"rood" is not a choice. Did you mean rod?`},
		{"shape", "rood 0.5", `"rood" is not a choice. Did you mean rod?`},
		{"shape", "cocc", "could be coccus or coccobacillus"},
		{"shape", "4", "one of rod, coccus, coccobacillus"},
		{"shape", "unknoen", "Did you mean unknown?"},
		{"shape", "rod 80", "as in 0.8 or 80%"},
		{"shape", "rod 0,2", "with a point"},
		{"shape", ",", "not a choice"},
		{"city", "YORK", "could be york or York"},
		{"kind", "type 1", "not a choice"},
		{"signs", "cough, none", "must be the whole answer"},
		{"signs", "cough 2", "not a certainty"},
		{"age", "121", "from 0 to 120"},
		{"age", "130 0.5", "130 is out of range"},
		{"age", "70 kg", "no unit"},
		{"age", "80%", "no unit"},
		{"amount", "1,500", "Type 1500 or 1.5."},
		{"amount", "1,500 0.5", "thousands or decimals"},
		{"amount", "NaN", "not a number"},
		{"amount", "1e999", "too large"},
		{"count", "2.5", "not a whole number"},
		{"day", "01/02/2024", "2024-02-01 for 1 February, or 2024-01-02 for 2 January"},
		{"day", "2023-02-29", "not a day of the calendar"},
		{"day", "15/10/24", "year-month-day"},
	} {
		t.Run(c.kind+"/"+c.typed, func(t *testing.T) {
			_, q := questionOfType(t, c.kind)
			if _, err := q.Parse(c.typed); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want an error with %q", err, c.want)
			}
		})
	}
}

func TestUnknownAsAChoice(t *testing.T) {
	for _, c := range []struct {
		kind, typed string
		known       bool
	}{{"words", "unknown", true}, {"words", ":unknown", false}, {"comment", "unknown", false}, {"comment", `"unknown"`, true}} {
		_, q := questionOfType(t, c.kind)
		if reply, err := q.Parse(c.typed); err != nil || reply.known != c.known {
			t.Errorf("%s at %s: got %v, %v", c.typed, c.kind, reply, err)
		}
	}
}

func TestIsValue(t *testing.T) {
	for _, c := range []struct {
		kind, typed string
		want        bool
	}{
		{"words", "why", true}, {"words", "BACK 0.5", true}, {"words", "unknown", true}, {"pains", "back, neck", true},
		{"words", "stop", false}, {"words", "change 1", false}, {"words", ":why", false},
		{"gram", "unknown", false}, {"comment", "why", false},
	} {
		if _, q := questionOfType(t, c.kind); q.IsValue(c.typed) != c.want {
			t.Errorf("IsValue(%q) at %s is %v", c.typed, c.kind, !c.want)
		}
	}
}

// FuzzParseReply checks that whatever Parse accepts fits the question, unless its values contradict each other.
func FuzzParseReply(f *testing.F) {
	for _, seed := range []string{"y", "neg 0.8, pos 20%", `"Paris, TX" cf .5`, "1,500.5", "1 2", "01/02/2024", "3rd May 2024", "none", `"`, "\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		for kind := range replyTypes {
			s, q := questionOfType(t, kind)
			reply, err := q.Parse(typed)
			if err != nil {
				if q.IsValue(typed) {
					t.Errorf("%q is a value at %s, yet: %v", typed, kind, err)
				}
				continue
			}
			if err := s.Answer(q, reply); err != nil && !strings.Contains(err.Error(), "contradiction") {
				t.Errorf("%q was accepted at %s, yet: %v", typed, kind, err)
			}
		}
	})
}
