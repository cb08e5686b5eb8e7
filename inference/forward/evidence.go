package forward

import (
	"slices"

	"example.com/forwhy/inference/join"
	"example.com/forwhy/kb"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

// A Clash is the error of deriving a row both for certain and for certain not.
type Clash struct {
	Pred *kb.Predicate
	Row  []term.Value
}

func (c *Clash) Error() string { return "contradiction about " + c.Pred.Name }

// A tally is the evidence for one new row of a graded relation, from its facts and the rules outside its recursion.
type tally struct {
	pro, con float64
	// A rule counts once, by its best instance, so its contribution is held back until the next rule starts.
	best float64
	rule *kb.Rule
}

func (t *tally) add(cf float64) {
	if cf > 0 {
		t.pro = certainty.Combine(t.pro, cf)
	} else {
		t.con = certainty.Combine(t.con, cf)
	}
}

func (t *tally) flush() {
	if t.rule != nil {
		t.add(t.best * t.rule.CF)
		t.rule = nil
	}
}

// tally returns the tally of a row, which is new or has been since the part's Frontier.
func (s *stored) tally(row []term.Value) *tally {
	i := 0
	if len(s.Parts) > 1 {
		i = join.PartOf(row[0], len(s.Parts))
	}
	id, added := s.Parts[i].Insert(row)
	if added {
		s.tallies[i] = append(s.tallies[i], tally{})
	}
	return &s.tallies[i][id-s.Parts[i].Frontier]
}

// state enters a stated fact. It always reports true.
func (s *stored) state(facts *kb.Facts, id int) bool {
	if !s.Graded {
		s.Add(facts.Row(id), 1)
		return true
	}
	t := s.tally(facts.Row(id))
	for _, stated := range facts.Statements(id, make([]kb.Stated, 0, 2)) {
		t.add(stated.CF)
	}
	return true
}

// total gives the new rows of a graded relation their values.
func (s *stored) total() error {
	for i, tallies := range s.tallies {
		part := s.Parts[i]
		for j := range tallies {
			t := &tallies[j]
			if t.flush(); t.pro == 1 && t.con == -1 {
				return &Clash{s.pred, part.Row(part.Frontier + j)}
			}
			part.Grades = append(part.Grades, certainty.Combine(t.pro, t.con))
		}
		s.tallies[i] = nil
	}
	return nil
}

// sink says what becomes of the conclusions of r.
func (s *stored) sink(r *kb.Rule) func(*join.Machine) func([]term.Value, float64) bool {
	if !s.Graded {
		return nil
	}
	return func(m *join.Machine) func([]term.Value, float64) bool {
		if r.Recursive {
			return func(row []term.Value, premise float64) bool { return s.raise(m, row, premise*r.CF) }
		}
		return func(row []term.Value, premise float64) bool {
			t := s.tally(row)
			if t.rule != r {
				t.flush()
				t.rule, t.best = r, 0
			}
			better := premise > t.best
			t.best = max(t.best, premise)
			return better
		}
	}
}

// raise lifts a row to the contribution of a recursive rule, and so makes it recent again.
func (s *stored) raise(m *join.Machine, row []term.Value, contribution float64) bool {
	part := s.PartFor(row)
	if id, found := part.Find(row); found {
		if part.Grades[id] == -1 && contribution == 1 {
			m.Err = &Clash{s.pred, slices.Clone(row)}
		}
		if part.Grades[id] == -1 || part.Grades[id] >= contribution {
			return false
		}
		part.Delete(id)
	}
	return s.Add(row, contribution)
}
