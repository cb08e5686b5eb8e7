// Package kb turns syntax trees into checked, compiled knowledge.
//
// Compile works in passes. It reads the declarations of every file first, since
// they decide what a name means: "age = 27" is a fact where age is a parameter.
// It then compiles each rule to a tree of conditions over numbered variables,
// with everything implicit spelled out: the instance that a bare parameter
// belongs to, the arithmetic inside arguments, the rows of a decision table.
// Last it splits the predicates into groups that depend on each other
// (stratification), refuses recursion that has no least solution, and works out
// which variables each condition needs and shares.
//
// The result is a Base, which never changes and can be shared. What one session
// is told or answered lies in a Memory over it, which copies a predicate's
// facts only when it first changes them.
package kb
