package explain

import (
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/forwhy/prob/certainty"
)

// A box is a step as a graph draws it.
type box struct {
	id       int
	lines    []string
	tone     string
	premises []arrow
}

// An arrow comes from a premise. It has the mark, since a step may help one rule and hinder another.
type arrow struct {
	from int
	mark string
}

// The tones, which each format gives colours.
const (
	toneGiven   = "given"
	toneHolds   = "holds"
	toneFails   = "fails"
	toneUnknown = "unknown"
	toneFolded  = "folded"
)

// A palette has the colours of a tone.
type palette struct{ tone, fill, stroke string }

var palettes = []palette{
	{toneGiven, "#eef3fb", "#5b7fb5"}, {toneHolds, "#ebf6ee", "#3f8a57"}, {toneFails, "#fcefed", "#b8503f"},
	{toneUnknown, "#fbf5e4", "#a8842a"}, {toneFolded, "#f4f4f4", "#8a8a8a"},
}

func toneOf(s *Step) string {
	switch {
	case certainty.False(s.CF):
		return toneFails
	case !certainty.Holds(s.CF):
		return toneUnknown
	case s.Kind == Fact || s.Kind == Answer || s.Kind == Instance:
		return toneGiven
	}
	return toneHolds
}

// boxes goes through the steps to draw, breadth first, so that each is folded by its least depth.
func (p *Proof) boxes(style Style, visit func(box)) {
	var queue []place
	queued, wanted := make([]bool, len(p.Steps)), p.wanted()
	reach := func(id int, parent *Step, depth int) int {
		s := p.essence(&p.Steps[id])
		if !queued[s.ID] {
			queued[s.ID], queue = true, append(queue, place{&p.Steps[id], parent, depth})
		}
		return s.ID
	}
	shifts := map[int]string{}
	for i, root := range p.Roots {
		if id := reach(root, nil, 0); i < len(p.Changes) {
			shifts[id] = p.Changes[i].shift()
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		s := p.essence(at.step)
		premises, note := p.open(s)
		b := box{id: s.ID, tone: toneOf(s)}
		if at.parent != nil && at.parent.Kind == Combination && s.Kind == Rule {
			note = s.Place
		}
		texts := slices.Concat([]string{s.headline(at.parent), shifts[s.ID]}, s.remarks(), []string{choose(note != "", "("+note+")", "")})
		switch {
		case !wanted[s.ID]:
			premises = nil
		case len(premises) > 0 && at.depth >= style.depth():
			premises, b.tone, texts = nil, toneFolded, append(texts, "("+noteFolded+")")
		}
		for _, id := range premises {
			a := arrow{reach(id, s, at.depth+1), choose(s.lists(), strings.TrimSpace(markOf(p.Steps[id].CF)), "")}
			if !slices.Contains(b.premises, a) {
				b.premises = append(b.premises, a)
			}
		}
		b.lines = wrap(texts)
		visit(b)
	}
}

// wanted says, by step, whether to draw its premises. In a rule that fails, the conditions that hold are of no further interest.
func (p *Proof) wanted() []bool {
	wanted := make([]bool, len(p.Steps))
	for _, root := range p.Roots {
		wanted[p.essence(&p.Steps[root]).ID] = true
	}
	for id := len(p.Steps) - 1; id >= 0; id-- {
		s := &p.Steps[id]
		for _, premise := range s.Premises {
			if wanted[id] && (!s.lists() || !certainty.Holds(p.Steps[premise].CF)) {
				wanted[p.essence(&p.Steps[premise]).ID] = true
			}
		}
	}
	return wanted
}

// legend is the text that goes with a graph: the question, and what is said before and after the steps.
func (p *Proof) legend() []string {
	return wrap(append([]string{p.Verb + " " + p.Query, p.opening()}, p.closing()...))
}

// wrap breaks texts into the harmless lines of a box, and cuts short what would not fit one.
func wrap(texts []string) []string {
	const width, longest, most = 48, 400, 40
	var lines []string
	for _, text := range texts {
		text = strings.ReplaceAll(oneLine(Clip(text, longest)), "\t", " ")
		for utf8.RuneCountInString(text) > width {
			end := len(Clip(text, width)) - len("…")
			if space := strings.LastIndexByte(text[:end+1], ' '); space > 0 {
				end = space
			}
			lines, text = append(lines, text[:end]), strings.TrimPrefix(text[end:], " ")
		}
		if text != "" {
			lines = append(lines, text)
		}
	}
	if len(lines) > most {
		lines = append(lines[:most], "…")
	}
	return lines
}
