package kb

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/forwhy/kb/relation"
	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

// A Census lists the instances of each context: those that facts state or
// mention, those that answers add, and a first one wherever nothing says otherwise.
type Census struct {
	Problems lang.Diagnostics
	rolls    map[*Context]*Roll
}

// A Roll is the part of a Census about one context.
type Roll struct {
	Instances []*Instance     // those that facts name, then the others in the order they were made
	Table     *relation.Table // the context as a relation, with its rows in the same order
	Vacancies []Vacancy

	named map[term.Value]*Instance
	sole  *Instance // what a fact that names no instance is about
}

// An Instance is one thing of a Context.
type Instance struct {
	Context *Context
	Name    term.Value
	Parent  *Instance
	Ordinal int     // its place among its parent's instances of this context, from 0
	Origin          // of the fact that states or implies it, if one does
	Answer  *Answer // the answer that added it, if one did

	number int // in the name that was made for it
}

// A Vacancy is a place where a context may have one more instance.
type Vacancy struct {
	Context *Context
	Parent  *Instance  // nil at a root
	Atom    term.Value // the fact that would fill it
	Filled  int        // how many instances the parent has already
	Answer  *Answer    // the answer "unknown", if it was given
	// Presumed says that facts name this parent's instances, so that until someone is asked, there are no more.
	Presumed bool
}

// Of returns the roll of a context.
func (c *Census) Of(context *Context) *Roll { return c.rolls[context] }

// Named returns the instance with a name, or nil.
func (r *Roll) Named(name term.Value) *Instance { return r.named[name] }

// relative returns the instance of context that a named instance of from lies
// within or, when from is nil, the only instance. It returns None if there is none.
func (c *Census) relative(from *Context, name term.Value, context *Context) term.Value {
	if from == nil {
		if all := c.rolls[context].Instances; len(all) == 1 {
			return all[0].Name
		}
		return term.None
	}
	for i := c.rolls[from].named[name]; i != nil; i = i.Parent {
		if i.Context == context {
			return i.Name
		}
	}
	return term.None
}

// Spellings returns the ways in which a row of p may have been stated: as it is
// and, if it is about the only instance, with that instance named or left out.
func (c *Census) Spellings(p *Predicate, row []term.Value) [][]term.Value {
	all := [][]term.Value{row}
	if p.Param == nil {
		return all
	}
	for i, arg := range p.Param.Args {
		if arg.Context == nil {
			continue
		}
		roll, other := c.rolls[arg.Context], term.Sole
		switch {
		case row[i] == term.Sole && roll.sole != nil:
			other = roll.sole.Name
		case row[i] == term.Sole && len(roll.Instances) == 1:
			other = roll.Instances[0].Name
		case roll.sole == nil || row[i] != roll.sole.Name:
			continue
		}
		for _, spelling := range all {
			spelling = slices.Clone(spelling)
			spelling[i] = other
			all = append(all, spelling)
		}
	}
	return all
}

// A tally is what the facts and answers say about one context.
type tally struct {
	*Roll
	context  *Context
	parentOf map[*Instance]term.Value
	listed   map[term.Value]bool // by parent: facts state its instances, or that it has none
	none     map[term.Value]Origin
	needSole Origin // of a fact that can only be read if there is just one instance
	answers  map[term.Value][]*Answer
	taken    map[term.Value]bool
	next     int
}

func takeCensus(m *Memory) *Census {
	c := &Census{rolls: map[*Context]*Roll{}}
	tallies := map[*Context]*tally{}
	for _, context := range m.Base.Contexts {
		c.rolls[context] = &Roll{Table: relation.New(context.Pred.Arity), named: map[term.Value]*Instance{}}
		tallies[context] = &tally{
			Roll: c.rolls[context], context: context, parentOf: map[*Instance]term.Value{}, listed: map[term.Value]bool{},
			none: map[term.Value]Origin{}, answers: map[term.Value][]*Answer{}, taken: map[term.Value]bool{},
		}
		c.readStatements(m, tallies[context])
	}
	for _, a := range m.answers {
		if t := tallies[a.Pred.Context]; t != nil {
			args := m.Terms.Args(a.Atom)
			t.answers[parentColumn(args)] = append(t.answers[parentColumn(args)], a)
			t.taken[args[0]] = t.taken[args[0]] || a.isYes()
		}
	}
	for _, context := range slices.Backward(m.Base.Contexts) {
		c.readMentions(m, tallies[context], tallies[context.Parent])
	}
	for _, context := range m.Base.Contexts {
		c.populate(m.Terms, tallies[context])
	}
	return c
}

func (c *Census) errorf(at Origin, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if at.Sheet != "" {
		message = at.Place() + ": " + message
	}
	c.Problems.Errorf(at.Pos, "instance", "%s", message)
}

func (a *Answer) isYes() bool { return len(a.Values) > 0 && a.Values[0].CF > 0 }

func parentColumn(row []term.Value) term.Value {
	if len(row) < 2 {
		return term.None
	}
	return row[1]
}

func (t *tally) mention(name term.Value, at Origin) *Instance {
	if t.named[name] == nil {
		t.named[name], t.taken[name] = &Instance{Context: t.context, Name: name, Origin: at}, true
		t.Instances = append(t.Instances, t.named[name])
	}
	return t.named[name]
}

func eachFact(facts *Facts, visit func(row []term.Value, at Origin)) {
	var statements []Stated
	facts.Select(0, nil, func(id int) bool {
		statements = facts.Statements(id, statements[:0])
		visit(facts.Row(id), statements[0].Origin)
		return true
	})
}

func (c *Census) readStatements(m *Memory, t *tally) {
	eachFact(m.Facts(t.context.Pred), func(row []term.Value, at Origin) {
		parent := parentColumn(row)
		if t.listed[parent] = true; row[0] == term.Nil {
			t.none[parent] = at
			return
		}
		i := t.mention(row[0], at)
		if other, ok := t.parentOf[i]; ok {
			c.errorf(at, "%s already belongs to %s", m.Terms.Format(i.Name), m.Terms.Format(other))
		}
		t.parentOf[i] = parent
	})
}

// readMentions adds the instances that other facts name. The context's children have been read already.
func (c *Census) readMentions(m *Memory, t, above *tally) {
	for _, p := range t.context.Params {
		eachFact(m.Facts(p), func(row []term.Value, at Origin) {
			for i, arg := range p.Param.Args {
				if arg.Context == t.context && row[i] == term.Sole {
					t.needSole = cmp.Or(t.needSole, at)
				} else if arg.Context == t.context && !m.made[row[i]] {
					t.mention(row[i], at)
				}
			}
		})
	}
	if t.needSole.Pos.Source != nil && len(t.Instances) == 0 {
		t.mention(t.freeName(m.Terms), t.needSole)
	}
	if len(t.Instances) == 1 {
		t.sole = t.Instances[0]
	} else if t.needSole.Pos.Source != nil {
		c.errorf(t.needSole, "%s%s", t.Several(m.Terms), childForm(t.context))
	}
	if above == nil {
		return
	}
	eachFact(m.Facts(t.context.Pred), func(row []term.Value, at Origin) { above.mention(row[1], at) })
	for _, i := range t.Instances {
		if _, ok := t.parentOf[i]; !ok {
			above.needSole = cmp.Or(above.needSole, i.Origin)
		}
	}
}

func childForm(context *Context) string {
	if len(context.Children) == 0 {
		return ""
	}
	child := context.Children[0].Pred.Name
	return ", or state " + child + "(" + child + "_1, " + context.Pred.Name + "_1)"
}

// Several is the complaint about a bare parameter where the context has more than one instance.
func (r *Roll) Several(terms *term.Table) string {
	const shown = 4
	var names []string
	for _, i := range r.Instances[:min(shown, len(r.Instances))] {
		names = append(names, terms.Format(i.Name))
	}
	if len(r.Instances) > shown {
		names = append(names, "…")
	}
	return "there is more than one " + r.Instances[0].Context.Pred.Name + " (" + strings.Join(names, ", ") +
		"); say which is meant by naming it as an argument"
}

func (t *tally) madeName(terms *term.Table, number int) term.Value {
	return terms.Name(t.context.Pred.Name + "_" + strconv.Itoa(number))
}

func (t *tally) freeName(terms *term.Table) term.Value {
	for t.next = max(t.next, 1); t.taken[t.madeName(terms, t.next)]; {
		t.next++
	}
	return t.madeName(terms, t.next)
}

// populate gives each parent its instances. The parents have been populated already.
func (c *Census) populate(terms *term.Table, t *tally) {
	parents := []*Instance{nil}
	count := map[*Instance]int{}
	if above := c.rolls[t.context.Parent]; above != nil {
		parents = above.Instances
		for _, i := range t.Instances {
			if i.Parent = above.named[t.parentOf[i]]; i.Parent == nil {
				i.Parent = above.sole
			}
		}
	}
	for _, i := range t.Instances {
		i.Ordinal = count[i.Parent]
		count[i.Parent]++
		if at, ok := t.none[i.Parent.name()]; ok {
			c.errorf(at, "this says that there is none, but %s names %s", i.Place(), terms.Format(i.Name))
		}
	}
	for _, parent := range parents {
		if !t.listed[parent.name()] {
			t.extend(terms, parent, count[parent])
		}
	}
	slices.SortStableFunc(t.Instances, func(a, b *Instance) int { return a.number - b.number })
	row := func(name term.Value, parent *Instance) []term.Value {
		return []term.Value{name, parent.name()}[:t.context.Pred.Arity]
	}
	for _, i := range t.Instances {
		t.Table.Insert(row(i.Name, i.Parent))
	}
	for i := range t.Vacancies {
		t.Vacancies[i].Atom = terms.Compound(t.context.Pred.Symbol, row(t.freeName(terms), t.Vacancies[i].Parent)...)
	}
}

func (i *Instance) name() term.Value {
	if i == nil {
		return term.None
	}
	return i.Name
}

// extend adds the instances that a consultation makes under a parent which facts give count instances.
func (t *tally) extend(terms *term.Table, parent *Instance, count int) {
	vacancy := Vacancy{Context: t.context, Parent: parent, Filled: count, Presumed: count > 0}
	add := func(name term.Value, answer *Answer) {
		i := t.mention(name, Origin{})
		i.Parent, i.Ordinal, i.Answer = parent, vacancy.Filled, answer
		i.number, _ = strconv.Atoi(strings.TrimPrefix(terms.Text(name), t.context.Pred.Name+"_"))
		vacancy.Filled++
	}
	if count == 0 && t.context.Ask == nil {
		add(t.freeName(terms), nil)
	}
	for _, a := range t.answers[parent.name()] {
		switch name := terms.Args(a.Atom)[0]; {
		case a.Unknown:
			vacancy.Answer = a
		case !a.isYes():
			return
		case t.named[name] == nil:
			add(name, a)
		}
	}
	if parent != nil || vacancy.Filled == 0 {
		t.Vacancies = append(t.Vacancies, vacancy)
	}
}
