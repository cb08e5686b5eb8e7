package sheet

import (
	"bytes"
	"slices"
	"strings"
)

// separators are in the order in which they win a tie: the rarer in prose, the earlier.
const separators = "\t;,|"

// noSeparator is a byte that is not expected in text, for a file of one column whose cells hold commas.
const noSeparator = 0x1F

// sampleRows is how many rows the layout of a file is judged by.
const sampleRows = 200

// findSeparator picks the separator from the start of a file, which is cut short if there is more.
func findSeparator(start []byte, more bool) (separator byte, declared bool) {
	if separator, ok := declaredSeparator(start); ok {
		return separator, true
	}
	if end := bytes.LastIndexAny(start, "\r\n"); more && end > 0 {
		start = start[:end]
	}
	sample := func(separator byte) [][]Field { return newRecords(bytes.NewReader(start), separator).take(sampleRows) }
	separator, best := ',', 0
	for _, candidate := range []byte(separators) {
		if score := agreement(sample(candidate), candidate); score > best {
			separator, best = candidate, score
		}
	}
	if separator == ',' && isColumnOfValues(sample(noSeparator)) {
		return noSeparator, false
	}
	return separator, false
}

// declaredSeparator reads the line sep=; that tells Excel the separator.
func declaredSeparator(start []byte) (byte, bool) {
	const key = "sep="
	if end := bytes.IndexAny(start, "\r\n"); end >= 0 {
		start = start[:end]
	}
	line := strings.Trim(string(start), `" `)
	if len(line) <= len(key) || !strings.EqualFold(line[:len(key)], key) {
		return 0, false
	}
	separator := line[len(key) : len(key)+1]
	return separator[0], strings.Contains(separators, separator) && strings.Trim(line[len(key):], separator) == ""
}

// agreement counts the rows of the commonest width above one, or is 0 if the rows make no table of several columns.
func agreement(rows [][]Field, separator byte) int {
	wide := func(row []Field) bool {
		padding := separator == '\t' && (strings.HasSuffix(row[0].Text, ",") || strings.HasSuffix(row[0].Text, ";"))
		return filled(row) > 1 && !padding
	}
	first := slices.IndexFunc(rows, wide)
	if first < 0 || first > maxTitleRows {
		return 0
	}
	counts, most := map[int]int{}, 0
	for _, row := range rows[first:] {
		if wide(row) || len(row) == len(rows[first]) && filled(row) == 1 {
			counts[len(row)]++
			most = max(most, counts[len(row)])
		}
	}
	if first > 0 && !apart(rows[first-1], rows[first]) && (most < 2 || 2*most <= len(rows)-first) {
		return 0
	}
	return most
}

// isColumnOfValues reports whether the lines are a heading and then values such as 2,5 or May 1, 2024.
// Cut at their commas, they would be a title and a table with no header.
func isColumnOfValues(lines [][]Field) bool {
	comma := func(line []Field) bool { return strings.Contains(line[0].Text, ",") }
	first := slices.IndexFunc(lines, comma)
	return first > 0 && !slices.ContainsFunc(lines[first:], func(line []Field) bool {
		return comma(line) && !spell(line[0].Text).isValue()
	})
}
