package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"example.com/forwhy"
)

// timeUpdates compares telling and retracting one leaf of a tree with deriving the tree's closure, through the Go API.
func timeUpdates(o options) error {
	random, nodes := o.random(), names{"n", o.scaled(95_000)}
	var text strings.Builder
	text.WriteString("path(?x, ?y) if edge(?x, ?y).\npath(?x, ?z) if path(?x, ?y) and edge(?y, ?z).\n")
	for _, row := range tree(random, nodes) {
		fmt.Fprintf(&text, "edge(%s, %s).\n", row[0], row[1])
	}
	k, err := forwhy.Parse("tree.rules", text.String())
	if err != nil {
		return err
	}
	ctx, facts := context.Background(), 0
	var session *forwhy.Session
	derive := func(watch bool) (time.Duration, error) {
		return o.median(func() error {
			session = k.NewSession()
			session.SetWatch(watch)
			d, err := session.Derive(ctx)
			if err == nil {
				facts = d.Derived.Len()
			}
			return err
		})
	}
	plain, err := derive(false)
	if err != nil {
		return err
	}
	watching, err := derive(true)
	if err != nil {
		return err
	}
	const leaves = 500
	var first time.Duration
	var totals [2]time.Duration
	for leaf := range leaves {
		fact := fmt.Sprintf("edge(%s, leaf%d)", nodes.pick(random), leaf)
		for i, edit := range []func(context.Context, string) (*forwhy.Update, error){session.Tell, session.Retract} {
			start := time.Now()
			u, err := edit(ctx, fact)
			if totals[i] += time.Since(start); err != nil || u.Follows == nil || u.Follows.Len()+u.Lost.Len() == 0 {
				return fmt.Errorf("%s had no consequences: %w", fact, err)
			}
		}
		if leaf == 0 {
			first = totals[0]
		}
	}
	share := func(d time.Duration) string {
		return fmt.Sprintf("%.3f ms (%.2f%%)", d.Seconds()*1000, 100*d.Seconds()/plain.Seconds())
	}
	fmt.Printf("update: %d facts derived in %s, or %s ready for updates; tell %s, the first %s; retract %s\n",
		facts, millis(plain), millis(watching), share(totals[0]/leaves), share(first), share(totals[1]/leaves))
	return nil
}
