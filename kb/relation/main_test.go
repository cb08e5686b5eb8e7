package relation

import (
	"flag"
	"testing"
)

// TestMain makes the property tests draw the same cases on every run.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}
