package sheet_test

import (
	"testing"

	"example.com/forwhy/internal/seeded"
)

func TestMain(m *testing.M) { seeded.Run(m, 100) }
