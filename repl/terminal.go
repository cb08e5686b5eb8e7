package repl

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/chzyer/readline"
	"golang.org/x/term"

	"example.com/forwhy/explain"
)

// A terminal reads lines with editing, history and completion.
type terminal struct {
	editor  *readline.Instance
	echo    *printer
	history *history
	offer   func(before string) (partial string, candidates []string)
}

func openTerminal(in *os.File, echo *printer, offer func(string) (string, []string)) (*terminal, error) {
	t := &terminal{echo: echo, offer: offer}
	var err error
	t.editor, err = readline.NewEx(&readline.Config{
		Stdin:                  readline.NewCancelableStdin(in),
		Stdout:                 echo.file,
		AutoComplete:           t,
		FuncGetWidth:           t.width,
		HistoryLimit:           historyLength,
		HistorySearchFold:      true,
		DisableAutoSaveHistory: true, // it would save answers
		EOFPrompt:              "\n",
	})
	if err != nil {
		return nil, err
	}
	t.history = openHistory()
	for _, line := range t.history.load() {
		_ = t.editor.SaveHistory(line) // readline has no file to fail on
	}
	return t, nil
}

// width is never 0, with which readline loops for ever.
func (t *terminal) width() int {
	if width, _, err := term.GetSize(int(t.echo.file.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}

func (t *terminal) read(_ context.Context, prompt string) (string, error) {
	t.editor.SetPrompt(t.echo.paint(bold(prompt)))
	line, err := t.editor.Readline()
	t.echo.filled = prompt == answerPrompt // what a command prints is set off from the next prompt; silence is not
	_ = t.editor.SaveHistory("")           // puts the cursor of the history back at its end, and adds nothing
	if errors.Is(err, readline.ErrInterrupt) {
		return "", errInterrupted
	}
	return line, err
}

// remember keeps a statement of several lines as one, without its comments, so that it can be edited whole.
func (t *terminal) remember(command string) {
	var words []string
	for line := range strings.SplitSeq(command, "\n") {
		for word, rest := nextWord(line); word != ""; word, rest = nextWord(rest) {
			words = append(words, word)
		}
	}
	line := strings.Join(words, " ")
	_ = t.editor.SaveHistory(line) // readline has no file to fail on
	t.history.add(line)
}

func (t *terminal) close() { _ = t.editor.Close() } // it has left raw mode after each line

// mostCandidates is as many as readline can list without scrolling the line away.
const mostCandidates = 60

// Do implements readline.AutoCompleter.
func (t *terminal) Do(line []rune, pos int) (endings [][]rune, length int) {
	partial, candidates := t.offer(string(line[:pos]))
	length = len([]rune(partial))
	for i, candidate := range candidates {
		// The last of a sorted list stays, so that what all those shown start with is what all start with.
		shown := i < mostCandidates-1 || i == len(candidates)-1
		// readline divides by the number of candidates that fit on a line.
		if shown && explain.Harmless(candidate) == candidate && (len(candidates) == 1 || cells(candidate)+2 < t.width()) {
			endings = append(endings, []rune(candidate)[length:])
		}
	}
	return endings, length
}
