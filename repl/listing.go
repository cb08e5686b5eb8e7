package repl

import (
	"errors"
	"strconv"
	"strings"

	"example.com/forwhy"
)

func (s *shell) facts(c call) (result, error) {
	facts, err := s.session.Facts(c.argument())
	return result{value: map[string]any{"facts": facts}, text: func(p *printer) {
		rows := make([][]span, len(facts))
		for i, f := range facts {
			origin := f.Place
			if f.Answer > 0 {
				origin = "answer " + strconv.Itoa(f.Answer)
			}
			rows[i] = []span{plain(f.Statement), comment(origin)}
		}
		if p.table(rows); len(rows) == 0 {
			p.linef("There are no facts%s.", about(c.argument()))
		}
	}}, err
}

// comment marks a remark so that a listing can be pasted into a file.
func comment(text string) span {
	if text == "" {
		return span{}
	}
	return faint("# " + text)
}

func about(name string) string {
	if name == "" {
		return ""
	}
	return " about " + name
}

func (s *shell) rules(c call) (result, error) {
	name := strings.TrimSpace(strings.TrimPrefix(c.argument(), "about "))
	rules, err := s.session.Rules(name)
	return result{value: map[string]any{"rules": rules}, text: func(p *printer) {
		for _, r := range rules {
			writeRule(p, r)
		}
		if len(rules) == 0 {
			p.linef("There are no rules%s.", about(name))
		}
	}}, err
}

func writeRule(p *printer, r forwhy.RuleInfo) {
	p.linef("%s  %s", strings.TrimSpace(r.Source), comment(r.Place))
}

func (s *shell) rule(c call) (result, error) {
	var r forwhy.RuleInfo
	var err error
	switch {
	case c.text != "":
		r, err = s.session.Rule(c.argument())
	case s.asking == nil:
		err = errors.New("rule needs a rule's name; rules lists them")
	default:
		if r, err = s.ruleAsking(); err == nil && r.Source == "" {
			return note("No rule is asking; why tells what is."), nil
		}
	}
	return result{value: r, text: func(p *printer) {
		writeRule(p, r)
		p.gap()
		p.linef("%s", strings.TrimSuffix(r.English, "\n"))
	}}, err
}

func (s *shell) examples(call) (result, error) {
	examples, err := forwhy.Examples()
	return result{value: map[string]any{"examples": examples}, text: func(p *printer) {
		var rows [][]span
		for _, e := range examples {
			verb := "ask"
			if e.Consultable {
				verb = "consult"
			}
			rows = append(rows, []span{bold("@" + e.Name), plain(e.Title), faint("(" + verb + ")")})
		}
		p.table(rows)
	}}, err
}
