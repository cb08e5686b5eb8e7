// Package forwhy is an expert system shell: rules, certainty factors and questions, with a proof for every answer.
//
// Load compiles rule files into a KnowledgeBase, which never changes and can be
// shared by any number of goroutines. A Session over it holds what one user has
// told and answered, and belongs to one goroutine at a time.
//
// To consult, call Session.Next and Session.Answer until there is no question
// left, then Session.Findings. To query, call Session.Ask. Session.Why,
// Session.How, Session.WhyNot and Session.WhatIf explain.
//
// Errors are of three kinds: Diagnostics, for bad input, which say where it is;
// a *Contradiction, with both proofs; and a *LimitError, when a search is
// cancelled or runs out of time or memory. None of them means "no".
package forwhy
