package forwhy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/forwhy/explain"
	"example.com/forwhy/explain/check"
	"example.com/forwhy/inference/backward"
	"example.com/forwhy/inference/consult"
	"example.com/forwhy/kb"
	"example.com/forwhy/lang"
	"example.com/forwhy/lang/term"
	"example.com/forwhy/prob/certainty"
)

// MaxProofSize is the most bytes that ReadProof takes.
const MaxProofSize = check.MaxSize

// ReadProof reads a proof that was written as JSON. The name is for its errors.
func ReadProof(name string, r io.Reader) (*Proof, error) { return check.Read(name, r) }

// A Problem is a fault that Verify found in a proof.
type Problem = check.Problem

// A Verification is the outcome of Verify.
type Verification struct {
	Valid    bool      `json:"valid"`
	Problems []Problem `json:"problems"` // the first few
	Steps    int       `json:"steps"`
	// Assumed lists what the proof brought with it, and was taken on trust: answers, told statements, the date, suppositions.
	Assumed []string `json:"assumed"`
	// Moved counts the steps whose fact or rule is no longer at the place that they cite.
	Moved int `json:"moved,omitempty"`
}

// Verify checks a proof step by step against the session's knowledge, with the
// proof's Given added and its answers in place of the session's. The session is
// left as it is. A fault in the proof is no error: it is among the Problems.
func (s *Session) Verify(ctx context.Context, p *Proof) (*Verification, error) {
	v := &Verification{Problems: []Problem{}, Steps: len(p.Steps), Assumed: []string{}}
	f := s.fork()
	err := f.verify(ctx, p, v)
	if _, limit := errors.AsType[*LimitError](err); limit || ctx.Err() != nil {
		if _, stopped := f.begin(ctx); stopped != nil {
			err = stopped
		}
		return nil, err
	}
	if err != nil {
		v.Problems = append(v.Problems, Problem{Message: err.Error()})
	}
	v.Valid = len(v.Problems) == 0
	return v, nil
}

// verify does the work of Verify in a fork. Unless a limit was reached, its error is a fault of the proof as a whole.
func (s *Session) verify(ctx context.Context, p *Proof, v *Verification) error {
	if p.Given != nil {
		if err := s.assume(p.Given, v); err != nil {
			return err
		}
	} else {
		v.Assumed = s.given(p).Assumptions()
	}
	asked := []string{p.Query}
	switch p.Verb {
	case "how", "whynot":
		if len(p.Changes)+len(p.Assuming) > 0 {
			return errors.New("only a whatif has suppositions and changes")
		}
	case "whatif":
		if err := s.verifySuppositions(ctx, p, v); err != nil {
			return err
		}
		asked = nil
		for _, c := range p.Changes {
			asked = append(asked, c.Claim)
		}
	default:
		return fmt.Errorf("there is no verb %q", p.Verb)
	}
	queries := make([]*kb.Rule, len(asked))
	for i, text := range asked {
		var err error
		if queries[i], _, err = s.query(text); err != nil {
			return unfit("query", err)
		}
	}
	b, err := s.begin(ctx)
	if err != nil {
		return err
	}
	w := &witness{e: s.evaluator}
	k := check.New(p, s.words(), w)
	err = k.Check(ctx, queries)
	v.Problems, v.Moved = append(v.Problems, k.Problems...), k.Moved
	if b.Stopped() {
		return b.Err()
	}
	return errors.Join(err, w.err)
}

// unfit words an error in something that a proof carries. A place in it would mean nothing to the reader.
func unfit(what string, err error) error {
	if problems, ok := errors.AsType[Diagnostics](err); ok {
		first := max(slices.IndexFunc(problems, func(d Diagnostic) bool { return d.Severity == lang.Error }), 0)
		err = errors.New(problems[first].Message)
	}
	return fmt.Errorf("its %s does not fit the knowledge base: %w", what, err)
}

// verifySuppositions checks what each change of a whatif was before, and then makes the suppositions.
func (s *Session) verifySuppositions(ctx context.Context, p *Proof, v *Verification) error {
	claims, err := parseSuppositions(p.Query)
	if err != nil {
		return unfit("query", err)
	}
	var spelled []string
	for _, statement := range assertions(claims) {
		spelled = append(spelled, strings.TrimSuffix(lang.FormatStatement(statement), "."))
		v.Assumed = append(v.Assumed, "supposed: "+spelled[len(spelled)-1])
	}
	if !slices.Equal(spelled, p.Assuming) {
		return errors.New("what it says it is assuming is not its query")
	}
	if _, err := s.begin(ctx); err != nil {
		return err
	}
	for _, c := range p.Changes {
		q, _, err := s.query(c.Claim)
		if err != nil {
			return unfit("change", err)
		}
		if cf := s.evaluator.Best(s.evaluator.Enter(q), q.Body, backward.Exact).Lo; !certainty.Same(cf, c.Before) {
			return fmt.Errorf("it says that %s had cf %v before, but it had %v", c.Claim, c.Before, certainty.Round(cf))
		}
	}
	if err := s.suppose(ctx, claims); err != nil {
		return unfit("supposition", err)
	}
	return nil
}

// assume puts a fork into the state that a proof was made in, as far as the knowledge base allows.
func (s *Session) assume(g *explain.Given, v *Verification) error {
	s.interview.Rewind(0)
	for _, name := range g.Made {
		s.memory.KeepMade(s.memory.Terms.Name(name))
	}
	if err := s.assumeAmendments(g.Amendments); err != nil {
		return unfit("amendment", err)
	}
	listed := *g
	if g.Today != "" {
		today, err := term.ParseDate(g.Today)
		if err != nil {
			return unfit("date", err)
		}
		if stated := s.memory.Base.Today; stated == today {
			listed.Today = ""
		} else if stated != term.None && today != s.memory.Today {
			return fmt.Errorf("it takes today to be %s, but the knowledge base states %s", g.Today, s.memory.Terms.Format(stated))
		}
		s.today = today
		s.memory.SetToday(today)
	}
	for i, reply := range g.Answers {
		if err := s.assumeAnswer(reply); err != nil {
			return unfit(fmt.Sprintf("answer %d, about %s,", i+1, explain.Clip(reply.Key, 100)), err)
		}
	}
	var active []*kb.Answer
	entries := s.interview.Entries()
	for i := range entries {
		if entries[i].Parked = g.Answers[i].Parked; !entries[i].Parked {
			active = append(active, entries[i].Answer)
		}
	}
	s.memory.SetAnswers(active)
	v.Assumed = listed.Assumptions()
	return nil
}

// assumeAmendments tells and retracts what a proof's session did, unless this one has done just the same.
func (s *Session) assumeAmendments(amendments []explain.Amendment) error {
	if len(amendments) == 0 || slices.Equal(amendments, s.given(&Proof{}).Amendments) {
		return nil
	}
	amended := s.amended.clone()
	for _, a := range amendments {
		statements, err := parseStatements(a.Statement)
		if err != nil {
			return err
		}
		statement := statements[0]
		fact, isFact := statement.(*lang.Assertion)
		text := lang.FormatStatement(statement)
		switch {
		case len(statements) > 1 || a.Fact && !isFact || !a.Retracted && a.Fact != isGroundFact(statement):
			return errors.New("it is not one statement of the kind that it says")
		case a.Fact:
			e := edit{statement: fact, retract: a.Retracted, anySign: a.BothWays}
			if a.About != "" {
				about, err := check.ReadTerm(s.memory.Terms, a.About)
				if err != nil {
					return fmt.Errorf("%s %w", a.About, err)
				}
				e.row = append(slices.Clone(s.memory.Terms.Args(about)), term.None)
			}
			amended.edits = append(amended.edits, e)
		case a.Retracted:
			amended.withdrawn = append(amended.withdrawn, text)
		case s.findStatement(statement, text) != nil && !slices.Contains(amended.withdrawn[len(s.amended.withdrawn):], text):
		case namesFile(statement):
			return fmt.Errorf("a proof cannot have a file read; add this to the knowledge base: %s", text)
		default:
			amended.told = append(amended.told, statement)
		}
	}
	_, err := s.rebuild(s.known.library.with(nil), amended)
	return err
}

func namesFile(statement lang.Statement) bool {
	switch statement.(type) {
	case *lang.Include, *lang.FactsFrom:
		return true
	}
	return false
}

// assumeAnswer records an answer, if its question could have been asked and could have been answered so.
func (s *Session) assumeAnswer(reply explain.Reply) error {
	terms := s.memory.Terms
	p, atom, err := check.ReadAtom(s.memory, reply.Key)
	switch {
	case err != nil:
		return fmt.Errorf("that %w", err)
	case s.memory.AnswerTo(atom) != nil:
		return errors.New("it is answered twice")
	case p.Context != nil && slices.ContainsFunc(terms.Args(atom), func(v term.Value) bool { return !v.IsName() }):
		return errors.New("an instance is a name")
	case p.Context == nil && (p.Param == nil || p.Param.Ask == nil):
		return errors.New("there is no such question")
	case p.Context == nil && !reply.Parked && !s.memory.Given(p, atom).Askable:
		return errors.New("a fact settles that question")
	}
	var values []kb.Weighted
	for _, w := range reply.Values {
		value, err := check.ReadTerm(terms, w.Value)
		if err != nil {
			return fmt.Errorf("its value %w", err)
		}
		if p.Context != nil || p.Param.IsYesNo() {
			if value != term.Yes {
				return errors.New("its value is yes, with a negative certainty for no")
			}
		} else if err := p.Param.Check(terms, value); err != nil {
			return err
		}
		if values = append(values, kb.Weighted{Value: value, CF: w.CF}); !(-1 <= w.CF && w.CF <= 1) || reply.Unknown {
			return errors.New("a certainty lies between -1 and 1, and \"unknown\" has none")
		}
	}
	s.interview.Answer(&consult.Question{Pred: p, Atom: atom}, values, reply.Unknown)
	return nil
}

// A witness answers the checker's questions about absence with the evaluator.
type witness struct {
	e   *backward.Evaluator
	err error // that the query itself raised
}

func (w *witness) Weigh(p *kb.Predicate, atom, value term.Value) check.Verdict {
	v := w.e.Judge(p, atom, value, backward.Holding)
	if p.Graded && !certainty.Holds(v.Grade.Lo) {
		v = w.e.Judge(p, atom, value, backward.Exact)
	}
	if v.Fault != nil {
		return check.Verdict{Fault: v.Fault.Message}
	}
	return check.Verdict{
		CF: v.Grade.Lo, Evidence: v.Outside.Sure, Assumed: v.Basis == backward.Assumed,
		Excluded: v.Basis == backward.Excluded || v.Basis == backward.LeftOut,
	}
}

func (w *witness) best(r *kb.Rule, values []term.Value, c *kb.Cond, need backward.Need) float64 {
	defer w.e.Bindings.Undo(w.e.Bindings.Mark())
	at := backward.Site{Rule: r, Frame: w.e.Bindings.Restore(values)}
	if c == r.Body {
		c = w.e.Body(at)
	}
	return w.e.Best(at, c, need).Lo
}

func (w *witness) Best(r *kb.Rule, values []term.Value, c *kb.Cond) float64 {
	// The exact value needs more of the rules, which may have a fault that does not bear on what holds.
	if cf := w.best(r, values, c, backward.Holding); certainty.Holds(cf) {
		return cf
	}
	return w.best(r, values, c, backward.Exact)
}

func (w *witness) Holds(r *kb.Rule, values []term.Value, c *kb.Cond) bool {
	return certainty.Holds(w.best(r, values, c, backward.Holding))
}

func (w *witness) Candidates(r *kb.Rule, values []term.Value, c *kb.Cond, visit func(term.Value, float64)) {
	defer w.e.Bindings.Undo(w.e.Bindings.Mark())
	at := backward.Site{Rule: r, Frame: w.e.Bindings.Restore(values)}
	w.e.EachCandidate(at, c, func(grade certainty.Range) bool {
		visit(w.e.Bindings.Resolve(c.Atom, at.Frame), grade.Lo)
		return true
	})
}

func (w *witness) Answers(query *kb.Rule) int {
	answers, err := w.e.Answers(query, backward.Holding)
	if fault, ok := errors.AsType[*backward.Fault](err); ok {
		w.err = errors.New("its query has no answer, but an error: " + fault.Message)
	}
	return len(answers)
}
