package sheet

import (
	"fmt"
	"io"
	"iter"
	"sync"
	"sync/atomic"
)

// A File is a table that can be read.
type File struct {
	// Name is what messages call it.
	Name string
	// Open reads it from the start. It is called again to settle a cell or to show a line, and may refuse then.
	Open func() (io.ReadCloser, error)
}

// A Reader reads the rows of one file, once.
type Reader struct {
	file    File
	records *records
	layout  layout
	ahead   [][]Field // the rows that were read to find the layout
	columns []column

	surveyed bool
	repeated bool  // the header has turned up again
	total    Place // of the latest row, if it looks like a sum of those above

	noting   sync.Mutex
	problems []*problem
	errors   atomic.Int32
}

// Open reads a file as far as its header. If there is none, Header is empty, and Close says why.
func Open(file File) (*Reader, error) {
	records, err := openRecords(file)
	if err != nil {
		return nil, err
	}
	r := &Reader{file: file, records: records}
	rows := records.take(sampleRows)
	if records.declared && len(rows) > 0 {
		rows = rows[1:]
	}
	if len(rows) > 0 {
		r.ahead = r.readLayout(rows)
		r.columns = make([]column, len(r.layout.header))
	} else if records.err == nil {
		r.Errorf(Place{1, 1}, "the file is empty; a table needs at least a header, which is a row that names its columns")
	}
	return r, nil
}

// Header returns the headings, one for each column.
func (r *Reader) Header() []Field { return r.layout.header }

// KeepText makes every cell of a column a name, however it is written. It must come before Batches.
func (r *Reader) KeepText(column int) { r.columns[column].verbatim = true }

// Checked says that the caller checks the cells of a column, so a name among its numbers needs no warning.
// It must come before Batches.
func (r *Reader) Checked(column int) { r.columns[column].checked = true }

// batchCells is how many cells are handed over at a time: few enough to stay in the processor's cache.
const batchCells = 1024

// Batches yields the sound rows, a few hundred at a time and end to end. Each is as wide as the header, and valid until
// the next batch. The file is read ahead on another goroutine, while the caller stores what came before.
func (r *Reader) Batches() iter.Seq[[]Field] {
	return func(yield func([]Field) bool) {
		if len(r.columns) == 0 {
			return
		}
		const batches = 16
		full, free := make(chan []Field, batches), make(chan []Field, batches)
		for range batches {
			free <- nil
		}
		go r.produce(free, full)
		defer func() {
			close(free)
			for range full { // so that the file is no longer in use
			}
		}()
		for batch := range full {
			if !yield(batch) {
				return
			}
			free <- batch[:0]
		}
	}
}

func (r *Reader) produce(free <-chan []Field, full chan<- []Field) {
	defer close(full)
	for batch := range free {
		more := true
		for more && len(batch) < batchCells {
			start := len(batch)
			if more = r.next(&batch); more && r.accept(batch[start:]) {
				batch = batch[:start+len(r.columns)]
			} else {
				batch = batch[:start]
			}
		}
		if full <- batch; !more {
			return
		}
	}
}

// next appends the next row to fields. At the end of the file, it reviews the columns.
func (r *Reader) next(fields *[]Field) bool {
	switch {
	case r.errors.Load() > maxErrors:
		return false
	case len(r.ahead) > 0:
		*fields, r.ahead = append(*fields, r.ahead[0]...), r.ahead[1:]
		return true
	case r.records.next(fields):
		return true
	}
	for i := range r.columns {
		r.review(&r.columns[i])
	}
	if r.total.Line > 0 {
		r.warnf(r.total, "the last row is loaded as a fact, but it looks like a total; if it is, delete it")
	}
	return false
}

// accept reads the cells of a row, and reports whether it is sound data.
func (r *Reader) accept(row []Field) bool {
	if len(row) != len(r.columns) && !r.checkWidth(row) {
		return false
	}
	if repeats(r.layout.header, row) && !r.layout.doubtful {
		if !r.repeated {
			r.warnf(row[0].Place, "this row repeats the header, so it is left out, as is any other that does; delete it")
		}
		r.repeated = true
		return false
	}
	sound := true
	for i := range r.columns {
		if row[i].Text != "" && !r.interpret(&r.columns[i], &row[i]) {
			sound = false
		}
	}
	if r.total = (Place{}); isTotal(row[0].Text) && holdsValue(row) {
		r.total = row[0].Place
	}
	return sound
}

func isTotal(label string) bool {
	switch label {
	case "Total", "TOTAL", "total", "Total:", "Totals", "Grand Total", "Grand total", "Sum":
		return true
	}
	return false
}

// checkWidth reports whether a row differs from the header only by empty cells at its end.
func (r *Reader) checkWidth(row []Field) bool {
	header, separator := r.layout.header, separatorName(r.layout.separator)
	width, last := len(header), row[len(row)-1]
	count := max(filled(row), width+1)
	if len(row) < width {
		count = len(row)
	} else if filled(row) <= width && (r.layout.widest == 0 || len(row) <= r.layout.widest) {
		return true
	}
	cause := fmt.Sprintf("this row has %s, but the header on line %d has %d", cells(count), header[0].Line, width)
	if len(row) > width {
		r.Errorf(row[width].Place, "%s; if a cell holds a %s, put it in double quotes, and if this is a column, give it a heading", cause, separator)
	} else {
		r.Errorf(Place{last.Line, last.Column + int32(len(last.Text))},
			"%s; add the missing %s, even if empty, after a %s, or delete the row if it is not data", cause, brief(header[count].Text), separator)
	}
	return false
}

func cells(n int) string {
	if n == 1 {
		return "1 cell"
	}
	return fmt.Sprintf("%d cells", n)
}
