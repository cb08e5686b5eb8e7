package inference_test

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"pgregory.net/rapid"

	"example.com/forwhy"
	"example.com/forwhy/explain"
	"example.com/forwhy/inference/reference"
)

func written(t tester, p *forwhy.Proof, format forwhy.Format) *bytes.Buffer {
	var text bytes.Buffer
	if err := p.Write(&text, format, forwhy.Style{}); err != nil {
		t.Fatalf("writing %s: %v", format, err)
	}
	return &text
}

func roundTrip(t tester, p *forwhy.Proof) *forwhy.Proof {
	read, err := forwhy.ReadProof("proof.json", written(t, p, forwhy.FormatJSON))
	if err != nil {
		t.Fatalf("%v", err)
	}
	return read
}

func verify(t tester, s *forwhy.Session, p *forwhy.Proof) *forwhy.Verification {
	v, err := s.Verify(t.Context(), p)
	if err != nil {
		t.Fatalf("verify: %v", err)
	}
	return v
}

func wantValid(t tester, s *forwhy.Session, p *forwhy.Proof) {
	t.Helper()
	if v := verify(t, s, roundTrip(t, p)); !v.Valid {
		t.Fatalf("%s %s: %v\n%s%s", p.Verb, p.Query, v.Problems, written(t, p, forwhy.FormatText), written(t, p, forwhy.FormatJSON))
	}
}

// explained returns a proof, or nil if the query has an error or a contradiction instead.
func explained(t tester, find func(context.Context, string) (*forwhy.Proof, error), query string) *forwhy.Proof {
	p, err := find(t.Context(), query)
	if err != nil && !isContradiction(err) && !isUnbound(err) {
		t.Fatalf("%s: %v", query, err)
	}
	return p
}

// checkProofs verifies what a session gives for how and whynot, after a trip through JSON. It returns those proofs.
func checkProofs(t tester, s *forwhy.Session, query string) []*forwhy.Proof {
	t.Helper()
	p := explained(t, s.How, query)
	if p == nil {
		return nil
	}
	proofs := []*forwhy.Proof{p}
	if !p.Holds {
		proofs = append(proofs, explained(t, s.WhyNot, query))
	}
	for _, p := range proofs {
		wantValid(t, s, p)
	}
	return proofs
}

func someQueries(t *rapid.T, p reference.Program, features reference.Features) []string {
	var queries []string
	for range 4 {
		queries = append(queries, rapid.SampledFrom(patterns(p)).Draw(t, "pattern").String())
	}
	return append(queries, reference.Queries(p, features).Draw(t, "query").String())
}

// hidesErrors reports whether a relation leaves a variable unbound. Behind a failed
// condition that counts as unknown, and whether it is met depends on what was asked before.
func hidesErrors(t tester, p reference.Program) bool {
	return slices.ContainsFunc(p.Preds, func(pred *reference.Pred) bool {
		_, err := start(t, p.String()).Ask(t.Context(), reference.Patterns(pred)[0].String())
		return isUnbound(err)
	})
}

func TestRelationalProofsVerify(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		features := reference.AnyFeatures().Draw(t, "features")
		p := reference.Relational(features).Draw(t, "program")
		s := start(t, p.String())
		features.GeneralFacts = false
		if edit := rapid.IntRange(0, 3).Draw(t, "edit"); edit < 2 {
			change := []func(context.Context, string) (*forwhy.Update, error){s.Tell, s.Retract}[edit]
			if _, err := change(t.Context(), reference.Facts(p, features).Draw(t, "fact").String()); err != nil {
				t.Fatalf("%v", err)
			}
		}
		if p.HasGeneralFacts() && hidesErrors(t, p) {
			return
		}
		elsewhere := start(t, p.String())
		for _, query := range someQueries(t, p, features) {
			for _, proof := range checkProofs(t, s, query) {
				wantValid(t, elsewhere, proof)
				wantTamperingFound(t, elsewhere, proof)
			}
		}
		if proof := explained(t, s.WhatIf, strings.TrimSuffix(reference.Facts(p, features).Draw(t, "supposed").String(), ".")); proof != nil {
			wantValid(t, s, proof)
			wantTamperingFound(t, s, proof)
		}
	})
}

func TestProofsAfterAConsultationVerify(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		u := newUser(t)
		u.consult(t, rapid.IntRange(0, 20).Draw(t, "questions"), func(*forwhy.Question) {})
		if answers := u.session.Answers(); len(answers) > 0 && rapid.Bool().Draw(t, "revise") {
			u.revise(t, answers)
		}
		var claims []string
		model := u.soFar().model
		for _, pred := range u.program.Preds {
			for _, subject := range model.Subjects(pred) {
				for _, claim := range subject.Claims() {
					claims = append(claims, claim.String())
				}
			}
		}
		elsewhere := start(t, u.program.String())
		for range 4 {
			for _, proof := range checkProofs(t, u.session, rapid.SampledFrom(claims).Draw(t, "claim")) {
				wantValid(t, elsewhere, proof)
				wantTamperingFound(t, elsewhere, proof)
			}
		}
		// A supposition may be refused, as about an instance that cannot exist.
		if proof, err := u.session.WhatIf(t.Context(), rapid.SampledFrom(claims).Draw(t, "supposed")); err == nil {
			if wantValid(t, u.session, proof); proof.Given != nil {
				wantValid(t, elsewhere, proof)
			}
			wantTamperingFound(t, u.session, proof)
		}
	})
}

// A tampering spoils one step of a proof, or reports that it does not apply to it.
type tampering struct {
	name  string
	spoil func(p *forwhy.Proof, s *forwhy.Step) bool
}

// isGrounded reports whether a step's premises are its grounds. Those of a failure only illustrate it.
func isGrounded(s *forwhy.Step) bool {
	return len(s.Premises) > 0 && !slices.Contains([]explain.Kind{explain.Absent, explain.Unknown, explain.Default, explain.Excluded, explain.Frontier}, s.Kind)
}

var tamperings = []tampering{
	{"claim", func(_ *forwhy.Proof, s *forwhy.Step) bool { s.Claim = "z" + s.Claim; return true }},
	{"text", func(_ *forwhy.Proof, s *forwhy.Step) bool { s.Text = "not " + s.Text; return true }},
	{"cf", func(_ *forwhy.Proof, s *forwhy.Step) bool { s.CF = s.CF*0.9 + 0.013; return true }},
	{"kind", func(_ *forwhy.Proof, s *forwhy.Step) bool {
		was := s.Kind
		s.Kind = explain.Fact
		return was != s.Kind
	}},
	{"made a fact", func(_ *forwhy.Proof, s *forwhy.Step) bool {
		was := s.Kind
		*s = forwhy.Step{ID: s.ID, Kind: explain.Fact, Claim: s.Claim, Text: s.Text, CF: s.CF}
		return was != s.Kind
	}},
	{"premise dropped", func(p *forwhy.Proof, s *forwhy.Step) bool {
		if !isGrounded(s) || s.Kind == explain.Combination && p.Steps[s.Premises[0]].Kind == explain.Miss {
			return false
		}
		s.Premises = s.Premises[1:]
		return true
	}},
	{"premises swapped", func(p *forwhy.Proof, s *forwhy.Step) bool {
		if s.Kind != explain.Rule || len(s.Premises) < 2 || p.Steps[s.Premises[0]].Claim == p.Steps[s.Premises[1]].Claim {
			return false
		}
		s.Premises[0], s.Premises[1] = s.Premises[1], s.Premises[0]
		return true
	}},
	{"premise pointing forward", func(_ *forwhy.Proof, s *forwhy.Step) bool { s.Premises = append(s.Premises, s.ID); return true }},
	{"binding", func(_ *forwhy.Proof, s *forwhy.Step) bool {
		if len(s.Bindings) > 0 {
			s.Bindings[0].Value = "zed"
		}
		return len(s.Bindings) > 0
	}},
	{"rule", func(_ *forwhy.Proof, s *forwhy.Step) bool { s.Rule = "zed"; return true }},
	{"factor", func(_ *forwhy.Proof, s *forwhy.Step) bool { s.Factor += 0.013; return true }},
	{"root", func(p *forwhy.Proof, _ *forwhy.Step) bool { p.Roots = p.Roots[1:]; return true }},
	{"holds", func(p *forwhy.Proof, _ *forwhy.Step) bool { p.Holds = !p.Holds; return true }},
}

func wantTamperingFound(t *rapid.T, s *forwhy.Session, honest *forwhy.Proof) {
	if len(honest.Steps) == 0 {
		return
	}
	p, id := roundTrip(t, honest), rapid.IntRange(0, len(honest.Steps)-1).Draw(t, "step")
	how := rapid.SampledFrom(tamperings).Draw(t, "tampering")
	if !how.spoil(p, &p.Steps[id]) {
		return
	}
	// Now and then the result is a true use of another rule, which shows in that its place is wrong.
	if v := verify(t, s, p); v.Valid && v.Moved == 0 {
		t.Fatalf("%s of step %d goes unnoticed in\n%s", how.name, id, written(t, p, forwhy.FormatJSON))
	}
}

// A datalog is a plain program over the constants 0 to 3, small enough to try every instance of.
type datalog struct {
	facts []literal
	rules [][]literal // the head first
}

// A literal has a predicate and two arguments. In a rule those are the numbers of variables.
type literal [3]int

func drawDatalog(t *rapid.T) (d datalog, text string) {
	literals := rapid.Custom(func(t *rapid.T) literal {
		return literal{rapid.IntRange(0, 2).Draw(t, "pred"), rapid.IntRange(0, 3).Draw(t, "x"), rapid.IntRange(0, 3).Draw(t, "y")}
	})
	d.facts = rapid.SliceOfN(literals, 3, 10).Draw(t, "facts")
	for _, f := range d.facts {
		text += fmt.Sprintf("p%d(%d, %d).\n", f[0], f[1], f[2])
	}
	for range rapid.IntRange(2, 6).Draw(t, "rules") {
		body := rapid.SliceOfN(literals, 1, 3).Draw(t, "body")
		head := literal{rapid.IntRange(0, 2).Draw(t, "head"), body[0][1], body[len(body)-1][2]}
		rule := append([]literal{head}, body...)
		var parts []string
		for _, l := range rule {
			parts = append(parts, fmt.Sprintf("p%d(?v%d, ?v%d)", l[0], l[1], l[2]))
		}
		d.rules, text = append(d.rules, rule), text+parts[0]+" if "+strings.Join(parts[1:], " and ")+".\n"
	}
	return d, text
}

// heights gives each atom that holds the round in which naive evaluation first finds it.
func (d datalog) heights() map[literal]int {
	heights := map[literal]int{}
	for _, f := range d.facts {
		heights[f] = 0
	}
	for round, known := 1, 0; known < len(heights); round++ {
		known = len(heights)
		for _, rule := range d.rules {
			for values := range 256 {
				ground := func(l literal) literal { return literal{l[0], values >> (2 * l[1]) & 3, values >> (2 * l[2]) & 3} }
				blocked := slices.ContainsFunc(rule[1:], func(l literal) bool {
					height, holds := heights[ground(l)]
					return !holds || height == round
				})
				if _, holds := heights[ground(rule[0])]; !holds && !blocked {
					heights[ground(rule[0])] = round
				}
			}
		}
	}
	return heights
}

func TestProofsAreShallowest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d, text := drawDatalog(t)
		s, want := start(t, text), map[string]int{}
		for l, height := range d.heights() {
			want[fmt.Sprintf("p%d(%d, %d)", l[0], l[1], l[2])] = height
		}
		for pred := range 3 {
			one := fmt.Sprintf("p%d(%d, %d)", pred, rapid.IntRange(0, 3).Draw(t, "x"), rapid.IntRange(0, 3).Draw(t, "y"))
			for _, query := range []string{one, fmt.Sprintf("p%d(?x, ?y)", pred)} {
				p := explained(t, s.How, query)
				heights := make([]int, len(p.Steps))
				for id, step := range p.Steps {
					for _, premise := range step.Premises {
						heights[id] = max(heights[id], heights[premise]+1)
					}
				}
				for _, root := range p.Roots {
					if claim := p.Steps[root].Claim; p.Holds && heights[root] != want[claim] {
						t.Fatalf("%s has a proof of height %d, want %d, from\n%s", claim, heights[root], want[claim], text)
					}
				}
			}
		}
	})
}

// FuzzVerify reads, checks and draws any text as a proof. Whatever verify accepts must agree with ask.
func FuzzVerify(f *testing.F) {
	const rules = `context patient. context culture of patient.
		param age(patient): integer ask "?". param site(culture): one of blood, csf ask "?" default csf.
		param signs: any of cough, fever ask "?". param ill(patient): yes_no. goal ill.
		e(a, b). e(b, c). e(c, "d e"). odd(b) cf 0.5. same(?x, ?x).
		path(?x, ?y) if e(?x, ?y). path(?x, ?z) if path(?x, ?y) and e(?y, ?z).
		end(?x) if path(_, ?x) and not e(?x, _) and ?x != a.
		fan(?x, ?n + 1) if e(?x, _) and ?n = count(path(?x, _)) and (odd(?x) or ?n in [1, 3]).
		rule r1: ill cf 0.6 if age > 60 unless signs = fever. rule r2: ill cf 0.5 if culture(?c, _) and site(?c) = csf and known age.`
	k, err := forwhy.Loader{FS: fstest.MapFS{}}.Parse("fuzz.rules", rules)
	if err != nil {
		f.Fatal(err)
	}
	s := k.NewSession()
	for _, query := range []string{"end(?x)", "fan(?x, ?n)", "path(c, a)", "same([a | ?t], ?y)", "ill", "", "ill", "site = blood"} {
		if query == "" {
			if q, err := s.Next(f.Context()); err != nil || s.Answer(q, forwhy.Int(70)) != nil {
				f.Fatal("the age is not asked first")
			}
			continue
		}
		f.Add(written(f, explained(f, s.WhyNot, query), forwhy.FormatJSON).Bytes())
	}
	f.Add(written(f, explained(f, s.WhatIf, "age = 9"), forwhy.FormatJSON).Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := forwhy.ReadProof("fuzz.json", bytes.NewReader(data))
		if err != nil {
			return
		}
		for _, format := range []forwhy.Format{forwhy.FormatText, forwhy.FormatDOT, forwhy.FormatMermaid, forwhy.FormatHTML} {
			_ = p.Write(new(bytes.Buffer), format, forwhy.Style{}) // one that is out of order is refused
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second) // a proof may bring a rule that has no end
		defer cancel()
		s := k.NewSession()
		if v, err := s.Verify(ctx, p); err != nil || !v.Valid || len(v.Assumed) > 0 {
			return
		}
		if r, err := s.Ask(ctx, p.Query); err == nil && (r.Len() > 0) != p.Holds {
			t.Fatalf("a proof that %s is %v is accepted", p.Query, p.Holds)
		}
	})
}
