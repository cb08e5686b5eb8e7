package kb

import (
	"fmt"
	"maps"
	"slices"
	"sort"

	"example.com/forwhy/kb/relation"
	"example.com/forwhy/lang"
)

// An Origin is where a fact was stated.
type Origin struct {
	Pos lang.Pos // of the fact, or of the statement that reads its file
	// Sheet and Line place a row of a CSV file.
	Sheet string
	Line  int
}

// Place is the file, without its folder, and the line.
func (o Origin) Place() string {
	if o.Sheet != "" {
		return fmt.Sprintf("%s:%d", o.Sheet, o.Line)
	}
	return ShortPlace(o.Pos)
}

// mark is the part of an Origin that differs between the facts of one file.
func (o *Origin) mark() *int {
	if o.Sheet != "" {
		return &o.Line
	}
	return &o.Pos.Offset
}

// A Stated is one statement of a row: its certainty and where it was made.
type Stated struct {
	CF     float64
	Origin Origin
}

// Facts are the stated rows of one predicate. They hold no variables.
type Facts struct {
	*relation.Table

	runs    []run
	weighed map[int][]Stated // the rows with anything but a single cf of 1
	letters nameSet          // the names from u to z in CSV files, which may be too many for Base.letters
}

// A run is a stretch of rows from one file.
type run struct {
	first  int
	origin Origin // of its first row
	// marks has each row's mark. It is nil while they count up by one, as the lines of most CSV files do.
	marks []uint32
}

// longestRun keeps one gap in a long file from costing a mark for every row after it.
const longestRun = 1024

func newFacts(p *Predicate) *Facts { return &Facts{Table: relation.New(p.Columns())} }

func (f *Facts) clone() *Facts {
	runs := slices.Clone(f.runs)
	if last := len(runs) - 1; last >= 0 {
		runs[last].marks = slices.Clip(runs[last].marks) // the others never change, so they are shared
	}
	return &Facts{f.Clone(), runs, maps.Clone(f.weighed), slices.Clone(f.letters)}
}

// Statements appends to into the statements of a row, one for each different cf.
func (f *Facts) Statements(row int, into []Stated) []Stated {
	if all, ok := f.weighed[row]; ok {
		return append(into, all...)
	}
	r := f.runs[sort.Search(len(f.runs), func(i int) bool { return f.runs[i].first > row })-1]
	if r.marks == nil {
		*r.origin.mark() += row - r.first
	} else {
		*r.origin.mark() = int(r.marks[row-r.first])
	}
	return append(into, Stated{1, r.origin})
}

// add stores a fact, and reports its row and whether anything changed.
func (f *Facts) add(fact Fact) (row int, changed bool) {
	row, added := f.Insert(fact.Row)
	var earlier []Stated
	if added {
		f.noteOrigin(row, &fact.Origin)
		if fact.CF == 1 {
			return row, true
		}
	} else {
		earlier = f.Statements(row, nil)
	}
	if slices.ContainsFunc(earlier, func(s Stated) bool { return s.CF == fact.CF }) {
		return row, false
	}
	if f.weighed == nil {
		f.weighed = map[int][]Stated{}
	}
	f.weighed[row] = append(earlier, Stated{fact.CF, fact.Origin})
	return row, true
}

// addNew is add for a caller that does not ask what changed, which is quicker for a certain fact.
func (f *Facts) addNew(fact *Fact) {
	if fact.CF != 1 || f.weighed != nil {
		f.add(*fact)
	} else if f.Add(fact.Row) {
		f.noteOrigin(f.End()-1, &fact.Origin)
	}
}

func (f *Facts) noteOrigin(row int, o *Origin) {
	n := len(f.runs) - 1
	if n < 0 || row-f.runs[n].first == longestRun || f.runs[n].origin.Pos.Source != o.Pos.Source || f.runs[n].origin.Sheet != o.Sheet {
		f.runs = append(f.runs, run{first: row, origin: *o})
		return
	}
	r := &f.runs[n]
	if start := *r.origin.mark(); r.marks == nil {
		if *o.mark() == start+row-r.first {
			return
		}
		for i := range row - r.first {
			r.marks = append(r.marks, uint32(start+i))
		}
	}
	r.marks = append(r.marks, uint32(*o.mark()))
}

// end is End, and 0 for no Facts.
func (f *Facts) end() int {
	if f == nil {
		return 0
	}
	return f.End()
}

// equal reports whether two Facts that have lost no row hold the same statements.
func (f *Facts) equal(other *Facts) bool {
	for row := range min(f.end(), other.end()) {
		if !slices.Equal(f.Row(row), other.Row(row)) || !slices.Equal(f.Statements(row, nil), other.Statements(row, nil)) {
			return false
		}
	}
	return f.end() == other.end()
}

// remove takes back the statements of a row that pass a test, and reports whether there were any.
func (f *Facts) remove(row int, drop func(Stated) bool) bool {
	all := f.Statements(row, nil)
	before := len(all)
	switch kept := slices.DeleteFunc(all, drop); len(kept) {
	case before:
		return false
	case 0:
		f.Delete(row)
		delete(f.weighed, row)
	default:
		f.weighed[row] = kept
	}
	return true
}
