package explain

import (
	"strings"

	"example.com/forwhy/kb"
	"example.com/forwhy/kb/builtin"
	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
)

// A Scene words the conditions of one rule, with values for some of its variables.
type Scene struct {
	Words
	rule   *kb.Rule
	values []term.Value // by slot; a variable that is not bound stands for itself
	source bool         // spell in the language, not in English
}

// In returns the scene of a rule whose variables are as in a snapshot, or unbound if that is nil.
func (w Words) In(r *kb.Rule, snapshot []term.Value) Scene {
	s := Scene{Words: w, rule: r, values: make([]term.Value, len(r.Vars))}
	for slot := range s.values {
		if s.values[slot] = term.Variable(slot); slot < len(snapshot) && !snapshot[slot].IsVariable() {
			s.values[slot] = s.replace(snapshot[slot], func(int) term.Value { return term.Variable(len(r.Vars)) })
		}
	}
	s.Name = func(slot int) string {
		if slot >= len(r.Vars) {
			return "_"
		}
		return r.Vars[slot].Name
	}
	return s
}

// Source returns the same scene, to be spelled in the language.
func (s Scene) Source() Scene {
	s.source = true
	s.Name = func(slot int) string {
		if slot >= len(s.rule.Vars) || s.rule.Vars[slot].Hidden {
			return "_"
		}
		return s.rule.Vars[slot].Name
	}
	return s
}

func (s Scene) replace(v term.Value, with func(slot int) term.Value) term.Value {
	if v.IsGround() {
		return v
	}
	if v.IsVariable() {
		return with(v.Slot())
	}
	functor, args := s.Memory.Terms.Split(v)
	replaced := make([]term.Value, len(args))
	for i, arg := range args {
		replaced[i] = s.replace(arg, with)
	}
	return s.Memory.Terms.Compound(functor, replaced...)
}

// Value returns a term of the rule with the scene's values put in.
func (s Scene) Value(v term.Value) term.Value {
	return s.replace(v, func(slot int) term.Value { return s.values[slot] })
}

// Because is the rule's reason, filled in.
func (s Scene) Because() string { return s.Fill(s.rule.Because, s.values) }

// Conclusion words the head of the rule.
func (s Scene) Conclusion(so bool) string {
	atom, value := s.Value(s.rule.Head), s.Value(s.rule.Value)
	if so {
		return s.Clause(s.rule.Pred, atom, value)
	}
	return s.Atom(s.rule.Pred, atom, value, false)
}

// Shown lists the conjuncts of c that its author wrote.
func Shown(c *kb.Cond) []*kb.Cond {
	if c.Kind != kb.And {
		return []*kb.Cond{c}
	}
	var shown []*kb.Cond
	for _, arg := range c.Args {
		if !arg.Hidden && !arg.Hoisted {
			shown = append(shown, arg)
		}
	}
	return shown
}

// Condition words a condition as being so.
func (s Scene) Condition(c *kb.Cond) string {
	switch c.Kind {
	case kb.Atom:
		return s.atom(c, true)
	case kb.And:
		return s.join(Shown(c), "and", "true")
	case kb.Or:
		return s.join(c.Args, "or", "false")
	case kb.Not:
		return s.Denial(c.Args[0])
	case kb.Unless:
		return choose(s.source, "unless ", "nothing shows that ") + s.operand(c.Args[0])
	case kb.Known:
		if s.source {
			return "known " + s.operand(c.Args[0])
		}
		return s.Topic(c.Args[0]) + " is known"
	case kb.Aggregate:
		return s.aggregate(c)
	}
	if s.source {
		return s.Expr(c.Left, false) + " " + c.Op.String() + " " + s.Expr(c.Right, false)
	}
	return s.Expr(c.Left, false) + relations[c.Op] + s.Expr(c.Right, false)
}

var relations = map[lang.Op]string{
	lang.Equal: " is ", lang.NotEqual: " is not ", lang.In: " is in ",
	lang.Less: " is less than ", lang.LessEqual: " is at most ", lang.Greater: " is more than ", lang.GreaterEqual: " is at least ",
}

// Denial words a condition as not being so.
func (s Scene) Denial(c *kb.Cond) string {
	switch shown := Shown(c); {
	case s.source:
		return "not " + s.operand(c)
	case c.Kind == kb.Or && c.InOrder:
		return "no earlier row of the table applies"
	case len(shown) == 1 && shown[0].Kind == kb.Atom:
		return s.atom(shown[0], false)
	}
	return "it is not so that " + s.operand(c)
}

// Topic words what a condition is about, as in "the age of patient_1" or "whether it rains".
func (s Scene) Topic(c *kb.Cond) string {
	if c.Kind == kb.Atom && c.Pred.Param != nil && (c.Value == term.None || !s.Value(c.Value).IsGround()) {
		return s.Subject(c.Pred, s.Value(c.Atom))
	}
	if c.Kind == kb.Atom {
		return "whether " + s.Clause(c.Pred, s.Value(c.Atom), s.Value(c.Value))
	}
	return "whether " + s.operand(c)
}

func (s Scene) atom(c *kb.Cond, so bool) string {
	if s.source {
		return s.Claim(c.Pred, s.Value(c.Atom), s.Value(c.Value))
	}
	return s.Atom(c.Pred, s.Value(c.Atom), s.Value(c.Value), so)
}

func (s Scene) operand(c *kb.Cond) string {
	shown := Shown(c)
	if len(shown) > 1 || len(shown) == 1 && shown[0].Kind == kb.Or && len(shown[0].Args) > 1 {
		return "(" + s.Condition(c) + ")"
	}
	return s.Condition(c)
}

func (s Scene) join(conds []*kb.Cond, word, empty string) string {
	const most = 50
	if len(conds) == 0 {
		return empty
	}
	if len(conds) == 1 {
		return s.Condition(conds[0])
	}
	var parts []string
	for _, c := range conds[:min(len(conds), most)] {
		parts = append(parts, s.operand(c))
	}
	if len(conds) > most {
		parts = append(parts, "…")
	}
	return strings.Join(parts, " "+word+" ")
}

var aggregates = map[builtin.Aggregator]string{
	builtin.Sum: "the total", builtin.Least: "the least", builtin.Greatest: "the greatest", builtin.Mean: "the mean",
}

func (s Scene) aggregate(c *kb.Cond) string {
	of, body := "", c.Args[0]
	if c.Atom != term.None {
		of = s.Term(s.Value(c.Atom))
	}
	for _, arg := range body.Args {
		if arg.Hoisted && arg.Left.Term == c.Atom {
			of = s.Expr(arg.Right, false)
		}
	}
	switch {
	case s.source && of == "":
		return "count(" + s.Condition(body) + ")"
	case s.source:
		return c.Aggregator.String() + "(" + of + " for " + s.Condition(body) + ")"
	case of == "":
		return "the count of (" + s.Condition(body) + ")"
	}
	return aggregates[c.Aggregator] + " of (" + of + " where " + s.Condition(body) + ")"
}

// Expr spells arithmetic. With filled, parameters, aggregates and today are shown by their values where those are known.
func (s Scene) Expr(e *kb.Expr, filled bool) string {
	switch f := e.Function; {
	case e.Today && filled:
		return s.Term(s.Memory.Today)
	case e.Today:
		return "today"
	case f == nil:
		return s.leaf(e, filled)
	case f.Op == 0:
		args := make([]string, len(e.Args))
		for i, arg := range e.Args {
			args[i] = s.Expr(arg, filled)
		}
		return f.Name + "(" + strings.Join(args, ", ") + ")"
	case f.Op == lang.Negate:
		return "-" + s.bracketed(e.Args[0], f.Op.Precedence()+1, filled)
	}
	level := e.Function.Op.Precedence()
	return s.bracketed(e.Args[0], level, filled) + " " + e.Function.Name + " " + s.bracketed(e.Args[1], level+1, filled)
}

func (s Scene) leaf(e *kb.Expr, filled bool) string {
	v := s.Value(e.Term)
	switch {
	case e.Read == nil || filled && v.IsGround():
		return s.Term(v)
	case e.Read.Kind == kb.Aggregate:
		return s.aggregate(e.Read)
	case s.source:
		return s.Term(s.Value(e.Read.Atom))
	}
	return s.Subject(e.Read.Pred, s.Value(e.Read.Atom))
}

func (s Scene) bracketed(e *kb.Expr, level int, filled bool) string {
	if e.Function != nil && e.Function.Op != 0 && e.Function.Op.Precedence() < level {
		return "(" + s.Expr(e, filled) + ")"
	}
	return s.Expr(e, filled)
}
