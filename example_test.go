package forwhy_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/netip"
	"os"
	"sync"
	"testing/fstest"

	"example.com/forwhy"
	"example.com/forwhy/explain"
)

// A consultation: answer each question until there is none left, then read the findings.
func Example() {
	ctx := context.Background()
	base, err := forwhy.Load("@car")
	if err != nil {
		log.Fatal(err)
	}
	replies := map[string]forwhy.Reply{
		"complaint":     forwhy.Name("wont_start"),
		"starter_sound": forwhy.Name("rapid_clicks"),
		"headlights":    forwhy.Name("dim").CF(0.8),
		"battery_volts": forwhy.Float(11.8),
		"terminals_bad": forwhy.Bool(false),
		"battery_age":   forwhy.Int(7),
	}

	session := base.NewSession()
	for {
		question, err := session.Next(ctx)
		if err != nil {
			log.Fatal(err)
		}
		if question == nil {
			break
		}
		// The zero Reply, for a question that is not in the map, is "unknown".
		if err := session.Answer(question, replies[question.Key]); err != nil {
			log.Fatal(err)
		}
	}

	outcome, err := session.Findings(ctx)
	if err != nil {
		log.Fatal(err)
	}
	for _, finding := range outcome.Findings {
		fmt.Printf("%s %.2f\n", finding.Value, finding.CF)
	}
	for _, advice := range outcome.Advice {
		fmt.Println(advice)
	}
	// Output:
	// flat_battery 0.94
	// worn_battery 0.58
	// Jump-start the car or charge the battery.
	// At 7 years old the battery is due for a load test.
}

func ExampleLoad() {
	base, err := forwhy.Load("rules/animals.rules")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(base.Title())
	// Output: Guess the animal
}

// Any fs.FS will do, such as an embed.FS. Includes are read from it too.
func ExampleLoadFS() {
	files := fstest.MapFS{
		"policy/main.rules":  {Data: []byte(`include "staff.rules". may_approve(?x) if manager(?x).`)},
		"policy/staff.rules": {Data: []byte(`manager(Ann).`)},
	}
	base, err := forwhy.LoadFS(files, "policy/main.rules")
	if err != nil {
		log.Fatal(err)
	}
	result, err := base.NewSession().Ask(context.Background(), "may_approve(Ann)")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Verdict)
	// Output: yes
}

func ExampleDiagnostics() {
	_, err := forwhy.Parse("typo.rules", "param site: one of blood, urine.\nif site = blod then urgent.")
	if problems, ok := errors.AsType[forwhy.Diagnostics](err); ok {
		for _, problem := range problems {
			fmt.Printf("%s: %s\n", problem.Pos.Place(), problem.Message)
		}
	}
	// Output: typo.rules:2:11: blod is not a value of site; did you mean blood?
}

// One knowledge base serves any number of sessions at once, and none sees what another was told.
func ExampleKnowledgeBase_NewSession() {
	ctx := context.Background()
	base, err := forwhy.Parse("fares.rules", `
		param age: integer 0..120.
		table fare given age: < 16 -> 1; >= 65 -> 0; _ -> 3.`)
	if err != nil {
		log.Fatal(err)
	}

	fares := make([]forwhy.Value, 100)
	var group sync.WaitGroup
	for age := range fares {
		group.Go(func() {
			session := base.NewSession()
			if _, err := session.Tell(ctx, fmt.Sprintf("age = %d", age)); err != nil {
				log.Fatal(err)
			}
			result, err := session.Ask(ctx, "fare = ?fare")
			if err != nil {
				log.Fatal(err)
			}
			fares[age] = result.At(0).Get("fare")
		})
	}
	group.Wait()
	fmt.Println(fares[15], fares[16], fares[65])
	// Output: 1 3 0
}

func ExampleSession_Ask() {
	base, err := forwhy.Load("@family")
	if err != nil {
		log.Fatal(err)
	}
	result, err := base.NewSession().Ask(context.Background(), "grandparent(?who, Hermes) and children(?who, ?n)")
	if err != nil {
		log.Fatal(err)
	}
	for answer := range result.All() {
		n, _ := answer.Get("n").Int()
		fmt.Println(answer.Get("who"), n)
	}
	// Output:
	// Atlas 1
	// Cronus 6
	// Rhea 6
}

// A proof is plain data, which can also draw itself.
func ExampleSession_How() {
	base, err := forwhy.Parse("age.rules", `age(20). rule majority: if age(?a) and ?a >= 18 then adult.`)
	if err != nil {
		log.Fatal(err)
	}
	proof, err := base.NewSession().How(context.Background(), "adult")
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range proof.Steps {
		fmt.Println(step.ID, step.Kind, step.Claim, step.Premises)
	}
	if err := proof.WriteText(os.Stdout, explain.Style{}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 0 fact age(20) []
	// 1 comparison 20 >= 18 []
	// 2 rule adult [0 1]
	// adult        (by rule majority, age.rules:1)
	// ├─ age(20)   (stated, age.rules:1)
	// └─ 20 >= 18
}

// A Go function can stand as a condition in rules and queries.
func ExampleFunction() {
	inNetwork := forwhy.Function{
		Name:  "in_network",
		Arity: 2,
		Test: func(_ context.Context, args []forwhy.Value) (bool, error) {
			address, err := netip.ParseAddr(args[0].String())
			if err != nil {
				return false, err
			}
			network, err := netip.ParsePrefix(args[1].String())
			return network.Contains(address), err
		},
	}
	base, err := forwhy.Loader{Functions: []forwhy.Function{inNetwork}}.Parse("hosts.rules", `
		host(printer, "192.0.2.7").
		host(laptop, "198.51.100.4").
		in_office(?h) if host(?h, ?address) and in_network(?address, "192.0.2.0/24").`)
	if err != nil {
		log.Fatal(err)
	}
	result, err := base.NewSession().Ask(context.Background(), "in_office(?h)")
	if err != nil {
		log.Fatal(err)
	}
	for answer := range result.All() {
		fmt.Println(answer.Get("h"))
	}
	// Output: printer
}
