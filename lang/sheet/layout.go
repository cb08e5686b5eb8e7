package sheet

import (
	"slices"
	"strings"
)

// maxTitleRows is how many rows may stand above the header.
const maxTitleRows = 20

// A layout is what the first rows show of a file.
type layout struct {
	separator byte
	header    []Field // without the empty cells at its end
	// widest is the most cells that a row may have, counting empty ones at its end, or 0 for any number.
	widest int
	// doubtful says that the header may be data, so a row that equals it is data too.
	doubtful bool
}

// readLayout finds the header among the first rows, and returns the rows beneath it.
func (r *Reader) readLayout(rows [][]Field) [][]Field {
	at := findHeader(rows)
	header, body := rows[at], rows[at+1:]
	r.layout = layout{separator: r.records.separator, header: header[:filled(header)], doubtful: looksLikeData(header, body)}
	r.layout.widest = widest(header, body)
	switch {
	case r.layout.doubtful && at > 0:
		r.Errorf(header[0].Place, "this row looks like data, so line %d could be a title or a header with too few headings; "+
			"put a row directly above the data that names every column", rows[at-1][0].Line)
	case r.layout.doubtful:
		r.warnf(header[0].Place, "the first row is the header, and is not loaded, but it looks like data; if it is, put a row above it that names the columns")
	case at > 0 && !apart(rows[at-1], header) && len(rows[at-1]) == 1 && !headsValues(header, body):
		r.warnf(header[0].Place, "this row is taken as the header, and line %d as a title; if that is right, put an empty line between them, "+
			"and if not, put quotes round each cell that holds a %s", rows[at-1][0].Line, separatorName(r.layout.separator))
	case len(body) > 0 && filled(header) == 1 && isRemark(header[0].Text):
		r.warnf(header[0].Place, "this row is taken as the header, but it looks like a remark; if it is, delete all that is not part of the table")
	case len(body) > 0 && mayBeTitle(rows[at:]):
		r.warnf(header[0].Place, "this row is taken as the header, but it could be a title above the header on line %d; "+
			"if it is, delete it", rows[at+rival(rows[at:])][0].Line)
	}
	return body
}

// findHeader returns the index of the first row that is not a title.
func findHeader(rows [][]Field) int {
	limit := min(len(rows), maxTitleRows+1)
	at := 0
	// Rows of one cell are titles above a table of several columns.
	if wide := slices.IndexFunc(rows[:limit], func(row []Field) bool { return filled(row) > 1 }); wide > 0 && startsTable(rows, wide) {
		at = wide
	}
	// Others, such as "Exported:,2024-10-15", need an empty line after them, and a better header after that.
	for next := at + 1; next < limit; next++ {
		if apart(rows[next-1], rows[next]) {
			if supersedes(rows[at:next], rows[next], rows[next+1:]) {
				return next + findHeader(rows[next:])
			}
			break
		}
	}
	return at
}

// startsTable reports whether a row of several cells heads a table, and is not a ragged row in a single column.
func startsTable(rows [][]Field, at int) bool {
	wide, body := 0, rows[at+1:]
	for _, row := range body {
		if len(row) > 1 {
			wide++
		}
	}
	return 2*wide > len(body) || len(body) == 0 && (apart(rows[at-1], rows[at]) || len(rows[at-1]) > 1)
}

// supersedes reports whether header is surely the header, and the rows above it are not.
func supersedes(above [][]Field, header []Field, body [][]Field) bool {
	if len(body) == 0 || looksLikeData(header, body) {
		return false
	}
	if filled(above[0]) < filled(header) {
		return !slices.ContainsFunc(above, func(row []Field) bool { return filled(row) >= filled(header) })
	}
	return filled(header) == 1 && len(body) > 1 && isProse(above[0]) && !isProse(header) && headsValues(header, body) &&
		!slices.ContainsFunc(above, holdsValue)
}

// apart reports whether an empty line stands between two rows.
func apart(above, below []Field) bool {
	last := above[len(above)-1]
	return int(below[0].Line-last.Line) > 1+strings.Count(last.Text, "\n")
}

func holdsValue(row []Field) bool {
	return slices.ContainsFunc(row, func(f Field) bool { return spell(f.Text).isValue() })
}

// isRemark reports whether a text starts as a comment or a Markdown fence does, and not as "# of items".
func isRemark(text string) bool {
	return strings.HasPrefix(text, "# ") && !strings.HasPrefix(text, "# of ") || strings.HasPrefix(text, "```")
}

// isProse reports whether a row starts with several words.
func isProse(row []Field) bool { return strings.Contains(row[0].Text, " ") }

// headsValues reports whether a row has a name above a column of nothing but numbers and dates.
func headsValues(row []Field, body [][]Field) bool {
	for i, heading := range row {
		values, names := 0, 0
		for _, below := range body {
			if i < len(below) && spell(below[i].Text).isValue() {
				values++
			} else if i < len(below) && below[i].Text != "" {
				names++
			}
		}
		if heading.Text != "" && !spell(heading.Text).isValue() && values > 0 && names == 0 {
			return true
		}
	}
	return false
}

// looksLikeData reports whether a row holds a number or a date, or whether half of its cells are like
// those below: the same name, or the same but for a number at the end.
func looksLikeData(row []Field, body [][]Field) bool {
	body = slices.DeleteFunc(slices.Clone(body), func(below []Field) bool { return repeats(row[:filled(row)], below) })
	if headsValues(row, body) {
		return false
	}
	stem := func(f Field) string {
		if letters := strings.TrimRight(f.Text, "0123456789"); letters != f.Text {
			return letters + "0"
		}
		return f.Text
	}
	below := map[string]bool{}
	for _, other := range body {
		for _, f := range other {
			below[stem(f)] = true
		}
	}
	alike := 0
	for _, f := range row {
		if f.Text != "" && below[stem(f)] {
			alike++
		}
	}
	return holdsValue(row) || 2*alike >= filled(row)
}

// repeats reports whether a row is the header again. In a single column, that may well be a value.
func repeats(header, row []Field) bool {
	return len(header) > 1 && row[0].Text == header[0].Text &&
		slices.EqualFunc(header, row[:filled(row)], func(a, b Field) bool { return a.Text == b.Text })
}

// mayBeTitle reports whether the first of some rows could be a title that is as wide as its table.
func mayBeTitle(rows [][]Field) bool {
	at := rival(rows)
	header, body := rows[at], rows[at+1:]
	if len(body) == 0 || looksLikeData(header, body) || filled(header) != filled(rows[0]) {
		return false
	}
	setOff := apart(rows[at-1], header) && !apart(header, body[0])
	wordy := strings.Count(rows[0][0].Text, " ") > 1 && !isProse(header) && len(header) == 1
	return setOff && (at == 1 || isProse(rows[0])) || wordy || len(body) > 1 && headsValues(header, body) && isProse(rows[0])
}

// rival is the index of the row that would be the header if the first of some rows were a title.
func rival(rows [][]Field) int {
	const near = 4
	for i := 1; i < min(len(rows), near); i++ {
		if apart(rows[i-1], rows[i]) {
			return i
		}
	}
	return 1
}

// widest limits the empty cells after the last column if that column is itself sometimes empty:
// then "Smith, John," could be a name with a comma in it, and no age.
func widest(header []Field, body [][]Field) int {
	narrowest, gaps := 0, false
	for i, row := range body {
		if i == 0 || len(row) < narrowest {
			narrowest = len(row)
		}
		gaps = gaps || filled(row) < filled(header)
	}
	if !gaps {
		return 0
	}
	return max(len(header), narrowest)
}

func separatorName(separator byte) string {
	switch separator {
	case '\t':
		return "tab"
	case ';':
		return "semicolon"
	case '|':
		return "bar"
	}
	return "comma"
}
