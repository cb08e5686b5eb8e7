package inference_test

import (
	"flag"
	"os"
	"testing"
)

// TestMain makes the property tests draw the same cases on every run.
// To search further: go test ./inference -rapid.checks=20000 -rapid.seed=0
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "200", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}
