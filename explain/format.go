package explain

import "slices"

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
