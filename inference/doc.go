// Package inference holds the engines, one sub-package for each method.
//
// plan orders the conditions of a rule, and every engine follows its order.
// backward answers a goal by tabled resolution and works out certainties.
// consult finds the next question. how and whynot rebuild proofs on demand from
// what the engines know. budget lets any of them be stopped.
//
// No engine prints, prompts or reads a file.
package inference
