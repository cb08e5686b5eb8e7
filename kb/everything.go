package kb

import (
	"strconv"

	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

// Everything returns the query for all that holds of a predicate. Its head lists the predicate's columns.
func (m *Memory) Everything(p *Predicate) *Rule {
	c := m.against()
	cl := c.newClause(inQuery)
	columns := make([]term.Value, p.Columns())
	for i := range columns {
		columns[i] = cl.newVar(Var{Name: "?x" + strconv.Itoa(i+1)})
	}
	if p.Param != nil && p.Param.IsYesNo() {
		columns[p.Arity] = term.Yes
	}
	var pos lang.Pos
	if len(p.Rules) > 0 {
		pos = p.Rules[0].Pos
	}
	all := &Cond{Kind: Atom, Pos: pos, Pred: p}
	all.Atom, all.Value = Fact{Pred: p, Row: columns}.Atom(m.Terms)
	r := cl.query(pos, all, columns)
	c.settle(r)
	return r
}
