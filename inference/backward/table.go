package backward

import (
	"slices"

	"example.com/forwhy/kb"
	"example.com/forwhy/kb/relation"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

// A set is a list of distinct words.
type set struct {
	keys  []term.Value
	index map[term.Value]int32 // once there are too many to search through
}

const fewKeys = 8

func (s *set) find(key term.Value) int {
	if s.index == nil {
		return slices.Index(s.keys, key)
	}
	if i, ok := s.index[key]; ok {
		return int(i)
	}
	return -1
}

func (s *set) insert(key term.Value) (i int, added bool) {
	if i := s.find(key); i >= 0 {
		return i, false
	}
	s.keys = append(s.keys, key)
	if s.index == nil && len(s.keys) > fewKeys {
		s.index = make(map[term.Value]int32, 2*fewKeys)
	}
	for s.index != nil && len(s.index) < len(s.keys) {
		s.index[s.keys[len(s.index)]] = int32(len(s.index))
	}
	return len(s.keys) - 1, true
}

// solutions keeps the best value of each distinct solution.
type solutions struct {
	set
	grades []certainty.Range
}

func (s *solutions) add(key term.Value, grade certainty.Range) {
	if i, added := s.insert(key); added {
		s.grades = append(s.grades, grade)
	} else {
		s.grades[i] = s.grades[i].Or(grade)
	}
}

// A table holds the answers to one call. Its keys are instances of the goal or,
// where the goal is a parameter with all its arguments bound, values.
type table struct {
	tableKey
	pred *kb.Predicate
	set
	*ledger // nil where every answer is certain
	fault   *Fault
	certain term.Value // of a single-valued parameter: its value with certain evidence
	pending bool       // of a parameter: its question is open
	checked int        // the time of the evaluator's clock at which it was last known to be right

	run       *run // nil once it is complete
	consumers []*consumer
}

type tableKey struct {
	goal term.Value
	need Need
	// unguarded marks a recursive call made where the conditions to its left may not hold.
	unguarded bool
}

// anyValue is the key, in a parameter's table, for all the values that have none of their own.
var anyValue = term.Variable(0)

func (t *table) ofValues() bool { return t.pred.Param != nil && t.goal.IsGround() }

func (t *table) grade(i int) certainty.Range {
	if t.ledger == nil {
		return certainty.Yes
	}
	return t.entries[i].grade
}

// keyFor picks the table that serves a call. Where the needs make no difference, they share one.
func keyFor(pred *kb.Predicate, goal term.Value, need Need) tableKey {
	switch {
	case !pred.Graded:
		need = Holding
	case pred.Param != nil && goal.IsGround() && (len(pred.Rules) == 0 || pred.Param.Ask != nil || pred.Param.Default != nil):
		need = Exact
	case need == Candidates && pred.Param != nil && goal.IsGround():
		need = Exact
	}
	return tableKey{goal: goal, need: need}
}

// lookup returns the table for a key, and whether it is new and so must be filled.
func (e *Evaluator) lookup(pred *kb.Predicate, key tableKey) (t *table, isNew bool) {
	if t = e.tables[key]; t != nil && e.refresh(t) {
		return t, false
	}
	t = &table{tableKey: key, pred: pred, checked: e.clock}
	if pred.Graded {
		t.ledger = &ledger{}
	}
	if pred.Graded && e.Open && !pred.Group.Recursive {
		t.history = &history{changed: e.clock}
	}
	e.tables[key] = t
	e.markLive(pred)
	return t, true
}

// complete returns the finished table for a call.
func (e *Evaluator) complete(pred *kb.Predicate, goal term.Value, need Need) *table {
	t, isNew := e.lookup(pred, keyFor(pred, goal, need))
	if isNew {
		t = e.finish(t)
		e.trace(Finish, t, nil)
	} else {
		e.trace(Recall, t, nil)
	}
	if e.reader != nil {
		e.reader.reads = append(e.reader.reads, t)
	}
	return t
}

// finish fills a table to the end, and returns it or the table that has taken its place.
func (e *Evaluator) finish(t *table) *table {
	reader := e.reader
	e.reader = nil
	e.Budget.Deeper(func() {
		if t.pred.Group.Recursive {
			t = e.fixpoint(t)
		} else {
			e.fill(t)
		}
	})
	if e.reader, t.fault = reader, e.takeFault(); e.Budget.Stopped() {
		e.Forget()
	}
	return t
}

// fill gives a table what is stated, and what the rules outside its recursion conclude.
func (e *Evaluator) fill(t *table) {
	e.trace(Call, t, nil)
	e.depth++
	switch {
	case t.pred.Function != nil:
		e.invoke(t)
	case t.ofValues():
		e.fillValues(t)
	case t.pred.Param != nil:
		e.fillSubjects(t)
	default:
		e.fillFacts(t)
		e.applyRules(t)
		e.total(t)
	}
	e.depth--
}

func (e *Evaluator) fillFacts(t *table) {
	facts, args := e.Memory.Facts(t.pred), e.terms.Args(t.goal)
	var statements []kb.Stated
	facts.Select(relation.GroundColumns(args), args, func(id int) bool {
		atom := e.terms.Compound(t.pred.Symbol, facts.Row(id)...)
		switch {
		case !e.Bindings.Unifiable(t.goal, atom):
		case t.ledger == nil:
			t.insert(atom)
		default:
			statements = facts.Statements(id, statements[:0])
			for _, s := range statements {
				e.record(t, offer{key: atom, premise: certainty.Yes, cf: s.CF})
			}
		}
		return e.Budget.Tick()
	})
}

// applyRules tries each rule that is not recursive.
func (e *Evaluator) applyRules(t *table) {
	for i, r := range t.pred.RulesFor(e.terms, t.goal, term.None) {
		switch {
		case e.fault != nil || e.Budget.Stopped():
			return
		case t.ledger == nil || t.history == nil:
			e.try(t, r)
		default:
			e.tryAgain(t, i, r)
		}
	}
}

func (e *Evaluator) try(t *table, r *kb.Rule) {
	mark := e.Bindings.Mark()
	if frame, fits := r.Fit(&e.Bindings, t.goal, term.None); fits {
		at := Site{r, frame}
		if t.need != Holding && r.Kind != kb.GeneralFact {
			e.mention(t, at)
		}
		if !r.Recursive {
			e.apply(t, at)
		}
	}
	e.Bindings.Undo(mark)
}

// apply solves the body of a rule whose head fits the table's goal.
func (e *Evaluator) apply(t *table, at Site) {
	s := scope{Site: at, need: t.need, guarded: !t.unguarded, open: t.unguarded && !e.unsure().Fixed()}
	if t.need == Exact && !t.closable(at.Rule) || t.pred.Param != nil && !t.ofValues() {
		s.need = Holding // a premise that fails says nothing here
	}
	if at.Rule.Recursive {
		s.target = t
	}
	e.trace(Try, t, &at)
	e.depth++
	concluded := false
	e.solve(&s, e.Body(at), func(grade certainty.Range) bool {
		concluded = concluded || certainty.Holds(grade.Hi)
		return e.conclude(t, at, grade)
	})
	if !concluded && !at.Rule.Recursive {
		e.trace(Fail, t, &at)
	}
	e.depth--
}

// closable reports whether the failure of r can count against an atom of the table.
func (t *table) closable(r *kb.Rule) bool {
	param := t.pred.Param
	return r.Closes() && (param == nil || param.Ask == nil && param.Default == nil)
}

// conclude puts the head of a rule into the table, for one solution of its body.
func (e *Evaluator) conclude(t *table, at Site, premise certainty.Range) bool {
	e.traceConclusion(t, at, premise)
	key := e.Bindings.Resolve(at.Rule.Head, at.Frame)
	switch {
	case t.ledger == nil:
		if _, added := t.insert(key); added {
			t.announce()
		}
		return true
	case t.ofValues():
		if key = e.concludedValue(t, at, premise); key == term.None {
			return e.fault == nil
		}
	case t.pred.Param != nil:
		return e.concludeSubject(t, at, key, premise)
	case t.need == Candidates && !t.closable(at.Rule) && certainty.False(premise.Hi):
		return true
	}
	e.record(t, offer{key: key, rule: at.Rule, premise: premise, cf: at.Rule.CF})
	return e.fault == nil
}
