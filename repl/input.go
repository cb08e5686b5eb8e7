package repl

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
)

// An input is a source of lines.
type input interface {
	// read returns a line, or io.EOF, errInterrupted, errLongLine or the error that ended the input.
	read(ctx context.Context, prompt string) (string, error)
	// remember offers a command to the history.
	remember(command string)
	close()
}

// longestLine is the most bytes that a piped line may have.
const longestLine = 16 << 20

var errLongLine = fmt.Errorf("a line is longer than the %d MiB that one may be, and was skipped", longestLine>>20)

func (s *shell) openInput() input {
	plain := &plainInput{reader: bufio.NewReader(s.console.In)}
	if !s.interactive {
		return plain
	}
	plain.prompts = s.console.Err
	for _, echo := range []*printer{s.out, s.errs} {
		if takesEscapes(echo.file) {
			if t, err := openTerminal(s.console.In, echo, s.complete); err == nil {
				return t
			}
		}
	}
	return plain
}

// A plainInput reads a pipe, a file, or a terminal on which a line cannot be edited.
type plainInput struct {
	reader  *bufio.Reader
	prompts io.Writer // nil if nobody is there to see them
	started bool
	pending chan lineRead // of a read that was interrupted, and is still waiting
}

type lineRead struct {
	line string
	err  error
}

func (in *plainInput) read(ctx context.Context, prompt string) (string, error) {
	in.show(prompt)
	if in.pending == nil {
		done := make(chan lineRead, 1)
		in.pending = done
		go func() {
			line, err := in.nextLine()
			done <- lineRead{line, err}
		}()
	}
	select {
	case <-ctx.Done():
		in.show("\n")
		return "", errInterrupted
	case r := <-in.pending:
		if in.pending = nil; errors.Is(r.err, io.EOF) {
			in.show("\n")
		}
		return r.line, r.err
	}
}

func (in *plainInput) show(text string) {
	if in.prompts != nil {
		_, _ = io.WriteString(in.prompts, text) // a line can be typed without it
	}
}

func (in *plainInput) nextLine() (string, error) {
	var line []byte
	length, err := 0, bufio.ErrBufferFull
	for errors.Is(err, bufio.ErrBufferFull) {
		var piece []byte
		piece, err = in.reader.ReadSlice('\n')
		if length += len(piece); length <= longestLine {
			line = append(line, piece...)
		}
	}
	text := string(line)
	if !in.started {
		in.started = true
		if strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") {
			return "", errors.New("the input is UTF-16; send it as UTF-8")
		}
		text = strings.TrimPrefix(text, "\uFEFF")
	}
	switch {
	case err != nil && (length == 0 || !errors.Is(err, io.EOF)):
		return "", err
	case length > longestLine:
		return "", errLongLine
	}
	return strings.TrimRight(text, "\r\n"), nil
}

func (*plainInput) remember(string) {}

func (*plainInput) close() {}
