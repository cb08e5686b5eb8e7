package repl

import (
	"strings"

	"example.com/forwhy"
	"example.com/forwhy/explain"
)

// A report is the findings as --json prints them.
type report struct {
	*forwhy.Outcome
	// Provisional says that the questions were stopped before their end.
	Provisional bool `json:"provisional,omitempty"`
}

func (s *shell) findings(provisional bool) (result, error) {
	outcome, err := s.session.Findings(s.work())
	if provisional && err == nil {
		outcome.Advice = []string{} // it may rest on what has simply not been asked yet
	}
	r := report{outcome, provisional}
	return result{value: r, text: r.write}, err
}

func (r report) write(p *printer) {
	if r.Provisional {
		p.linef("These findings are provisional: more answers could change them. Type consult to go on.")
		p.gap()
	}
	writeTopics(p, r.Topics)
	if len(r.Topics) == 0 && len(r.Advice) == 0 {
		p.linef("Nothing was concluded.")
	}
	if len(r.Topics) > 0 && len(r.Advice) > 0 {
		p.gap()
	}
	writeList(p, "Advice:", r.Advice)
	if len(r.Unanswered) > 0 {
		p.gap()
	}
	writeList(p, "Unanswered, and taken as unknown:", r.Unanswered)
}

// writeTopics gives a parameter's values a heading. Other findings are whole statements, and neighbours share a table.
func writeTopics(p *printer, topics []forwhy.Topic) {
	var rows [][]span
	stated := func(i int) bool { return i < len(topics) && !topics[i].Listed && len(topics[i].Findings) > 0 }
	for i, t := range topics {
		if i > 0 && len(rows) == 0 && len(t.Findings)+len(topics[i-1].Findings) > 0 {
			p.gap()
		}
		for _, f := range t.Findings {
			label := f.Text
			if t.Listed {
				label = f.Value.String()
			}
			rows = append(rows, []span{plain(label), plain(explain.Certainty(f.CF)), green(bar(f.CF))})
		}
		switch {
		case len(t.Findings) == 0:
			p.linef("Nothing was concluded about %s.", t.Text)
		case t.Listed:
			p.linef("%s", bold(capital(t.Text)+":"))
			p.indented(2, func() { p.table(rows) })
			rows = nil
		case !stated(i + 1):
			p.table(rows)
			rows = nil
		}
	}
}

func writeList(p *printer, heading string, items []string) {
	if len(items) > 0 {
		p.linef("%s", bold(heading))
	}
	p.indented(2, func() {
		for _, item := range items {
			p.linef("%s", item)
		}
	})
}

// bar draws a certainty of 1 as ten cells, to the eighth of a cell below.
func bar(cf float64) string {
	eighths := max(int(cf*80+1e-6), 0)
	return strings.Repeat("█", eighths/8) + [...]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}
