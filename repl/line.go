package repl

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/forwhy"
	"example.com/forwhy/lang"
)

// openers are the words that can start a statement and be followed by a name.
var openers = []string{
	"advice", "case", "context", "decision", "exists", "forall", "goal", "if", "include", "joint", "known", "not",
	"param", "production", "random", "say", "table", "title", "unless", "utility",
}

// connectives are the words that can follow a name in a statement.
var connectives = []string{"if", "and", "or", "unless", "cf", "in", "div", "mod", "v", "λ"}

// classify finds the command that a line at the prompt gives, and what follows
// its verb. With neither a command nor an error, the line starts a statement.
func classify(line string) (c *Command, rest string, err error) {
	line, forced := strings.CutPrefix(strings.TrimSpace(line), ":")
	word, rest := cutVerb(line)
	switch c = lookup(word); {
	case c != nil && !forced && statesSomething(c, rest):
		return nil, "", nil
	case c != nil && c.where&atPrompt == 0:
		return nil, "", fmt.Errorf("%s is for a question, and none is being asked", word)
	case c != nil:
		return c, rest, nil
	case !forced && (word == "" || slices.Contains(openers, strings.ToLower(word))):
		return nil, "", nil
	}
	next, _ := nextWord(rest)
	near, misspelt := lang.Nearest(word, verbsAt(atPrompt))
	hopeless := forced || startsOperand(rest)
	switch {
	case misspelt && (hopeless || next == ""):
		return nil, "", fmt.Errorf("there is no command %s; did you mean %s?", word, near)
	case hopeless:
		return nil, "", fmt.Errorf("there is no command %s; help lists them", word)
	}
	return nil, "", nil
}

// cutVerb cuts a line after its first name, or after a question mark that stands alone.
func cutVerb(line string) (word, rest string) {
	if line == "?" || strings.HasPrefix(line, "? ") {
		return "?", line[1:]
	}
	rest = strings.TrimLeftFunc(line, isNameRune)
	return line[:len(line)-len(rest)], rest
}

func isNameRune(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// statesSomething reports whether what follows a verb makes it a statement's keyword, or the name of a fact.
func statesSomething(c *Command, rest string) bool {
	first, after := nextWord(rest)
	second, _ := nextWord(after)
	operator, _ := utf8.DecodeRuneInString(first)
	switch {
	case strings.HasPrefix(rest, "("), strings.ContainsRune("=!<>&|∧∨⇒→⇔↔≠", operator):
		return true
	case strings.EqualFold(first, "if"):
		return c.Name != "tell" && c.Name != "retract"
	case slices.Contains([]string{"and", "or", "cf"}, strings.ToLower(first)):
		return true
	case c.Name == "rule":
		return strings.Contains(first[strings.LastIndexByte(first, '"')+1:], ":") || strings.HasPrefix(second, ":") || second == "if"
	}
	return c.Name == "facts" && second == "from"
}

// startsOperand reports whether what follows a name is another operand or a flag, which no statement has there.
func startsOperand(rest string) bool {
	next := strings.TrimLeft(rest, " \t")
	name, _ := cutVerb(next)
	if name != "" {
		return !slices.Contains(connectives, strings.ToLower(name))
	}
	return next != rest && next != "" && (strings.ContainsRune(`?"@`, rune(next[0])) || strings.HasPrefix(next, "--"))
}

// classifyReply finds the command that a line at a question gives, and what follows its verb. With none, it is an answer.
func classifyReply(q *forwhy.Question, line string) (c *Command, rest string) {
	bare, forced := strings.CutPrefix(strings.TrimSpace(line), ":")
	word, rest := cutVerb(bare)
	c = lookup(strings.ToLower(word))
	alone := rest == "" || rest == "." || rest == "?"
	if alone {
		rest = ""
	}
	switch {
	case c == nil || forced:
		return c, rest
	case q.IsValue(line), !alone && (rest[0] != ' ' || c.Text == ""):
		return nil, ""
	case q.Type == forwhy.TypeText && !alone && (c.Name != "change" || strings.Trim(rest, " 0123456789") != ""):
		return nil, ""
	}
	// A word that is no command here may be the start of a choice.
	if _, err := q.Parse(line); err == nil && c.where&atQuestion == 0 {
		return nil, ""
	}
	return c, rest
}

// argument is a command's text without the full stop that may end it.
func (c call) argument() string { return strings.TrimSpace(strings.TrimSuffix(c.text, ".")) }
