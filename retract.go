package forwhy

import (
	"context"
	"slices"
	"strings"

	"example.com/forwhy/kb"
	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

// Retract removes statements, whether they were told or loaded: the facts that
// fit a pattern such as parent(Tom, _), all that is said of a parameter, a rule
// by its name, or any other statement by its text. Conclusions go with them.
func (s *Session) Retract(ctx context.Context, text string) (*Update, error) {
	if name, ok := strings.CutPrefix(strings.TrimSpace(text), "rule "); ok && s.ruleNamed(name) != nil {
		text = lang.FormatStatement(s.ruleNamed(name))
	} else if r := s.ruleNamed(text); r != nil && s.memory.Base.Lookup(r.Name.Text, 0) == nil {
		text = lang.FormatStatement(r)
	}
	statements, err := parseStatements(text)
	if err != nil {
		return nil, err
	}
	u, err := s.amend(ctx, statements, func(u *Update) error { return s.retract(statements, u) })
	if err != nil {
		return nil, err
	}
	if len(u.Removed) == 0 {
		u.Note = s.whyNotStated(ctx, statements[0])
	}
	return u, nil
}

func (s *Session) ruleNamed(name string) *lang.Rule {
	name = strings.TrimSuffix(strings.TrimSpace(name), ".")
	for _, compiled := range s.memory.Base.Rules {
		if r, ok := compiled.Source.(*lang.Rule); ok && r.Name != nil && (r.Name.Text == name || lang.Quote(r.Name.Text) == name) {
			return r
		}
	}
	return nil
}

// findStatement returns the statement, other than a ground fact, that is formatted as text.
func (s *Session) findStatement(like lang.Statement, text string) lang.Statement {
	wanted, isRule := like.(*lang.Rule)
	for _, statement := range s.known.statements {
		r, ok := statement.(*lang.Rule)
		if ok != isRule || ok && firstName(r.Conclusions[0].Expr) != firstName(wanted.Conclusions[0].Expr) || isGroundFact(statement) {
			continue
		}
		if lang.FormatStatement(statement) == text {
			return statement
		}
	}
	return nil
}

// firstName is the name that a fact or a conclusion is about.
func firstName(claim lang.Expr) string {
	name := ""
	lang.Inspect(claim, func(e lang.Expr) bool {
		if call, ok := e.(*lang.Call); ok && name == "" {
			name = call.Text
		} else if bare, ok := e.(*lang.Name); ok && name == "" {
			name = bare.Text
		}
		return name == ""
	})
	return name
}

func (s *Session) retract(statements []lang.Statement, u *Update) error {
	amended := s.amended.clone()
	var patterns []edit
	for _, statement := range statements {
		var found lang.Statement
		if !isGroundFact(statement) {
			found = s.findStatement(statement, lang.FormatStatement(statement))
		}
		if fact, ok := statement.(*lang.Assertion); ok && found == nil {
			patterns = append(patterns, s.retraction(fact))
			if _, err := s.readFacts(patterns[len(patterns)-1].statement); err != nil {
				return err
			}
		}
		if found == nil {
			continue
		}
		u.Removed = append(u.Removed, lang.FormatStatement(found))
		if i := slices.Index(amended.told, found); i >= 0 {
			amended.told = slices.Delete(slices.Clone(amended.told), i, i+1)
		} else {
			amended.withdrawn = append(amended.withdrawn, lang.FormatStatement(found))
		}
	}
	if len(u.Removed) > 0 {
		var err error
		if u.Warnings, err = s.rebuild(s.known.library.with(nil), amended); err != nil {
			return err
		}
	}
	for _, e := range patterns {
		u.Removed = append(u.Removed, s.retractFacts(e)...)
	}
	return nil
}

// retraction makes the edit that retracts a fact. A parameter by itself stands for all that is said of it.
func (s *Session) retraction(fact *lang.Assertion) edit {
	name := ""
	switch e := fact.Expr.(type) {
	case *lang.Name:
		name = e.Text
	case *lang.Call:
		name = e.Text
	}
	p := s.memory.Base.Parameter(name)
	if p == nil || fact.CF != nil {
		return edit{statement: fact, retract: true}
	}
	whole := *fact
	whole.Expr = &lang.Binary{OpPos: fact.Start(), Op: lang.Equal, X: fact.Expr, Y: &lang.Variable{Pos: fact.Start()}}
	return edit{statement: &whole, retract: true, anySign: true}
}

func (s *Session) retractFacts(e edit) []string {
	facts, _ := s.readFacts(e.statement) // it has been read once already
	removed := s.edit(e, facts)
	for _, f := range facts {
		if f.Pred == nil || f.Pred.Param == nil {
			continue
		}
		atom, value := f.Atom(s.memory.Terms)
		a := s.memory.AnswerTo(atom)
		if a != nil && (!value.IsGround() || slices.ContainsFunc(a.Values, func(w kb.Weighted) bool {
			return w.Value == value && (w.CF < 0) == (f.CF < 0)
		})) {
			removed = append(removed, "# the answer about "+s.memory.Terms.Format(atom))
			s.giveWay(f)
		}
	}
	return removed
}

func (s *Session) whyNotStated(ctx context.Context, statement lang.Statement) string {
	if fact, ok := statement.(*lang.Assertion); ok {
		facts, _ := s.readFacts(fact) // a bare parameter is not a fact, and gets the plain note
		if len(facts) > 0 && facts[0].Pred != nil && len(facts[0].Pred.Rules) > 0 && !slices.Contains(facts[0].Row, term.Nil) {
			if r, err := s.Ask(ctx, lang.FormatExpr(fact.Expr)); err == nil && r.Len() > 0 {
				return "that is not stated but concluded; ask how, and retract what it rests on"
			}
		}
	}
	return "nothing like that is stated"
}
