package forwhy

import (
	"example.com/forwhy/explain"
	"example.com/forwhy/inference/backward"
)

// A Proof is the answer to How, WhyNot or WhatIf.
type Proof = explain.Proof

func (s *Session) contradiction(fault *backward.Fault) error {
	return &Contradiction{Message: fault.Message}
}
