package lang

import (
	"fmt"
	"strings"
	"testing"
)

func TestTemplate(t *testing.T) {
	for written, want := range map[string]string{
		`""`:                    ``,
		`"a {{b}} {?x}}}"`:      `"a {b} " ?x@17:-1 "}"`,
		`"\u00e9\n{amount:2}"`:  `"é\n" amount@17:2`,
		`"{age(?p)}{ é }"`:      `age(?p)@9:-1 é@19:-1`,
		`"\t{a"`:                `error@10`,
		`"a}"`:                  `error@9`,
		`"{}{_}{1}"`:            `error@8 error@10 error@13`,
		`"{a + b}{f(a + b)}"`:   `error@8 error@15`,
		`"{a:x}{a:-1}{a:99}"`:   `error@8 error@13 error@19`,
		`"{a.}{a # b}{a:1.5}{"`: `error@8 error@12 error@19 error@26`,
	} {
		pieces, problems := ParseTemplate(mustParse(t, "title "+written+".").Statements[0].(*Title).Text)
		var got []string
		for _, d := range problems {
			got, pieces = append(got, fmt.Sprint("error@", d.Pos.Column())), nil
		}
		for _, piece := range pieces {
			if piece.Hole == nil {
				got = append(got, Quote(piece.Literal))
			} else {
				got = append(got, fmt.Sprintf("%s@%d:%d", FormatExpr(piece.Hole), piece.Hole.Start().Column(), piece.Places))
			}
		}
		if got := strings.Join(got, " "); got != want {
			t.Errorf("%s: got %s, want %s", written, got, want)
		}
	}
}

func TestTemplateWithoutSource(t *testing.T) {
	if pieces, problems := ParseTemplate(Text{Value: "{a} {"}); len(pieces) != 2 || len(problems) != 1 {
		t.Errorf("got %v, %v", pieces, problems)
	}
}
