package repl

import (
	"strconv"

	"example.com/forwhy"
	"example.com/forwhy/explain"
	"example.com/forwhy/lang/sheet"
)

// writeCSV writes a column for each variable, and one for the certainty if any answer is uncertain or there is no variable.
func (s *shell) writeCSV(p *printer, r *forwhy.Result) {
	w := sheet.NewWriter(p.screen.to(p.file))
	var row []sheet.Cell
	for _, name := range r.Variables {
		row = append(row, sheet.Cell{Text: name})
	}
	uncertain := len(row) == 0 || r.Len() > 0 && r.At(r.Len()-1).CF != 1
	if uncertain {
		row = append(row, sheet.Cell{Text: "cf"})
	}
	p.screen.keep(w.Write(row))
	onTerminal := isTerminal(p.file)
	for answer := range r.All() {
		for i := range r.Variables {
			_, number := answer.At(i).Float()
			if row[i] = (sheet.Cell{Text: answer.At(i).String(), Number: number}); onTerminal {
				row[i].Text = explain.Harmless(row[i].Text)
			}
		}
		if uncertain {
			row[len(row)-1] = sheet.Cell{Text: strconv.FormatFloat(answer.CF, 'f', -1, 64), Number: true}
		}
		if p.screen.keep(w.Write(row)); s.ctx.Err() != nil {
			s.fail(errInterrupted, false)
			return
		}
	}
	p.screen.keep(w.Flush())
}
