package explain

import (
	"fmt"
	"io"
	"strings"
)

// textLevels is how deep a tree of text goes before it is continued in another part.
const textLevels = 25

// writeText draws the proof as trees or, for whatif, lists its changes.
func (p *Proof) writeText(w io.Writer, style Style) {
	pg := page{colour: style.Colour}
	if text := p.opening(); text != "" {
		pg.add(line{text: text})
	}
	if p.Verb == "whatif" {
		pg.changes(p)
		pg.write(w)
		return
	}
	first := true
	for part, tree := range p.outline(style, textLevels).trees {
		if !first {
			pg.add(line{})
		}
		if first = false; part > 1 {
			pg.write(w) // each part lines its notes up by itself, and need not be kept
			pg.lines = append(pg.lines[:0], line{text: fmt.Sprintf("part %d:", part), quiet: true})
		}
		pg.tree(&tree, "", "")
	}
	if p.More > 0 {
		pg.add(line{})
	}
	for _, text := range p.closing() {
		pg.add(line{text: text})
	}
	pg.write(w)
}

func (p *page) tree(it *item, first, rest string) {
	more := ""
	switch it.rest {
	case here:
	case above:
		more = "shown above"
	case folded:
		more = noteFolded
	case later:
		more = fmt.Sprintf("see part %d", it.part)
	}
	p.add(line{indent: first, mark: it.mark, text: it.text, note: it.note + choose(it.note != "" && more != "", "; ", "") + more})
	for _, remark := range it.remarks {
		p.add(line{indent: rest + choose(len(it.below) > 0, "│  ", "   "), text: remark, quiet: true})
	}
	for i := range it.below {
		last := i == len(it.below)-1
		p.tree(&it.below[i], rest+choose(last, "└─ ", "├─ "), rest+choose(last, "   ", "│  "))
	}
}

func (p *page) changes(proof *Proof) {
	width := 0
	for _, c := range proof.Changes {
		width = max(width, (&line{text: c.Text}).width())
	}
	for _, c := range proof.Changes {
		p.add(line{indent: "  ", text: fmt.Sprintf("%-*s  %s", min(width, 60), c.Text, c.shift()), note: strings.Join(c.Reasons, "; ")})
	}
	if text := proof.omission(); text != "" {
		p.add(line{indent: "  ", text: text})
	}
}
