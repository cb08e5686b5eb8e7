package relation

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/forwhy/lang/term"
)

// A twin is a Table together with a map of its live rows.
type twin struct {
	*Table
	ids map[[3]term.Value]int
}

func (w twin) check(t *testing.T, columns Columns, key [3]term.Value) {
	t.Helper()
	var got, want []int
	w.Select(columns, key[:w.Arity()], func(id int) bool { got = append(got, id); return true })
	for row, id := range w.ids {
		fits := true
		for i := range w.Arity() {
			fits = fits && (!columns.Has(i) || row[i] == key[i])
		}
		if !slices.Equal(w.Row(id), row[:w.Arity()]) {
			t.Fatalf("row %d is %v, want %v", id, w.Row(id), row)
		}
		if fits {
			want = append(want, id)
		}
	}
	if slices.Sort(want); !slices.Equal(got, want) || w.Len() != len(w.ids) {
		t.Fatalf("columns %b of %v select %v, want %v; there are %d rows, want %d", columns, key, got, want, w.Len(), len(w.ids))
	}
}

// The larger tables cross a page, and have sets of every size. A clone and its original both go on changing.
func TestTableAgainstMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for arity := range 4 {
		for _, values := range []int{2, 20, 150} {
			twins := []twin{{New(arity), map[[3]term.Value]int{}}}
			for step := range 20000 {
				var row [3]term.Value
				for i := range arity {
					row[i], _ = term.SmallInt(int64(random.IntN(values)))
				}
				w := twins[random.IntN(len(twins))]
				want, present := w.ids[row]
				if id, found := w.Find(row[:arity]); found != present || found && id != want {
					t.Fatalf("Find(%v) = %d, %v, want %d, %v", row, id, found, want, present)
				}
				if present && random.IntN(3) == 0 {
					w.Delete(want)
					delete(w.ids, row)
					continue
				}
				if !present {
					want, w.ids[row] = w.End(), w.End()
				}
				if id, added := w.Insert(row[:arity]); added == present || id != want {
					t.Fatalf("Insert(%v) = %d, %v, want %d, %v", row, id, added, want, !present)
				}
				if step%200 == 0 {
					w.check(t, Columns(random.IntN(1<<arity)), row)
				}
				if step%7000 == 6999 {
					twins = append(twins, twin{w.Clone(), maps.Clone(w.ids)})
				}
			}
		}
	}
}

func TestSelectStopsWhenTold(t *testing.T) {
	table := New(2)
	table.Insert([]term.Value{term.Yes, term.Yes})
	table.Insert([]term.Value{term.Yes, term.No})
	for columns := range Columns(4) {
		visits := 0
		if table.Select(columns, []term.Value{term.Yes, term.Yes}, func(int) bool { visits++; return false }) || visits != 1 {
			t.Errorf("columns %b: went on for %d visits", columns, visits)
		}
	}
}
