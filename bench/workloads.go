package main

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A workload is a program in programs/, the tables it reads, and the query whose answers are counted.
type workload struct {
	name     string
	query    string
	generate func(o options) tables
}

type tables map[string][][]string

var workloads = []workload{
	{"load", "edge(?x, ?y)", func(o options) tables {
		n := o.scaled(100_000)
		return tables{"edge": pairs(o.random(), n, names{"n", n}, names{"n", n})}
	}},
}

// names are prefix0, prefix1 and so on.
type names struct {
	prefix string
	count  int
}

func (n names) at(i int) string               { return fmt.Sprint(n.prefix, i) }
func (n names) pick(random *rand.Rand) string { return n.at(random.IntN(n.count)) }

// pairs draws count pairs, and keeps the distinct ones.
func pairs(random *rand.Rand, count int, left, right names) [][]string {
	var rows [][]string
	seen := map[[2]string]bool{}
	for range count {
		if row := [2]string{left.pick(random), right.pick(random)}; !seen[row] {
			rows, seen[row] = append(rows, row[:]), true
		}
	}
	return rows
}

// write puts the programs in a folder, with the tables in the form that each system reads.
func (w workload) write(o options, folder string) error {
	sources, err := fs.Sub(programs, "programs")
	if err != nil {
		return err
	}
	if err := os.CopyFS(folder, sources); err != nil {
		return err
	}
	files := map[string]string{}
	var facts strings.Builder
	data := w.generate(o)
	for _, name := range slices.Sorted(maps.Keys(data)) {
		for _, row := range data[name] {
			facts.WriteString(name + "(" + strings.Join(row, ",") + ").\n")
		}
	}
	files["facts.pl"] = facts.String()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			return err
		}
	}
	return nil
}
