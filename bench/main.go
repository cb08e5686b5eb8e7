// Bench times forwhy, beside its peers where they are installed, on generated work.
//
//	go run ./bench [-seed N] [-scale F] [-runs N] [WORKLOAD...]
//
// It exits with 1 if two systems disagree on an answer. docs/performance.md describes the workloads.
package main

import (
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

type options struct {
	seed   uint64
	scale  float64
	runs   int
	peers  string
	forwhy string // the binary
}

func (o options) random() *rand.Rand { return rand.New(rand.NewPCG(o.seed, 0)) }
func (o options) scaled(n int) int   { return int(float64(n) * o.scale) }

// median runs f several times, and returns the median of its wall times.
func (o options) median(f func() error) (time.Duration, error) {
	times := make([]time.Duration, o.runs)
	for i := range times {
		start := time.Now()
		if err := f(); err != nil {
			return 0, err
		}
		times[i] = time.Since(start)
	}
	slices.Sort(times)
	return times[len(times)/2], nil
}

type benchmark struct {
	name string
	run  func(options) error
}

func benchmarks() []benchmark {
	all := []benchmark{{"consult", timeConsultations}, {"update", timeUpdates}}
	for _, w := range workloads {
		all = append(all, benchmark{w.name, w.compare})
	}
	return all
}

func main() {
	var o options
	flag.Uint64Var(&o.seed, "seed", 1, "seed of the generated data")
	flag.Float64Var(&o.scale, "scale", 1, "the work grows about in proportion")
	flag.IntVar(&o.runs, "runs", 3, "runs of which to take the median")
	flag.StringVar(&o.peers, "peers", "swipl,clingo,souffle", "the peers to run, if they are installed")
	flag.Parse()
	log.SetFlags(0)
	if err := run(o, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(o options, names []string) error {
	chosen := slices.DeleteFunc(benchmarks(), func(b benchmark) bool { return len(names) > 0 && !slices.Contains(names, b.name) })
	if len(chosen) < len(names) || o.runs < 1 {
		var known []string
		for _, b := range benchmarks() {
			known = append(known, b.name)
		}
		return fmt.Errorf("the workloads are %s, and -runs is at least 1", strings.Join(known, ", "))
	}
	folder, err := os.MkdirTemp("", "forwhy-bench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }() // a leftover temporary folder is no failure
	o.forwhy = filepath.Join(folder, "forwhy")
	if out, err := exec.Command("go", "build", "-o", o.forwhy, "example.com/forwhy/cmd/forwhy").CombinedOutput(); err != nil {
		return fmt.Errorf("building forwhy: %w\n%s", err, out)
	}
	for _, b := range chosen {
		if err := b.run(o); err != nil {
			return fmt.Errorf("%s: %w", b.name, err)
		}
	}
	return nil
}
