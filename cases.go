package forwhy

import (
	"context"
	"errors"
	"math"
	"strconv"
	"strings"

	"example.com/forwhy/kb"
	"example.com/forwhy/lang"
	"example.com/forwhy/prob/certainty"
)

// A CaseResult is the outcome of one case statement.
type CaseResult struct {
	Name   string  `json:"name"`
	Place  string  `json:"place"`
	Passed bool    `json:"passed"`
	Checks []Check `json:"checks"`
	// Error says why the case could not be run to its end, as with a contradiction.
	Error string `json:"error,omitempty"`
}

// A Check is one thing that a case expects.
type Check struct {
	Expected string `json:"expected"`
	// Place is file:line:column.
	Place string `json:"place"`
	// CF is the value that the expected condition has, and Found spells it to as many digits as were expected.
	CF     float64 `json:"cf"`
	Found  string  `json:"found"`
	Passed bool    `json:"passed"`
}

// Test runs the knowledge base's cases, each in a session of its own. It returns an error only on reaching a limit.
func (k *KnowledgeBase) Test(ctx context.Context) ([]CaseResult, error) {
	results := []CaseResult{}
	for _, c := range k.base.Cases {
		result := CaseResult{Name: c.Name.Value, Place: kb.ShortPlace(c.Start()), Passed: true, Checks: []Check{}}
		err := k.NewSession().runCase(ctx, c, &result)
		if _, limit := errors.AsType[*LimitError](err); limit {
			return nil, err
		} else if err != nil {
			result.Passed, result.Error = false, err.Error()
		}
		results = append(results, result)
	}
	return results, nil
}

func assertions(claims []lang.Claim) []lang.Statement {
	statements := make([]lang.Statement, len(claims))
	for i, claim := range claims {
		statements[i] = &lang.Assertion{Span: lang.Span{Pos: claim.Start(), End: claim.Start().Offset}, Claim: claim}
	}
	return statements
}

func (s *Session) runCase(ctx context.Context, c *lang.Case, result *CaseResult) error {
	if err := s.tell(assertions(c.Given), newUpdate()); err != nil {
		return err
	}
	if _, err := s.begin(ctx); err != nil {
		return err
	}
	for _, expected := range c.Expect {
		q, problems := s.memory.Query(expected.Expr)
		if q == nil {
			return problems
		}
		cf, err := s.value(q)
		if err != nil {
			return err
		}
		check := judge(expected, cf)
		result.Checks, result.Passed = append(result.Checks, check), result.Passed && check.Passed
	}
	return nil
}

// judge compares a value with what was expected: that it holds or, if a cf is written, that it rounds to that.
func judge(expected lang.Claim, cf float64) Check {
	check := Check{Expected: lang.FormatExpr(expected.Expr), Place: expected.Start().Place(), CF: cf, Passed: certainty.Holds(cf)}
	places := 2
	if expected.CF != nil {
		wanted, _ := strconv.ParseFloat(expected.CF.Text, 64) // it was checked on loading
		written := expected.CF.Text
		if strings.ContainsAny(written, "eE") {
			written = strconv.FormatFloat(wanted, 'f', -1, 64)
		}
		_, decimals, _ := strings.Cut(written, ".")
		slack := certainty.Tolerance
		if decimals != "" { // "cf 1" means certain, not anything above a half
			slack += 0.5 * math.Pow10(-len(decimals))
		}
		check.Expected += " cf " + expected.CF.Text
		check.Passed, places = math.Abs(cf-wanted) <= slack, max(places, len(decimals))
	}
	check.Found = strconv.FormatFloat(cf, 'f', places, 64)
	return check
}
