package repl

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/forwhy"
)

// A vocabulary is the kind of word that Tab offers after a verb.
type vocabulary uint8

const (
	noWords vocabulary = iota
	knownNames
	aboutNames
	ruleNames
	fileNames
	verbNames
	onOrOff
)

// complete returns the word that is being typed at the end of a line, and in order what it could become.
func (s *shell) complete(line string) (partial string, candidates []string) {
	partial, candidates = s.offers(strings.TrimLeft(line, " "))
	typed := len([]rune(partial))
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(candidate string) bool {
		if s.asking == nil {
			return !strings.HasPrefix(candidate, partial)
		}
		runes := []rune(candidate)
		return len(runes) < typed || !strings.EqualFold(string(runes[:typed]), partial)
	})
	slices.Sort(candidates)
	return partial, slices.Compact(candidates)
}

func (s *shell) offers(line string) (partial string, candidates []string) {
	bare, forced := strings.CutPrefix(line, ":")
	verb, rest := cutVerb(bare)
	c, name := lookup(verb), line[len(strings.TrimRightFunc(line, isNameRune)):]
	switch {
	case c != nil && strings.HasPrefix(rest, " "):
		return s.arguments(c, rest, name)
	case s.asking != nil && !forced:
		partial = strings.TrimLeft(line[strings.LastIndexByte(line, ',')+1:], " ")
		return partial, replies(s.asking, partial, partial == line)
	case s.asking != nil:
		return bare, spaced(verbsAt(atQuestion))
	case rest == "" && slices.ContainsFunc(verbsAt(atPrompt), func(v string) bool { return strings.HasPrefix(v, verb) }):
		return verb, spaced(verbsAt(atPrompt))
	}
	return name, s.names()
}

// replies offers a question's choices, and its commands only where no choice fits.
func replies(q *forwhy.Question, partial string, first bool) []string {
	fits := func(choice string) bool { return strings.HasPrefix(strings.ToLower(choice), strings.ToLower(partial)) }
	if !first || slices.ContainsFunc(q.Choices, fits) {
		return q.Choices
	}
	words := append(spaced(verbsAt(atQuestion)), "unknown")
	if q.Type == forwhy.TypeAnyOf {
		words = append(words, "none")
	}
	return words
}

func (s *shell) arguments(c *Command, rest, name string) (partial string, candidates []string) {
	word := rest[strings.LastIndexByte(rest, ' ')+1:]
	previous := strings.TrimRight(strings.TrimSuffix(rest, word), " ")
	if f, ok := c.flag(strings.TrimPrefix(previous[strings.LastIndexByte(previous, ' ')+1:], "--")); ok && strings.Contains(f.Value, "|") {
		return word, strings.Split(f.Value, "|")
	}
	if strings.HasPrefix(word, "-") {
		return word, spaced(c.flagNames())
	}
	switch c.words {
	case knownNames:
		if strings.HasSuffix(word, "?"+name) {
			return name, nil // a variable
		}
		return name, s.names()
	case aboutNames:
		if previous == "" && strings.HasPrefix("about", word) {
			return word, []string{"about "}
		}
		return name, s.names()
	case ruleNames:
		return name, s.session.Names().Rules
	case fileNames:
		if strings.Count(rest, `"`)%2 == 1 {
			word = rest[strings.LastIndexByte(rest, '"')+1:]
		}
		return paths(word)
	case verbNames:
		return name, verbsAt(atPrompt | atQuestion)
	case onOrOff:
		return name, []string{"on", "off"}
	}
	return name, nil
}

func (s *shell) names() []string {
	names := s.session.Names()
	return slices.Concat(names.Predicates, names.Values)
}

func spaced(words []string) []string {
	for i := range words {
		words[i] += " "
	}
	return words
}

// paths offers the examples after an @, and otherwise the entries of the folder that has been typed so far.
func paths(typed string) (partial string, candidates []string) {
	if strings.HasPrefix(typed, "@") {
		examples, _ := forwhy.Examples() // there is then nothing to offer
		for _, e := range examples {
			candidates = append(candidates, "@"+e.Name)
		}
		return typed, candidates
	}
	folder, partial := filepath.Split(typed)
	entries, _ := os.ReadDir(filepath.Join(expandHome(folder), ".")) // likewise
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name[0] == '.' && partial == "":
		case entry.IsDir():
			candidates = append(candidates, name+string(filepath.Separator))
		default:
			candidates = append(candidates, name)
		}
	}
	return partial, candidates
}
