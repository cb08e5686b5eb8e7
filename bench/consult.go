package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"example.com/forwhy"
)

// A shape writes a knowledge base of about n rules that asks about n/4 parameters.
type shape struct {
	name  string
	write func(out *strings.Builder, random *rand.Rand, n int)
}

var shapes = []shape{{"flat", flatBase}, {"layered", layeredBase}}

func writeQuestions(out *strings.Builder, n int) {
	for i := range n {
		switch i % 3 {
		case 0:
			fmt.Fprintf(out, "param q%d(patient): yes_no ask \"Is sign %[1]d present in {patient}?\".\n", i)
		case 1:
			fmt.Fprintf(out, "param q%d(patient): one of low, normal, high ask \"What is level %[1]d?\".\n", i)
		default:
			fmt.Fprintf(out, "param q%d(patient): number 0..100 ask \"What is measure %[1]d?\".\n", i)
		}
	}
}

func questionTest(random *rand.Rand, questions int) string {
	switch i := random.IntN(questions); i % 3 {
	case 0:
		return fmt.Sprintf("%sq%d", []string{"", "not "}[random.IntN(2)], i)
	case 1:
		return fmt.Sprintf("q%d = %s", i, []string{"low", "normal", "high"}[random.IntN(3)])
	default:
		return fmt.Sprintf("q%d > %d", i, random.IntN(80))
	}
}

func writeGoal(out *strings.Builder, values int) {
	out.WriteString("context patient.\ngoal diagnosis.\nparam diagnosis(patient): one of d0")
	for i := 1; i < values; i++ {
		fmt.Fprintf(out, ", d%d", i)
	}
	out.WriteString(".\n")
}

// flatBase has every rule conclude the goal, so that every answer bears on one large table.
func flatBase(out *strings.Builder, random *rand.Rand, n int) {
	writeGoal(out, n/10)
	writeQuestions(out, n/4)
	for i := range n {
		fmt.Fprintf(out, "rule r%d: if %s and %s and %s then diagnosis = d%d cf 0.%d.\n", i,
			questionTest(random, n/4), questionTest(random, n/4), questionTest(random, n/4), random.IntN(n/10), 1+random.IntN(9))
	}
}

// layeredBase has four layers of intermediate conclusions beneath the goal.
func layeredBase(out *strings.Builder, random *rand.Rand, n int) {
	const layers = 5
	width := n / layers / 3
	writeGoal(out, width)
	writeQuestions(out, n/4)
	for i := range (layers - 1) * width {
		fmt.Fprintf(out, "param h%d(patient): yes_no.\n", i)
	}
	for i := range n {
		layer := i * layers / n
		below, conclusion := questionTest(random, n/4), fmt.Sprintf("h%d", layer*width+random.IntN(width))
		if layer > 0 {
			below = fmt.Sprintf("(h%d or h%d)", (layer-1)*width+random.IntN(width), (layer-1)*width+random.IntN(width))
		}
		if layer == layers-1 {
			conclusion = fmt.Sprintf("diagnosis = d%d", random.IntN(width))
		}
		fmt.Fprintf(out, "rule r%d: if %s and %s then %s cf 0.%d.\n", i, questionTest(random, n/4), below, conclusion, 6+random.IntN(4))
	}
}

func randomReply(random *rand.Rand, q *forwhy.Question) forwhy.Reply {
	if len(q.Choices) == 0 {
		return forwhy.Int(random.Int64N(101))
	}
	return forwhy.Name(q.Choices[random.IntN(len(q.Choices))])
}

// timeConsultations times loading and a whole consultation, through the Go API, at two sizes.
func timeConsultations(o options) error {
	for _, s := range shapes {
		for _, size := range []int{1000, 10000} {
			if err := timeConsultation(o, s, o.scaled(size)); err != nil {
				return err
			}
		}
	}
	return nil
}

func timeConsultation(o options, s shape, n int) error {
	var text strings.Builder
	random := o.random()
	s.write(&text, random, n)
	var k *forwhy.KnowledgeBase
	load, err := o.median(func() (err error) {
		k, err = forwhy.Parse(s.name+".rules", text.String())
		return err
	})
	if err != nil {
		return err
	}
	session, ctx := k.NewSession(), context.Background()
	var waits []time.Duration
	var total time.Duration
	for {
		start := time.Now()
		q, err := session.Next(ctx)
		waits = append(waits, time.Since(start))
		if total += waits[len(waits)-1]; err != nil {
			return err
		}
		if q == nil {
			break
		}
		if err := session.Answer(q, randomReply(random, q)); err != nil {
			return err
		}
	}
	fmt.Printf("consult %s, %d rules: load %s; %d questions, first %s, mean %s, slowest later %s\n", s.name, n,
		millis(load), len(waits)-1, millis(waits[0]), millis(total/time.Duration(len(waits))), millis(slices.Max(waits[1:])))
	return nil
}

func millis(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }
