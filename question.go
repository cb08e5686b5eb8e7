package forwhy

import (
	"example.com/forwhy/inference/consult"
	"example.com/forwhy/kb"
	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

// A Question is something that a consultation wants to know.
type Question struct {
	// Number is the number that its answer has, or will have. The first is 1.
	Number int `json:"number"`
	// Key names what is asked about, as in site(culture_1).
	Key  string `json:"key"`
	Text string `json:"text"`
	Help string `json:"help,omitempty"`
	Type Type   `json:"type"`
	// Choices are the values of a yes_no, a one_of or an any_of.
	Choices []string `json:"choices,omitempty"`
	// Expects words what an answer may be, as in "a number from 0 to 120".
	Expects string `json:"expects"`
	// Min and Max are the zero Value unless a number has a range.
	Min Value `json:"min,omitzero"`
	Max Value `json:"max,omitzero"`
	// Default is what is assumed after "unknown", if nothing else settles it.
	Default string `json:"default,omitempty"`

	asked  *consult.Question
	param  *kb.Param
	terms  *term.Table
	memory *kb.Memory // of the session that asks
}

// A Type is the kind of value that a question takes.
type Type string

// The types.
const (
	TypeYesNo   Type = "yes_no"
	TypeOneOf   Type = "one_of"
	TypeAnyOf   Type = "any_of"
	TypeNumber  Type = "number"
	TypeInteger Type = "integer"
	TypeDate    Type = "date"
	TypeText    Type = "text"
)

var types = [...]Type{
	lang.YesNo: TypeYesNo, lang.OneOf: TypeOneOf, lang.AnyOf: TypeAnyOf,
	lang.NumberType: TypeNumber, lang.IntegerType: TypeInteger, lang.DateType: TypeDate, lang.TextType: TypeText,
}

// anotherOne is the type of a question about an instance.
var anotherOne = &kb.Param{Name: "this question", Kind: lang.YesNo, Choices: []term.Value{term.Yes, term.No}}

func (s *Session) question(asked *consult.Question, number int) *Question {
	terms, words := s.memory.Terms, s.words()
	q := &Question{Number: number, Key: terms.Format(asked.Atom), asked: asked, param: asked.Pred.Param, memory: s.memory}
	if args := terms.Args(asked.Atom); asked.Vacancy != nil {
		q.param, q.Text = anotherOne, s.vacancyText(asked.Vacancy, args[1:])
	} else {
		q.Text, q.Help = words.Fill(q.param.Ask, args), words.Fill(q.param.Help, args)
	}
	q.terms = terms.View()
	q.Type, q.Choices, q.Expects = types[q.param.Kind], q.param.ChoiceNames(terms), q.param.Describe(terms)
	if q.param.Min != term.None {
		q.Min, q.Max = Value{q.terms, q.param.Min}, Value{q.terms, q.param.Max}
	}
	if q.param.Default != nil {
		q.Default = s.spellAnswer(q.param, q.param.Default)
	}
	return q
}

func (s *Session) vacancyText(v *kb.Vacancy, parent []term.Value) string {
	switch {
	case v.Filled == 0:
		return s.words().Fill(v.Context.Ask, parent)
	case v.Context.Again != nil:
		return s.words().Fill(v.Context.Again, parent)
	}
	return "Is there another " + v.Context.Pred.Name + " of " + s.memory.Terms.Plain(parent[0]) + "?"
}
