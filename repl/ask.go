package repl

import (
	"context"
	"errors"
	"math"

	"example.com/forwhy"
	"example.com/forwhy/explain"
)

func (s *shell) ask(c call) (result, error) {
	if c.csv && (c.json || c.count) {
		return result{}, errors.New("--csv cannot be combined with --json or --count")
	}
	defer s.traced(c)()
	s.session.SetEngine(c.engine)
	r, err := s.session.Ask(s.work(), c.text)
	if err != nil {
		return result{}, err
	}
	s.warn(r.Warnings)
	switch {
	case c.count:
		return counting(r.Len()), nil
	case c.csv:
		return result{text: func(p *printer) { s.writeCSV(p, r) }}, nil
	case r.Len() == 0 || len(r.Variables) == 0:
		return result{value: r, text: func(p *printer) { writeVerdict(p, r) }}, nil
	}
	return result{value: r, text: func(p *printer) {
		if !writeAnswers(s.ctx, p, r) {
			s.fail(errInterrupted, false)
		}
	}}, nil
}

func writeVerdict(p *printer, r *forwhy.Result) {
	if r.CF == 0 || math.Abs(r.CF) == 1 {
		p.linef("%s", bold(string(r.Verdict)))
	} else {
		p.linef("%s (cf %s)", bold(string(r.Verdict)), explain.Certainty(r.CF))
	}
}

// writeAnswers writes a table, and reports whether it got to the end. It spells
// each row twice, to measure it and to write it, so as not to hold them all.
func writeAnswers(ctx context.Context, p *printer, r *forwhy.Result) bool {
	uncertain := r.At(r.Len()-1).CF != 1 // the least certain is last
	var header []span
	for _, name := range r.Variables {
		header = append(header, bold("?"+name))
	}
	if uncertain {
		header = append(header, bold("cf"))
	}
	row := make([]span, len(header))
	each := func(use func([]span)) {
		use(header)
		for i := 0; i < r.Len() && ctx.Err() == nil; i++ {
			answer := r.At(i)
			for j := range r.Variables {
				row[j].text = answer.At(j).String()
			}
			if uncertain {
				row[len(row)-1].text = explain.Certainty(answer.CF)
			}
			use(row)
		}
	}
	var widths columns
	each(widths.fit)
	each(func(row []span) { widths.write(p, row) })
	if ctx.Err() == nil && r.Len() > 1 {
		p.linef("%s", faint("("+counted(r.Len(), "answer")+")"))
	}
	return ctx.Err() == nil
}
