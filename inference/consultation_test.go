package inference_test

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/forwhy"
	"example.com/forwhy/inference/reference"
)

// A user answers a session's questions from a hidden case.
type user struct {
	session *forwhy.Session
	program reference.Program
	hidden  reference.Case
	asked   map[string]bool // by key
}

func newUser(t *rapid.T) *user {
	p := reference.Parametric(true).Draw(t, "program")
	return &user{start(t, p.String()), p, reference.Cases(p).Draw(t, "case"), map[string]bool{}}
}

func replyOf(r reference.Reply) forwhy.Reply {
	reply := forwhy.Names()
	for _, f := range r.Facts {
		one := forwhy.Name(string(f.Atom.Value))
		if n, err := strconv.ParseInt(string(f.Atom.Value), 10, 64); err == nil {
			one = forwhy.Int(n)
		} else if f.Atom.Value == "" {
			one = forwhy.Bool(true)
		}
		reply = reply.And(one.CF(f.CF))
	}
	return reply
}

func isAboutInstance(q *forwhy.Question) bool { return strings.HasPrefix(q.Key, "culture(") }

func (u *user) reply(q *forwhy.Question) forwhy.Reply {
	if isAboutInstance(q) {
		earlier := slices.DeleteFunc(u.session.Answers(), func(x forwhy.Exchange) bool {
			return !isAboutInstance(x.Question) || x.Question.Number >= q.Number
		})
		return forwhy.Bool(len(earlier) < len(u.hidden.Instances)-1) // one instance is the patient
	}
	if r, ok := u.hidden.Replies[q.Key]; ok {
		return replyOf(r)
	}
	return forwhy.Unknown()
}

// consult answers up to limit questions, and shows each to inspect first.
func (u *user) consult(t *rapid.T, limit int, inspect func(*forwhy.Question)) {
	for range limit {
		q, err := u.session.Next(t.Context())
		if err != nil {
			t.Fatalf("next: %v", err)
		}
		if q == nil {
			return
		}
		if t.Logf("asked %s", q.Key); u.asked[q.Key] {
			t.Fatalf("%s is asked twice", q.Key)
		}
		inspect(q)
		if err := u.session.Answer(q, u.reply(q)); err != nil {
			t.Fatalf("answering %s: %v", q.Key, err)
		}
		u.asked[q.Key] = true
	}
}

func (u *user) knowsAllInstances() bool {
	return len(u.hidden.Instances) == 0 ||
		slices.ContainsFunc(u.session.Answers(), func(x forwhy.Exchange) bool { return isAboutInstance(x.Question) && x.Reply == "no" })
}

// soFar is the oracle for the answers that have been asked for.
func (u *user) soFar() oracle {
	given := reference.Case{Instances: u.hidden.Instances, Replies: maps.Clone(u.hidden.Replies)}
	maps.DeleteFunc(given.Replies, func(key string, _ reference.Reply) bool { return !u.asked[key] })
	return oracle{u.session, u.program, reference.EvaluateCase(u.program, given)}
}

// finish answers all that is left, and checks the findings against the whole case.
func (u *user) finish(t *rapid.T) oracle {
	u.consult(t, 100, func(*forwhy.Question) {})
	o := oracle{u.session, u.program, reference.EvaluateCase(u.program, u.hidden)}
	// Rules can clash for want of an answer that no finding needs.
	if findings(t, u.session) != nil || !u.soFar().goalsMayClash() && u.knowsAllInstances() {
		o.checkFindings(t)
	}
	return o
}

func TestConsultationMatchesAnswersGivenAtTheStart(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		u := newUser(t)
		o := u.finish(t)
		if stated, ok := o.model.AsFacts(); ok {
			oracle{start(t, stated.String()), u.program, o.model}.checkFindings(t)
		}
	})
}

func TestConsultationAsksOnlyWhatMayMatter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		u := newUser(t)
		if len(u.hidden.Instances) > 0 {
			return // the reference does not follow instances as they are made
		}
		u.consult(t, 100, func(q *forwhy.Question) {
			o := u.soFar()
			if allowed := o.model.MayAsk(u.asked); !allowed[q.Key] && !o.goalsMayClash() {
				t.Fatalf("%s is asked, but only %v can matter", q.Key, allowed)
			}
		})
	})
}

func TestBackAndChangeMatchFreshConsultation(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		u := newUser(t)
		for range rapid.IntRange(1, 3).Draw(t, "revisions") {
			u.consult(t, rapid.IntRange(1, 12).Draw(t, "questions"), func(*forwhy.Question) {})
			if answers := u.session.Answers(); len(answers) > 0 {
				u.revise(t, answers)
			}
		}
		u.finish(t)
	})
}

// revise changes the user's mind about one answer, and tells the session by Back or by Change.
func (u *user) revise(t *rapid.T, answers []forwhy.Exchange) {
	back, q := rapid.Bool().Draw(t, "back"), answers[len(answers)-1].Question
	if !back {
		q = answers[rapid.IntRange(0, len(answers)-1).Draw(t, "answer")].Question
	}
	other := reference.Cases(u.program).Draw(t, "other case")
	u.hidden.Replies = maps.Clone(u.hidden.Replies)
	if r, ok := other.Replies[q.Key]; ok {
		u.hidden.Replies[q.Key] = r
	} else {
		delete(u.hidden.Replies, q.Key)
	}
	// The number of instances can change only to one that agrees with the answers before this one.
	if isAboutInstance(q) && !slices.ContainsFunc(answers[:q.Number-1], func(x forwhy.Exchange) bool { return isAboutInstance(x.Question) }) {
		if len(other.Instances) == 1 || len(u.hidden.Instances) == 1 {
			u.hidden.Instances = other.Instances
		}
	}
	if t.Logf("revising %s (back: %v)", q.Key, back); back {
		u.session.Back()
		delete(u.asked, q.Key)
	} else if err := u.session.Change(q.Number, u.reply(q)); err != nil {
		t.Fatalf("changing %s: %v", q.Key, err)
	}
	if len(u.hidden.Instances) == 1 {
		maps.DeleteFunc(u.asked, func(key string, _ bool) bool { return key != q.Key && strings.Contains(key, "culture") })
	}
}
