package relation_test

import (
	"testing"

	"pgregory.net/rapid"

	"example.com/forwhy/kb/relation"
	"example.com/forwhy/lang/term"
)

// The second columns come close together, far apart and in runs, so that sets turn into bitmaps and back.
func TestPairsAreASet(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		table, model, counts := relation.New(2), map[[2]term.Value]int{}, map[term.Value]int{}
		for range rapid.IntRange(1, 12).Draw(t, "runs") {
			x := term.Value(rapid.IntRange(1, 3).Draw(t, "first"))
			y := rapid.SampledFrom([]term.Value{1, 40, 900, 70_000, 1<<29 + 5, 4<<29 + 1<<28}).Draw(t, "start")
			stride := rapid.SampledFrom([]term.Value{1, 3, 1000}).Draw(t, "stride")
			for range rapid.IntRange(1, 70).Draw(t, "length") {
				_, known := model[[2]term.Value{x, y}]
				if table.Has([]term.Value{x, y}) != known || table.AddPair(x, y) == known {
					t.Fatalf("(%d, %d): there is %v", x, y, known)
				}
				if !known {
					model[[2]term.Value{x, y}] = len(model)
					counts[x]++
				}
				y += stride
			}
			if table.CountOf(x) != counts[x] {
				t.Fatalf("%d has %d rows, want %d", x, table.CountOf(x), counts[x])
			}
		}
		for row, want := range model {
			if id, found := table.Find(row[:]); !found || id != want {
				t.Fatalf("%v is row %d, want %d", row, id, want)
			}
		}
	})
}
