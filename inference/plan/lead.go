package plan

import (
	"math"
	"slices"

	"example.com/forwhy/kb"
	"example.com/forwhy/lang/term"
)

// maxLeaders bounds how many atoms are tried as the first of a join.
const maxLeaders = 8

// indexing is the cost of putting a row into an index, relative to that of visiting it.
const indexing = 2.0

// lead chooses the stored atom that a join with nothing bound scans first. The
// greedy choice is blind there, so each is tried, and the cheapest whole join wins.
func (o *orderer) lead(and *kb.Cond, r *kb.Rule) *kb.Cond {
	leaders := slices.DeleteFunc(slices.Clone(and.Args), func(c *kb.Cond) bool { return !o.isStored(c) })
	if len(leaders) < 2 || len(leaders) > maxLeaders {
		return and
	}
	var best *kb.Cond
	least := math.Inf(1)
	for _, o.leader = range leaders {
		planned, safe := o.conjunction(and, make(variables, len(r.Vars)))
		cost := o.work(planned, make(variables, len(r.Vars)))
		if head := o.terms.Args(r.Head); len(head) > 0 && head[0].IsVariable() && slices.Contains(o.leader.Vars, head[0].Slot()) {
			cost /= 3 // conclusions then come in runs with the same first column, and divide among cores early
		}
		if safe && cost < least {
			best, least = o.leader, cost
		}
	}
	o.leader = best
	return and
}

// work estimates the rows that a planned conjunction visits and indexes.
func (o *orderer) work(and *kb.Cond, ground variables) float64 {
	rows, work := 1.0, 0.0
	for _, c := range and.Args {
		if o.isStored(c) && !ground.all(c.Vars) {
			bound := ground.columns(o.terms, o.terms.Args(c.Atom))
			estimate, _ := o.sizes(c, bound)
			if bound != 0 {
				work += indexing*estimate.Indexed + rows
			}
			rows *= estimate.Rows
		}
		work += rows
		for _, slot := range c.Vars {
			ground.bind(o.terms, term.Variable(slot))
		}
	}
	return work
}
