package inference_test

import (
	"context"
	"testing"
	"testing/fstest"
	"time"

	"example.com/forwhy"
	"example.com/forwhy/inference/reference"
)

// FuzzEngines loads, queries and consults any text. Errors are fine; a panic or a search that cannot be stopped is not.
func FuzzEngines(f *testing.F) {
	everything := reference.Features{Negation: true, Aggregates: true, Certainty: true, GeneralFacts: true}
	for seed := range 8 {
		f.Add(reference.Parametric(true).Example(seed).String(), "p2 = ?x or not known p3", uint64(seed))
		f.Add(reference.Relational(everything).Example(seed).String()+"goal r2(?x).", "r3(?x, ?y) and not r2(?x)", uint64(seed))
	}
	f.Add("app([], ?l, ?l). app([?h | ?t], ?l, [?h | ?r]) if app(?t, ?l, ?r). goal app(?x, ?y, [a, 1]).", "app([f(?x)], ?y, ?z)", uint64(0))
	f.Add(`param born: date ask "Born?". param has(thing): yes_no ask "Has it {thing}?". thing(fur). today = 2027-01-02.
		table rate given years(born, today), has(fur): >= 3, yes -> 0.8; _, _ -> 0.5.
		advice if thing(?t) and rate > 0 "{?t}: {rate:2}". goal has(?t) by ?t top 1.`, "?x in [1, round(rate / 3, 2)]", uint64(9))
	f.Fuzz(func(t *testing.T, text, query string, choices uint64) {
		k, err := forwhy.Loader{FS: fstest.MapFS{}}.Parse("fuzz.rules", text)
		if err != nil {
			return
		}
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		s := k.NewSession()
		outcome(ctx, s, query)
		for range 20 {
			q, _ := s.Next(ctx)
			if q == nil {
				break
			}
			options := []forwhy.Reply{forwhy.Unknown(), forwhy.Int(int64(choices % 5)), forwhy.Date(time.Unix(0, 0))}
			for _, choice := range q.Choices {
				options = append(options, forwhy.Name(choice), forwhy.Name(choice).CF(0.5))
			}
			_ = s.Answer(q, options[choices%uint64(len(options))]) // one that does not fit is asked again
			choices /= 2
		}
		_, _ = s.Findings(ctx)
		_ = s.Change(1, forwhy.Unknown())
		_, _ = s.Tell(ctx, query)
		outcome(ctx, s, query)
		_, _ = s.Retract(ctx, query)
	})
}
