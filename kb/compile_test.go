package kb

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/forwhy/lang"
)

// Each bad line of these files carries part of its message after ###. Warnings count only in the files that are named for them.
func TestProblems(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.rules")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no test files: %v", err)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		want, lines := map[int]string{}, strings.Split(string(text), "\n")
		for i, line := range lines {
			if code, message, ok := strings.Cut(line, "### "); ok {
				lines[i], want[i+1] = code, message
			}
		}
		file, problems := lang.Parse(lang.NewSource(path, strings.Join(lines, "\n")))
		if len(problems) > 0 {
			t.Fatal(problems)
		}
		_, problems = Compile(Input{Statements: file.Statements})
		for _, d := range problems {
			if d.Severity != lang.Error && !strings.Contains(path, "warning") {
				continue
			}
			if message, ok := want[d.Pos.Line()]; !ok || !strings.Contains(d.Message, message) {
				t.Errorf("%v\nwant: %s", d, message)
			}
			delete(want, d.Pos.Line())
		}
		for line, message := range want {
			t.Errorf("%s:%d: no problem, want: %s", path, line, message)
		}
	}
}
