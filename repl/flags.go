package repl

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"example.com/forwhy"
	"example.com/forwhy/lang"
)

// A Flag is an option of a command, the same on the command line and at the prompt.
type Flag struct {
	Name string
	// Value names what the flag takes, as Help does. It is empty for a switch.
	Value string
	Help  string

	set func(o *options, value string) error
}

// A Setting is a flag as it was given. A switch has the value "true" or "false".
type Setting struct{ Name, Value string }

// options are what the flags set.
type options struct {
	json, batch, count bool
	csv, trace         bool
	engine             forwhy.Engine
	limits
	depth  int
	format forwhy.Format
	proof  string
}

// JSONFlag is the flag that every command takes.
var JSONFlag = switchFlag("json", "print the result as one JSON value", func(o *options) *bool { return &o.json })

var (
	batchFlag = switchFlag("batch", "ask nothing: take unanswered questions as unknown", func(o *options) *bool { return &o.batch })
	countFlag = switchFlag("count", "print only how many there are", func(o *options) *bool { return &o.count })
	csvFlag   = switchFlag("csv", "print the answers as a table for a spreadsheet", func(o *options) *bool { return &o.csv })
	traceFlag = switchFlag("trace", "show each step", func(o *options) *bool { return &o.trace })

	engineFlag = Flag{"engine", "forward|backward", "chain forward|backward, not as seems best", func(o *options, value string) error {
		if o.engine = forwhy.Engine(value); !slices.Contains([]forwhy.Engine{forwhy.Automatic, forwhy.Forward, forwhy.Backward}, o.engine) {
			return errors.New("forward, backward or auto")
		}
		return nil
	}}

	depthFlag = Flag{"depth", "N", "fold the proof below N levels", func(o *options, value string) (err error) {
		if o.depth, err = strconv.Atoi(value); err != nil || o.depth < 0 {
			return errors.New("a number of levels")
		}
		return nil
	}}
	formatFlag = Flag{"format", "text|json|dot|mermaid|html", "write the proof as text|json|dot|mermaid|html", func(o *options, value string) error {
		if o.format = forwhy.Format(value); !o.format.Known() {
			return errors.New("text or json, or for a picture dot, mermaid or html")
		}
		o.json = o.json || o.format == forwhy.FormatJSON
		return nil
	}}
	proofFlag = Flag{"proof", "FILE", "read the proof from FILE, or from standard input if that is -", func(o *options, value string) error {
		if o.proof = value; value == "" {
			return errors.New("the name of a file")
		}
		return nil
	}}
)

func switchFlag(name, help string, field func(*options) *bool) Flag {
	return Flag{name, "", help, func(o *options, value string) (err error) {
		if *field(o), err = strconv.ParseBool(value); err != nil {
			return errors.New("no value")
		}
		return nil
	}}
}

func (c *Command) flag(name string) (Flag, bool) {
	flags := c.Flags()
	if i := slices.IndexFunc(flags, func(f Flag) bool { return f.Name == name }); i >= 0 {
		return flags[i], true
	}
	return Flag{}, false
}

func (c *Command) flagNames() []string {
	var names []string
	for _, f := range c.Flags() {
		names = append(names, "--"+f.Name)
	}
	return names
}

// apply makes the settings. It goes on after a bad one, so that the error can be reported as --json asks.
func (c *call) apply(settings []Setting) error {
	var problems []error
	for _, s := range settings {
		if f, ok := c.flag(s.Name); !ok {
			problems = append(problems, c.noSuchFlag("--"+s.Name))
		} else if wanted := f.set(&c.options, s.Value); wanted != nil {
			problems = append(problems, fmt.Errorf("--%s takes %w, not %q", s.Name, wanted, s.Value))
		}
	}
	return errors.Join(problems...)
}

func (c *Command) noSuchFlag(flag string) error {
	if near, ok := lang.Nearest(flag, c.flagNames()); ok {
		return fmt.Errorf("%s has no flag %s; did you mean %s?", c.Name, flag, near)
	}
	return fmt.Errorf("%s has no flag %s; it takes %s", c.Name, flag, strings.Join(c.flagNames(), ", "))
}

// cutFlags takes the flags, wherever they stand, and any comment out of what follows a verb.
func (c *Command) cutFlags(line string) (text string, settings []Setting) {
	var kept strings.Builder
	for word, rest := nextWord(line); word != ""; word, rest = nextWord(line) {
		name, value, joined := strings.Cut(strings.TrimSuffix(word, "."), "=")
		if name, dashed := strings.CutPrefix(name, "--"); dashed && name != "" && unicode.IsLetter(rune(name[0])) {
			if f, _ := c.flag(name); !joined && f.Value != "" {
				value, rest = nextWord(rest)
			} else if !joined {
				value = "true"
			}
			settings = append(settings, Setting{name, strings.TrimSuffix(value, ".")})
		} else {
			kept.WriteString(line[:len(line)-len(rest)])
		}
		line = rest
	}
	return strings.TrimSpace(kept.String()), settings
}

// nextWord cuts text at the first space that is outside double quotes. A comment counts as the end of it.
func nextWord(text string) (word, rest string) {
	text = strings.TrimLeft(text, " \t")
	quoted := false
	for i := 0; i < len(text); i++ {
		switch b := text[i]; {
		case b == '"':
			quoted = !quoted
		case quoted && b == '\\':
			i++
		case !quoted && b == '#':
			return text[:i], ""
		case !quoted && (b == ' ' || b == '\t'):
			return text[:i], text[i:]
		}
	}
	return text, ""
}
