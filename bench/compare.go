package main

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

//go:embed programs
var programs embed.FS

// A system is forwhy or a peer: how to run it on a workload, and how to find the number of answers in what it prints.
type system struct {
	name    string
	ending  string // of its program
	command func(o options, w workload) []string
	answer  string
}

var systems = []system{
	{"souffle", ".dl", func(_ options, w workload) []string { return []string{"souffle", "-j2", w.name + ".dl"} }, `\t(\d+)`},
	{"swipl", ".pl", func(_ options, w workload) []string {
		const count = "aggregate_all(count, answer(_), N), print(N), nl"
		return []string{"swipl", "-O", "--table-space=16g", "-g", count, "-t", "halt", "facts.pl", w.name + ".pl"}
	}, `(\d+)`},
	{"clingo", ".lp", func(_ options, w workload) []string { return []string{"clingo", "facts.pl", w.name + ".lp", "show.lp"} }, `answers\((\d+)\)`},
	{"forwhy", ".rules", func(o options, w workload) []string {
		return []string{o.forwhy, "ask", w.name + ".rules", "-q", w.query, "--count"}
	}, `(\d+)`},
}

// compare times whole processes, and prints the ratio of the fastest peer's time to forwhy's.
func (w workload) compare(o options) error {
	folder := filepath.Join(filepath.Dir(o.forwhy), w.name)
	if err := w.write(o, folder); err != nil {
		return err
	}
	var parts, answers []string
	var times []time.Duration
	for _, s := range systems {
		command := s.command(o, w)
		_, missing := exec.LookPath(command[0])
		_, unwritten := fs.Stat(programs, "programs/"+w.name+s.ending)
		if missing != nil || unwritten != nil || s.name != "forwhy" && !slices.Contains(strings.Split(o.peers, ","), s.name) {
			continue
		}
		var answer, peak string
		wall, err := o.median(func() (err error) {
			answer, peak, err = s.runOnce(command, folder)
			return err
		})
		if err != nil {
			return err
		}
		parts, answers, times = append(parts, fmt.Sprintf("%s %.3f s%s", s.name, wall.Seconds(), peak)), append(answers, answer), append(times, wall)
	}
	answers = slices.Compact(answers)
	line := fmt.Sprintf("%s: answer %s; %s", w.name, strings.Join(answers, " or "), strings.Join(parts, ", "))
	if last := len(times) - 1; last > 0 {
		line += fmt.Sprintf("; ratio %.1f", slices.Min(times[:last]).Seconds()/times[last].Seconds())
	}
	if fmt.Println(line); len(answers) > 1 {
		return errors.New("the answers differ")
	}
	return nil
}

// runOnce returns the system's answer and, where GNU time is installed, its peak memory.
func (s system) runOnce(command []string, folder string) (answer, peak string, err error) {
	if _, err := exec.LookPath("/usr/bin/time"); err == nil {
		command = append([]string{"/usr/bin/time", "-f", "%M", "-o", "peak"}, command...)
	}
	process := exec.Command(command[0], command[1:]...)
	process.Dir = folder
	out, err := process.Output() // clingo's exit status is not 0 even when all is well
	found := regexp.MustCompile(s.answer).FindSubmatch(out)
	if found == nil {
		return "", "", errors.Join(fmt.Errorf("%s gave no answer", s.name), err)
	}
	if report, err := os.ReadFile(filepath.Join(folder, "peak")); err == nil {
		fields := strings.Fields(string(report))
		kibibytes, _ := strconv.Atoi(fields[len(fields)-1])
		peak = fmt.Sprintf(" %d MiB", kibibytes>>10)
	}
	return string(found[1]), peak, nil
}
