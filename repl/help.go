package repl

import (
	"fmt"
	"strings"

	"example.com/forwhy"
	"example.com/forwhy/lang"
)

// A synopsis is a command as help --json prints it.
type synopsis struct {
	Usage   string   `json:"usage"`
	Summary string   `json:"summary"`
	Flags   []string `json:"flags"`
}

func (c *Command) synopsis() synopsis {
	return synopsis{strings.TrimSpace(c.Name + " " + c.Text), c.Summary, c.flagNames()}
}

func (s *shell) help(c call) (result, error) {
	if verb := c.argument(); verb != "" {
		return helpOn(verb)
	}
	where, q := atPrompt, s.asking
	if q != nil {
		where = atQuestion
	}
	var list []synopsis
	var rows [][]span
	for _, command := range commandsAt(where) {
		list = append(list, command.synopsis())
		rows = append(rows, []span{bold(command.synopsis().Usage), plain(command.Summary)})
	}
	return result{value: map[string]any{"commands": list}, text: func(p *printer) {
		if q != nil {
			writeQuestionHelp(p, q)
		}
		p.indented(2, func() { p.table(rows) })
		if q == nil {
			p.linef("Anything else is a statement to tell, read up to its full stop. Every command takes --json.")
		}
	}}, nil
}

func helpOn(verb string) (result, error) {
	c := lookup(verb)
	if c == nil {
		if near, ok := lang.Nearest(verb, verbsAt(atPrompt|atQuestion)); ok {
			return result{}, fmt.Errorf("there is no command %s; did you mean %s?", verb, near)
		}
		return result{}, fmt.Errorf("there is no command %s; help lists them", verb)
	}
	return result{value: c.synopsis(), text: func(p *printer) {
		p.linef("%s", bold(c.synopsis().Usage))
		p.indented(2, func() {
			p.linef("%s", c.Description())
			if c.Example != "" {
				p.linef("For example: %s %s", c.Name, c.Example)
			}
			var rows [][]span
			for _, f := range c.Flags() {
				rows = append(rows, []span{plain(strings.TrimSpace("--" + f.Name + " " + f.Value)), plain(f.Help)})
			}
			p.table(rows)
		})
	}}, nil
}

func writeQuestionHelp(p *printer, q *forwhy.Question) {
	if q.Help != "" {
		p.linef("%s", q.Help)
	}
	switch q.Type {
	case forwhy.TypeYesNo:
		p.linef("Answer yes or no. If you are not sure, add a certainty: yes 0.8, or no 60%%.")
	case forwhy.TypeOneOf, forwhy.TypeAnyOf:
		if q.Type == forwhy.TypeAnyOf {
			p.linef("Answer with all that apply, with commas between them, or with none:")
		} else {
			p.linef("Answer with one of these:")
		}
		writeChoices(p, q)
		p.linef("Its first letters or its number will do. If you are not sure, add a certainty: %s 0.8, or %[1]s 80%%.", q.Choices[0])
	case forwhy.TypeText:
		p.linef("The whole line is the answer. Put a command word in quotes to make it one; a longer command needs a colon, as in :how x.")
	default:
		p.linef("Answer with %s. If you are not sure, add a space and a certainty, such as 0.8.", q.Expects)
	}
	if q.Default != "" {
		p.linef("If you do not know, type unknown; %s is then assumed.", q.Default)
	} else {
		p.linef("If you do not know, type unknown.")
	}
	p.linef("These are commands, and with a colon, as in :why, they are never taken for an answer:")
}
