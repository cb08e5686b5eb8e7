package forwhy

import (
	"slices"

	"example.com/forwhy/kb"
	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

// amendments are what a session has been told and has retracted.
type amendments struct {
	told      []lang.Statement // all but ground facts
	withdrawn []string         // statements of the files, as formatted
	edits     []edit
	expected  []*lang.Assertion // facts that are about to be told
}

// An edit tells or retracts ground facts. It is kept as written, since a later declaration can change what it means.
type edit struct {
	statement *lang.Assertion
	retract   bool
	anySign   bool         // it retracts what speaks against the fact too
	row       []term.Value // of its first fact, with the instance that was then the only one
}

func (a amendments) clone() amendments {
	return amendments{slices.Clip(a.told), slices.Clip(a.withdrawn), slices.Clip(a.edits), nil}
}

// apply returns the statements of the files without those withdrawn, and with those told.
func (a *amendments) apply(statements []lang.Statement) []lang.Statement {
	if len(a.withdrawn) > 0 {
		statements = slices.DeleteFunc(statements, func(s lang.Statement) bool {
			return !isGroundFact(s) && slices.Contains(a.withdrawn, lang.FormatStatement(s))
		})
	}
	return append(statements, a.told...)
}

func (a *amendments) toldFacts() []*lang.Assertion {
	told := slices.Clone(a.expected)
	for _, e := range a.edits {
		if !e.retract {
			told = append(told, e.statement)
		}
	}
	return told
}

// isGroundFact reports whether a statement can be told without compiling the rules again.
func isGroundFact(s lang.Statement) bool {
	fact, ground := s.(*lang.Assertion)
	if ground {
		lang.Inspect(fact.Expr, func(e lang.Expr) bool {
			_, variable := e.(*lang.Variable)
			ground = ground && !variable
			return ground
		})
	}
	return ground
}

// replay makes the edit in a new Memory.
func (e edit) replay(m *kb.Memory) {
	facts, _, _ := m.ReadFacts(e.statement.Claim) // a told fact was checked with the new knowledge; a retraction may simply fit nothing
	for _, f := range facts {
		for i, v := range f.Row {
			if v == term.Sole && len(e.row) == len(f.Row) {
				f.Row[i] = e.row[i]
			}
		}
		e.apply(m, f)
	}
}

// apply makes the edit for one of its facts, and returns the facts that it added or removed.
func (e edit) apply(m *kb.Memory, f kb.Fact) []kb.Fact {
	switch {
	case !e.retract && m.Tell(f):
		return []kb.Fact{f}
	case !e.retract || f.Pred == nil:
		return nil
	}
	return m.Retract(f, func(s kb.Stated) bool {
		if e.statement.CF != nil {
			return s.CF == f.CF
		}
		return e.anySign || (s.CF < 0) == (f.CF < 0)
	})
}
