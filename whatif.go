package forwhy

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/forwhy/explain"
	"example.com/forwhy/inference/backward"
	"example.com/forwhy/inference/budget"
	"example.com/forwhy/inference/consult"
	"example.com/forwhy/inference/how"
	"example.com/forwhy/kb"
	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

// maxChanges is the most changes that WhatIf lists.
const maxChanges = 200

// WhatIf says how the findings would change if some facts, separated by commas,
// were so in place of what is now said of the same things. Without goals, it
// looks at all conclusions. The session is left as it is.
func (s *Session) WhatIf(ctx context.Context, suppositions string) (*Proof, error) {
	claims, err := parseSuppositions(suppositions)
	if err != nil {
		return nil, err
	}
	supposed, changed, err := s.supposing(ctx, claims)
	if err != nil {
		return nil, err
	}
	p := &Proof{Verb: "whatif", Query: suppositions, Holds: true, Roots: []int{}, Steps: []Step{}}
	for _, claim := range claims {
		p.Assuming = append(p.Assuming, strings.TrimSuffix(lang.FormatStatement(assertions([]lang.Claim{claim})[0]), "."))
	}
	p.More = max(len(changed)-maxChanges, 0)
	was, now := how.New(s.evaluator, s.words()), how.New(supposed.evaluator, supposed.words())
	for _, c := range changed[:len(changed)-p.More] {
		from, to := s.stepFor(was, c.claim), supposed.stepFor(now, c.claim)
		p.Roots, p.Changes = append(p.Roots, to), append(p.Changes, explain.Change{
			Claim: c.claim, Text: c.text, Before: was.Steps()[from].CF, After: now.Steps()[to].CF,
			Reasons: reasons(contributions(was.Steps(), from), contributions(now.Steps(), to)),
		})
	}
	p.Steps = append(p.Steps, now.Steps()...)
	p.Given = s.given(p)
	return p, s.evaluator.Budget.Err()
}

// supposing returns a session in which the claims are so, and the conclusions that differ in it.
func (s *Session) supposing(ctx context.Context, claims []lang.Claim) (*Session, []conclusion, error) {
	b, err := s.begin(ctx)
	if err != nil {
		return nil, nil, err
	}
	var before []conclusion
	var w *watch
	if len(s.memory.Base.Goals) > 0 {
		before, err = s.findings()
	} else {
		w, err = s.watch(b, assertions(claims))
	}
	if fault, ok := errors.AsType[*backward.Fault](err); ok && fault.Kind == backward.Contradiction && len(s.memory.Base.Goals) > 0 {
		err = nil // the supposition may be what mends it
	}
	if err != nil {
		return nil, nil, s.report(err)
	}
	supposed := s.fork()
	if err := supposed.suppose(ctx, claims); err != nil {
		return nil, nil, err
	}
	if err := supposed.beginWith(b); err != nil {
		return nil, nil, err
	}
	if w == nil {
		after, err := supposed.findings()
		return supposed, differences(before, after), supposed.report(err)
	}
	changed, err := supposed.changesSince(b, w)
	return supposed, changed, supposed.report(err)
}

// changesSince returns the watched conclusions that hold only before or after, or with another certainty.
func (s *Session) changesSince(b *budget.Budget, w *watch) ([]conclusion, error) {
	var preds []*kb.Predicate
	rows := map[*kb.Predicate]*rowList{}
	err := w.compare(b, s, func(p *kb.Predicate, row []term.Value, before, after float64) {
		if !certainty.Holds(max(before, after)) {
			return
		}
		if rows[p] == nil {
			preds, rows[p] = append(preds, p), &rowList{width: len(row)}
		}
		rows[p].add(row, 1)
	})
	var changed []conclusion
	for _, p := range preds {
		rows[p].sort(s.memory.Terms)
		rows[p].each(func(row []term.Value, _ float64) {
			if changed = append(changed, conclusion{}); len(changed) <= maxChanges {
				atom, value := kb.Fact{Pred: p, Row: row}.Atom(s.memory.Terms)
				changed[len(changed)-1] = s.conclusion(p, atom, value, 1)
			}
		})
	}
	return changed, err
}

func parseSuppositions(text string) ([]lang.Claim, error) {
	source, err := input(text)
	if err != nil {
		return nil, err
	}
	written, problems := lang.ParseClaims(source)
	if problems.HasErrors() {
		return nil, problems
	}
	var claims []lang.Claim
	for _, claim := range written {
		if and, ok := claim.Expr.(*lang.Junction); ok && and.Op == lang.And && claim.CF == nil {
			for _, e := range and.Operands {
				claims = append(claims, lang.Claim{Expr: e})
			}
		} else {
			claims = append(claims, claim)
		}
	}
	return claims, nil
}

// suppose makes claims so, after taking back what is stated of the same things.
func (s *Session) suppose(ctx context.Context, claims []lang.Claim) error {
	if _, err := s.begin(ctx); err != nil {
		return err
	}
	var told []lang.Statement
	for _, statement := range assertions(claims) {
		fact := statement.(*lang.Assertion)
		facts, err := s.readFacts(fact)
		if err != nil {
			return err
		}
		if p := facts[0].Pred; p != nil {
			s.retractFacts(s.overriding(fact, facts))
		}
		// Where nothing concludes a relation, taking the fact away is all that "not" needs.
		if f := facts[0]; f.Pred == nil || f.CF != -1 || f.Pred.Param != nil || len(f.Pred.Rules) > 0 && f.Ground() {
			told = append(told, fact)
		}
	}
	return s.tell(told, newUpdate())
}

// overriding makes the edit that retracts what a supposed fact takes the place of.
func (s *Session) overriding(fact *lang.Assertion, facts []kb.Fact) edit {
	bare := *fact
	if not, ok := bare.Expr.(*lang.Unary); ok {
		bare.Expr = not.X
	}
	bare.CF = nil
	is, valued := bare.Expr.(*lang.Binary)
	if f := facts[len(facts)-1]; valued && (f.CF > 0 && f.Pred.Param.Kind != lang.AnyOf || slices.Contains(f.Row, term.Nil)) {
		bare.Expr = is.X // a value replaces all the others
		return s.retraction(&bare)
	}
	return edit{statement: &bare, retract: true, anySign: true}
}

// A conclusion is something that holds.
type conclusion struct {
	claim, text string
	cf          float64
}

func (s *Session) conclusion(p *kb.Predicate, atom, value term.Value, cf float64) conclusion {
	if value == term.No && p.Param.IsYesNo() {
		value, cf = term.Yes, -cf
	}
	return conclusion{s.words().Claim(p, atom, value), s.words().Atom(p, atom, value, true), cf}
}

func (s *Session) findings() ([]conclusion, error) {
	var all []conclusion
	reports, err := consult.Reports(s.evaluator)
	for _, report := range reports {
		for _, f := range report.Findings {
			all = append(all, s.conclusion(report.Goal.Target.Pred, f.Atom, f.Value, f.CF))
		}
	}
	return all, err
}

// differences returns the conclusions that are not the same in both lists.
func differences(before, after []conclusion) []conclusion {
	cfs := func(list []conclusion) map[string]float64 {
		byClaim := make(map[string]float64, len(list))
		for _, c := range list {
			byClaim[c.claim] = c.cf
		}
		return byClaim
	}
	was, now := cfs(before), cfs(after)
	var changed []conclusion
	for _, c := range slices.Concat(before, after) {
		if !certainty.Same(was[c.claim], now[c.claim]) {
			changed, was[c.claim] = append(changed, c), now[c.claim]
		}
	}
	return changed
}

// stepFor returns the step that gives a ground claim its value, whatever that is.
func (s *Session) stepFor(builder *how.Builder, claim string) int {
	q, _, _ := s.query(claim) // a claim is spelled so that it reads back
	return builder.Value(q)
}

// contributions returns what each rule gives to the claim of a step.
func contributions(steps []Step, id int) map[string]float64 {
	given := map[string]float64{}
	ids := []int{id}
	if steps[id].Kind == explain.Combination {
		ids = steps[id].Premises
	}
	for _, id := range ids {
		if steps[id].Kind == explain.Rule {
			given[steps[id].Citation()] = steps[id].CF
		}
	}
	return given
}

func reasons(was, now map[string]float64) []string {
	var reasons []string
	for _, rule := range slices.Sorted(maps.Keys(was)) {
		if cf, still := now[rule]; !still {
			reasons = append(reasons, rule+" no longer applies")
		} else if cf != was[rule] {
			reasons = append(reasons, fmt.Sprintf("%s gives %s, not %s", rule, explain.Certainty(cf), explain.Certainty(was[rule])))
		}
	}
	for _, rule := range slices.Sorted(maps.Keys(now)) {
		if _, already := was[rule]; !already {
			reasons = append(reasons, rule+" now applies")
		}
	}
	return reasons
}
