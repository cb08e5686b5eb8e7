package forwhy

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"example.com/forwhy/inference/budget"
	"example.com/forwhy/inference/forward"
	"example.com/forwhy/inference/join"
	"example.com/forwhy/kb"
	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

// Nobody has asked for the consequences of a change to be listed, so the effort is kept to about a second.
const (
	watchMemory = 128 << 20
	watchSteps  = 40_000_000
)

// A watch holds what was concluded above some statements before they were told or retracted.
type watch struct {
	names  []string
	rules  bool // some of the statements are rules
	before map[kb.Signature]join.Snapshot
}

// subjects lists the names that statements give something to.
func subjects(statements []lang.Statement) (names []string, rules bool) {
	for _, statement := range statements {
		rules = rules || !isGroundFact(statement)
		switch s := statement.(type) {
		case *lang.Assertion:
			names = append(names, firstName(s.Expr))
		case *lang.Rule:
			for _, conclusion := range s.Conclusions {
				names = append(names, firstName(conclusion.Expr))
			}
		case *lang.Table:
			names = append(names, firstName(s.Target))
		case *lang.FactsFrom:
			names = append(names, s.Name.Text)
		case *lang.Param:
			names = append(names, s.Name.Text)
		}
	}
	return names, rules
}

// watched lists the predicates whose conclusions the statements can change.
func (s *Session) watched(w *watch) []*kb.Predicate {
	groups := map[*kb.Group]bool{}
	var preds []*kb.Predicate
	for _, name := range w.names {
		for _, p := range s.memory.Base.Named(name) {
			forward.Above(p.Group, groups)
		}
	}
	for g := range groups {
		preds = append(preds, g.Predicates...)
	}
	if slices.Contains(w.names, "today") {
		preds = s.concluded(func(*kb.Predicate) bool { return true })
	}
	slices.SortFunc(preds, func(a, b *kb.Predicate) int { return cmp.Or(a.Group.Index-b.Group.Index, a.ID-b.ID) })
	return slices.DeleteFunc(preds, func(p *kb.Predicate) bool {
		return len(p.Rules) == 0 && (!w.rules || p.Context != nil || p.Function != nil)
	})
}

func (s *Session) watch(b *budget.Budget, statements []lang.Statement) (*watch, error) {
	w := &watch{before: map[kb.Signature]join.Snapshot{}}
	w.names, w.rules = subjects(statements)
	if err := s.beginWith(b); err != nil {
		return nil, err
	}
	for _, p := range s.watched(w) {
		rows, _, err := s.forward.Relation(p)
		if err != nil {
			return nil, err
		}
		w.before[kb.Signature{Name: p.Name, Arity: p.Columns()}] = rows.Snapshot()
	}
	return w, nil
}

// compare visits each watched row whose value in the session s is not what it was.
func (w *watch) compare(b *budget.Budget, s *Session, visit func(p *kb.Predicate, row []term.Value, before, after float64)) error {
	if err := s.beginWith(b); err != nil {
		return err
	}
	for _, p := range s.watched(w) {
		rows, _, err := s.forward.Relation(p)
		if err != nil {
			return err
		}
		w.before[kb.Signature{Name: p.Name, Arity: p.Columns()}].Compare(rows, func(row []term.Value, before, after float64) {
			visit(p, row, before, after)
		})
	}
	return nil
}

func (s *Session) watchBudget(ctx context.Context) *budget.Budget {
	b := budget.New(ctx, min(s.memoryLimit, watchMemory))
	b.Cap(watchSteps)
	return b
}

// amend makes a change and, if the session is watching, puts its consequences into the update.
func (s *Session) amend(ctx context.Context, statements []lang.Statement, change func(*Update) error) (*Update, error) {
	if s.interview.HasParked() || ctx.Err() != nil {
		if _, err := s.begin(ctx); err != nil {
			return nil, err
		}
	}
	u := newUpdate()
	if !s.watching {
		return u, change(u)
	}
	names, _ := subjects(statements)
	var w *watch
	err := errTooMuch
	if !slices.ContainsFunc(names, func(name string) bool { return slices.Contains(s.unwatchable, name) }) {
		w, err = s.watch(s.watchBudget(ctx), statements)
	}
	if err := change(u); err != nil {
		return nil, err
	}
	if len(u.Added)+len(u.Removed) == 0 {
		return u, nil
	}
	if err == nil {
		err = s.listConsequences(s.watchBudget(ctx), w, u)
	} else if _, limit := errors.AsType[*LimitError](err); !limit && !errors.Is(err, errTooMuch) {
		return u, nil // it was in error before, which this change may well have mended
	}
	if _, limit := errors.AsType[*LimitError](err); limit && ctx.Err() == nil {
		s.unwatchable, err = append(s.unwatchable, names...), errTooMuch
	}
	if err != nil {
		u.Follows, u.Lost, u.Unlisted = nil, nil, s.report(err).Error()
	}
	return u, nil
}

var errTooMuch = errors.New("there is too much to derive")

func (s *Session) listConsequences(b *budget.Budget, w *watch, u *Update) error {
	u.Follows, u.Lost = &Conclusions{}, &Conclusions{}
	var last *kb.Predicate
	var gained, lost *rowList
	flush := func() {
		if last != nil {
			u.Follows.gather(last, gained.count, gained.each)
			u.Lost.gather(last, lost.count, lost.each)
		}
	}
	err := w.compare(b, s, func(p *kb.Predicate, row []term.Value, before, after float64) {
		if p != last {
			flush()
			last, gained, lost = p, &rowList{width: len(row)}, &rowList{width: len(row)}
		}
		if isSettled(after) && !s.isStated(p, row, after) {
			gained.add(row, after)
		} else if isSettled(before) && !isSettled(after) && !s.wasRetracted(u, p, row, before) {
			lost.add(row, before)
		}
	})
	flush()
	u.Follows.terms = s.memory.Terms.View()
	u.Lost.terms = u.Follows.terms
	return err
}

// wasRetracted reports whether the update lists the row already, as removed.
func (s *Session) wasRetracted(u *Update, p *kb.Predicate, row []term.Value, cf float64) bool {
	const few = 100
	return len(u.Removed) <= few && slices.ContainsFunc(u.Removed, func(text string) bool { return strings.Contains(text, p.Name) }) &&
		slices.Contains(u.Removed, s.spell(kb.Fact{Pred: p, Row: row, CF: cf}))
}
