package repl

import (
	"strings"

	"example.com/forwhy"
)

func (s *shell) derive(c call) (result, error) {
	defer s.traced(c)()
	d, err := s.session.Derive(s.work())
	if err != nil {
		return result{}, err
	}
	if len(d.LeftOut) > 0 {
		s.errs.linef("Left out, since only a query can bind their variables: %s.", strings.Join(d.LeftOut, ", "))
	}
	if c.count {
		return counting(d.Derived.Len()), nil
	}
	return result{value: d, text: func(p *printer) {
		if c.trace || s.tracing {
			p.gap()
		}
		for conclusion := range d.Derived.All() {
			if p.plainLine(conclusion.String()); s.ctx.Err() != nil {
				s.fail(errInterrupted, false)
				return
			}
		}
		// As a comment, so that the whole output is a rule file.
		p.linef("%s", faint("# "+counted(d.Derived.Len(), "new fact")))
	}}, nil
}

func counting(n int) result {
	return result{value: map[string]int{"count": n}, text: func(p *printer) { p.linef("%d", n) }}
}

// traced turns tracing on for a command with --trace. The function returned puts it back.
func (s *shell) traced(c call) (restore func()) {
	was := s.tracing
	s.setTracing(was || c.trace)
	return func() { s.setTracing(was) }
}

func (s *shell) setTracing(on bool) {
	if s.tracing = on; !on {
		s.session.SetTrace(nil)
		return
	}
	s.session.SetTrace(func(line string) {
		if s.dialogue.linef("%s", faint(line)); s.interactive {
			s.screen.flush() // someone is watching a search that may not end
		}
	})
}

// mostConsequences is how many of the consequences of a change are listed.
const mostConsequences = 20

func writeConsequences(p *printer, heading string, all *forwhy.Conclusions) {
	if all == nil {
		return
	}
	var lines []string
	for conclusion := range all.All() {
		if len(lines) == mostConsequences {
			lines = append(lines, "and "+counted(all.Len()-mostConsequences, "other"))
			break
		}
		lines = append(lines, conclusion.String())
	}
	writeChanged(p, heading, lines)
}
