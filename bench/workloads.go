package main

import (
	"fmt"
	"io/fs"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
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
		n := names{"n", o.scaled(100_000)}
		return tables{"edge": pairs(o.random(), n.count, n, n)}
	}},
	{"closure", "path(?x, ?y)", func(o options) tables {
		n := names{"n", int(1500 * math.Sqrt(o.scale))}
		return tables{"edge": pairs(o.random(), 4*n.count, n, n)}
	}},
	{"cousins", "same_generation(?x, ?y)", func(o options) tables {
		return tables{"parent": tree(o.random(), names{"p", int(5000 * math.Sqrt(o.scale))})}
	}},
	{"pointers", "points(?v, ?o)", pointers},
	{"access", "broad(?u)", access},
	{"reach", "path(n0, ?y)", func(o options) tables {
		random, n := o.random(), names{"n", o.scaled(150_000)}
		return tables{"edge": append(pairs(random, 8, names{"n", 1}, n), pairs(random, 3*n.count, n, n)...)}
	}},
	{"queens", "queens(?rows)", func(o options) tables {
		return tables{"size": {{strconv.Itoa(11 + int(math.Round(math.Log10(o.scale))))}}}
	}},
}

// tree gives each name but the first a parent among those before it.
func tree(random *rand.Rand, n names) [][]string {
	var rows [][]string
	for i := 1; i < n.count; i++ {
		rows = append(rows, []string{n.at(random.IntN(i)), n.at(i)})
	}
	return rows
}

// pointers is the statements of a program in modules, for a points-to analysis.
func pointers(o options) tables {
	random, all := o.random(), tables{}
	for module := range o.scaled(400) {
		variables := names{fmt.Sprintf("m%dv", module), 100}
		for i, name := range []string{"address", "copy", "load", "store"} {
			all[name] = append(all[name], pairs(random, []int{40, 70, 15, 15}[i], variables, variables)...)
		}
	}
	return all
}

func access(o options) tables {
	random := o.random()
	users, roles, documents := names{"u", o.scaled(20_000)}, names{"r", 500}, names{"d", 3000}
	inherits := tree(random, roles)
	for _, row := range inherits {
		slices.Reverse(row)
	}
	return tables{
		"belongs": pairs(random, 2*users.count, users, roles), "inherits": inherits,
		"grants": pairs(random, 2500, roles, documents), "denies": pairs(random, 2500, roles, documents),
	}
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
		var csv, tabbed strings.Builder
		csv.WriteString(strings.Join([]string{"first", "second"}[:len(data[name][0])], ",") + "\n")
		for _, row := range data[name] {
			facts.WriteString(name + "(" + strings.Join(row, ",") + ").\n")
			csv.WriteString(strings.Join(row, ",") + "\n")
			tabbed.WriteString(strings.Join(row, "\t") + "\n")
		}
		files[name+".csv"], files[name+".facts"] = csv.String(), tabbed.String()
	}
	files["facts.pl"] = facts.String()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			return err
		}
	}
	return nil
}
