package explain

import (
	"strconv"
	"strings"

	"example.com/forwhy/kb"
	"example.com/forwhy/lang/term"
)

// Words puts atoms and conditions into English, or spells them in the language.
type Words struct {
	Memory *kb.Memory
	// Param returns the values that a text shows for a parameter. It may be nil.
	Param func(p *kb.Predicate, atom term.Value) []term.Value
	// Name spells an unbound variable. If it is nil, one that occurs once is _ and the others are numbered.
	Name func(slot int) string
}

func (w Words) name(slot int) string {
	if w.Name == nil {
		return "_"
	}
	return w.Name(slot)
}

// Term spells a term in the language.
func (w Words) Term(v term.Value) string {
	terms := w.Memory.Terms
	if w.Name != nil || v.IsGround() {
		return terms.FormatWith(v, w.Name)
	}
	uses := make([]int, terms.Variables(v))
	terms.EachVariable(v, func(slot int) { uses[slot]++ })
	return terms.FormatWith(v, func(slot int) string { return choose(uses[slot] > 1, "?_"+strconv.Itoa(slot+1), "_") })
}

// Plain spells a term for a sentence.
func (w Words) Plain(v term.Value) string {
	if v.IsGround() {
		return w.Memory.Terms.Plain(v)
	}
	return w.Term(v)
}

// Fill fills a template with the given values of its variables.
func (w Words) Fill(t *kb.Template, values []term.Value) string {
	if t == nil {
		return ""
	}
	return t.Fill(kb.Filling{Memory: w.Memory, Values: values, Name: w.name, Param: w.Param})
}

// Claim spells an atom, with its value if it is a parameter's, as a fact would state it.
func (w Words) Claim(p *kb.Predicate, atom, value term.Value) string {
	switch {
	case p.Param == nil || value == term.None || p.Param.IsYesNo() && value == term.Yes:
		return w.Term(atom)
	case p.Param.IsYesNo() && value == term.No:
		return "not " + w.Term(atom)
	}
	return w.Term(atom) + " = " + w.Term(value)
}

// Subject words a parameter, as in "the site of culture_1".
func (w Words) Subject(p *kb.Predicate, atom term.Value) string {
	args := w.Memory.Terms.Args(atom)
	switch {
	case p.Param == nil:
		return w.Atom(p, atom, term.None, true)
	case p.Param.IsYesNo():
		return "whether " + w.Clause(p, atom, term.Yes)
	case p.Param.Means != nil:
		return w.Fill(p.Param.Means, args)
	case len(args) == 0:
		return "the " + p.Name
	}
	return "the " + p.Name + " of " + w.series(args)
}

func (w Words) series(values []term.Value) string {
	words := make([]string, len(values))
	for i, v := range values {
		words[i] = w.Plain(v)
	}
	return Series(words, "and")
}

// Series joins words as in "a, b and c".
func Series(words []string, last string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " " + last + " " + words[len(words)-1]
}

// Atom words an atom, with its value if it is a parameter's, as being so or not so.
func (w Words) Atom(p *kb.Predicate, atom, value term.Value, so bool) string {
	if p.Param != nil && p.Param.IsYesNo() && value == term.No {
		value, so = term.Yes, !so
	}
	if text, ok := w.saying(p, atom, value, !so); ok {
		return text
	}
	text, said := w.saying(p, atom, value, false)
	switch {
	case said:
	case p.Context != nil:
		return w.instance(p, atom, so)
	case p.Param == nil:
		return choose(so, "", "not ") + w.Term(atom)
	case !p.Param.IsYesNo() && p.Param.Single():
		return w.Subject(p, atom) + choose(so, " is ", " is not ") + w.Plain(value)
	case !p.Param.IsYesNo():
		return w.Plain(value) + choose(so, " is", " is not") + " among " + w.Subject(p, atom)
	case p.Param.Means == nil:
		return w.property(p, atom, so)
	default:
		text = w.Fill(p.Param.Means, w.Memory.Terms.Args(atom))
	}
	return choose(so, "", "it is not so that ") + text
}

// Clause is Atom for the middle of a sentence, where an atom with no wording needs a verb.
func (w Words) Clause(p *kb.Predicate, atom, value term.Value) string {
	text := w.Atom(p, atom, value, true)
	return text + choose(text == w.Term(atom), " holds", "")
}

func choose(so bool, yes, no string) string {
	if so {
		return yes
	}
	return no
}

func (w Words) instance(p *kb.Predicate, atom term.Value, so bool) string {
	args := w.Memory.Terms.Args(atom)
	article := choose(strings.ContainsAny(p.Name[:min(1, len(p.Name))], "aeiou"), " an ", " a ")
	text := w.Plain(args[0]) + choose(so, " is", " is not") + article + p.Name
	if args[0].IsVariable() && w.Plain(args[0]) == "_" {
		text = choose(so, "there is"+article, "there is no ") + p.Name
	}
	if len(args) > 1 && w.Plain(args[1]) != "_" {
		text += " of " + w.Plain(args[1])
	}
	return text
}

// property words a yes_no that has no wording of its own. Only a name that looks like an adjective can follow "is".
func (w Words) property(p *kb.Predicate, atom term.Value, so bool) string {
	args := w.Memory.Terms.Args(atom)
	if len(args) == 0 || !p.Param.Implicit() {
		return choose(so, "", "not ") + w.Term(atom)
	}
	for _, ending := range []string{"ed", "ible", "able", "ous", "ive"} {
		if len(args) == 1 && strings.HasSuffix(p.Name, ending) && !strings.Contains(p.Name, "_") {
			return w.Plain(args[0]) + choose(so, " is ", " is not ") + p.Name
		}
	}
	return p.Name + choose(so, " holds for ", " does not hold for ") + w.series(args)
}

// saying fills the first "say" statement that fits.
func (w Words) saying(p *kb.Predicate, atom, value term.Value, negated bool) (string, bool) {
	for _, s := range p.Sayings {
		values := make([]term.Value, s.Variables)
		if s.Negated == negated && w.match(s.Atom, atom, values) && w.match(s.Value, value, values) {
			return w.Fill(s.Text, values), true
		}
	}
	return "", false
}

// match binds the variables of pattern, and only those, so that it equals v.
func (w Words) match(pattern, v term.Value, values []term.Value) bool {
	if pattern.IsGround() {
		return pattern == v
	}
	if pattern.IsVariable() {
		if values[pattern.Slot()] == term.None {
			values[pattern.Slot()] = v
		}
		return values[pattern.Slot()] == v
	}
	f, patterns := w.Memory.Terms.Split(pattern)
	g, args := w.Memory.Terms.Split(v)
	fits := f == g && len(patterns) == len(args)
	for i := 0; fits && i < len(args); i++ {
		fits = w.match(patterns[i], args[i], values)
	}
	return fits
}

// Certainty spells a certainty with two decimals, or more where two would make it look certain or sit on the threshold.
func Certainty(cf float64) string {
	for places := 2; ; places++ {
		text := strconv.FormatFloat(cf+0, 'f', places, 64)
		rounded, _ := strconv.ParseFloat(text, 64)
		misleads := (rounded == 1 || rounded == -1 || rounded == 0.2 || rounded == -0.2) && (rounded-cf > 1e-9 || cf-rounded > 1e-9)
		if !misleads || places == 9 {
			return text
		}
	}
}

// Strength words a rule's cf as MYCIN did, to stand before "that".
func Strength(cf float64) string {
	against := choose(cf < 0, " against the claim", "")
	factor := " (" + strconv.FormatFloat(cf, 'f', -1, 64) + ")"
	switch size := max(cf, -cf); {
	case cf == 1:
		return "it is certain"
	case cf == -1:
		return "it is certainly not so"
	case size >= 0.8:
		return "there is strongly suggestive evidence" + factor + against
	case size >= 0.5:
		return "there is suggestive evidence" + factor + against
	}
	return "there is weakly suggestive evidence" + factor + against
}
