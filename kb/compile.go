package kb

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"example.com/forwhy/lang"
	"example.com/forwhy/lang/sheet"
	"example.com/forwhy/lang/term"
)

// Input is what Compile works from.
type Input struct {
	// Statements are those of every file, with each included file's in its place.
	Statements []lang.Statement
	// Told are facts that a Memory will be told. The Base makes room for them but does not hold them.
	Told      []*lang.Assertion
	Functions map[Signature]Function
	// Sheet says where the file of a facts statement is. Those on the Shelf are not read again.
	Sheet func(*lang.FactsFrom) sheet.File
	Shelf Shelf
	// Terms is the table to intern into, or nil for a new one. The Base takes it over.
	Terms *term.Table
}

// A Signature is a name with an arity.
type Signature struct {
	Name  string
	Arity int
}

// A compiler holds the work on one Base, or on one query against a finished Base.
type compiler struct {
	base     *Base
	terms    *term.Table
	problems lang.Diagnostics
	finished bool // the Base is shared, and must not be changed

	uses      map[*Predicate]*use
	letters   []*lang.Name // arguments that look like variables without their ?
	ruleNames map[string]lang.Pos
	sheets    []sheetStatement
	unread    []string // the names whose files could not be read
	general   map[generalFact]bool
}

// Compile checks and compiles statements. The Base is nil if any problem is an error.
func Compile(in Input) (*Base, lang.Diagnostics) {
	if in.Terms == nil {
		in.Terms = term.NewTable()
	}
	base := &Base{Terms: in.Terms, named: map[string][]*Predicate{}, letters: map[string]bool{}}
	c := &compiler{
		base: base, terms: in.Terms,
		uses: map[*Predicate]*use{}, ruleNames: map[string]lang.Pos{}, general: map[generalFact]bool{},
	}
	c.declare(in.Statements)
	c.register(in.Functions)
	for _, s := range in.Statements {
		c.statement(s)
	}
	c.loadSheets(in)
	for _, s := range in.Told {
		for _, f := range c.facts(s.Claim) {
			c.makeRoom(f)
		}
	}
	for _, s := range in.Statements {
		if g, ok := s.(*lang.Goal); ok {
			c.goal(g)
		}
	}
	if len(c.unread) == 0 { // or what they would have defined would be missed
		c.checkCases()
		c.checkLetters()
		c.checkUses()
	}
	c.stratify()
	if !c.problems.HasErrors() {
		c.finish()
	}
	sortByPlace(c.problems, in.Statements)
	if c.problems.HasErrors() {
		return nil, c.problems
	}
	base.Warnings = c.problems
	return base, c.problems
}

func (c *compiler) statement(s lang.Statement) {
	switch s := s.(type) {
	case *lang.Assertion:
		c.assertion(s)
	case *lang.Rule:
		c.rule(s)
	case *lang.Table:
		c.table(s)
	case *lang.Say:
		c.say(s)
	case *lang.Advice:
		c.advice(s)
	case *lang.Case:
		c.base.Cases = append(c.base.Cases, s)
	case *lang.Title:
		if text := c.newClause(inRule).template(&s.Text); c.base.Title == "" {
			c.base.Title = text.Literal()
		}
	case *lang.FactsFrom:
		c.noteSheet(s)
	case *lang.Random, *lang.Joint, *lang.Decision, *lang.Utility:
		c.unsupported(s.Start(), "probability (random, joint, decision and utility)")
	case *lang.Production:
		c.unsupported(s.Start(), "running productions")
	}
}

func (c *compiler) unsupported(pos lang.Pos, what string) {
	c.problems.Errorf(pos, "unsupported", "this version of forwhy does not support %s; remove the statement or put # before it", what)
}

func (c *compiler) register(functions map[Signature]Function) {
	for _, s := range slices.SortedFunc(maps.Keys(functions), func(a, b Signature) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), a.Arity-b.Arity)
	}) {
		if p := c.base.Parameter(s.Name); p != nil {
			c.problems.Errorf(p.Param.Pos, "redeclared", "%s is also the name of a registered Go function", s.Name)
			continue
		}
		p := c.addPredicate(s.Name, s.Arity)
		p.Function, p.Risky = functions[s], true
	}
}

func (c *compiler) addPredicate(name string, arity int) *Predicate {
	p := &Predicate{ID: -1, Name: name, Symbol: c.terms.Name(name), Arity: arity}
	if c.finished {
		p.Group = &Group{Predicates: []*Predicate{p}}
		return p
	}
	p.ID = len(c.base.Predicates)
	c.base.Predicates = append(c.base.Predicates, p)
	c.base.named[name] = append(c.base.named[name], p)
	return p
}

// addHidden adds a predicate under a name that no text can spell.
func (c *compiler) addHidden(arity int) *Predicate {
	p := c.addPredicate("\xff"+strconv.Itoa(len(c.base.Predicates)), arity)
	p.Hidden = true
	return p
}

func (c *compiler) addRule(r *Rule) {
	r.ID = len(c.base.Rules)
	c.base.Rules = append(c.base.Rules, r)
	r.Pred.Rules = append(r.Pred.Rules, r)
}

// finish does what needs a sound, stratified rule base.
func (c *compiler) finish() {
	for _, r := range c.base.Rules { // the rules that this adds are finished already
		c.settle(r)
	}
	for _, g := range c.base.Goals {
		c.settle(g.Query)
	}
	for _, a := range c.base.Advice {
		c.settle(a.Query)
	}
	for _, p := range c.base.Predicates {
		p.indexRules(c.terms)
	}
	c.base.census = takeCensus(&Memory{Base: c.base, Terms: c.terms})
	c.problems = append(c.problems, c.base.census.Problems...)
}

// sortByPlace orders problems by file, in the order that the files were read, and then by position.
func sortByPlace(problems lang.Diagnostics, statements []lang.Statement) {
	if len(problems) < 2 {
		return
	}
	order := map[*lang.Source]int{}
	for _, s := range statements {
		if source := s.Start().Source; order[source] == 0 {
			order[source] = len(order) + 1
		}
	}
	for _, d := range problems { // CSV files have no statements
		if order[d.Pos.Source] == 0 {
			order[d.Pos.Source] = len(order) + 1
		}
	}
	slices.SortStableFunc(problems, func(a, b lang.Diagnostic) int {
		return cmp.Or(order[a.Pos.Source]-order[b.Pos.Source], a.Pos.Offset-b.Pos.Offset)
	})
}
