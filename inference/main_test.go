package inference_test

import (
	"testing"

	"example.com/forwhy/internal/seeded"
)

// To search further: go test ./inference -rapid.checks=20000 -rapid.seed=0
func TestMain(m *testing.M) { seeded.Run(m, 200) }
