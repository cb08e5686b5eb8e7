package repl

import (
	"example.com/forwhy"
)

// A testReport is the outcome of a knowledge base's cases.
type testReport struct {
	Cases  []forwhy.CaseResult `json:"cases"`
	Passed int                 `json:"passed"`
	Failed int                 `json:"failed"`
}

func (s *shell) test(call) (result, error) {
	cases, err := s.session.KnowledgeBase().Test(s.work())
	r, status := testReport{Cases: cases}, Answered
	for _, c := range cases {
		if c.Passed {
			r.Passed++
		} else {
			r.Failed++
			status = Faulty
		}
	}
	return result{value: r, text: r.write, status: status}, err
}

func (r testReport) write(p *printer) {
	if len(r.Cases) == 0 {
		p.linef(`There are no cases to run. One looks like this: case "a name": given a expect b.`)
		return
	}
	for _, c := range r.Cases {
		if c.Passed {
			p.linef("%s    %s", green("ok"), c.Name)
		} else {
			p.linef("%s  %s (%s)", red("FAIL"), c.Name, c.Place)
		}
		p.indented(8, func() { writeChecks(p, c) })
	}
	p.linef("%s: %d passed, %d failed", counted(len(r.Cases), "case"), r.Passed, r.Failed)
}

func writeChecks(p *printer, c forwhy.CaseResult) {
	for _, check := range c.Checks {
		if check.Passed {
			p.linef("%s", faint(check.Expected))
		} else {
			p.linef("%s: expected %s, but its cf is %s", check.Place, check.Expected, red(check.Found))
		}
	}
	if c.Error != "" {
		p.linef("%s", c.Error)
	}
}
