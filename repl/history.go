package repl

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/forwhy/explain"
)

const historyLength = 1000

// A history is the file of commands typed at the prompt, which only its owner
// can read. It is a convenience, so where it cannot be kept, it silently is not.
type history struct {
	path string // empty if there is no place for it
	last string
}

func openHistory() *history {
	folder := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(folder) {
		home, err := os.UserHomeDir()
		if err != nil {
			return &history{}
		}
		folder = filepath.Join(home, ".local", "state")
	}
	return &history{path: filepath.Join(folder, "forwhy", "history")}
}

// load returns the latest commands, and trims the file once it has twice as many.
func (h *history) load() []string {
	data, err := os.ReadFile(h.path)
	if err != nil {
		return nil
	}
	all := slices.DeleteFunc(strings.Split(explain.Harmless(string(data)), "\n"), func(line string) bool { return line == "" })
	latest := all[max(0, len(all)-historyLength):]
	if len(all) > 2*historyLength {
		h.write(os.O_TRUNC, strings.Join(latest, "\n"))
	}
	return latest
}

func (h *history) add(line string) {
	if line != h.last {
		h.last = line
		h.write(os.O_APPEND, line)
	}
}

func (h *history) write(mode int, lines string) {
	if h.path == "" || os.MkdirAll(filepath.Dir(h.path), 0o700) != nil {
		return
	}
	file, err := os.OpenFile(h.path, os.O_WRONLY|os.O_CREATE|mode, 0o600)
	if err != nil {
		return
	}
	_, _ = file.WriteString(lines + "\n")
	_ = file.Close()
}
