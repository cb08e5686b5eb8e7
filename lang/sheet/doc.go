// Package sheet reads and writes CSV files as people and spreadsheets save them.
//
// Rows stream through four stages, with no syntax tree. The bytes are decoded,
// and checked to be text with its quotes in order. encoding/csv cuts that into
// records. The first records show the layout: the separator is the one that
// gives most rows the same width, and the header is the first row that is not
// a title. Then each cell is read as a name, a number or a date.
//
// A cell such as 1,500 or 01/02/2024 has two readings. Each column keeps the
// evidence of its other cells, such as 2,75 or 15/02/2024, and that decides.
// Only when such a cell comes before any evidence is the file surveyed a second
// time. Where nothing decides, the cell is an error and not a guess.
//
// The text is not kept. A problem is noted by line and column, and its line is
// fetched again when the problems are asked for.
package sheet
