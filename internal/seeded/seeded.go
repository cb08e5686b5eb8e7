// Package seeded makes a package's property tests draw the same cases on every run.
package seeded

import (
	"flag"
	"strconv"
	"testing"
)

// Run runs the tests with a fixed seed and so many checks of each property.
// These are defaults: the command line is parsed later.
func Run(m *testing.M, checks int) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": strconv.Itoa(checks), "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}
