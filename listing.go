package forwhy

import (
	"fmt"
	"slices"
	"strings"

	"example.com/forwhy/explain"
	"example.com/forwhy/kb"
	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

// A FactInfo is a stated fact, with its place, or one value of an answer, with its number.
type FactInfo struct {
	Statement string `json:"statement"`
	Place     string `json:"place,omitempty"`
	Answer    int    `json:"answer,omitempty"`
}

// A RuleInfo is a rule or a decision table.
type RuleInfo struct {
	Name    string `json:"name,omitempty"`
	Place   string `json:"place"`
	Source  string `json:"source"`
	English string `json:"english"`
}

// A Vocabulary is the names that a knowledge base uses.
type Vocabulary struct {
	Predicates []string // relations, parameters and contexts
	Rules      []string
	Values     []string // the choices of parameters, and the instances
}

// Names lists the names in use, spelled as they would be typed.
func (s *Session) Names() Vocabulary {
	var n Vocabulary
	for _, p := range s.memory.Base.Predicates {
		if p.Hidden {
			continue
		}
		n.Predicates = append(n.Predicates, lang.QuoteName(p.Name))
		var values []term.Value
		if p.Param != nil {
			values = p.Param.Choices
		} else if p.Context != nil {
			for _, i := range s.memory.Census().Of(p.Context).Instances {
				values = append(values, i.Name)
			}
		}
		for _, v := range values {
			n.Values = append(n.Values, s.memory.Terms.Format(v))
		}
	}
	for _, r := range s.memory.Base.Rules {
		if name := ruleName(r); name != "" {
			n.Rules = append(n.Rules, name)
		}
	}
	for _, list := range []*[]string{&n.Predicates, &n.Rules, &n.Values} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	return n
}

// ruleName is the name of a rule, or of the parameter that a table decides.
func ruleName(r *kb.Rule) string {
	if r.Kind == kb.TableRow {
		return r.Pred.Name
	}
	return r.Name
}

// typedName returns the name that a user typed, with or without quotes.
func typedName(name string) string {
	name = strings.TrimSpace(name)
	if e, problems := lang.ParseQuery(lang.NewSource("", name)); !problems.HasErrors() {
		if n, ok := e.(*lang.Name); ok {
			return n.Text
		}
	}
	return name
}

func notFound(what, name string, known []string) error {
	if near, ok := lang.Nearest(name, known); ok {
		return fmt.Errorf("there is no %s %s; did you mean %s?", what, lang.QuoteName(name), near)
	}
	return fmt.Errorf("there is no %s %s", what, lang.QuoteName(name))
}

// Facts lists the stated facts and then the answers: all of them, or those of the relation or parameter with a name.
func (s *Session) Facts(about string) ([]FactInfo, error) {
	about = typedName(about)
	if about != "" && len(s.memory.Base.Named(about)) == 0 {
		return nil, notFound("relation or parameter", about, s.Names().Predicates)
	}
	infos := []FactInfo{}
	for _, p := range s.memory.Base.Predicates {
		if about == "" || p.Name == about {
			infos = s.appendFacts(infos, p)
		}
	}
	for _, a := range s.memory.Answers() {
		for _, w := range a.Values {
			f := kb.Fact{Pred: a.Pred, Row: s.memory.Terms.Args(a.Atom), CF: w.CF}
			if a.Pred.Param != nil {
				f.Row = append(f.Row, w.Value)
			}
			if (about == "" || a.Pred.Name == about) && (a.Pred.Param != nil || w.CF > 0) {
				infos = append(infos, FactInfo{Statement: s.spell(f), Answer: a.Number})
			}
		}
	}
	return infos, nil
}

func (s *Session) appendFacts(infos []FactInfo, p *kb.Predicate) []FactInfo {
	facts := s.memory.Facts(p)
	var statements []kb.Stated
	facts.Select(0, nil, func(row int) bool {
		statements = facts.Statements(row, statements[:0])
		for _, stated := range statements {
			infos = append(infos, FactInfo{Statement: s.spell(kb.Fact{Pred: p, Row: facts.Row(row), CF: stated.CF}), Place: stated.Origin.Place()})
		}
		return true
	})
	for _, r := range p.Rules {
		if r.Kind == kb.GeneralFact {
			infos = append(infos, FactInfo{Statement: lang.FormatStatement(r.Source), Place: kb.ShortPlace(r.Pos)})
		}
	}
	return infos
}

// Rules lists the rules and tables: all of them, or those that mention a name, as a relation, a parameter or a value.
func (s *Session) Rules(about string) ([]RuleInfo, error) {
	about = typedName(about)
	infos := []RuleInfo{}
	for rules := s.memory.Base.Rules; len(rules) > 0; {
		statement := s.siblings(rules[0])
		rules = rules[len(statement):]
		written := statement[0].Kind == kb.Written || statement[0].Kind == kb.TableRow
		if written && (about == "" || slices.ContainsFunc(statement, func(r *kb.Rule) bool { return s.mentions(r, about) })) {
			infos = append(infos, s.ruleInfo(statement))
		}
	}
	if names := s.Names(); len(infos) == 0 && about != "" && len(s.memory.Base.Named(about)) == 0 && !slices.Contains(names.Values, about) {
		return nil, notFound("relation, parameter or value", about, append(names.Predicates, names.Values...))
	}
	return infos, nil
}

func (s *Session) mentions(r *kb.Rule, name string) bool {
	terms, word := s.memory.Terms, s.memory.Terms.Name(name)
	in := func(p *kb.Predicate, atom, value term.Value) bool {
		return p.Name == name || value == word || slices.Contains(terms.Args(atom), word)
	}
	found := in(r.Pred, r.Head, r.Value)
	r.Body.Walk(func(c *kb.Cond) { found = found || c.Kind == kb.Atom && !c.Hidden && in(c.Pred, c.Atom, c.Value) })
	return found
}

// Rule returns the rule with a name, or the table for the parameter with that name.
func (s *Session) Rule(name string) (RuleInfo, error) {
	name = typedName(name)
	for _, r := range s.memory.Base.Rules {
		if name != "" && ruleName(r) == name {
			return s.ruleInfo(s.siblings(r)), nil
		}
	}
	return RuleInfo{}, notFound("rule", name, s.Names().Rules)
}

// siblings returns the compiled rules that come from the same statement as r.
func (s *Session) siblings(r *kb.Rule) []*kb.Rule {
	all := s.memory.Base.Rules
	first, end := r.ID, r.ID+1
	for first > 0 && all[first-1].Source == r.Source && all[first-1].Kind == r.Kind {
		first--
	}
	for end < len(all) && all[end].Source == r.Source && all[end].Kind == r.Kind {
		end++
	}
	return all[first:end]
}

func (s *Session) ruleInfo(rules []*kb.Rule) RuleInfo {
	r := rules[0]
	return RuleInfo{
		Name: ruleName(r), Place: kb.ShortPlace(r.Source.Start()), Source: lang.FormatStatement(r.Source),
		English: explain.Words{Memory: s.memory}.English(rules),
	}
}
