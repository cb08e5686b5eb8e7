package lang

import (
	"cmp"
	"slices"
)

// The grammar of the statements that start with a keyword. Each struct is filled by participle,
// from the token after the keyword on, and then turned into a node of the syntax tree.

// A declaration is a kind of statement that starts with a keyword.
type declaration struct {
	keyword string
	build   func(*grammar) shapeParser
	words   []string // its other keywords, to recognise their misspellings
	example string   // shown with an error
}

var declarations []declaration

// The table is filled here because the parts that it reads refer back to it.
func init() {
	declarations = []declaration{
		{"title", build[titleShape], nil, `title "Family".`},
		{"include", build[includeShape], nil, `include "people.rules".`},
		{"facts", build[factsShape], []string{"from"}, `facts parent from "parents.csv".`},
		{"say", build[sayShape], []string{"as"}, `say parent(?x, ?y) as "{?x} is a parent of {?y}".`},
		{"context", build[contextShape], []string{"of", "ask", "again"}, `context culture of patient ask "Any culture?" again "Another?".`},
		{"param", build[paramShape], []string{"ask", "first", "help", "means", "default"}, `param site(culture): one of blood, urine ask "Which site?".`},
		{"table", build[tableShape], []string{"given"}, `table rate given children, income: >= 1, < 1500 -> 0.7; _, _ -> 0.5.`},
		{"goal", build[goalShape], []string{"by", "ascending", "descending", "top"}, `goal score(?wine, ?points) by ?points descending top 3.`},
		{"advice", build[adviceShape], nil, `advice if eligible "You qualify.".`},
		{"case", build[caseShape], []string{"given", "expect"}, `case "burn": given site = blood, compromised expect identity = pseudomonas.`},
		{"random", build[randomShape], []string{"given", "ask", "help", "noisy_or", "leak"}, `random Alarm given Burglary: yes -> 0.9; no -> 0.01.`},
		{"joint", build[jointShape], nil, `joint Rain, Wet: yes, yes -> 0.2; yes, no -> 0.1; no, yes -> 0.1; no, no -> 0.6.`},
		{"decision", build[decisionShape], nil, `decision Leave: early, late.`},
		{"utility", build[utilityShape], []string{"given"}, `utility given OnTime: yes -> 100; no -> -500.`},
		{"production", build[productionShape], []string{"priority", "repeat", "when"}, `production restock priority 10: when low(?item) do assert ordered(?item).`},
	}
}

func declarationFor(keyword string) *declaration {
	if i := slices.IndexFunc(declarations, func(d declaration) bool { return d.keyword == keyword }); i >= 0 {
		return &declarations[i]
	}
	return nil
}

type titleShape struct {
	Text part[Text] `parser:"@@"`
}

func (s titleShape) statement(span Span) Statement { return &Title{span, s.Text.get()} }

type includeShape struct {
	Path part[Text] `parser:"@@"`
}

func (s includeShape) statement(span Span) Statement { return &Include{span, s.Path.get()} }

type factsShape struct {
	Name part[Name] `parser:"@@"`
	Path part[Text] `parser:"'from' @@"`
}

func (s factsShape) statement(span Span) Statement {
	return &FactsFrom{span, s.Name.get(), s.Path.get()}
}

type sayShape struct {
	Pattern part[literal] `parser:"@@"`
	Text    part[Text]    `parser:"'as' @@"`
}

func (s sayShape) statement(span Span) Statement {
	return &Say{span, s.Pattern.get().Expr, s.Text.get()}
}

type contextShape struct {
	Name    part[Name]      `parser:"@@"`
	Parent  part[Name]      `parser:"('of' @@)?"`
	Clauses []contextClause `parser:"@@*"`
}

type contextClause struct {
	Word token      `parser:"@('ask' | 'again')"`
	Text part[Text] `parser:"@@"`
}

func (s contextShape) statement(span Span) Statement {
	c := &Context{Span: span, Name: s.Name.get(), Parent: pointer(s.Parent)}
	var seen clauses
	for _, clause := range s.Clauses {
		if seen.add(clause.Word) == "ask" {
			c.Ask = pointer(clause.Text)
		} else {
			c.Again = pointer(clause.Text)
		}
	}
	return c
}

type paramShape struct {
	Name    part[Name]    `parser:"@@"`
	Args    part[[]Name]  `parser:"('(' @@ ')')?"`
	Type    part[Type]    `parser:"':' @@"`
	Clauses []paramClause `parser:"@@*"`
}

type paramClause struct {
	Ask     *token        `parser:"( ( @'ask'"`
	First   bool          `parser:"    @'first'?"`
	Word    *token        `parser:"  | @('help' | 'means') )"`
	Text    part[Text]    `parser:"  @@"`
	Default *token        `parser:"| @'default'"`
	Value   part[literal] `parser:"  @@ )"`
}

func (s paramShape) statement(span Span) Statement {
	param := &Param{Span: span, Name: s.Name.get(), Args: orZero(s.Args), Type: s.Type.get()}
	var seen clauses
	for _, clause := range s.Clauses {
		switch seen.add(*cmp.Or(clause.Ask, clause.Word, clause.Default)) {
		case "ask":
			param.Ask, param.AskFirst = pointer(clause.Text), clause.First
		case "help":
			param.Help = pointer(clause.Text)
		case "means":
			param.Means = pointer(clause.Text)
		default:
			param.Default = clause.Value.get().Expr
		}
	}
	return param
}

type tableShape struct {
	Target part[subject]    `parser:"@@"`
	Inputs part[[]Expr]     `parser:"'given' @@"`
	Rows   part[[]TableRow] `parser:"':' @@"`
}

func (s tableShape) statement(span Span) Statement {
	t := &Table{span, s.Target.get().Expr, s.Inputs.get(), s.Rows.get()}
	for _, row := range t.Rows {
		checkColumns(row.Pos, len(row.Cells), len(t.Inputs))
	}
	return t
}

type goalShape struct {
	Target     part[literal]  `parser:"@@"`
	By         part[Variable] `parser:"('by' @@"`
	Descending bool           `parser:"  (@'descending' | 'ascending')? )?"`
	Top        part[Number]   `parser:"('top' @@)?"`
}

func (s goalShape) statement(span Span) Statement {
	return &Goal{span, s.Target.get().Expr, pointer(s.By), s.Descending, pointer(s.Top)}
}

type adviceShape struct {
	Condition part[premise] `parser:"('if' @@)?"`
	Text      part[Text]    `parser:"@@"`
}

func (s adviceShape) statement(span Span) Statement {
	return &Advice{span, orZero(s.Condition).Expr, s.Text.get()}
}

type caseShape struct {
	Name   part[Text]    `parser:"@@ ':'"`
	Given  part[[]Claim] `parser:"('given' @@)?"`
	Expect part[[]Claim] `parser:"('expect' @@)?"`
}

func (s caseShape) statement(span Span) Statement {
	return &Case{span, s.Name.get(), orZero(s.Given), orZero(s.Expect)}
}

type randomShape struct {
	Name    part[Name]        `parser:"@@"`
	Parents part[[]Name]      `parser:"('given' @@)?"`
	Clauses []randomClause    `parser:"@@* ':'"`
	NoisyOr part[[]Number]    `parser:"( 'noisy_or' @@"`
	Leak    part[Number]      `parser:"  ('leak' @@)?"`
	Rows    part[[]ChanceRow] `parser:"| @@ )"`
}

type randomClause struct {
	Word token      `parser:"@('ask' | 'help')"`
	Text part[Text] `parser:"@@"`
}

func (s randomShape) statement(span Span) Statement {
	r := &Random{
		Span: span, Name: s.Name.get(), Parents: orZero(s.Parents),
		Rows: orZero(s.Rows), NoisyOr: orZero(s.NoisyOr), Leak: pointer(s.Leak),
	}
	var seen clauses
	for _, clause := range s.Clauses {
		if seen.add(clause.Word) == "ask" {
			r.Ask = pointer(clause.Text)
		} else {
			r.Help = pointer(clause.Text)
		}
	}
	checkKeys(r.Rows, len(r.Parents))
	if len(r.Parents) == 0 && len(r.Rows) > 1 {
		fail(r.Rows[1].Offset, "without `given` there is one row: put commas between the states, as in `sunny 0.7, rain 0.3`")
	}
	return r
}

type jointShape struct {
	Variables part[[]Name]      `parser:"@@"`
	Rows      part[[]ChanceRow] `parser:"':' @@"`
}

func (s jointShape) statement(span Span) Statement {
	checkKeys(s.Rows.get(), len(s.Variables.get()))
	return &Joint{span, s.Variables.get(), s.Rows.get()}
}

type decisionShape struct {
	Name    part[Name]    `parser:"@@"`
	Choices part[choices] `parser:"':' @@"`
}

func (s decisionShape) statement(span Span) Statement {
	return &Decision{span, s.Name.get(), s.Choices.get()}
}

type utilityShape struct {
	Parents part[[]Name]      `parser:"'given' @@"`
	Rows    part[[]ChanceRow] `parser:"':' @@"`
}

func (s utilityShape) statement(span Span) Statement {
	checkKeys(s.Rows.get(), len(s.Parents.get()))
	return &Utility{span, s.Parents.get(), s.Rows.get()}
}

type productionShape struct {
	Name        part[label]    `parser:"@@"`
	RepeatFirst bool           `parser:"@'repeat'?"`
	Priority    part[Number]   `parser:"('priority' @@"`
	RepeatLast  bool           `parser:"  @'repeat'? )?"`
	When        part[premise]  `parser:"':' 'when' @@"`
	Actions     part[[]Action] `parser:"'do' @@"`
}

func (s productionShape) statement(span Span) Statement {
	repeat := s.RepeatFirst || s.RepeatLast
	return &Production{span, Name(s.Name.get()), pointer(s.Priority), repeat, s.When.get().Expr, s.Actions.get()}
}

// clauses holds the keywords met so far among those that may come in any order, once each.
type clauses []string

func (c *clauses) add(word token) string {
	if slices.Contains(*c, word.Value) {
		fail(word.Pos.Offset, "`%s` is given twice; keep one", word.Value)
	}
	*c = append(*c, word.Value)
	return word.Value
}

func checkKeys(rows []ChanceRow, columns int) {
	for _, row := range rows {
		checkColumns(row.Pos, len(row.Keys), columns)
	}
}

func checkColumns(row Pos, found, columns int) {
	switch {
	case found == columns:
	case columns == 0:
		fail(row.Offset, "a row with `->` needs parents: name them with `given` before the colon")
	case found == 0:
		fail(row.Offset, "this row needs `->`, after a value for each name in the heading")
	default:
		fail(row.Offset, "this row needs one value before `->` for each of the heading's %d, but has %d; `_` matches anything", columns, found)
	}
}
