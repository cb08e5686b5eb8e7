package join

import (
	"example.com/forwhy/kb/relation"
	"example.com/forwhy/lang/term"
)

// Nearly all the time of a large derivation goes into plain relations of two columns. This file has their short cuts.

// A pairOutput adds two registers to a plain relation.
type pairOutput struct {
	m     *Machine
	into  *Relation
	x, y  int
	after int // the number of the step before it
}

func (o *pairOutput) part(x term.Value) *Part {
	if o.m.Parts > 1 {
		return o.into.Parts[o.m.Part]
	}
	return o.into.Parts[PartOf(x, len(o.into.Parts))]
}

func (o *pairOutput) add(f *frame) bool {
	o.part(f.r[o.x]).AddPair(f.r[o.x], f.r[o.y])
	return true
}

// canList reports whether the scan can read a part by its lists, and not row by row.
func (s *scan) canList(p *Part) bool {
	if !s.bulk || s.Window == Before || !p.AllLive() {
		return false
	}
	own, _ := s.ownLists(p)
	return s.columns != 0 || own != nil
}

func (s *scan) ownLists(p *Part) (lists *relation.Lists, short bool) {
	if s.Window != All || s.recursive || p.Frontier < p.End() || s.columns.Has(1) {
		return nil, false
	}
	return p.OwnLists()
}

// lists returns the lists of a part. They may show more than the stable rows, which only repeats some conclusions.
func (s *scan) lists(p *Part) *relation.Lists {
	if own, short := s.ownLists(p); short || s.columns == 0 {
		return own
	}
	column := 0
	if s.columns.Has(1) {
		column = 1
	}
	if s.Window != Recent {
		return p.Lists(column, p.Frontier)
	}
	if p.recentLists[column] == nil {
		p.recentLists[column] = relation.NewLists(&p.Rows, column, p.Stable, p.Frontier)
	}
	return p.recentLists[column]
}

// pour goes on with each of some values in a register. If that only makes the head's second column, they are added at once.
func (s *scan) pour(f *frame, register int, values []term.Value) bool {
	if s.m.Budget.Count(len(values)); s.output != nil && len(values) > 0 {
		x := f.r[s.output.x]
		for into, i := s.output.part(x).Table, 0; i < len(values); i++ {
			into.AddPair(x, values[i])
		}
		return s.m.Budget.Tick()
	}
	for _, f.r[register] = range values {
		if !s.next(f) {
			return false
		}
	}
	return s.m.Budget.Tick()
}

// probeLists is probe for a scan with a register as its key.
func (s *scan) probeLists(f *frame) bool {
	if s.way != byLists {
		return s.probe(f)
	}
	key, views := f.r[s.loads[0].register], s.views
	if len(views) > 1 && s.columns == 1 {
		views = views[PartOf(key, len(views)):][:1]
	}
	for i := range views {
		if lists := views[i].lists; !lists.Lacks(key) && !s.pourList(f, lists, key) {
			return false
		}
	}
	return true
}

func (s *scan) pourList(f *frame, lists *relation.Lists, key term.Value) bool {
	var buffer [16]term.Value
	return s.pour(f, s.moves[0].register, lists.Of(key, buffer[:]))
}

// sweepLists is sweep by runs with the same first column, so that what is concluded of it is added in one go.
func (s *scan) sweepLists(f *frame, v *view) bool {
	return v.lists.Each(func(first term.Value, seconds []term.Value) bool {
		f.r[s.moves[0].register] = first
		return s.pour(f, s.moves[1].register, seconds)
	})
}

// count is probe for a scan whose rows are only counted.
func (s *scan) count(f *frame) bool {
	key := f.r[s.loads[0].register]
	*s.counter += int64(s.views[PartOf(key, len(s.views))].table.CountOf(key))
	return s.m.Budget.Tick()
}
