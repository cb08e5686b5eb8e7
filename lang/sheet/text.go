package sheet

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits of a file.
const (
	MaxRowSize = 1 << 20 // bytes
	MaxSize    = 1 << 30 // bytes, after unpacking
	MaxLines   = 50_000_000
)

// ErrTooLarge says that a file is beyond MaxSize or MaxLines.
var ErrTooLarge = fmt.Errorf("a table may have %d GiB and %d million lines at most; split it, or leave out what the rules do not use", MaxSize>>30, MaxLines/1_000_000)

const blockSize = 64 << 10

// decode returns a file's text as UTF-8.
func decode(file io.Reader) *bufio.Reader {
	const mark = "\uFEFF"
	raw := bufio.NewReaderSize(file, blockSize)
	// After its own mark, UTF-8 would have its bad bytes replaced instead of reported.
	if start, _ := raw.Peek(len(mark)); string(start) == mark {
		_, _ = raw.Discard(len(mark)) // they are in the buffer
	}
	return bufio.NewReaderSize(transform.NewReader(raw, unicode.BOMOverride(transform.Nop)), blockSize)
}

// blocks cuts a text into runs of whole lines. A CR that ends a line by itself becomes an LF.
func blocks(text io.Reader) *bufio.Scanner {
	s := bufio.NewScanner(text)
	s.Buffer(make([]byte, blockSize), MaxRowSize)
	s.Split(func(data []byte, atEnd bool) (int, []byte, error) {
		mendReturns(data)
		end := bytes.LastIndexByte(data, '\n') + 1
		if atEnd {
			end = len(data)
		}
		if end == 0 {
			return 0, nil, nil
		}
		return end, data[:end], nil
	})
	return s
}

func mendReturns(data []byte) {
	for {
		at := bytes.IndexByte(data, '\r')
		if at < 0 {
			return
		}
		rest := bytes.TrimLeft(data[at:], "\r")
		for ; len(rest) > 0 && rest[0] != '\n' && at < len(data)-len(rest); at++ {
			data[at] = '\n'
		}
		data = rest
	}
}

// A guard passes on text that is within the limits and has its quotes in order, and stops with a problem at any other.
//
// encoding/csv is either strict, and refuses 5" nail and a space after a closing quote, or lazy, and lets
// one stray quote swallow the rows after it. With a guard before it, it can be lazy and lose nothing.
type guard struct {
	blocks    *bufio.Scanner
	separator byte
	ready     []byte
	err       error

	size, lines int   // before the current block
	opened      Place // of the quote that is still open, if one is
	openedAt    int   // its offset in the text
}

func (g *guard) Read(p []byte) (int, error) {
	for len(g.ready) == 0 {
		if g.err != nil {
			return 0, g.err
		}
		g.ready, g.err = g.advance()
	}
	n := copy(p, g.ready)
	g.ready = g.ready[n:]
	return n, nil
}

// advance returns the next block or, with an error, the lines of it that come before the error.
func (g *guard) advance() ([]byte, error) {
	if !g.blocks.Scan() {
		return nil, g.ending()
	}
	block := g.blocks.Bytes()
	var err error
	if at := firstNonText(block); at >= 0 {
		err = problemf(g.place(block, at), "byte 0x%02X is not UTF-8 text; save the file as CSV in UTF-8", block[at])
		block = linesBefore(block, at)
	}
	if at := g.checkQuotes(block); at >= 0 {
		err = g.strayQuote(g.place(block, at))
		block = linesBefore(block, at)
	}
	g.size, g.lines = g.size+len(block), g.lines+bytes.Count(block, []byte{'\n'})
	switch {
	case err != nil:
	case g.size > MaxSize || g.lines > MaxLines:
		err = ErrTooLarge
	case g.opened.Line > 0 && g.size-g.openedAt > MaxRowSize:
		err = g.unclosed()
	}
	return block, err
}

func (g *guard) ending() error {
	switch err := g.blocks.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return longRow(int32(g.lines + 1))
	case err != nil:
		return err
	case g.opened.Line > 0:
		return g.unclosed()
	}
	return io.EOF
}

func longRow(line int32) error {
	return problemf(Place{line, 1}, "this row is longer than the %d MiB that one may be; is the file really a table?", MaxRowSize>>20)
}

func (g *guard) unclosed() error {
	return problemf(g.opened, `this quote is never closed; close it or, if it is part of the cell, write the cell as """like this"`)
}

func (g *guard) strayQuote(at Place) error {
	if at.Line > g.opened.Line {
		return problemf(g.opened, "this quote is not closed where its cell ends, and runs on to line %d; close it", at.Line)
	}
	return problemf(at, `the cell goes on after its closing quote; put all of it in quotes, and double each quote inside: "a ""b"" c"`)
}

func (g *guard) place(block []byte, at int) Place {
	before := linesBefore(block, at)
	return Place{int32(g.lines + bytes.Count(before, []byte{'\n'}) + 1), int32(at - len(before) + 1)}
}

func linesBefore(block []byte, at int) []byte { return block[:bytes.LastIndexByte(block[:at], '\n')+1] }

// firstNonText is the offset of the first NUL or invalid UTF-8 in a block, or -1.
func firstNonText(block []byte) int {
	if utf8.Valid(block) {
		return bytes.IndexByte(block, 0)
	}
	for at := 0; ; {
		r, size := utf8.DecodeRune(block[at:])
		if r == 0 || r == utf8.RuneError && size == 1 {
			return at
		}
		at += size
	}
}

// checkQuotes moves the quotes of each quoted cell outside the spaces round it.
// It returns the offset of the first closing quote that does not end its cell, or -1.
func (g *guard) checkQuotes(block []byte) (stray int) {
	open, opening := g.opened.Line > 0, -1
	stray = -1
	for at := 0; stray < 0; at++ {
		ahead := bytes.IndexByte(block[at:], '"')
		if ahead < 0 {
			break
		}
		switch at += ahead; {
		case !open:
			if start, ok := g.edge(block, at, -1); ok {
				block[at], block[start] = block[start], block[at]
				open, opening = true, start
			}
		case at+1 < len(block) && block[at+1] == '"':
			at++
		default:
			if end, ok := g.edge(block, at, 1); ok {
				block[at], block[end] = block[end], block[at]
				open, at = false, end
			} else {
				stray = at
			}
		}
	}
	if !open {
		g.opened = Place{}
	} else if opening >= 0 {
		g.opened, g.openedAt = g.place(block, opening), g.size+opening
	}
	return stray
}

// edge walks from a quote over spaces, and reports where they end and whether the cell does too.
func (g *guard) edge(block []byte, at, step int) (int, bool) {
	for ; 0 <= at+step && at+step < len(block); at += step {
		switch b := block[at+step]; {
		case b == g.separator || b == '\n':
			return at, true
		case b == '\r' && at+step+1 < len(block) && block[at+step+1] == '\n':
			return at, true
		case b != ' ' && b != '\t' && b != '\r':
			return at, false
		}
	}
	return at, true
}
