package kb

import (
	"slices"
	"strings"

	"example.com/forwhy/lang"
)

// stratify splits the predicates into groups by Tarjan's algorithm for strongly
// connected components, which finishes each group after those that it depends on.
func (c *compiler) stratify() {
	s := stratifier{compiler: c, tests: make([][]*Predicate, len(c.base.Predicates)), order: make([]int, len(c.base.Predicates))}
	for _, r := range c.base.Rules {
		r.Body.Walk(func(test *Cond) {
			if test.Kind != Atom {
				return
			}
			if readers := test.Pred.Readers; len(readers) == 0 || readers[len(readers)-1] != r {
				test.Pred.Readers = append(readers, r)
				s.tests[r.Pred.ID] = append(s.tests[r.Pred.ID], test.Pred)
			}
		})
	}
	for _, p := range c.base.Predicates {
		if s.order[p.ID] == 0 {
			s.visit(p)
		}
	}
}

type stratifier struct {
	*compiler
	tests   [][]*Predicate // by ID: what the predicate's rules test
	order   []int          // by ID: when it was first visited, from 1
	stack   []*Predicate
	visited int
	groups  int
}

// visit returns the earliest unfinished predicate that p leads back to.
func (s *stratifier) visit(p *Predicate) int {
	s.visited++
	s.order[p.ID] = s.visited
	low, depth := s.visited, len(s.stack)
	s.stack = append(s.stack, p)
	for _, q := range s.tests[p.ID] {
		if s.order[q.ID] == 0 {
			low = min(low, s.visit(q))
		} else if q.Group == nil {
			low = min(low, s.order[q.ID])
		}
	}
	if low == s.order[p.ID] {
		s.groups++
		g := &Group{Index: s.groups, Predicates: slices.Clone(s.stack[depth:])}
		s.stack = s.stack[:depth]
		for _, member := range g.Predicates {
			member.Group = g
		}
		s.finishGroup(g)
	}
	return low
}

func (s *stratifier) finishGroup(g *Group) {
	var traits Traits
	refused := false
	for _, p := range g.Predicates {
		traits.include(p.Traits)
		for _, r := range p.Rules {
			s.markTraits(r.Body, g)
			r.Recursive = r.Body.Recursive
			g.Recursive = g.Recursive || r.Recursive
			traits.include(r.Body.Traits)
			traits.include(Traits{Graded: r.CF != 1, Risky: s.buildsTerms(r.Head)})
			refused = refused || r.Recursive && s.refuse(r)
		}
	}
	for _, p := range g.Predicates {
		p.Traits = traits
	}
}

// refuse reports a recursive rule that has no least solution.
func (s *stratifier) refuse(r *Rule) bool {
	test, through := recursiveTest(r.Body, "")
	param := r.Pred.Param
	switch {
	case through != "":
		s.problems.Errorf(test.Pos, "cycle", "recursion through %s has no one meaning: %s", through, s.cycle(r, test, through))
	case r.CF < 0:
		s.problems.Errorf(r.Pos, "cycle", "a recursive rule cannot give evidence against its conclusion: %s", s.cycle(r, test, ""))
	case param != nil && param.Ask != nil:
		s.problems.Errorf(test.Pos, "cycle", "recursion through a question has no one meaning: %s; conclude another parameter", s.cycle(r, test, ""))
	case param != nil && param.Default != nil:
		s.problems.Errorf(test.Pos, "cycle", "recursion through a default has no one meaning: %s", s.cycle(r, test, ""))
	default:
		return false
	}
	return true
}

// recursiveTest finds a recursive atom in c, one under a negation or an aggregate if there is any, and names that.
func recursiveTest(c *Cond, through string) (*Cond, string) {
	switch c.Kind {
	case Atom:
		return c, through
	case Not:
		through = "not"
	case Unless:
		through = "unless"
	case Known:
		through = "known"
	case Aggregate:
		through = c.Aggregator.String()
	}
	var found *Cond
	for _, arg := range c.Args {
		if arg.Recursive {
			test, how := recursiveTest(arg, through)
			if how != "" {
				return test, how
			}
			found = test
		}
	}
	return found, ""
}

// cycle words a shortest way from r's conclusion, by way of test, back to itself.
func (s *stratifier) cycle(r *Rule, test *Cond, through string) string {
	from := map[*Predicate]*Predicate{test.Pred: nil}
	for queue := []*Predicate{test.Pred}; len(queue) > 0; queue = queue[1:] {
		for _, q := range s.tests[queue[0].ID] {
			if _, seen := from[q]; !seen && q.Group == r.Pred.Group {
				from[q], queue = queue[0], append(queue, q)
			}
		}
	}
	var steps []string
	for p := r.Pred; p != test.Pred; p = from[p] {
		steps = append(steps, lang.QuoteName(p.Name))
	}
	steps = append(steps, strings.TrimSpace(through+" "+lang.QuoteName(test.Pred.Name)), lang.QuoteName(r.Pred.Name))
	slices.Reverse(steps)
	const shown = 20
	if len(steps) > 2*shown {
		steps = slices.Replace(steps, shown, len(steps)-shown, "…")
	}
	return strings.Join(steps, " → ")
}
