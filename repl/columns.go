package repl

import (
	"strconv"
	"strings"
)

// widestColumn keeps one long cell from pushing every other row's next cell off the screen.
const widestColumn = 72

// columns are the widths of a table's columns.
type columns []int

func plain(text string) span { return span{text: text} }

var onOneLine = strings.NewReplacer("\n", `\n`, "\t", " ")

func (c *columns) fit(row []span) {
	for i, cell := range row {
		if i == len(*c) {
			*c = append(*c, 0)
		}
		if width := cells(onOneLine.Replace(cell.text)); width <= widestColumn {
			(*c)[i] = max((*c)[i], width)
		}
	}
}

func (c columns) write(p *printer, row []span) {
	var line strings.Builder
	padding := 0
	for i, cell := range row {
		if cell.text = onOneLine.Replace(cell.text); cell.text != "" {
			line.WriteString(strings.Repeat(" ", padding))
			line.WriteString(p.paint(cell))
			padding = 0
		}
		padding += max(c[i]-cells(cell.text), 0) + 2
	}
	p.write(line.String())
}

// table writes rows in aligned columns.
func (p *printer) table(rows [][]span) {
	var widths columns
	for _, row := range rows {
		widths.fit(row)
	}
	for _, row := range rows {
		widths.write(p, row)
	}
}

// counted is a number with its noun, as in "1 answer" and "2 answers".
func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
