package explain

import (
	_ "embed"
	"html/template"
	"io"
	"iter"
	"strconv"
	"strings"
	"sync"
)

//go:embed page.html
var pageSource string

var pageTemplate = sync.OnceValue(func() *template.Template { return template.Must(template.New("page").Parse(pageSource)) })

// htmlLevels is how deep the elements of one part nest. It leaves room for text on a telephone.
const htmlLevels = 12

// A document is what the page's template is filled from.
type document struct {
	Verb, Query, Verdict, Tone, Opening string
	Closing, Given                      []string
	Sections                            iter.Seq[section]
}

// A section is the tree of a root or of a later part.
type section struct {
	Part                 int // 0 for a root
	Change, Shift, Cause string
	Tree                 template.HTML
}

// writeHTML writes one page that needs nothing else: no script, no font, no network.
func (p *Proof) writeHTML(w io.Writer, style Style) error {
	d := document{Verb: p.Verb, Query: oneLine(p.Query), Opening: p.opening(), Closing: harmless(p.closing())}
	switch {
	case p.Verb == "whatif":
	case p.Holds:
		d.Verdict, d.Tone = "holds", toneHolds
	case len(p.Roots) == 1:
		d.Verdict, d.Tone = "does not hold", toneFails
	}
	if p.Given != nil {
		d.Given = harmless(p.Given.Assumptions())
	}
	d.Sections = func(yield func(section) bool) {
		i := 0
		for part, tree := range p.outline(style, htmlLevels).trees {
			var markup strings.Builder
			tree.markUp(&markup)
			s := section{Tree: template.HTML(markup.String())}
			if part > 1 {
				s.Part = part
			} else if i < len(p.Changes) {
				c := &p.Changes[i]
				s.Change, s.Shift, s.Cause = oneLine(c.Text), c.shift(), oneLine(strings.Join(c.Reasons, "; "))
			}
			if i++; !yield(s) {
				return
			}
		}
	}
	return pageTemplate().Execute(w, d)
}

func harmless(lines []string) []string {
	for i, line := range lines {
		lines[i] = oneLine(line)
	}
	return lines
}

// markUp writes a tree as HTML. A template would take seconds over the entries of a
// deep proof. What a user wrote goes only through span, and only between tags.
func (it *item) markUp(out *strings.Builder) {
	write := func(markup ...string) {
		for _, piece := range markup {
			out.WriteString(piece)
		}
	}
	span := func(class, text string) {
		if text != "" {
			write(`<span class="`, class, `">`, template.HTMLEscapeString(oneLine(text)), "</span> ")
		}
	}
	id, tone, opens := strconv.Itoa(it.step.ID), toneOf(it.step), len(it.below) > 0
	if it.mark != "" {
		tone = markTones[it.mark]
	}
	if opens {
		write(`<details open><summary id="s`, id, `" class="`, tone, `">`)
	} else {
		write(`<p class="`, tone, `">`)
	}
	span("mark", strings.TrimSpace(it.mark))
	span("text", it.text)
	span("note", it.note)
	switch it.rest {
	case here:
	case above:
		write(`<a href="#s`, id, `">shown above</a>`)
	case folded:
		span("note", noteFolded)
	case later:
		write(`<a href="#s`, id, `">see part `, strconv.Itoa(it.part), "</a>")
	}
	for _, remark := range it.remarks {
		span("remark", remark)
	}
	if !opens {
		write("</p>\n")
		return
	}
	write("</summary><div>\n")
	for i := range it.below {
		it.below[i].markUp(out)
	}
	write("</div></details>\n")
}

var markTones = map[string]string{markHolds: toneHolds, markFalse: toneFails, markUnknown: toneUnknown}
