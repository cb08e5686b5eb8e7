package forwhy

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/forwhy/inference/consult"
	"example.com/forwhy/kb"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

// ErrNoGoal is the error of consulting a knowledge base that does not say what to find.
var ErrNoGoal = errors.New("there is nothing to consult about: the knowledge base has no goal; add one, as in: goal diagnosis")

func (s *Session) checkConsultable() error {
	if strays := s.known.strayFacts(); len(strays) > 0 {
		return strays
	}
	if !s.known.HasGoal() {
		return ErrNoGoal
	}
	return nil
}

// Next returns the next question, or nil when no answer could change a finding.
// Until it is answered, the same question is returned again.
func (s *Session) Next(ctx context.Context) (*Question, error) {
	if err := s.checkConsultable(); err != nil {
		return nil, err
	}
	b, err := s.begin(ctx)
	if err != nil {
		return nil, err
	}
	asked, err := s.interview.Next(b)
	if asked == nil {
		return nil, s.report(err)
	}
	return s.question(asked, len(s.interview.Entries())+1), nil
}

// Answer records the reply to a question that Next returned. If the reply does not fit, the error says why.
func (s *Session) Answer(q *Question, r Reply) error {
	if !s.isOpen(q) {
		return errors.New("that is not an open question of this session; call Next for the one that is")
	}
	values, err := q.weigh(s.memory.Terms, r)
	if err == nil {
		s.interview.Answer(q.asked, values, !r.known)
	}
	return err
}

func (s *Session) isOpen(q *Question) bool {
	return q != nil && q.memory == s.memory && q.Number == len(s.interview.Entries())+1 && s.memory.AnswerTo(q.asked.Atom) == nil
}

func (q *Question) weigh(terms *term.Table, r Reply) ([]kb.Weighted, error) {
	values, err := r.weigh(terms, q.param)
	if q.param == anotherOne && err == nil && r.known && (len(values) != 1 || math.Abs(values[0].CF) != 1) {
		return nil, errors.New("this question takes a plain yes or no, with no certainty")
	}
	return values, err
}

// An Exchange is a question with the answer that it got.
type Exchange struct {
	Question *Question `json:"question"`
	// Reply is the answer as it would be typed.
	Reply string `json:"reply"`
	// SetAside says that the answer is not in use, because rules now settle the parameter or it has not come up again.
	SetAside bool `json:"set_aside,omitempty"`
}

// Answers returns the questions answered so far, in order.
func (s *Session) Answers() []Exchange {
	_, _ = s.begin(context.Background()) // if it gives up, answers are only listed as set aside
	exchanges := []Exchange{}
	for _, e := range s.interview.Entries() {
		x := Exchange{s.question(e.Question, e.Answer.Number), "unknown", e.Parked}
		if !e.Answer.Unknown {
			x.Reply = s.spellAnswer(x.Question.param, e.Answer.Values)
		}
		exchanges = append(exchanges, x)
	}
	return exchanges
}

// Back takes back the last answer, and reports whether there was one.
func (s *Session) Back() bool {
	given := len(s.interview.Entries())
	s.interview.Rewind(max(given-1, 0))
	return given > 0
}

// Restart takes back every answer. What was told is kept.
func (s *Session) Restart() { s.interview.Rewind(0) }

// Change replaces the answer with the given number. The other answers are kept
// and are not asked for again, except those about an instance that no longer exists.
func (s *Session) Change(number int, r Reply) error {
	entries := s.interview.Entries()
	if number < 1 || number > len(entries) {
		return fmt.Errorf("there is no answer %d; %d have been given", number, len(entries))
	}
	q := Question{param: entries[number-1].Answer.Pred.Param}
	if q.param == nil {
		q.param = anotherOne
	}
	values, err := q.weigh(s.memory.Terms, r)
	if err == nil {
		s.interview.Change(number, values, !r.known)
	}
	return err
}

// An Outcome is what a consultation has found.
type Outcome struct {
	// Findings are those that hold, goal by goal.
	Findings []Finding `json:"findings"`
	Advice   []string  `json:"advice"`
	// Unanswered lists the keys of the questions that were taken as unknown without being answered.
	Unanswered []string `json:"unanswered"`
	// Topics has the same findings grouped for display, and also the goals that have none.
	Topics []Topic `json:"-"`
}

// A Topic is one goal, for one instance.
type Topic struct {
	// Text words it, as in "the identity of organism_1" or "whether a tire is flat". For a relation it is the goal as written.
	Text string
	// Listed says that the findings are values of one parameter. Otherwise each is a statement of its own.
	Listed   bool
	Findings []Finding
}

// A Finding is a value of a goal that holds.
type Finding struct {
	// Goal is the parameter with its instance, or the fact of a relation.
	Goal string `json:"goal"`
	// Value is yes or no for a yes_no, and yes for a relation.
	Value Value   `json:"value"`
	CF    float64 `json:"cf"`
	// Text is the finding in English, and Claim is it as a query for How.
	Text  string `json:"text"`
	Claim string `json:"claim"`
}

// Findings reports what holds on the answers so far. Questions that are still open count as unknown.
func (s *Session) Findings(ctx context.Context) (*Outcome, error) {
	if err := s.checkConsultable(); err != nil {
		return nil, err
	}
	b, err := s.begin(ctx)
	if err != nil {
		return nil, err
	}
	s.startTrace()
	reports, err := consult.Reports(s.evaluator)
	if s.evaluator.Trace = nil; err != nil {
		return nil, s.report(err)
	}
	advice, err := consult.Advice(s.evaluator)
	if err != nil {
		return nil, s.report(err)
	}
	unanswered, err := s.interview.Unanswered(b)
	if err != nil {
		return nil, s.report(err)
	}
	o := &Outcome{Findings: []Finding{}, Advice: append([]string{}, advice...), Unanswered: []string{}}
	for _, q := range unanswered {
		o.Unanswered = append(o.Unanswered, s.memory.Terms.Format(q.Atom))
	}
	for _, report := range reports {
		topic := s.topic(report)
		o.Topics, o.Findings = append(o.Topics, topic), append(o.Findings, topic.Findings...)
	}
	return o, b.Err()
}

func (s *Session) topic(report consult.Report) Topic {
	words, p, view := s.words(), report.Goal.Target.Pred, s.memory.Terms.View()
	t := Topic{Text: words.Term(report.Subject), Listed: p.Param != nil && !p.Param.IsYesNo() && report.Subject.IsGround()}
	if p.Param != nil {
		t.Text = words.Subject(p, report.Subject)
	}
	t.Findings = slices.Grow(t.Findings, len(report.Findings))
	for _, f := range report.Findings {
		value := Value{view, f.Value}
		if p.Param == nil {
			value.word = term.Yes
		}
		t.Findings = append(t.Findings, Finding{
			Goal: words.Term(f.Atom), Value: value, CF: certainty.Round(f.CF),
			Text: words.Atom(p, f.Atom, f.Value, true), Claim: words.Claim(p, f.Atom, f.Value),
		})
	}
	return t
}
