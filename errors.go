package forwhy

import (
	"example.com/forwhy/inference/budget"
	"example.com/forwhy/lang"
)

// A Diagnostic is an error or a warning about some text, with its place.
type Diagnostic = lang.Diagnostic

// Diagnostics are all the problems found in one go. As an error they are a
// line for each, in the form file:line:column: message, with the source line and a caret.
type Diagnostics = lang.Diagnostics

// A LimitError says that a search gave up. It wraps the context's error, if that was the cause.
type LimitError = budget.Exceeded

// A Contradiction is the error of a query or a goal that rests on two certainties which clash.
type Contradiction struct {
	Message string
	// Proof has two roots, one for each side.
	Proof *Proof
}

func (c *Contradiction) Error() string { return c.Message }
