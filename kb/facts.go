package kb

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sort"

	"example.com/forwhy/kb/relation"
	"example.com/forwhy/lang"
)

// An Origin is where a fact was stated.
type Origin struct {
	Pos lang.Pos
}

// Place is the file, without its folder, and the line.
func (o Origin) Place() string {
	return fmt.Sprintf("%s:%d", filepath.Base(o.Pos.Source.Name), o.Pos.Line())
}

// A Stated is one statement of a row: its certainty and where it was made.
type Stated struct {
	CF     float64
	Origin Origin
}

// Facts are the stated rows of one predicate. They hold no variables.
type Facts struct {
	*relation.Table

	offsets []uint32 // by row: where in its source it stands
	runs    []run
	weighed map[int][]Stated // the rows with anything but a single cf of 1
}

// A run is a stretch of rows from one source.
type run struct {
	first  int
	source *lang.Source
}

func newFacts(p *Predicate) *Facts { return &Facts{Table: relation.New(p.Columns())} }

func (f *Facts) clone() *Facts {
	return &Facts{f.Clone(), slices.Clone(f.offsets), slices.Clone(f.runs), maps.Clone(f.weighed)}
}

// Statements appends to into the statements of a row, one for each different cf.
func (f *Facts) Statements(row int, into []Stated) []Stated {
	if all, ok := f.weighed[row]; ok {
		return append(into, all...)
	}
	r := f.runs[sort.Search(len(f.runs), func(i int) bool { return f.runs[i].first > row })-1]
	return append(into, Stated{1, Origin{Pos: lang.Pos{Source: r.source, Offset: int(f.offsets[row])}}})
}

// add stores a fact, and reports its row and whether anything changed.
func (f *Facts) add(fact Fact) (row int, changed bool) {
	row, added := f.Insert(fact.Row)
	var earlier []Stated
	if added {
		pos := fact.Origin.Pos
		f.offsets = append(f.offsets, uint32(pos.Offset))
		if len(f.runs) == 0 || f.runs[len(f.runs)-1].source != pos.Source {
			f.runs = append(f.runs, run{row, pos.Source})
		}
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
