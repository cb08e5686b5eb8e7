package forwhy

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"example.com/forwhy/explain"
	"example.com/forwhy/kb"
	"example.com/forwhy/lang"
	"example.com/forwhy/lang/sheet"
	"example.com/forwhy/lang/term"
)

// Parse reads a reply as a person types it.
//
// A choice may be in any letter case, cut short, or given by its number in the list. A certainty may
// follow a value, and commas stand between values: "neg 0.8, pos 20%". A text is taken whole. "unknown"
// is Unknown unless it is a choice; ":unknown" always is. What could be read in two ways is refused.
//
// The error is a sentence or two for that person. Whether the values agree with each other is for Session.Answer to say.
func (q *Question) Parse(text string) (Reply, error) { return replyReader{q, true}.read(text) }

// IsValue reports whether text is a reply that names choices in full. Where
// a prompt also takes commands, such a reply wins over a command of the same spelling.
func (q *Question) IsValue(text string) bool {
	r, err := replyReader{q, false}.read(text)
	return len(q.Choices) > 0 && err == nil && r.known
}

type replyReader struct {
	*Question
	prefixes bool // a choice may be cut short
}

// A misreply explains a refusal to the person who typed it.
type misreply string

func (m misreply) Error() string { return string(m) }

func misreplyf(format string, args ...any) error { return misreply(fmt.Sprintf(format, args...)) }

// lazily compiles a pattern at its first use, which keeps it out of every program's start.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	withCertainty  = lazily(`(?i)^(.*?)(?:(?:^|\s+)(cf)\s*|^|\s+)([-+]?(?:\d+\.?\d*|\.\d+))\s*(%?)$`)
	commaCertainty = lazily(`[^,\s]\s+-?0,\d`)
	listedValue    = lazily(`(?:"(?:[^"\\]|\\.)*"|[^,;])+`)
	listedQuantity = lazily(`,\s+|;`)
	plainNumber    = lazily(`^(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)
)

func (r replyReader) read(text string) (Reply, error) {
	text = strings.TrimSpace(text)
	switch word := strings.ToLower(text); {
	case text == "":
		return Reply{}, misreplyf("The answer is %s. If you do not know, type unknown.", r.Expects)
	case len(r.spelt(text)) > 0:
	case word == "unknown" || word == ":unknown":
		return Unknown(), nil
	case word == "none" && r.Type == TypeAnyOf:
		return Names(), nil
	case r.Type == TypeText:
		return Name(unquoted(text)), nil
	case len(r.Choices) > 0 && commaCertainty().MatchString(text):
		return Reply{}, misreply("Write a certainty with a point, as in 0.8; a comma stands between values.")
	}
	if len(r.Choices) == 0 {
		text = strings.Join(strings.Fields(strings.ReplaceAll(text, "−", "-")), " ")
	}
	whole, err := r.weighted(text)
	items := r.items(text)
	if err == nil || len(items) == 0 {
		return whole, err
	}
	var all Reply
	for _, item := range items {
		one, itemErr := r.weighted(item)
		if itemErr != nil && r.Type == TypeAnyOf {
			one, itemErr = r.unpunctuated(item, itemErr)
		}
		if itemErr != nil && r.Type == TypeDate {
			return Reply{}, err // its comma may be the one in "March 3, 2024"
		} else if itemErr != nil {
			return Reply{}, itemErr
		}
		all = all.And(one)
	}
	return all, nil
}

// items cuts a reply into its values. Inside a number, a comma has other uses.
func (r replyReader) items(text string) []string {
	items := listedValue().FindAllString(text, -1)
	if r.Type == TypeNumber || r.Type == TypeInteger {
		items = listedQuantity().Split(text, -1)
	}
	for i := range items {
		items[i] = strings.TrimSpace(items[i])
	}
	return slices.DeleteFunc(items, func(item string) bool { return item == "" })
}

// unpunctuated reads "cough fever" or "cough and fever", or else returns the error that the item had as one value.
func (r replyReader) unpunctuated(item string, asOne error) (Reply, error) {
	var all Reply
	for word := range strings.FieldsSeq(item) {
		if strings.EqualFold(word, "and") {
			continue
		}
		// After a name, a number is a certainty gone wrong and not a place in the list.
		one, err := r.choice(word)
		if err != nil || isNumeral(word) != isNumeral(strings.Fields(item)[0]) {
			return Reply{}, asOne
		}
		all = all.And(one)
	}
	if !all.known {
		return Reply{}, asOne
	}
	return all, nil
}

// weighted reads one value and the certainty that may follow it.
func (r replyReader) weighted(item string) (Reply, error) {
	whole, err := r.value(item)
	parts := withCertainty().FindStringSubmatch(item)
	if err == nil || parts == nil {
		return whole, err
	}
	text, digits, percent := parts[1], parts[3], parts[4] != ""
	marked := percent || parts[2] != ""
	if percent {
		digits += "e-2"
	}
	cf, _ := strconv.ParseFloat(digits, 64) // one out of range is infinite, and refused below
	switch {
	case text == "" && r.Type == TypeYesNo && cf == 0:
		return Reply{}, misreplyf("%s could mean no or unknown; type one of those.", quoteReply(item))
	case text == "" && r.Type == TypeYesNo && (marked || -1 <= cf && cf <= 1):
		text = "yes"
	case text == "", !marked && r.Type == TypeAnyOf && isNumeral(text) && !strings.ContainsAny(digits, ".-"):
		return Reply{}, err // "2 1" is two places in the list
	}
	one, valueErr := r.value(text)
	switch {
	case valueErr != nil && (marked || -1 <= cf && cf <= 1):
		return Reply{}, valueErr
	case valueErr != nil:
		return Reply{}, err
	case !marked && !isNumeral(text) && len(r.spelt(text)) == 0 && strings.ContainsAny(one.values[0].name, "0123456789"):
		return Reply{}, err // "type 1" is not type_2 for certain
	case cf < -1 || cf > 1:
		return Reply{}, misreplyf("%s is not a certainty, which is from -1 to 1, as in 0.8 or 80%%.", quoteReply(parts[3]+parts[4]))
	}
	return one.CF(cf), nil
}

func (r replyReader) value(text string) (Reply, error) {
	switch r.Type {
	case TypeNumber, TypeInteger:
		return r.number(text)
	case TypeDate:
		return readDate(text)
	}
	return r.choice(text)
}

// choice finds a choice by its spelling, else by its place in the list, else by how it starts.
func (r replyReader) choice(text string) (Reply, error) {
	found, folded := r.spelt(text), kb.FoldChoice(unquoted(text))
	if place, err := strconv.Atoi(text); len(found) == 0 && err == nil && 1 <= place && place <= len(r.Choices) {
		return Name(r.Choices[place-1]), nil
	}
	if len(found) == 0 && r.prefixes && folded != "" && !isNumeral(text) {
		found = r.choicesWhere(func(choice string) bool { return strings.HasPrefix(kb.FoldChoice(choice), folded) })
	}
	switch {
	case len(found) == 1:
		return Name(found[0]), nil
	case len(found) > 1:
		return Reply{}, misreplyf("%s could be %s.", quoteReply(text), explain.Series(found, "or"))
	case r.Type == TypeAnyOf && folded == "none", folded == "unknown":
		return Reply{}, misreplyf("%s must be the whole answer.", quoteReply(text))
	}
	if near, ok := lang.Nearest(unquoted(text), append(slices.Clip(r.Choices), "unknown")); ok && !isNumeral(text) {
		return Reply{}, misreplyf("%s is not a choice. Did you mean %s?", quoteReply(text), near)
	}
	return Reply{}, misreplyf("%s is not a choice. The answer is %s.", quoteReply(text), r.Expects)
}

// spelt returns the choices that text spells in full: exactly if any does, and otherwise loosely.
func (r replyReader) spelt(text string) []string {
	for _, exact := range []string{text, unquoted(text)} {
		if slices.Contains(r.Choices, exact) {
			return []string{exact}
		}
	}
	folded := kb.FoldChoice(unquoted(text))
	if r.Type == TypeYesNo {
		folded = strings.NewReplacer("true", "yes", "false", "no").Replace(folded)
	}
	if n, err := term.ParseNumber(text); err == nil && isNumeral(text) {
		folded = n.String()
	}
	return r.choicesWhere(func(choice string) bool { return kb.FoldChoice(choice) == folded })
}

func (r replyReader) choicesWhere(fits func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(r.Choices), func(choice string) bool { return !fits(choice) })
}

func isNumeral(text string) bool { return plainNumber().MatchString(strings.TrimLeft(text, "+-")) }

func unquoted(text string) string {
	for _, marks := range [][2]string{{`"`, `"`}, {"'", "'"}, {"“", "”"}} {
		inner, opened := strings.CutPrefix(text, marks[0])
		if inner, closed := strings.CutSuffix(inner, marks[1]); opened && closed {
			if plain, err := strconv.Unquote(text); err == nil {
				return plain
			} else if !strings.Contains(inner, marks[1]) {
				return inner
			}
		}
	}
	return text
}

// quoteReply repeats what was typed, or the start of it.
func quoteReply(text string) string {
	const most = 40
	if runes := []rune(text); len(runes) > most {
		text = string(runes[:most]) + "…"
	}
	return lang.Quote(unquoted(text))
}

func (r replyReader) number(text string) (Reply, error) {
	grouped := strings.ReplaceAll(text, "_", " ") // 1_000, as programmers write it
	numeral, byPoint := sheet.Numeral(grouped, '.')
	switch other, byComma := sheet.Numeral(grouped, ','); {
	case byPoint && byComma && strings.Contains(text, ","):
		return Reply{}, misreplyf("The comma in %s could mark thousands or decimals. Type %s or %s.",
			text, numeral, strings.TrimSuffix(strings.TrimRight(other, "0"), "."))
	case byPoint:
	case byComma:
		numeral = other
	case strings.ContainsAny(text, "0123456789"):
		return Reply{}, misreplyf("%s is not a plain number. Type %s, with no unit or symbol.", quoteReply(text), r.Expects)
	default:
		return Reply{}, misreplyf("%s is not a number. Type %s, in digits.", quoteReply(text), r.Expects)
	}
	n, err := term.ParseNumber(numeral)
	if err != nil {
		return Reply{}, misreplyf("%s is too large a number.", quoteReply(text))
	}
	if _, whole := n.Int(); !whole && r.Type == TypeInteger {
		return Reply{}, misreplyf("%s is not %s.", n, r.Expects)
	}
	if r.Min.word != term.None && (n.Compare(r.terms.Number(r.Min.word)) < 0 || n.Compare(r.terms.Number(r.Max.word)) > 0) {
		return Reply{}, misreplyf("%s is out of range. The answer is %s.", n, r.Expects)
	}
	return replyOf(offered{number: &n}), nil
}

func readDate(text string) (Reply, error) {
	dayFirst, monthFirst := sheet.Dates(text)
	var days []time.Time
	for _, day := range slices.Compact([]term.Value{dayFirst, monthFirst}) {
		if day != term.None {
			days = append(days, day.Time())
		}
	}
	switch len(days) {
	case 0:
		return Reply{}, misreplyf("%s is not a day of the calendar. Type year-month-day, as in 2024-10-15.", quoteReply(text))
	case 1:
		return Date(days[0]), nil
	}
	return Reply{}, misreplyf("%s could have the day or the month first. Type %s for %s, or %s for %s.", text,
		days[0].Format(time.DateOnly), days[0].Format("2 January"), days[1].Format(time.DateOnly), days[1].Format("2 January"))
}
