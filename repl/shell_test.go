package repl

import (
	"bufio"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"example.com/forwhy"
)

func TestComplete(t *testing.T) {
	known, err := forwhy.Load("@bacteremia")
	if err != nil {
		t.Fatal(err)
	}
	s := &shell{session: known.NewSession()}
	check := func(cases map[string][]string) {
		for line, want := range cases {
			if _, got := s.complete(line); !slices.Equal(got, want) {
				t.Errorf("%q: got %q, want %q", line, got, want)
			}
		}
	}
	check(map[string][]string{
		"wh": {"whatif ", "why ", "whynot "}, "ask site = bl": {"blood"}, "ask ?b": nil, "if morph": {"morphology"},
		"ask p --co": {"--count "}, "how --format j": {"json"}, "rule r7": {"r71", "r73", "r75"}, "rules ": {"about "},
		"load shell_t": {"shell_test.go"}, "load ../cm": {"cmd" + string(filepath.Separator)}, "load @bac": {"@bacteremia"},
	})
	if s.asking, err = s.session.Next(t.Context()); err != nil {
		t.Fatal(err)
	}
	check(map[string][]string{
		"": {"blood", "csf", "urine"}, "B": {"blood"}, "blood 0.5, u": {"urine"}, "ba": {"back "}, ":b": {"back "}, "how ide": {"identity"},
	})
}

// An interrupt is sent only once the search has started, which the first line of its trace shows.
func TestInterruptEndsAPipedRun(t *testing.T) {
	typed := filepath.Join(t.TempDir(), "typed")
	err := os.WriteFile(typed, []byte("n(0). n(?y) if n(?x) and ?y = ?x + 1.\ntrace on\nask n(?x)\nask never\n"), 0o600)
	in, openErr := os.Open(typed)
	printed, out, pipeErr := os.Pipe()
	if err := errors.Join(err, openErr, pipeErr); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = in.Close(), printed.Close() })
	interrupts, status := make(chan os.Signal, 1), make(chan Status, 1)
	go func() {
		status <- Console{In: in, Out: out, Err: out, Interrupts: interrupts}.Run(Invocation{})
		_ = out.Close()
	}()
	last, sent := "", false
	for lines := bufio.NewScanner(printed); lines.Scan(); {
		if last = lines.Text(); !sent && strings.HasPrefix(last, "goal n(") {
			interrupts <- os.Interrupt
			sent = true
		}
	}
	if got := <-status; got != Limited || !strings.Contains(last, "interrupted") {
		t.Errorf("exit status %d after %q", got, last)
	}
}

func TestLongLineIsSkipped(t *testing.T) {
	long := strings.Repeat("x", 1<<20)
	in := &plainInput{reader: bufio.NewReader(strings.NewReader(long + "\n" + strings.Repeat("x", longestLine+1) + "\nnext"))}
	for _, want := range []lineRead{{long, nil}, {"", errLongLine}, {"next", nil}, {"", io.EOF}} {
		if line, err := in.read(t.Context(), ""); line != want.line || !errors.Is(err, want.err) {
			t.Fatalf("got %d bytes and %v, want %d and %v", len(line), err, len(want.line), want.err)
		}
	}
}

func TestHistoryIsPrivateAndBounded(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	h := openHistory()
	h.add(strings.Repeat("old\n", 2*historyLength) + "ask p")
	if lines := h.load(); len(lines) != historyLength || lines[historyLength-1] != "ask p" {
		t.Errorf("loaded %d lines", len(lines))
	}
	info, err := os.Stat(h.path)
	if err != nil {
		t.Fatal(err)
	}
	if runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 || info.Size() > 5*historyLength {
		t.Errorf("the file has mode %v and %d bytes", info.Mode(), info.Size())
	}
}
