package join

import (
	"example.com/forwhy/kb/relation"
	"example.com/forwhy/lang/term"
)

// A Snapshot is a relation as it once was. Rows are only ever appended or marked dead, so it costs next to nothing.
type Snapshot []image

type image struct {
	table  *relation.Table
	rows   relation.Rows
	grades []float64
}

func (p *Part) image() image { return image{p.Table, p.Snapshot(), p.Grades} }

func (m *image) grade(id int) float64 {
	if m.grades == nil {
		return 1
	}
	return m.grades[id]
}

// Snapshot returns the relation as it is now.
func (r *Relation) Snapshot() Snapshot {
	s := make(Snapshot, len(r.Parts))
	for i, p := range r.Parts {
		s[i] = p.image()
	}
	return s
}

// Each visits every row. It may be called while the relation changes.
func (s Snapshot) Each(visit func(row []term.Value, grade float64)) {
	for i := range s {
		for m, id := &s[i], 0; id < m.rows.End(); id++ {
			if m.rows.Live(id) {
				visit(m.rows.Row(id), m.grade(id))
			}
		}
	}
}

// Compare visits each row whose value is different now, with 0 for a row that is not
// there. Where now is the same relation, updated, that takes time only for what has changed.
func (s Snapshot) Compare(now *Relation, visit func(row []term.Value, before, after float64)) {
	continues := len(s) == len(now.Parts)
	for i := range s {
		continues = continues && now.Parts[i].Continues(s[i].table)
	}
	was := NewRelation(now.Parts[0].Arity(), 1, true)
	look := func(row []term.Value, before float64) {
		if after := now.Grade(row); after != before {
			visit(row, before, after)
		}
		was.Add(row, before)
	}
	if !continues {
		s.Each(look)
	}
	for i, p := range now.Parts {
		first := 0
		if continues {
			m := &s[i]
			first = m.rows.End()
			p.EachDeleted(&m.rows, func(id int) { look(m.rows.Row(id), m.grade(id)) })
		}
		p.EachFrom(first, func(row []term.Value, after float64) {
			if _, seen := was.Parts[0].Find(row); !seen && after != 0 {
				visit(row, 0, after)
			}
		})
	}
}

// Commit makes the relation as it is now the one that the window Before shows.
func (r *Relation) Commit() {
	for _, p := range r.Parts {
		p.before = p.image()
	}
	r.gone = nil
}

// Committed returns the relation as it was at the last Commit.
func (r *Relation) Committed() Snapshot {
	s := make(Snapshot, len(r.Parts))
	for i, p := range r.Parts {
		s[i] = p.before
	}
	return s
}

// NoteDeleted lets the window Before find the rows that have been deleted since Commit.
func (r *Relation) NoteDeleted() {
	for _, p := range r.Parts {
		p.before.table.EachDeleted(&p.before.rows, func(id int) {
			if r.gone == nil {
				r.gone = NewRelation(p.Arity(), 1, true)
			}
			r.gone.Add(p.before.rows.Row(id), p.before.grade(id))
		})
	}
}
