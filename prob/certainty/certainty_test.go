package certainty

import (
	"math/rand/v2"
	"slices"
	"testing"
)

var grid = []float64{-1, -0.9, -0.5, -0.2, -0.1, 0, 0.1, 0.2, 0.3, 0.5, 0.9, 1}

func TestCombine(t *testing.T) {
	for _, x := range [][3]float64{{0.5, 0.5, 0.75}, {-0.5, -0.5, -0.75}, {0.8, -0.5, 0.6}, {1, -0.9, 1}, {0.4, 0, 0.4}, {1, -1, 0}} {
		if got := Combine(x[0], x[1]); !Same(got, x[2]) || got != Combine(x[1], x[0]) {
			t.Errorf("Combine(%v, %v) = %v, want %v either way round", x[0], x[1], got, x[2])
		}
	}
}

func TestThresholdAbsorbsRounding(t *testing.T) {
	tenth := 0.1
	if Holds(tenth*3-tenth) || False(tenth-tenth*3) || !Holds(0.200001) || !False(-0.200001) {
		t.Error("the threshold is not 0.2")
	}
}

func TestUncertainEvidenceNeverProves(t *testing.T) {
	total := 0.0
	for range 1000 {
		total = Combine(total, 0.99)
	}
	if total >= 1 || Combine(total, -1) != -1 {
		t.Errorf("the evidence comes to %v", total)
	}
}

func TestEvidenceIgnoresOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		var e Evidence
		total := 0.0
		for range random.IntN(6) {
			cf := grid[1+random.IntN(len(grid)-1)]
			e.Add(Yes, cf)
			total = Combine(total, cf)
		}
		if net := e.Net(); !net.Fixed() || !Same(net.Lo, total) {
			t.Fatalf("%+v comes to %v, but to %v piece by piece", e, net, total)
		}
	}
}

func TestRangesCoverEveryOutcome(t *testing.T) {
	net := func(a, b Range, cfs [2]float64) Range {
		var e Evidence
		e.Add(a, cfs[0])
		e.Add(b, cfs[1])
		return e.Net()
	}
	operations := []func(a, b Range) Range{
		Range.And, Range.Or,
		func(a, _ Range) Range { return a.Not() },
		func(a, _ Range) Range { return a.Holding() },
		func(a, _ Range) Range { return a.Settled() },
		func(a, b Range) Range { return net(a, b, [2]float64{0.8, -0.5}) },
		func(a, b Range) Range { return net(a, b, [2]float64{1, -1}) },
	}
	random := rand.New(rand.NewPCG(2, 2))
	draw := func() (whole, point Range) {
		x := []float64{grid[random.IntN(len(grid))], grid[random.IntN(len(grid))], grid[random.IntN(len(grid))]}
		slices.Sort(x)
		return Range{x[0], x[2]}, Exactly(x[1])
	}
	for range 5000 {
		a, x := draw()
		b, y := draw()
		for i, operation := range operations {
			if whole, part := operation(a, b), operation(x, y); part.Lo < whole.Lo-Tolerance || part.Hi > whole.Hi+Tolerance {
				t.Fatalf("operation %d gives %v on %v and %v, but %v on %v and %v", i, whole, a, b, part, x, y)
			}
		}
	}
}
