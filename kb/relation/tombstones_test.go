package relation

import (
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestTombstonesAgainstMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const rows = 4 * tombstoneRows
		ids := rapid.SliceOf(rapid.IntRange(0, rows-1))
		var now tombstones
		old, since := map[int]bool{}, map[int]bool{}
		for _, id := range ids.Draw(t, "before") {
			now.add(id)
			old[id] = true
		}
		snapshot := slices.Clone(now)
		for _, id := range ids.Draw(t, "after") {
			if now.add(id); !old[id] {
				since[id] = true
			}
		}
		for id := range rows {
			if snapshot.has(id) != old[id] || now.has(id) != (old[id] || since[id]) {
				t.Fatalf("row %d: the snapshot says %v, and the original %v", id, snapshot.has(id), now.has(id))
			}
		}
		var got []int
		now.eachSince(snapshot, func(id int) { got = append(got, id) })
		if want := slices.Sorted(maps.Keys(since)); !slices.Equal(got, want) {
			t.Fatalf("got %v since the snapshot, want %v", got, want)
		}
	})
}
