package backward

import (
	"example.com/forwhy/kb"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

// A run completes the tables of one recursive group together. Nothing in it
// recurses: new tables and waking consumers go on two queues.
type run struct {
	e       *Evaluator
	tables  []*table
	started int // tables before this one have had their rules tried
	awake   []*consumer

	// certain holds the certain value of each single-valued parameter, as far as an earlier run has shown it.
	certain map[term.Value]term.Value
	// speculated counts arithmetic done on premises that may not hold, which could go on for ever.
	speculated int
}

const maxSpeculation = 10_000

// A consumer is the rest of a rule's body, suspended at a recursive call.
type consumer struct {
	scope    scope
	cond     *kb.Cond
	progress progress
	bindings []term.Value
	source   *table
	seen     int // how many of the source's answers it has had
	awake    bool
}

// fixpoint completes the new table root, and returns it or the table that has taken its place.
func (e *Evaluator) fixpoint(root *table) *table {
	certain := map[term.Value]term.Value{}
	for {
		r := &run{e: e, tables: []*table{root}, certain: certain}
		root.run = r
		r.saturate()
		// A value that turns out certain rules out others, which may have been used meanwhile.
		again := e.fault == nil && !e.Budget.Stopped() && r.findCertain()
		for _, t := range r.tables {
			t.run, t.consumers = nil, nil
			if again || t != root && (e.fault != nil || e.Budget.Stopped()) {
				delete(e.tables, t.tableKey)
			}
		}
		if !again {
			return root
		}
		root, _ = e.lookup(root.pred, root.tableKey)
	}
}

func (r *run) saturate() {
	e := r.e
	var last *kb.Rule
	for e.fault == nil && !e.Budget.Stopped() {
		switch {
		case r.started < len(r.tables):
			r.started++
			r.start(r.tables[r.started-1], &last)
		case len(r.awake) > 0:
			c := r.awake[0]
			r.awake, last = r.awake[1:], c.scope.Rule
			r.resume(c)
		default:
			return
		}
	}
	if last != nil {
		e.Budget.Blame(last.Suspicion)
	}
}

func (r *run) start(t *table, last **kb.Rule) {
	e := r.e
	e.fill(t)
	e.depth++
	for _, rule := range t.pred.RulesFor(e.terms, t.goal, term.None) {
		if !rule.Recursive || e.fault != nil {
			continue
		}
		mark := e.Bindings.Mark()
		if frame, fits := rule.Fit(&e.Bindings, t.goal, term.None); fits {
			*last = rule
			e.apply(t, Site{rule, frame})
		}
		e.Bindings.Undo(mark)
	}
	e.depth--
	t.announce()
}

// tableFor returns the table of a recursive call. If it is new, it joins the run.
func (r *run) tableFor(pred *kb.Predicate, goal term.Value, need Need, guarded bool) *table {
	key := keyFor(pred, goal, need)
	// A free argument is a risk too: a test may wait for it in vain.
	key.unguarded = !guarded && (pred.Risky || !goal.IsGround())
	t, isNew := r.e.lookup(pred, key)
	if isNew {
		t.run, r.tables = r, append(r.tables, t)
	}
	return t
}

func (t *table) suspend(e *Evaluator, s *scope, c *kb.Cond, p progress) {
	e.trace(Wait, t, nil)
	waiting := &consumer{scope: *s, cond: c, progress: p, bindings: e.Bindings.Snapshot(s.Frame, len(s.Rule.Vars)), source: t}
	t.consumers = append(t.consumers, waiting)
	if t.announced() > 0 {
		t.run.wake(waiting)
	}
}

// announced is how many answers the table has for its consumers. An answer whose value rises counts again.
func (t *table) announced() int {
	if t.ledger != nil {
		return len(t.news)
	}
	return len(t.keys)
}

func (t *table) announce() {
	for _, c := range t.consumers {
		if c.seen < t.announced() {
			t.run.wake(c)
		}
	}
}

func (r *run) wake(c *consumer) {
	if !c.awake {
		c.awake, r.awake = true, append(r.awake, c)
	}
}

func (r *run) resume(c *consumer) {
	e, s := r.e, &c.scope
	mark := e.Bindings.Mark()
	s.Frame = e.Bindings.Restore(c.bindings)
	e.depth += 2 // as deep as the conditions of a rule
	conclude := func(grade certainty.Range) bool { return e.conclude(s.target, s.Site, grade) }
	for more := true; more && c.seen < c.source.announced(); {
		i := c.seen
		if c.seen++; c.source.ledger != nil {
			i = int(c.source.news[i])
		}
		more = e.deliver(s, c.cond, c.source, i, c.progress, conclude)
	}
	c.awake, e.depth = false, e.depth-2
	e.Bindings.Undo(mark)
}

// excludes reports whether another value of the table's parameter is known to be certain.
// A value that may be certain itself is left standing, so that the contradiction shows.
func (r *run) excludes(t *table, value term.Value, grade certainty.Range) bool {
	certain, ok := r.certain[t.goal]
	return ok && certain != value && grade.Hi < 1
}

// findCertain applies the exclusion among the values of single-valued
// parameters, and reports whether that withdrew a value which rules may have used.
func (r *run) findCertain() (withdrew bool) {
	for _, t := range r.tables {
		if !t.ofValues() || !t.pred.Param.Single() {
			continue
		}
		value, changed := r.e.exclude(t)
		if _, known := r.certain[t.goal]; value != term.None && !known {
			r.certain[t.goal], withdrew = value, withdrew || changed
		}
	}
	return withdrew && r.e.fault == nil
}
