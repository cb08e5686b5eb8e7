// Package lang reads and prints the .rules language. It knows spelling, not meaning:
// whether a = b gives a parameter its value or is a sentence of logic is the compiler's to say.
//
// # Reading
//
// The scanner cuts the text into tokens, one statement at a time. A full stop can be nothing but
// the end of a statement, so an error costs only the statement that it is in, and the next is read
// afresh. Where the full stop itself is missing, a line that is indented no further than the
// faulty statement is taken to start the next one.
//
// Terms, arithmetic, conditions and sentences of logic share one expression grammar, which is read
// by precedence climbing and never backtracks. Facts and rules are little more than expressions
// and make up most of any large file, so they are read directly. Every other statement starts with
// a keyword, and its grammar is a participle struct in grammar.go, built when the keyword is first
// met; participle hands expressions, lists and rows back to the same parser.
//
// Few words are reserved. The rest are keywords only where no name could stand, which one token
// of lookahead decides: "goal x" is a declaration and "goal(x)" a fact.
//
// A statement is abandoned at its first mistake. The scanner recognises the spellings of other
// languages, and mistake.go looks at what stands around the place where the parser stopped, so
// that a message can name the likely cause instead of the tokens that would have fitted.
//
// # Printing
//
// The printer spells a statement on one line, adding brackets by precedence, and notes each space
// at which the line could be broken with how deeply it is nested. The layout breaks a line that is
// too long at its outermost spaces first. A comment returns to the space before the first thing
// that was written after it, and forces a break there; so formatting twice changes nothing.
package lang
