package repl

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"unicode/utf16"

	"github.com/chzyer/readline"
	"golang.org/x/term"

	"example.com/forwhy"
	"example.com/forwhy/explain"
)

// A screen buffers standard output and standard error as one, so that they stay in order.
type screen struct {
	buffer *bufio.Writer
	file   *os.File // where what is buffered is going
	err    error    // the first failure to write

	progress progress
}

func newScreen() *screen { return &screen{buffer: bufio.NewWriterSize(nil, 64<<10)} }

func (s *screen) flush() {
	s.progress.stop()
	s.keep(s.buffer.Flush())
}

func (s *screen) keep(err error) {
	if s.err == nil {
		s.err = err
	}
}

func (s *screen) to(file *os.File) *bufio.Writer {
	if s.progress.stop(); s.file != file {
		s.flush()
		s.file = file
		s.buffer.Reset(file)
	}
	return s.buffer
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// takesEscapes reports whether a file is a terminal that can colour text and move its cursor.
func takesEscapes(f *os.File) bool { return isTerminal(f) && os.Getenv("TERM") != "dumb" }

// A printer writes lines to one file. Nothing it is given can send the terminal a command.
type printer struct {
	screen *screen
	file   *os.File
	colour bool
	margin string // stands before each line
	filled bool   // the last line had something on it
}

func (s *screen) printer(file *os.File) *printer {
	return &printer{screen: s, file: file, colour: takesEscapes(file) && os.Getenv("NO_COLOR") == ""}
}

// A span is text that is coloured where colour is wanted.
type span struct{ code, text string }

func bold(text string) span  { return span{"1", text} }
func faint(text string) span { return span{"2", text} }
func red(text string) span   { return span{"31", text} }
func green(text string) span { return span{"32", text} }

// linef writes a line. Its strings, errors and spans may hold anything.
func (p *printer) linef(format string, args ...any) {
	safe := make([]any, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case string:
			safe[i] = explain.Harmless(arg)
		case error:
			safe[i] = explain.Harmless(arg.Error())
		case span:
			safe[i] = p.paint(arg)
		default:
			safe[i] = arg
		}
	}
	p.write(fmt.Sprintf(format, safe...))
}

// plainLine is linef for one text, of which there may be millions.
func (p *printer) plainLine(text string) { p.write(explain.Harmless(text)) }

func (p *printer) paint(s span) string {
	if !p.colour || s.code == "" || s.text == "" {
		return explain.Harmless(s.text)
	}
	return "\x1b[" + s.code + "m" + explain.Harmless(s.text) + "\x1b[0m"
}

// write writes text that is already harmless, and ends its last line.
func (p *printer) write(text string) {
	w := p.screen.to(p.file)
	for line := range strings.SplitSeq(text, "\n") {
		if p.filled = line != ""; p.filled {
			_, _ = w.WriteString(p.margin) // the buffer keeps any error for flush
		}
		_, _ = w.WriteString(line)
		_ = w.WriteByte('\n')
	}
}

// gap leaves an empty line, unless there is one or nothing has been written.
func (p *printer) gap() {
	if p.filled {
		p.write("")
	}
}

// indented runs write with a wider margin.
func (p *printer) indented(by int, write func()) {
	before := p.margin
	p.margin += strings.Repeat(" ", by)
	write()
	p.margin = before
}

func (p *printer) proof(proof *forwhy.Proof, style explain.Style) {
	var drawing strings.Builder
	style.Colour = p.colour
	p.screen.keep(proof.WriteText(&drawing, style))
	p.write(strings.TrimSuffix(drawing.String(), "\n"))
}

// json writes a value on one line.
func (p *printer) json(value any) {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	p.screen.keep(encoder.Encode(value))
	p.write(escapeControls(strings.TrimSuffix(encoded.String(), "\n")))
}

// escapeControls escapes the control characters that JSON allows as they are.
func escapeControls(text string) string {
	if explain.Harmless(text) == text {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		if explain.Harmless(string(r)) == string(r) {
			safe.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&safe, `\u%04x`, unit)
		}
	}
	return safe.String()
}

// cells is how many columns of a terminal a text takes.
func cells(text string) int {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > '~' }) {
		return len(text)
	}
	return readline.Runes{}.WidthAll([]rune(text))
}
