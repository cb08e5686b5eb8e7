package sheet

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// records are the rows of a file that are not empty, whatever their width, with their cells as text.
type records struct {
	separator byte
	declared  bool // the first row only names the separator
	csv       *csv.Reader
	file      io.Closer
	err       error // what stopped the reading before the end
}

func openRecords(file File) (*records, error) {
	raw, err := file.Open()
	if err != nil {
		return nil, err
	}
	text := decode(raw)
	start, err := text.Peek(blockSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, errors.Join(fmt.Errorf("cannot read %s: %w", file.Name, err), raw.Close())
	}
	separator, declared := findSeparator(start, err == nil)
	r := newRecords(text, separator)
	r.file, r.declared = raw, declared
	return r, nil
}

func newRecords(text io.Reader, separator byte) *records {
	reader := csv.NewReader(bufio.NewReaderSize(&guard{blocks: blocks(text), separator: separator}, blockSize))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.ReuseRecord = rune(separator), -1, true, true
	return &records{separator: separator, csv: reader}
}

func (r *records) close() { _ = r.file.Close() } // it was only read

// next appends the cells of the next row to fields, and reports whether there was one.
func (r *records) next(fields *[]Field) bool {
	for start := len(*fields); r.err == nil; *fields = (*fields)[:start] {
		cells, err := r.csv.Read()
		if err != nil {
			if !errors.Is(err, io.EOF) {
				r.err = err
			}
			return false
		}
		size, filled := 0, false
		for i, cell := range cells {
			line, column := r.csv.FieldPos(i)
			text := tidy(cell)
			size, filled = size+len(cell)+1, filled || text != ""
			*fields = append(*fields, Field{Text: text, Place: Place{int32(line), int32(column)}})
		}
		if size > MaxRowSize {
			r.err = longRow((*fields)[start].Line)
		} else if filled {
			return true
		}
	}
	return false
}

// take returns the next rows, up to a number.
func (r *records) take(most int) [][]Field {
	var rows [][]Field
	for cells := 0; len(rows) < most && cells < blockSize; {
		var row []Field
		if !r.next(&row) {
			break
		}
		rows, cells = append(rows, row), cells+len(row)
	}
	return rows
}

// tidy drops the spaces round a cell, and composes its accents as the lexer does those of a name.
func tidy(cell string) string {
	var all byte
	for i := range len(cell) {
		all |= cell[i]
	}
	switch {
	case all >= utf8.RuneSelf:
		// A byte-order mark stays behind where files have been joined.
		return norm.NFC.String(strings.TrimFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' || r == '\u200B' }))
	case cell == "" || cell[0] > ' ' && cell[len(cell)-1] > ' ':
		return cell
	}
	return strings.TrimSpace(cell)
}

// filled is the width of a row without the empty cells at its end.
func filled(row []Field) int {
	n := len(row)
	for n > 0 && row[n-1].Text == "" {
		n--
	}
	return n
}
