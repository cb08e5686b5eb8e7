package backward

import (
	"cmp"
	"slices"

	"example.com/forwhy/kb"
	"example.com/forwhy/lang/term"
)

// A history is how a table was filled: what each rule read, and what it offered.
//
// A consultation changes one answer at a time, and most values above it stay as
// they were. So a table that may be outdated first checks what it read, runs
// again only the rules whose reads are different, and counts as changed only if its own values are.
type history struct {
	uses    []use // one for each rule tried, in order
	offers  []offer
	reads   []*table
	changed int // when the table's values last changed

	earlier *history // the one before, whose space the next one takes over
	since   int      // when that one was right
	entries []entry  // space for the next filling
}

// A use says where one rule's offers and reads end.
type use struct {
	rule          int32
	offers, reads int32
}

func (h *history) of(i int) ([]offer, []*table) {
	var from use
	if i > 0 {
		from = h.uses[i-1]
	}
	return h.offers[from.offers:h.uses[i].offers], h.reads[from.reads:h.uses[i].reads]
}

// laxRules is how many rules a Lax evaluator checks for each change, in any one table.
const laxRules = 32

// refresh brings a table up to date if it can, and reports whether it is.
func (e *Evaluator) refresh(t *table) bool {
	g := &e.groups[t.pred.Group.Index]
	if t.checked >= g.touched {
		return true
	}
	if t.ledger == nil || t.history == nil || t.fault != nil {
		return false
	}
	if rules := len(t.history.uses); e.Lax && t.checked >= g.edited && rules > laxRules && e.clock-t.checked < rules/laxRules {
		g.live = true
		return true
	}
	e.Budget.Deeper(func() {
		intact := t.checked >= g.edited
		for i := 0; intact && i < len(t.history.uses); i++ {
			intact = e.stillRight(t.history, i, t.checked)
		}
		if !intact {
			e.refill(t)
		}
	})
	t.checked, g.live = e.clock, true
	return true
}

// stillRight reports whether a rule would read just what it did. Its reads are
// checked in order, so that none is brought up to date which it would no longer make.
func (e *Evaluator) stillRight(h *history, i, since int) bool {
	switch state := e.rules[h.uses[i].rule]; {
	case state.touched <= since:
		return true
	case state.edited > since:
		return false
	}
	_, reads := h.of(i)
	return !slices.ContainsFunc(reads, func(t *table) bool {
		return !e.refresh(t) || t.ledger != nil && t.history != nil && t.history.changed > since
	})
}

func (e *Evaluator) refill(t *table) {
	was := *t
	h := cmp.Or(was.history.earlier, &history{})
	*h = history{
		uses: h.uses[:0], offers: h.offers[:0], reads: h.reads[:0], entries: was.entries,
		earlier: was.history, since: was.checked, changed: was.history.changed,
	}
	*t = table{tableKey: t.tableKey, pred: t.pred, ledger: &ledger{history: h, entries: was.history.entries[:0]}}
	if t.keys, t.index = make([]term.Value, 0, len(was.keys)), was.index; t.index != nil {
		clear(t.index)
	}
	e.finish(t)
	if t.fault != nil || !slices.Equal(t.keys, was.keys) ||
		!slices.EqualFunc(t.entries, was.entries, func(a, b entry) bool { return a.grade == b.grade }) {
		h.changed = e.clock
	}
}

// tryAgain tries the i-th rule of a table that keeps a history, or repeats what it offered last time.
func (e *Evaluator) tryAgain(t *table, i int, r *kb.Rule) {
	h := t.history
	if earlier := h.earlier; earlier != nil && i < len(earlier.uses) && e.stillRight(earlier, i, h.since) {
		offers, reads := earlier.of(i)
		for _, o := range offers {
			e.record(t, o)
		}
		h.reads = append(h.reads, reads...)
	} else {
		e.reader = h
		e.try(t, r)
		e.reader = nil
	}
	h.uses = append(h.uses, use{int32(r.ID), int32(len(h.offers)), int32(len(h.reads))})
}
