package kb

import (
	"slices"
	"strings"

	"example.com/forwhy/lang"
)

// The codes of the warnings about names, which some callers treat as errors.
const (
	CodeUndefined = "undefined"
	CodeUnused    = "unused"
)

// A use records where a predicate is first tested, stated and worded.
type use struct{ tested, stated, said lang.Pos }

func (c *compiler) useOf(p *Predicate) *use {
	u := c.uses[p]
	if u == nil {
		u = &use{}
		c.uses[p] = u
	}
	return u
}

func setFirst(first *lang.Pos, pos lang.Pos) {
	if first.Source == nil {
		*first = pos
	}
}

func (c *compiler) noteTest(p *Predicate, pos lang.Pos) {
	if !c.finished {
		setFirst(&c.useOf(p).tested, pos)
	} else if !p.Defined() {
		c.problems.Warnf(pos, CodeUndefined, "%s", c.undefined(p))
	}
}

func (c *compiler) noteStatement(p *Predicate, pos lang.Pos) {
	if p.facts == nil {
		setFirst(&c.useOf(p).stated, pos)
	}
	p.defined = true
}

func (c *compiler) noteDefinition(p *Predicate)           { p.defined = true }
func (c *compiler) noteSaying(p *Predicate, pos lang.Pos) { setFirst(&c.useOf(p).said, pos) }

// Defined reports whether a declaration, a fact or a rule gives the predicate a meaning.
func (p *Predicate) Defined() bool { return p.defined || p.declared() }

func (p *Predicate) declared() bool { return p.Param != nil || p.Context != nil || p.Function != nil }

// suggest offers the nearest spelling of a word, to end a message with, or else the fallback.
func suggest(word string, known []string, fallback string) string {
	if near, ok := lang.Nearest(word, known); ok && near != word {
		return "; did you mean " + near + "?"
	}
	return fallback
}

func (c *compiler) paramNames() []string {
	return c.base.Names(func(p *Predicate) bool { return p.Param != nil })
}

// likelyMeant ends a complaint about p with the predicate, among those that pass a test, that was probably meant.
func (c *compiler) likelyMeant(p *Predicate, keep func(*Predicate) bool) string {
	for _, other := range c.base.named[p.Name] {
		if other != p && keep(other) {
			return "; did you mean " + other.Signature() + ", with another number of arguments?"
		}
	}
	const worthSearching = 200 // beyond this many problems, nobody reads the suggestions
	if len(c.problems) > worthSearching {
		return ""
	}
	return suggest(p.Name, c.base.Names(keep), "")
}

func (p *Predicate) mention() string {
	if p.Arity == 0 {
		return lang.QuoteName(p.Name)
	}
	return p.Signature()
}

func (c *compiler) undefined(p *Predicate) string {
	return p.mention() + " is tested, but no fact, rule or parameter defines it" + c.likelyMeant(p, (*Predicate).Defined)
}

func (c *compiler) unused(p *Predicate) string {
	return p.mention() + " is stated, but no rule or goal uses it" + c.likelyMeant(p, c.isUsed)
}

func (c *compiler) isUsed(p *Predicate) bool {
	return p.declared() || c.uses[p] != nil && c.uses[p].tested.Source != nil
}

func (c *compiler) checkUses() {
	consulted := slices.ContainsFunc(c.base.Predicates, func(p *Predicate) bool { return p.Param != nil })
	for _, p := range c.base.Predicates {
		switch u := c.uses[p]; {
		case u == nil || p.declared():
		case !p.defined && u.tested.Source != nil:
			c.problems.Warnf(u.tested, CodeUndefined, "%s", c.undefined(p))
		case !p.defined:
			c.problems.Warnf(u.said, CodeUndefined, "%s is worded here, but used nowhere%s", p.mention(), c.likelyMeant(p, (*Predicate).Defined))
		case consulted && u.stated.Source != nil && !c.isUsed(p) && len(p.Rules) == 0:
			c.problems.Warnf(u.stated, CodeUnused, "%s", c.unused(p))
		}
	}
}

// checkCases compiles what each case gives and expects. A stray name there is
// an error, since the case would otherwise test something other than was meant.
func (c *compiler) checkCases() {
	var given []Fact
	for _, s := range c.base.Cases {
		for _, claim := range s.Given {
			for _, f := range c.facts(claim) {
				if f.Pred != nil {
					given = append(given, f)
					f.Pred.defined, f.Pred.Graded = true, f.Pred.Graded || f.CF != 1
				}
			}
		}
	}
	for _, s := range c.base.Cases {
		for _, claim := range s.Expect {
			c.checkExpectation(claim)
		}
	}
	for _, f := range given {
		if !c.isUsed(f.Pred) {
			c.problems.Errorf(f.Origin.Pos, CodeUnused, "%s", c.unused(f.Pred))
		}
	}
}

func (c *compiler) checkExpectation(claim lang.Claim) {
	before := len(c.problems)
	c.certainty(claim.CF)
	c.newClause(inQuery).premise(claim.Expr).Walk(func(test *Cond) {
		if test.Kind == Atom && !test.Pred.Defined() {
			c.problems.Errorf(test.Pos, CodeUndefined, "%s", c.undefined(test.Pred))
			test.Pred.defined = true // so that it is reported once
		}
	})
	for i := before; i < len(c.problems); i++ {
		if c.problems[i].Code == CodeUndefined {
			c.problems[i].Severity = lang.Error
		}
	}
}

// checkCompared warns of "name = value" where the name is no parameter, which can only be a slip.
func (cl *clause) checkCompared(x, y lang.Expr) {
	name, args := nameAndArgs(x)
	if name == nil || name.Quoted || cl.isArithmetic(x) {
		return
	}
	hint := suggest(name.Text, cl.paramNames(), "")
	_, variable := y.(*lang.Variable)
	other, _ := nameAndArgs(y)
	if _, named := cl.named["?"+name.Text]; named && len(args) == 0 {
		hint = "; did you mean ?" + name.Text + "?"
	}
	if hint != "" || !variable && len(args) == 0 && (other == nil || other.Text != name.Text) {
		cl.problems.Warnf(name.Pos, CodeUndefined, "%s is not a parameter, so it is compared as a plain name%s", name.Text, hint)
	}
}

// isLetter reports whether a name is one that textbooks use for a variable: u to z, and digits.
func isLetter(name string) bool {
	return name != "" && 'u' <= name[0]|0x20 && name[0]|0x20 <= 'z' &&
		!strings.ContainsFunc(name[1:], func(r rune) bool { return r < '0' || r > '9' })
}

// noteName looks at a bare name that stands as an argument.
func (cl *clause) noteName(name *lang.Name) {
	switch {
	case cl.role == inFact && isLetter(name.Text) && !cl.finished:
		cl.base.letters[name.Text] = true
	case isLetter(name.Text) && !cl.base.letters[name.Text] && (cl.role == inFact || !name.Quoted):
		cl.letters = append(cl.letters, name)
	case cl.role == inFact || cl.role == inText || name.Quoted:
	case isToday(name):
		cl.problems.Warnf(name.Pos, "constant", "as an argument, today is just a name; for the date, write ?d = today and use ?d")
	default:
		if p := cl.base.Parameter(name.Text); p != nil && p.Param.Kind != lang.YesNo {
			cl.problems.Warnf(name.Pos, "constant",
				"as an argument, %s is just a name; for the parameter's value, write %[1]s = ?v and use ?v (or quote the name)", name.Text)
		}
	}
}

func (c *compiler) checkLetters() {
	reported := map[*lang.Name]bool{}
	for _, name := range c.letters {
		v := c.terms.Name(name.Text)
		chosen := slices.ContainsFunc(c.base.Predicates, func(p *Predicate) bool {
			return p.Param != nil && p.Param.choice[v] || p.facts != nil && p.facts.letters.has(v)
		})
		if !chosen && !c.base.letters[name.Text] && !reported[name] {
			reported[name] = true
			c.problems.Errorf(name.Pos, "variable", "%s is a constant here, and no fact mentions it; did you mean ?%[1]s?", name.Text)
		}
	}
}
