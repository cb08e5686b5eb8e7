package explain

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"slices"
)

// A Format is a way to write a Proof.
type Format string

// The formats.
const (
	Text    Format = "text"
	JSON    Format = "json"
	DOT     Format = "dot"
	Mermaid Format = "mermaid"
	HTML    Format = "html"
)

// Known reports whether f is one of the formats.
func (f Format) Known() bool { return slices.Contains([]Format{Text, JSON, DOT, Mermaid, HTML}, f) }

// A Style says how to draw a Proof.
type Style struct {
	// Depth is how many levels to show below each root. Zero means DefaultDepth.
	// JSON is never folded, since it could then not be checked.
	Depth int
	// Colour is for Text on a terminal.
	Colour bool
}

// DefaultDepth is the depth below which a proof is folded unless a Style says otherwise.
const DefaultDepth = 20

func (s Style) depth() int {
	if s.Depth <= 0 {
		return DefaultDepth
	}
	return s.Depth
}

// Write writes the proof. In every format, a step that several others rest on is spelled out once.
func (p *Proof) Write(w io.Writer, format Format, style Style) error {
	if _, err := p.Disorder(); err != nil {
		return fmt.Errorf("the proof is out of order: %w", err)
	}
	out := bufio.NewWriterSize(w, 64<<10) // it keeps any error for Flush
	var err error
	switch format {
	case Text:
		p.writeText(out, style)
	case JSON:
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		err = encoder.Encode(p)
	case DOT:
		p.writeDOT(out, style)
	case Mermaid:
		p.writeMermaid(out, style)
	case HTML:
		err = p.writeHTML(out, style)
	default:
		err = fmt.Errorf("there is no format %q", format)
	}
	if err != nil {
		return err
	}
	return out.Flush()
}

// WriteText is Write in the format Text.
func (p *Proof) WriteText(w io.Writer, style Style) error { return p.Write(w, Text, style) }
