package explain

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

// writeDOT draws the proof for Graphviz, with an arrow up from each premise.
func (p *Proof) writeDOT(w io.Writer, style Style) {
	fmt.Fprintf(w, `digraph proof {
  graph [label=%s, labelloc=t, fontname="Helvetica", fontsize=13, ordering=out];
  node [shape=box, style="rounded,filled", fontname="Helvetica", fontsize=11, margin="0.15,0.08"];
  edge [dir=back, color="#777777", arrowsize=0.7];
`, dotLabel(p.legend()))
	p.boxes(style, func(b box) {
		colours := palettes[slices.IndexFunc(palettes, func(c palette) bool { return c.tone == b.tone })]
		fmt.Fprintf(w, "  s%d [label=%s, fillcolor=\"%s\", color=\"%s\"];\n", b.id, dotLabel(b.lines), colours.fill, colours.stroke)
		for _, a := range b.premises {
			fmt.Fprintf(w, "  s%d -> s%d%s;\n", b.id, a.from, choose(a.mark != "", ` [label=" `+a.mark+`"]`, ""))
		}
	})
	fmt.Fprintln(w, "}")
}

// In a label Graphviz expands escapes such as \N, and also entities such as &lt;.
var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", `\n`, "\uFFFE", "\uFFFD", "\uFFFF", "\uFFFD")

func dotLabel(lines []string) string {
	return `"` + dotEscapes.Replace(strings.Join(lines, "\n")) + `"`
}
