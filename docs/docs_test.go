// Package docs_test runs the examples in README.md and in the pages of this folder.
//
// Each page has a temporary folder, and its fenced blocks are taken in order:
//
//   - A block is saved there if it has a name: a rules block whose first line is
//     "# NAME.rules", or any block after a comment such as <!-- people.csv -->.
//   - A rules block must load without warnings and pass its cases. After
//     <!-- invalid --> it must fail to load, and after <!-- fragment --> it is not loaded.
//   - In a console block each "$ " line is run by sh, and must print what follows it, where
//     a line "..." stands for any number of lines. The lines that start with one of
//     forwhy's prompts are its input, which it echoes. After <!-- not run --> it is left alone.
//
// go test ./docs -update rewrites the transcripts that differ, in full.
package docs_test

import (
	"context"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/forwhy"
	_ "example.com/forwhy/repl" // so that a change in it ends the caching of this test's result
)

var update = flag.Bool("update", false, "rewrite the transcripts that differ")

var (
	comment    = regexp.MustCompile(`^<!--\s*(.*?)\s*-->$`)
	fileName   = regexp.MustCompile(`([\w-]+\.[a-z]+)$`)
	rulesName  = regexp.MustCompile(`^# ([\w-]+\.rules)\b`)
	promptLine = regexp.MustCompile(`^(?:forwhy|\s*\.\.\.)?>(?: (.*))?$`)
)

func TestPages(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the transcripts need sh")
	}
	installCommand(t)
	paths, err := filepath.Glob("*.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range append(paths, "../README.md") {
		t.Run(filepath.Base(path), func(t *testing.T) { checkPage(t, path) })
	}
}

// installCommand builds forwhy and puts it first on the PATH.
func installCommand(t *testing.T) {
	const source = "../cmd/forwhy"
	if _, err := os.ReadDir(source); err != nil { // go test sees the read, and so a change there
		t.Fatal(err)
	}
	bin := t.TempDir()
	if output, err := exec.Command("go", "build", "-buildvcs=false", "-o", bin, source).CombinedOutput(); err != nil {
		t.Fatalf("building forwhy: %v\n%s", err, output)
	}
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
}

// A block is the lines between two fences.
type block struct {
	language string
	note     string // the comment that stands before it
	start    int    // the index of its first line in the page
	lines    []string
}

func blocksOf(page []string) []block {
	var blocks []block
	note := ""
	for i := 0; i < len(page); i++ {
		if language, fence := strings.CutPrefix(page[i], "```"); fence {
			start := i + 1
			for i = start; i < len(page) && page[i] != "```"; {
				i++
			}
			blocks, note = append(blocks, block{language, note, start, page[start:i]}), ""
		} else if m := comment.FindStringSubmatch(page[i]); m != nil {
			note = m[1]
		} else if page[i] != "" {
			note = ""
		}
	}
	return blocks
}

func (b block) name() string {
	if m := fileName.FindStringSubmatch(b.note); m != nil {
		return m[1]
	}
	if m := rulesName.FindStringSubmatch(b.text()); m != nil && b.language == "rules" {
		return m[1]
	}
	return ""
}

func (b block) text() string { return strings.Join(b.lines, "\n") + "\n" }

func checkPage(t *testing.T, path string) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	page, dir := linesOf(string(text)), t.TempDir()
	var revised []string
	copied := 0
	for _, b := range blocksOf(page) {
		if name := b.name(); name != "" {
			writeFile(t, filepath.Join(dir, name), b.text())
		}
		switch {
		case b.language == "rules" && b.note != "fragment":
			checkRules(t, dir, b)
		case b.language == "console" && b.note != "not run":
			revised = slices.Concat(revised, page[copied:b.start], checkConsole(t, dir, b))
			copied = b.start + len(b.lines)
		}
	}
	if revised = append(revised, page[copied:]...); *update && !slices.Equal(revised, page) {
		writeFile(t, path, strings.Join(revised, "\n")+"\n")
	}
}

func writeFile(t *testing.T, path, text string) {
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func checkRules(t *testing.T, dir string, b block) {
	base, err := forwhy.Loader{FS: os.DirFS(dir)}.Parse("block", b.text())
	switch {
	case b.note == "invalid":
		if err == nil {
			t.Errorf("line %d: the block is marked invalid, but loads", b.start)
		}
		return
	case err != nil:
		t.Errorf("line %d: the block does not load:\n%v", b.start, err)
		return
	case len(base.Warnings()) > 0:
		t.Errorf("line %d: the block loads with warnings:\n%v", b.start, base.Warnings())
	}
	results, err := base.Test(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, result := range results {
		if !result.Passed {
			t.Errorf("line %d: a case fails: %+v", b.start, result)
		}
	}
}

// checkConsole runs each command of a block, and returns the block as it should read.
func checkConsole(t *testing.T, dir string, b block) []string {
	isCommand := func(line string) bool { return strings.HasPrefix(line, "$ ") }
	if len(b.lines) == 0 || !isCommand(b.lines[0]) {
		t.Errorf("line %d: a console block starts with a $ command", b.start)
		return b.lines
	}
	var revised []string
	for at, end := 0, 0; at < len(b.lines); at = end {
		for end = at + 1; end < len(b.lines) && !isCommand(b.lines[end]); {
			end++
		}
		command, shown := b.lines[at], b.lines[at+1:end]
		printed := run(t, dir, command[len("$ "):], shown)
		if matches(linesOf(strings.Join(shown, "\n")), printed) {
			printed = shown
		} else if !*update {
			t.Errorf("line %d: %s\nthe page shows:\n%s\nbut it prints:\n%s",
				b.start+at+1, command, strings.Join(shown, "\n"), strings.Join(printed, "\n"))
		}
		revised = append(append(revised, command), printed...)
	}
	return revised
}

// run returns what a command prints on both streams, given the input in a transcript.
func run(t *testing.T, dir, command string, transcript []string) []string {
	var input strings.Builder
	for _, line := range transcript {
		if m := promptLine.FindStringSubmatch(line); m != nil {
			input.WriteString(m[1] + "\n")
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	shell := exec.CommandContext(ctx, "sh", "-c", strings.ReplaceAll(command, "go run ./cmd/forwhy", "forwhy"))
	shell.Dir, shell.Stdin, shell.WaitDelay = dir, strings.NewReader(input.String()), time.Second
	output, err := shell.CombinedOutput()
	if shell.ProcessState == nil || !shell.ProcessState.Exited() {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
	return linesOf(string(output))
}

// linesOf splits a text, without the blanks that end it or its lines.
func linesOf(text string) []string {
	var lines []string
	for line := range strings.Lines(strings.TrimRight(text, " \r\n")) {
		lines = append(lines, strings.TrimRight(line, " \r\n"))
	}
	return lines
}

func matches(shown, printed []string) bool {
	switch {
	case len(shown) == 0:
		return len(printed) == 0
	case strings.TrimSpace(shown[0]) == "...":
		return matches(shown[1:], printed) || len(printed) > 0 && matches(shown, printed[1:])
	}
	return len(printed) > 0 && shown[0] == printed[0] && matches(shown[1:], printed[1:])
}
