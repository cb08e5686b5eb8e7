package reference

import (
	"slices"

	"pgregory.net/rapid"
)

// Cases draws the answers to every question that a program could ask. Some are unknown, and some uncertain.
func Cases(p Program) *rapid.Generator[Case] {
	return rapid.Custom(func(t *rapid.T) Case {
		s, c := newSource(t), Case{Replies: map[string]Reply{}}
		count := s.below(3)
		for _, pred := range p.Preds {
			if pred.Kind == Context && p.leavesOpen(pred) {
				instances := pred.Subjects()
				if len(pred.Columns) > 1 {
					instances = instances[:count]
				}
				c.Instances = append(c.Instances, instances...)
			}
			for _, subject := range pred.Subjects() {
				if pred.Asking != Never && !s.oneIn(5) {
					c.Replies[subject.String()] = s.reply(subject)
				}
			}
		}
		return c
	})
}

func (p Program) leavesOpen(context *Pred) bool {
	return !slices.ContainsFunc(p.Facts, func(f Fact) bool { return f.Atom.Pred == context }) &&
		!slices.ContainsFunc(p.Barren, func(a Atom) bool { return a.Pred == context })
}

func (s *source) reply(subject Atom) Reply {
	p, r := subject.Pred, Reply{Subject: subject}
	switch p.Kind {
	case YesNo:
		r.Facts = []Fact{{subject, s.strength() * pick(s, 1.0, -1)}}
	case AnyOf:
		for _, v := range subset(s, p.Values) {
			r.Facts = append(r.Facts, Fact{subject.With(v), s.strength()})
		}
	default:
		r.Facts = []Fact{{subject.With(s.value(p)), s.strength()}}
		if second := s.value(p); second != r.Facts[0].Atom.Value && s.oneIn(4) {
			r.Facts = append(r.Facts, Fact{subject.With(second), pick(s, 0.6, 0.3, -0.5)})
		}
	}
	return r
}

// AsFacts returns the program with the replies that are in use stated as facts.
// It reports false if one has no such spelling: a closed list with an uncertain value.
func (m *Model) AsFacts() (Program, bool) {
	p := m.program
	p.Facts, p.Lists = slices.Clone(p.Facts), slices.Clone(p.Lists)
	for _, pred := range p.Preds {
		if pred.Kind == Context && p.leavesOpen(pred) && len(pred.Columns) > 1 {
			p.Barren = []Atom{{Pred: pred, Args: []Term{"_", pred.Columns[1].Range[0]}}}
		}
		for _, subject := range m.Subjects(pred) {
			r := m.replies[subject.String()]
			switch {
			case !m.heeded[subject.String()]:
			case pred.Kind != AnyOf:
				p.Facts = append(p.Facts, r.Facts...)
			case slices.ContainsFunc(r.Facts, func(f Fact) bool { return f.CF != 1 }):
				return p, false
			default:
				list := List{Subject: subject}
				for _, f := range r.Facts {
					list.Values = append(list.Values, f.Atom.Value)
				}
				p.Lists = append(p.Lists, list)
			}
		}
	}
	return p, true
}
