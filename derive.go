package forwhy

import (
	"context"
	"encoding/json"
	"iter"
	"slices"
	"strconv"
	"sync"

	"example.com/forwhy/explain"
	"example.com/forwhy/inference/forward"
	"example.com/forwhy/inference/join"
	"example.com/forwhy/kb"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

// A Conclusion is a fact that rules give.
type Conclusion struct {
	// Fact is spelled as in a rule file, with not before it if the evidence is against it.
	Fact string `json:"fact"`
	// CF is always positive.
	CF float64 `json:"cf"`
}

// String spells the conclusion as a statement.
func (c Conclusion) String() string {
	if c.CF == 1 {
		return c.Fact + "."
	}
	return c.Fact + " cf " + strconv.FormatFloat(c.CF, 'f', -1, 64) + "."
}

// Conclusions are a list of them, relation by relation, which is sorted and spelled only when it is read.
type Conclusions struct {
	terms     *term.Table
	relations []concluded
	count     int
}

type concluded struct {
	pred *kb.Predicate
	rows func() *rowList
}

// gather adds those rows of a predicate that each visits.
func (c *Conclusions) gather(p *kb.Predicate, count int, each func(visit func(row []term.Value, cf float64))) {
	if c.count += count; count > 0 {
		c.relations = append(c.relations, concluded{p, sync.OnceValue(func() *rowList {
			rows := &rowList{width: p.Columns()}
			each(rows.add)
			rows.sort(c.terms)
			return rows
		})})
	}
}

// Len is the number of conclusions.
func (c *Conclusions) Len() int { return c.count }

// All goes through the conclusions, in an order that is the same on every run.
func (c *Conclusions) All() iter.Seq[Conclusion] {
	return func(yield func(Conclusion) bool) {
		for _, r := range c.relations {
			for rows, i := r.rows(), 0; i < rows.count; i++ {
				row, cf := rows.at(i)
				fact := explain.Spell(c.terms, r.pred, row)
				if cf < 0 {
					fact, cf = "not "+fact, -cf
				}
				if !yield(Conclusion{fact, cf}) {
					return
				}
			}
		}
	}
}

// MarshalJSON writes a list of {"fact": "p(a)", "cf": 1}.
func (c *Conclusions) MarshalJSON() ([]byte, error) {
	return json.Marshal(slices.AppendSeq(make([]Conclusion, 0, c.count), c.All()))
}

// A Derivation is all that follows from the stated facts.
type Derivation struct {
	// Derived are the conclusions that hold or are false, and that are not simply stated.
	Derived *Conclusions `json:"derived"`
	// LeftOut cites the rules that cannot run until a query binds their variables.
	LeftOut []string `json:"left_out"`
}

// Derive chains forward until nothing more follows. What it derives is kept,
// and brought up to date after Tell and Retract at a cost that follows the change.
func (s *Session) Derive(ctx context.Context) (*Derivation, error) {
	if _, err := s.begin(ctx); err != nil {
		return nil, err
	}
	defer s.traceForward()()
	s.forward.Direction = forward.Forward
	for _, p := range s.memory.Base.Predicates {
		// Facts can contradict each other with no rule's help, and that must not depend on whether a rule reads them.
		if p.Graded && p.Context == nil && len(p.Rules) == 0 && s.memory.Facts(p).Len() > 0 {
			if _, _, err := s.forward.Relation(p); err != nil {
				return nil, s.report(err)
			}
		}
	}
	d := &Derivation{Derived: &Conclusions{}, LeftOut: []string{}}
	for _, p := range s.concluded(func(*kb.Predicate) bool { return true }) {
		rows, leftOut, err := s.forward.Relation(p)
		if err != nil {
			return nil, s.report(err)
		}
		s.gatherNew(d.Derived, p, rows)
		for _, r := range leftOut {
			d.LeftOut = append(d.LeftOut, r.Citation())
		}
	}
	d.Derived.terms, d.LeftOut = s.memory.Terms.View(), slices.Compact(d.LeftOut)
	if s.watching {
		return d, s.forward.Prepare()
	}
	return d, nil
}

// concluded lists those predicates with rules that pass a test, in the order of their first rules.
func (s *Session) concluded(keep func(*kb.Predicate) bool) []*kb.Predicate {
	var preds []*kb.Predicate
	for _, r := range s.memory.Base.Rules {
		if r == r.Pred.Rules[0] && !r.Pred.Hidden && keep(r.Pred) {
			preds = append(preds, r.Pred)
		}
	}
	return preds
}

func isSettled(cf float64) bool { return certainty.Holds(cf) || certainty.False(cf) }

// isStated reports whether a row has just the value that is stated or answered for it.
func (s *Session) isStated(p *kb.Predicate, row []term.Value, cf float64) bool {
	stated := 0.0
	if facts := s.memory.Facts(p); p.Param != nil {
		atom, value := kb.Fact{Pred: p, Row: row}.Atom(s.memory.Terms)
		for _, g := range s.memory.Given(p, atom).Values {
			if g.Value == value {
				stated = certainty.Combine(stated, g.CF)
			}
		}
	} else if facts.Len() == 0 {
		return false
	} else if id, found := facts.Find(row); found {
		for _, statement := range facts.Statements(id, nil) {
			stated = certainty.Combine(stated, statement.CF)
		}
	}
	return certainty.Same(stated, cf)
}

func (s *Session) gatherNew(into *Conclusions, p *kb.Predicate, rows *join.Relation) {
	if !rows.Graded && s.memory.Facts(p).Len() == 0 {
		into.gather(p, rows.Len(), rows.Snapshot().Each)
		return
	}
	fresh := &rowList{width: p.Columns()}
	rows.Each(func(row []term.Value, cf float64) {
		if isSettled(cf) && !s.isStated(p, row, cf) {
			fresh.add(row, cf)
		}
	})
	into.gather(p, fresh.count, fresh.each)
}
