// Package rules holds the example knowledge bases, which are embedded in the
// binary and loaded by name: @bacteremia is bacteremia.rules. Each carries its own cases.
package rules

import "embed"

// FS holds the knowledge bases.
//
//go:embed *.rules
var FS embed.FS
