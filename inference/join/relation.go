package join

import (
	"example.com/forwhy/kb/relation"
	"example.com/forwhy/lang/term"
)

// A Relation is a set of rows, divided into parts by the first column so that each core can add to one of its own.
type Relation struct {
	Parts  []*Part
	Graded bool

	gone    *Relation // the rows that were deleted since Commit, with their values then
	fanOuts map[relation.Columns]fanOut
}

// A Part is some of a Relation's rows.
//
// A row's life: it is appended beyond Frontier, where no join sees it. Advance
// makes it recent, from Stable to Frontier, for one round. After that it is stable.
type Part struct {
	*relation.Table
	Grades           []float64 // by row, in a graded relation. A row whose value changes is deleted and appended again.
	Stable, Frontier int

	recent      map[relation.Columns]*relation.Index // of this round's recent rows
	recentLists [2]*relation.Lists
	before      image // at the last Commit
}

func (p *Part) indexOfRecent(columns relation.Columns) *relation.Index {
	if p.recent == nil {
		p.recent = map[relation.Columns]*relation.Index{}
	}
	if p.recent[columns] == nil {
		p.recent[columns] = relation.NewIndex(&p.Rows, columns, p.Stable, p.Frontier)
	}
	return p.recent[columns]
}

// Unindexed returns how many rows would have to be indexed before they could be found by some columns.
func (r *Relation) Unindexed(columns relation.Columns) int {
	n := 0
	for _, p := range r.Parts {
		if p.Arity() == 2 && columns.Count() == 1 && !r.Graded {
			n += min(p.Unindexed(columns), p.Unlisted(int(columns)/2))
		} else {
			n += p.Unindexed(columns)
		}
	}
	return n
}

// Recent is the number of recent rows.
func (r *Relation) Recent() int {
	n := 0
	for _, p := range r.Parts {
		n += p.Frontier - p.Stable
	}
	return n
}

// A Window is the rows of a relation that a join sees.
type Window uint8

// The windows.
const (
	All    Window = iota // stable and recent
	Stable               // only the stable
	Recent               // only the recent
	Before               // those at the last Commit
	Listed               // as All, and whatever their values: for driving a join, and not as a condition
)

// A Source is where a scan gets its rows.
type Source struct {
	Relation *Relation
	Window   Window
}

// NewRelation returns an empty relation.
func NewRelation(arity, parts int, graded bool) *Relation {
	r := &Relation{Parts: make([]*Part, parts), Graded: graded}
	for i := range r.Parts {
		r.Parts[i] = &Part{Table: relation.New(arity)}
	}
	return r
}

// Clear removes every row. What the relation was at the last Commit stays visible.
func (r *Relation) Clear() {
	for _, p := range r.Parts {
		if p.End() > 0 {
			p.Table, p.Grades, p.Stable, p.Frontier = relation.New(p.Arity()), nil, 0, 0
		}
	}
}

// PartOf says which of n parts holds the rows with a first column. A term that
// may have been made along the way goes to the first, since its word depends on timing.
func PartOf(first term.Value, n int) int {
	if !first.IsName() && !first.IsDate() {
		if _, small := first.Small(); !small {
			return 0
		}
	}
	return int(uint64(uint32(first)*0x85EBCA6B) * uint64(n) >> 32)
}

// PartFor returns the part that a row belongs in.
func (r *Relation) PartFor(row []term.Value) *Part {
	if len(r.Parts) == 1 {
		return r.Parts[0]
	}
	return r.Parts[PartOf(row[0], len(r.Parts))]
}

// Add inserts a row with its value, unless the row is there, and reports whether it did.
func (r *Relation) Add(row []term.Value, grade float64) bool {
	p := r.PartFor(row)
	added := p.Add(row)
	if added && r.Graded {
		p.Grades = append(p.Grades, grade)
	}
	return added
}

// Grade returns the value of a row, or 0 if it is not there.
func (r *Relation) Grade(row []term.Value) float64 {
	p := r.PartFor(row)
	if !r.Graded && p.Has(row) {
		return 1
	} else if !r.Graded {
		return 0
	}
	if id, found := p.Find(row); found {
		return p.Grades[id]
	}
	return 0
}

// Grade is the value of a row.
func (p *Part) Grade(id int) float64 {
	if p.Grades == nil {
		return 1
	}
	return p.Grades[id]
}

// Len is the number of rows.
func (r *Relation) Len() int {
	n := 0
	for _, p := range r.Parts {
		n += p.Len()
	}
	return n
}

// Each visits every row.
func (r *Relation) Each(visit func(row []term.Value, grade float64)) {
	for _, p := range r.Parts {
		p.EachFrom(0, visit)
	}
}

// EachFrom visits the live rows from a given number on.
func (p *Part) EachFrom(first int, visit func(row []term.Value, grade float64)) {
	for id := first; id < p.End(); id++ {
		if p.Live(id) {
			visit(p.Row(id), p.Grade(id))
		}
	}
}

// Advance starts a round, and returns how many rows are recent in it.
func (r *Relation) Advance() int {
	recent := 0
	for _, p := range r.Parts {
		p.Stable, p.Frontier, p.recent, p.recentLists = p.Frontier, p.End(), nil, [2]*relation.Lists{}
		recent += p.Frontier - p.Stable
	}
	return recent
}

// Settle makes every row stable.
func (r *Relation) Settle() {
	for _, p := range r.Parts {
		p.Stable, p.Frontier = p.End(), p.End()
	}
}

type fanOut struct {
	rows float64
	of   int // the size of the relation when that was estimated
}

// FanOut estimates how many rows agree with a typical one in some columns, from how often rows in a sample agree.
func (r *Relation) FanOut(columns relation.Columns) float64 {
	n := r.Len()
	if columns == 0 || n < 2 {
		return float64(n)
	}
	if known, ok := r.fanOuts[columns]; ok && n < 2*known.of {
		return known.rows
	}
	const sample = 1024
	seen, taken, pairs := map[uint32]int{}, 0, 0
	var key []term.Value
	for _, p := range r.Parts {
		for i := range min(p.End(), sample/len(r.Parts)) {
			key = key[:0]
			for column, v := range p.Row(scatter(i, p.End())) {
				if columns.Has(column) {
					key = append(key, v)
				}
			}
			hash := term.Hash(0, key)
			taken, pairs, seen[hash] = taken+1, pairs+seen[hash], seen[hash]+1
		}
	}
	if r.fanOuts == nil {
		r.fanOuts = map[relation.Columns]fanOut{}
	}
	r.fanOuts[columns] = fanOut{1 + float64(n-1)*2*float64(pairs)/float64(taken*(taken-1)), n}
	return r.fanOuts[columns].rows
}

// scatter is the i-th of a sequence of numbers below n that is the same on every run, and seldom repeats.
func scatter(i, n int) int {
	const prime = 2654435761
	if n <= 1<<16 {
		return i * prime % n
	}
	return int(uint64(term.Hash(1, []term.Value{term.Value(i), term.Value(i)})) % uint64(n))
}
