// Package repl is forwhy's terminal front end: the commands, the prompt and the questions.
//
// There is one table of commands, in command.go. The command line, the forwhy>
// prompt and the prompt of a question all look a verb up there, and help and tab
// completion are made from it, so a new verb is a row and a method. The method
// calls the root package and returns a result, which is a value for --json and
// a way to write that as text. It reasons about nothing itself.
//
// A line at the prompt is a command if it starts with a verb, unless what follows
// shows the verb to be a fact's name. Anything else is a statement, read up to
// its full stop. At a question the preference is the other way round: what is
// a legal answer is an answer, and a colon forces the command.
//
// A consultation keeps no state here but whether it has finished. Each turn asks
// the session for the next question, so back and change only edit the answers.
//
// Lines come from readline on a terminal and from a plain reader otherwise.
// All output passes through a printer, which disarms control characters.
// Ctrl-C cancels the context of the command that is running.
package repl
