package sheet

import (
	"encoding/csv"
	"io"
	"strings"
)

// A Cell is a text to write. Number says that it spells a number, whose sign is then no formula.
type Cell struct {
	Text   string
	Number bool
}

// A Writer writes rows with commas between their cells.
type Writer struct {
	out    io.Writer
	csv    *csv.Writer
	record []string
}

// NewWriter returns a Writer that writes to w once it is flushed.
func NewWriter(w io.Writer) *Writer { return &Writer{out: w, csv: csv.NewWriter(w)} }

// Write writes a row. A text that a spreadsheet would run as a formula gets an apostrophe before it.
func (w *Writer) Write(cells []Cell) error {
	if len(cells) == 1 && cells[0].Text == "" {
		return w.writeEmptyCell()
	}
	w.record = w.record[:0]
	for _, cell := range cells {
		if !cell.Number && isFormula(cell.Text) {
			cell.Text = "'" + cell.Text
		}
		w.record = append(w.record, cell.Text)
	}
	return w.csv.Write(w.record)
}

// writeEmptyCell writes a row that encoding/csv would leave as a blank line, which readers skip.
func (w *Writer) writeEmptyCell() error {
	if err := w.Flush(); err != nil {
		return err
	}
	_, err := io.WriteString(w.out, "\"\"\n")
	return err
}

// Flush writes what is still buffered, and returns the first error of any write.
func (w *Writer) Flush() error {
	w.csv.Flush()
	return w.csv.Error()
}

// isFormula looks past leading spaces, which a spreadsheet may trim.
func isFormula(text string) bool {
	text = strings.TrimLeft(text, " \n")
	return text != "" && strings.IndexByte("=+-@\t\r", text[0]) >= 0
}
