package forwhy

import (
	"context"
	"slices"
	"strconv"

	"example.com/forwhy/kb"
	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

// An Update says what Tell or Retract did.
type Update struct {
	Added   []string `json:"added"`
	Removed []string `json:"removed"`
	// In a session that is watching, Follows are the conclusions that are new or have
	// another certainty, and Lost those that no longer hold. Unlisted says why not, if they are nil.
	Follows  *Conclusions `json:"follows,omitempty"`
	Lost     *Conclusions `json:"lost,omitempty"`
	Unlisted string       `json:"unlisted,omitempty"`
	// Note says why nothing changed, if nothing did.
	Note     string      `json:"note,omitempty"`
	Warnings Diagnostics `json:"-"`
}

func newUpdate() *Update { return &Update{Added: []string{}, Removed: []string{}} }

// Tell adds statements: facts, rules or declarations. The last full stop may be
// left out. A fact about a parameter takes the place of the answer about it.
func (s *Session) Tell(ctx context.Context, text string) (*Update, error) {
	statements, err := parseStatements(text)
	if err != nil {
		return nil, err
	}
	u, err := s.amend(ctx, statements, func(u *Update) error { return s.tell(statements, u) })
	if err != nil {
		return nil, err
	}
	if len(u.Added) == 0 {
		u.Note = "that is stated already"
	}
	return u, nil
}

func parseStatements(text string) ([]lang.Statement, error) {
	source, err := input(text)
	if err != nil {
		return nil, err
	}
	file, problems := lang.ParseStatements(source)
	if len(file.Statements) == 0 && !problems.HasErrors() {
		problems.Errorf(lang.Pos{Source: source}, "syntax", "there is no statement here")
	}
	if problems.HasErrors() {
		return nil, problems
	}
	return file.Statements, nil
}

// tell adds all the statements or none. The rules are compiled again only if
// they must be: for anything but ground facts, or for facts of a new kind.
func (s *Session) tell(statements []lang.Statement, u *Update) error {
	amended, recompile := s.amended.clone(), false
	var facts []*lang.Assertion
	for _, statement := range statements {
		if include, ok := statement.(*lang.Include); ok {
			return Diagnostics{{Pos: include.Start(), Severity: lang.Error, Code: "include", Message: "include belongs in a file; here, use load"}}
		}
		if isGroundFact(statement) {
			fact := statement.(*lang.Assertion)
			_, room, _ := s.memory.ReadFacts(fact.Claim)
			facts, amended.expected, recompile = append(facts, fact), append(amended.expected, fact), recompile || !room
		} else if text := lang.FormatStatement(statement); s.findStatement(statement, text) == nil {
			amended.told, u.Added, recompile = append(amended.told, statement), append(u.Added, text), true
		}
	}
	before := *s
	if recompile {
		var err error
		if u.Warnings, err = s.rebuild(s.known.library.with(nil), amended); err != nil {
			return err
		}
		s.amended.expected = nil
	}
	// Facts about instances can clash with each other, which shows only once they are all in.
	if len(facts) > 1 || len(s.memory.Base.Contexts) > 0 {
		if err := s.fork().tellFacts(facts, newUpdate()); err != nil {
			*s = before
			return err
		}
	}
	if err := s.tellFacts(facts, u); err != nil {
		*s = before
		return err
	}
	return nil
}

func (s *Session) tellFacts(statements []*lang.Assertion, u *Update) error {
	for _, statement := range statements {
		facts, err := s.readFacts(statement)
		if err != nil {
			return err
		}
		for _, f := range facts {
			s.giveWay(f)
		}
		u.Added = append(u.Added, s.edit(edit{statement: statement}, facts)...)
	}
	if problems := s.memory.Census().Problems; problems.HasErrors() {
		return problems
	}
	return nil
}

func (s *Session) readFacts(statement *lang.Assertion) ([]kb.Fact, error) {
	facts, _, problems := s.memory.ReadFacts(statement.Claim)
	if problems.HasErrors() {
		return nil, problems
	}
	for i := range facts {
		var err error
		if facts[i], err = s.memory.Situate(facts[i]); err != nil {
			return nil, err
		}
	}
	return facts, nil
}

// giveWay takes back the answer that a fact is about to replace. Of a list of values, it changes only that value.
func (s *Session) giveWay(f kb.Fact) {
	if f.Pred == nil || f.Pred.Param == nil {
		return
	}
	atom, value := f.Atom(s.memory.Terms)
	switch a := s.memory.AnswerTo(atom); {
	case a == nil:
	case f.Pred.Param.Kind == lang.AnyOf && value.IsGround() && value != term.Nil:
		others := slices.DeleteFunc(slices.Clone(a.Values), func(w kb.Weighted) bool { return w.Value == value })
		s.interview.Change(a.Number, others, a.Unknown)
	default:
		s.interview.Withdraw(atom)
	}
}

// edit makes an edit and keeps it, if it changes anything. It spells the facts that it added or removed.
func (s *Session) edit(e edit, facts []kb.Fact) []string {
	var changed []string
	for _, f := range facts {
		for _, f := range e.apply(s.memory, f) {
			changed = append(changed, s.spell(f))
		}
	}
	if len(changed) > 0 {
		e.row = facts[0].Row
		s.amended.edits = append(s.amended.edits, e)
	}
	return changed
}

// spell writes a fact as a statement.
func (s *Session) spell(f kb.Fact) string {
	terms, words := s.memory.Terms, s.words()
	if f.Pred == nil {
		return "today = " + terms.Format(f.Row[0]) + "."
	}
	f.Row = slices.Clone(f.Row)
	if f.Pred.Context != nil && f.Row[0] == term.Nil {
		f.Row[0], f.CF = term.Variable(0), -1
	}
	for i, v := range f.Row {
		if v == term.Sole {
			f.Row[i] = terms.Name(f.Pred.Param.Args[i].Name)
		}
	}
	atom, value := f.Atom(terms)
	text := words.Claim(f.Pred, atom, value)
	switch {
	case value == term.Nil:
		return "# " + words.Term(atom) + " has no other values"
	case f.CF == -1:
		text = "not " + text
	case f.CF != 1:
		text += " cf " + strconv.FormatFloat(f.CF, 'f', -1, 64)
	}
	return text + "."
}
