// Package reference is the meaning of the rules language, written to be obvious and not to be fast. Only tests use it.
//
// A Program is a model of a knowledge base that prints itself as a rule file.
// Relational and Parametric draw random ones, and Cases draws the answers of
// a user. Evaluate gives every ground atom its certainty by trying every value
// of every variable, one recursive group at a time. It shares no code with the
// engines, so that a test can hold any of them against it.
//
// The language has no bound on its constants. Here each variable has a finite
// Range, which for a relation includes one constant that the program never
// mentions. That one stands for all the others, so a test of it is unknown.
package reference
