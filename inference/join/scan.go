package join

import (
	"slices"

	"example.com/forwhy/kb"
	"example.com/forwhy/kb/relation"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

// A scan solves an atom by the rows of a relation: all of them, those in a chain of an index, or the one that is its key.
type scan struct {
	Source
	m     *Machine
	views []view

	columns relation.Columns // those that the key gives
	key     []term.Value
	loads   []load
	moves   []move
	checks  []check

	recursive bool // its relation may grow while it runs
	graded    bool
	once      bool // nothing reads what it binds, so one row is as good as all
	divided   bool // each machine scans only its own part
	next      step

	bulk    bool // it is simple, of a plain relation of two columns, and in a Bulk job
	way     way
	simple  bool        // it only copies columns to registers, and has at most a register as its key
	counter *int64      // if set, all that is wanted of the rows with the first column given is that they be counted here
	output  *pairOutput // if set, it is the last step, and the column that it reads is the second of the head
}

// A way is how a run reads a scan's rows.
type way uint8

const (
	byRows way = iota
	byLists
	byCount
)

// A view is a part as one run sees it.
type view struct {
	rows     relation.Rows
	table    *relation.Table
	index    *relation.Index
	lists    *relation.Lists
	grades   []float64
	from, to int
	whole    bool // it is all of the table
}

type load struct {
	column int
	operand
}

type move struct{ column, register int }

type check struct {
	column int
	match  matcher
}

// scan compiles the reading of a source. A driver's rows are few or all wanted, so it uses no index.
func (c *compiler) scan(args []term.Value, source Source, drives bool, next func() step) step {
	s := &scan{Source: source, m: c.Machine, key: scratch(len(args)), graded: source.Relation.Graded && source.Window != Listed}
	s.recursive = source.Relation == c.into
	s.once = !c.counting && !s.graded && !drives
	for column, arg := range args {
		if !drives && column < relation.MaxColumns && c.isBound(arg) {
			s.columns, s.loads = s.columns.With(column), append(s.loads, load{column, c.operand(arg)})
		}
	}
	for _, arg := range args {
		c.terms.EachVariable(arg, func(slot int) { s.once = s.once && (c.bound[slot] || c.rule.Vars[slot] == kb.Var{Name: "_"}) })
	}
	s.moves, s.checks = c.unpack(args, func(column int) bool { return !s.columns.Has(column) })
	if len(c.scans) == 0 && c.steps <= 1 && s.columns == 0 && len(args) > 0 && args[0].IsVariable() && args[0].Slot() == c.divider && len(source.Relation.Parts) > 1 {
		s.divided, c.divider = true, -1
	}
	c.scans = append(c.scans, s)
	steps := c.steps
	s.next = next()
	s.simple = len(s.loads) <= 1 && len(s.checks) == 0 && !s.graded && !s.once && len(s.moves) > 0 &&
		!slices.ContainsFunc(s.loads, func(l load) bool { return !l.isRegister() })
	s.bulk = c.bulk && s.simple && len(args) == 2 && !s.Relation.Graded
	if out := c.output; s.bulk && out != nil && out.after == steps && out.y == s.moves[len(s.moves)-1].register && out.x != out.y {
		s.output = out
	}
	switch {
	case len(args) > 0 && s.columns.Count() == len(args):
		return s.find
	case s.columns != 0 && s.bulk:
		return s.probeLists
	case s.columns != 0:
		return s.probe
	}
	return s.sweep
}

// Width is the number of rows that the program's first scan goes through, or could.
func (p *Program) Width() int {
	if len(p.scans) == 0 {
		return 0
	}
	if p.scans[0].Window == Recent {
		return p.scans[0].Relation.Recent()
	}
	return p.scans[0].Relation.Len()
}

// Finds reports whether the program looks up whole rows of a relation, which cannot be done while another machine adds to it.
func (p *Program) Finds(r *Relation) bool {
	for _, s := range p.scans {
		if s.Relation == r && s.columns.Count() == len(s.key) {
			return true
		}
	}
	return false
}

// prime readies every step-th part, from the first given.
func (s *scan) prime(shared bool, first, step int) {
	if len(s.views) != len(s.Relation.Parts) {
		s.views = make([]view, len(s.Relation.Parts))
	}
	every := func(fits func(*Part) bool) bool {
		return !slices.ContainsFunc(s.Relation.Parts, func(p *Part) bool { return !fits(p) })
	}
	switch s.way = byRows; {
	case s.counter != nil && s.Window == All && every(func(p *Part) bool { return p.AllLive() }):
		s.way = byCount
	case every(s.canList):
		s.way = byLists
	}
	for i := first; i < len(s.views); i += step {
		p, v := s.Relation.Parts[i], &s.views[i]
		v.table, v.rows, v.grades, v.from, v.to = p.Table, p.Rows, p.Grades, 0, p.Frontier
		switch s.Window {
		case Stable:
			v.to = p.Stable
		case Recent:
			v.from = p.Stable
		case Before:
			v.table, v.grades, v.to = p.before.table, p.before.grades, p.before.rows.End()
			v.rows = v.table.LiveAsIn(&p.before.rows)
		}
		if shared {
			v.rows = v.rows.Snapshot()
		}
		v.whole = s.Window != Before && v.from == 0 && v.to == v.table.End() && !s.graded && !s.recursive
		switch {
		case s.way == byLists:
			v.lists = s.lists(p)
		case s.columns == 0 || s.way == byCount:
		case s.columns.Count() == len(s.key) && !v.whole:
			v.table.Number()
		case s.columns.Count() == len(s.key):
		case s.Window == Recent:
			v.index = p.indexOfRecent(s.columns)
		default:
			v.index = v.table.Index(s.columns)
		}
	}
}

func (s *scan) loadKey(f *frame) {
	for i := range s.loads {
		s.key[s.loads[i].column] = s.loads[i].get(f)
	}
}

// visit goes on with one row, if it fits. It reports whether the scan should go on, and if not, whether the search should.
func (s *scan) visit(f *frame, v *view, id int) (more, ok bool) {
	if !v.rows.Live(id) {
		return true, true
	}
	row := v.rows.Row(id)
	for _, m := range s.moves {
		f.r[m.register] = row[m.column]
	}
	for _, c := range s.checks {
		if !c.match(f, row[c.column]) {
			return true, true
		}
	}
	if !s.m.Budget.Tick() {
		return false, false
	}
	if s.graded {
		ok = s.proceed(f, v.grades[id])
	} else {
		ok = s.next(f)
	}
	return ok && !s.once, ok
}

func (s *scan) proceed(f *frame, grade float64) bool {
	return !certainty.Holds(grade) || weakened(f, grade, s.next)
}

// weakened goes on with one more condition's certainty taken into account.
func weakened(f *frame, grade float64, next step) bool {
	was := f.grade
	if grade < was {
		f.grade = grade
	}
	ok := next(f)
	f.grade = was
	return ok
}

func (s *scan) sweep(f *frame) bool {
	views := s.views
	if s.divided && s.m.Parts > 1 {
		views = views[s.m.Part : s.m.Part+1]
	}
	for i := range views {
		v := &views[i]
		if s.way == byLists && !s.sweepLists(f, v) {
			return false
		}
		for id := v.from; id < v.to && s.way == byRows; id++ {
			if more, ok := s.visit(f, v, id); !more {
				return ok
			}
		}
	}
	return true
}

func (s *scan) probe(f *frame) bool {
	if s.way == byCount {
		return s.count(f)
	}
	views := s.views
	if s.loadKey(f); len(views) > 1 && s.columns.Has(0) {
		views = views[PartOf(s.key[0], len(views)):][:1]
	}
	for i := range views {
		if i > 0 {
			s.loadKey(f) // a recursive call may have used this scan meanwhile
		}
		v := &views[i]
		for id, last := v.index.Chain(&v.rows, s.key); uint(id) < uint(v.to); id = v.index.Next(id, last) {
			if more, ok := s.visit(f, v, id); !more {
				return ok
			}
		}
	}
	return true
}

func (s *scan) find(f *frame) bool {
	s.loadKey(f)
	v := &s.views[0]
	if len(s.views) > 1 {
		v = &s.views[PartOf(s.key[0], len(s.views))]
	}
	if v.whole {
		return !v.table.Has(s.key) || s.next(f)
	}
	id, found := v.table.Find(s.key)
	found = found && id >= v.from
	switch {
	case found && id < v.to && s.graded:
		return s.proceed(f, v.grades[id])
	case found && id < v.to:
		return s.next(f)
	case s.Window == Before && s.Relation.gone != nil:
		return s.proceed(f, s.Relation.gone.Grade(s.key))
	}
	return true
}
