package how

import (
	"example.com/forwhy/explain"
	"example.com/forwhy/inference/backward"
	"example.com/forwhy/inference/consult"
	"example.com/forwhy/kb"
	"example.com/forwhy/prob/certainty"
)

// Reason words one level of a question's goal stack. The open evaluator tells what holds whatever is still to be answered.
func (b *Builder) Reason(open *backward.Evaluator, level consult.Level) explain.Reason {
	r, scene := level.Rule, b.words.In(level.Rule, level.Bindings)
	if g := level.Goal; g != nil {
		return explain.Reason{Finding: scene.Topic(g.Target), Effect: "That is a goal of this consultation."}
	}
	reason := explain.Reason{
		Finding: "whether some advice applies", By: "its condition (" + kb.ShortPlace(r.Pos) + ")", Effect: "I will give it",
	}
	if r.Kind != kb.Question {
		reason.Finding = scene.Topic(&kb.Cond{Kind: kb.Atom, Pred: r.Pred, Atom: r.Head, Value: r.Value})
		if param := r.Pred.Param; param != nil && !param.IsYesNo() {
			reason.Finding = scene.Subject(r.Pred, scene.Value(r.Head))
		}
		reason.By, reason.Effect, reason.Because = r.Citation(), scene.Effect(), scene.Because()
	}
	defer open.Bindings.Undo(open.Bindings.Mark())
	at := backward.Site{Rule: r, Frame: open.Bindings.Restore(level.Bindings)}
	for _, c := range explain.Shown(r.Body) {
		if !certainty.Holds(open.Best(at, c, backward.Holding).Lo) {
			reason.Needed = append(reason.Needed, scene.Condition(c))
			continue
		}
		b.restored(r, level.Bindings, func(at backward.Site) { reason.Known = append(reason.Known, b.known(at, c)) })
	}
	for _, c := range r.Body.Args {
		for _, read := range c.Args {
			if c.Hoisted && read.Kind == kb.Aggregate {
				reason.Needed = append(reason.Needed, scene.Condition(read)+" is known")
			} else if c.Hoisted && open.Undecided(read.Pred, scene.Value(read.Atom), backward.Holding) {
				reason.Needed = append(reason.Needed, scene.Topic(read)+" is known")
			}
		}
	}
	if len(reason.Needed) == 0 {
		reason.Needed = []string{"nothing still to be answered weakens that"}
	}
	return reason
}

// known returns one line about a condition that holds, citing what it rests on if that is a single thing.
func (b *Builder) known(at backward.Site, c *kb.Cond) explain.Step {
	top := b.steps[b.condition(at, c)]
	source := top
	for len(source.Premises) == 1 && source.Kind != explain.Rule {
		source = b.steps[source.Premises[0]]
	}
	source.Text, source.CF, source.Premises, source.Working = b.scene(at).Condition(c), top.CF, nil, ""
	return source
}
