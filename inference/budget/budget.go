// Package budget stops a search that is cancelled, runs out of time or takes too much memory.
//
// An engine calls Tick in its loops and unwinds once that returns false. Ticks
// are counted, and the clock and the heap are looked at only now and then.
package budget

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"runtime/metrics"
)

// DefaultMemory is how much a search may add to the heap unless it is told otherwise.
const DefaultMemory = 2 << 30

// An Exceeded is the error of a search that reached a limit. It says nothing about the answer.
type Exceeded struct {
	Reason string // which limit
	Doing  string // where the search was, if the engine could tell
	cause  error
}

func (e *Exceeded) Error() string {
	if e.Doing == "" {
		return "gave up: " + e.Reason
	}
	return "gave up: " + e.Reason + " " + e.Doing
}

func (e *Exceeded) Unwrap() error { return e.cause }

// A Budget belongs to one search on one goroutine.
type Budget struct {
	ctx      context.Context
	memory   uint64
	baseline uint64 // the memory in use when it was first looked at
	left     int    // ticks until the next check
	checks   int    // until the Cap
	depth    int
	err      *Exceeded
	_        [64]byte // forks tick on different cores, and must not share a cache line
}

const ticksPerCheck = 1 << 13

// New returns a budget that ends with ctx, or when the heap has grown by the given number of bytes.
func New(ctx context.Context, memory uint64) *Budget {
	b := &Budget{ctx: ctx, memory: memory, left: ticksPerCheck, checks: math.MaxInt}
	if ctx.Err() != nil {
		b.check()
	}
	return b
}

// Fork returns a budget with the same limits, for another goroutine.
func (b *Budget) Fork() *Budget {
	if b.baseline == 0 {
		b.baseline = inUse()
	}
	return &Budget{ctx: b.ctx, memory: b.memory, baseline: b.baseline, left: ticksPerCheck, checks: b.checks}
}

// Join takes over the limit that a Fork reached, if it reached one.
func (b *Budget) Join(fork *Budget) {
	if b.checks = min(b.checks, fork.checks); b.err == nil && fork.err != nil {
		b.err, b.left = fork.err, 0
	}
}

// Cap also limits the search to about so many steps.
func (b *Budget) Cap(steps int) { b.checks = steps / ticksPerCheck }

// Memory is the limit on memory, in bytes.
func (b *Budget) Memory() uint64 { return b.memory }

// Stop ends the search for a limit of the engine's own.
func (b *Budget) Stop(reason string) {
	if b.err == nil {
		b.err, b.left = &Exceeded{Reason: reason}, 0
	}
}

// Context is the context that the budget ends with.
func (b *Budget) Context() context.Context { return b.ctx }

// Tick counts one step, and reports whether the search may go on.
func (b *Budget) Tick() bool {
	b.left--
	return b.left > 0 || b.check()
}

// Count counts several steps. The next Tick reports on them.
func (b *Budget) Count(steps int) { b.left -= steps }

// Stopped reports whether a limit has been reached.
func (b *Budget) Stopped() bool { return b.err != nil }

// Err returns the limit that was reached, or nil.
func (b *Budget) Err() error {
	if b.err == nil {
		return nil
	}
	return b.err
}

// Blame says what the search was doing when it stopped, unless that has been said.
func (b *Budget) Blame(doing func() string) {
	if b.err != nil && b.err.Doing == "" {
		b.err.Doing = doing()
	}
}

func (b *Budget) check() bool {
	b.left = 0
	b.checks--
	switch err := b.ctx.Err(); {
	case b.err != nil:
	case errors.Is(err, context.DeadlineExceeded):
		b.err = &Exceeded{Reason: "the time limit was reached", cause: err}
	case err != nil:
		b.err = &Exceeded{Reason: "interrupted", cause: err}
	case b.checks < 0:
		b.err = &Exceeded{Reason: "there is too much to do"}
	case b.overgrown():
		b.err = &Exceeded{Reason: fmt.Sprintf("the memory limit of %d MiB was reached", b.memory>>20)}
	default:
		b.left = ticksPerCheck
	}
	return b.err == nil
}

func (b *Budget) overgrown() bool {
	used := inUse()
	if b.baseline == 0 {
		b.baseline = used
	}
	if used <= b.baseline+b.memory {
		return false
	}
	runtime.GC() // garbage is no reason to give up, unless there is little room left without it
	return inUse() > b.baseline+b.memory/4*3
}

func inUse() uint64 {
	samples := [...]metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(samples[:])
	return samples[0].Value.Uint64() + samples[1].Value.Uint64()
}

// levelsPerStack keeps each goroutine's stack far below the size at which the runtime kills the process.
const levelsPerStack = 1 << 12

// Descend notes that a recursion whose depth follows the input goes one level
// down. When it reports true, the caller makes that call through OnNewStack.
func (b *Budget) Descend() bool {
	b.depth++
	return b.depth%levelsPerStack == 0
}

// Ascend undoes a Descend.
func (b *Budget) Ascend() { b.depth-- }

// Deeper calls f one level down, on a new stack now and then, so that depth is limited only by the memory budget.
func (b *Budget) Deeper(f func()) {
	if b.Descend() {
		OnNewStack(f)
	} else {
		f()
	}
	b.Ascend()
}

// OnNewStack calls f on a goroutine of its own and waits for it.
func OnNewStack(f func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		f()
	}()
	<-done
}
