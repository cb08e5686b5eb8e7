package repl

import (
	"slices"
	"strings"
)

// A Command is a row of the command table.
type Command struct {
	Name string
	// Text names what follows the verb, or -q. It is in square brackets if it may be left out, and empty if there is none.
	Text    string
	Summary string
	Example string // a Text

	alias  string
	detail string // for help on this command alone
	where  place
	flags  []Flag
	words  vocabulary // what Tab offers in its text
	run    func(*shell, call) (result, error)
}

// A place is a set of the places where a command can be given.
type place uint8

const (
	onCommandLine place = 1 << iota
	atPrompt
	atQuestion
)

// A call is a command with what it was given.
type call struct {
	*Command
	text string
	options
}

// A result is what a command has to report: value under --json, and otherwise what text writes.
type result struct {
	value  any
	text   func(*printer)
	status Status
}

// Verbs returns the commands that can be given on the command line.
func Verbs() []*Command { return commandsAt(onCommandLine) }

// Flags returns the flags that the command takes.
func (c *Command) Flags() []Flag {
	if c.where&onCommandLine == 0 {
		return append(slices.Clip(c.flags), JSONFlag)
	}
	return slices.Concat(c.flags, PromptFlags())
}

// PromptFlags returns the flags that can be given when the prompt is opened, and then hold for each command.
func PromptFlags() []Flag { return append([]Flag{JSONFlag}, limitFlags...) }

// Description says in sentences what the command does.
func (c *Command) Description() string {
	return strings.TrimSpace(sentence(c.Summary) + "\n" + c.detail)
}

func (c *Command) needsText() bool { return c.Text != "" && c.Text[0] != '[' }

func commandsAt(where place) []*Command {
	return slices.DeleteFunc(commands(), func(c *Command) bool { return c.where&where == 0 })
}

// lookup returns the command that a word names, or nil.
func lookup(word string) *Command {
	for _, c := range commands() {
		if word != "" && (c.Name == word || c.alias == word) {
			return c
		}
	}
	return nil
}

func verbsAt(where place) []string {
	var names []string
	for _, c := range commandsAt(where) {
		names = append(names, c.Name)
		if c.alias != "" && c.alias != "?" {
			names = append(names, c.alias)
		}
	}
	return names
}

// commands is the command table, in the order that help lists it.
func commands() []*Command {
	const (
		outside  = onCommandLine | atPrompt
		inside   = atPrompt | atQuestion
		anywhere = onCommandLine | atPrompt | atQuestion
	)
	drawing := []Flag{depthFlag, formatFlag}
	return []*Command{
		{
			Name: "consult", Text: "[FACTS]", where: outside, flags: []Flag{batchFlag}, words: knownNames, run: (*shell).consult,
			Summary: "ask questions, then report the findings", Example: "site = blood. compromised.",
			detail: "Any facts are told first. An unfinished consultation goes on; after a finished one it starts afresh.",
		},
		{
			Name: "ask", Text: "QUERY", where: anywhere, flags: []Flag{countFlag, csvFlag, engineFlag, traceFlag}, words: knownNames, run: (*shell).ask,
			Summary: "answer a query", Example: "parent(?x, Bob) and not retired(?x)",
			detail: "A query is a condition, as in a rule. Nothing is asked: an unanswered question counts as unknown.",
		},
		{
			Name: "derive", where: outside, flags: []Flag{countFlag, traceFlag}, run: (*shell).derive,
			Summary: "chain forward, and list all that follows",
			detail:  "With --trace it shows each round. What it derives is kept up to date after tell and retract.",
		},
		{
			Name: "tell", Text: "STATEMENT", where: outside, words: knownNames, run: (*shell).tell,
			Summary: "add a fact, a rule or a declaration", Example: "parent(Tom, Bob)",
			detail: "At the prompt the verb can be left out; the statement is then read up to its full stop. No file is changed.",
		},
		{
			Name: "retract", Text: "STATEMENT", where: outside, words: knownNames, run: (*shell).retract,
			Summary: "remove facts or a rule, and what follows from them", Example: "parent(Tom, _)",
			detail: "It takes a fact, a pattern, a parameter, or a rule's name or text. No file is changed.",
		},
		{
			Name: "how", Text: "[QUERY]", where: anywhere, flags: drawing, words: knownNames, run: (*shell).how,
			Summary: "show how something was concluded", Example: "identity = pseudomonas",
			detail: "With no query, it explains the first finding.",
		},
		{
			Name: "whynot", Text: "QUERY", where: anywhere, flags: drawing, words: knownNames, run: (*shell).whyNot,
			Summary: "show what keeps something from holding", Example: "identity = bacteroides",
		},
		{
			Name: "whatif", Text: "FACTS", where: anywhere, flags: drawing, words: knownNames, run: (*shell).whatIf,
			Summary: "show what other facts would change", Example: "not compromised, burn = mild",
			detail: "The facts are only supposed: nothing is kept.",
		},
		{
			Name: "verify", where: outside, flags: []Flag{proofFlag}, run: (*shell).verify,
			Summary: "check a saved proof against the knowledge base",
			detail:  "The proof is what how, whynot or whatif prints with --format json.",
		},
		{
			Name: "why", Text: "[N]", where: inside, run: (*shell).why,
			Summary: "show what a question is for; again for a level up", Example: "4",
			detail: "It is about the open question, else the last one answered, or else question N.",
		},
		{Name: "review", where: inside, run: (*shell).review, Summary: "list the answers so far"},
		{Name: "back", where: inside, run: (*shell).back, Summary: "take back the last answer"},
		{
			Name: "change", Text: "N [ANSWER]", where: inside, run: (*shell).change,
			Summary: "answer question N anew", Example: "5 anaerobic",
			detail: "The other answers are kept, and only what is newly needed is asked.",
		},
		{Name: "stop", where: atQuestion, run: (*shell).stop, Summary: "end the questions and report the findings so far"},
		{
			Name: "facts", Text: "[NAME]", where: anywhere, words: knownNames, run: (*shell).facts,
			Summary: "list the stated facts and the answers", Example: "parent",
		},
		{
			Name: "rules", Text: "[about NAME]", where: anywhere, words: aboutNames, run: (*shell).rules,
			Summary: "list the rules", Example: "about identity",
		},
		{
			Name: "rule", Text: "[NAME]", where: anywhere, words: ruleNames, run: (*shell).rule,
			Summary: "show a rule, also in English", Example: "r52",
			detail: "At a question and with no name, it shows the rule that is asking.",
		},
		{Name: "test", where: outside, run: (*shell).test, Summary: "run the knowledge base's cases"},
		{Name: "examples", where: outside, run: (*shell).examples, Summary: "list the knowledge bases that come with forwhy"},
		{
			Name: "load", Text: "FILE...", where: atPrompt, words: fileNames, run: (*shell).load,
			Summary: "add files to the knowledge base", Example: `@family "my cases.rules"`,
		},
		{
			Name: "reload", where: atPrompt, run: (*shell).reload, Summary: "read the files again",
			detail: "What was told is kept, and so are the answers that still fit.",
		},
		{Name: "reset", where: atPrompt, run: (*shell).reset, Summary: "forget what was told, retracted and answered"},
		{Name: "trace", Text: "[on|off]", where: atPrompt, words: onOrOff, run: (*shell).trace, Summary: "show each step of the reasoning"},
		{Name: "help", alias: "?", Text: "[VERB]", where: inside, words: verbNames, run: (*shell).help, Summary: "list the commands, or explain one"},
		{Name: "quit", alias: "exit", where: inside, run: (*shell).quit, Summary: "leave; so do exit and Ctrl-D"},
	}
}
