package repl

import (
	"context"
	"fmt"
	"sync"
	"time"
)

// An interruption turns Ctrl-C into the cancelling of a context.
type interruption struct {
	ctx    context.Context // of the command that is running
	closed chan struct{}

	mu        sync.Mutex
	cancel    context.CancelFunc
	cancelled time.Time // zero while ctx is live
}

// patience is how long work may ignore Ctrl-C before another ends the program. Loading, for one, cannot be cancelled.
const patience = 3 * time.Second

func (in *interruption) watch(con Console) {
	in.renew()
	in.closed = make(chan struct{})
	go func() {
		for {
			select {
			case <-in.closed:
				return
			case <-con.Interrupts:
				if in.interrupt() > patience {
					_, _ = fmt.Fprintln(con.Err, "\nthe work could not be interrupted, so forwhy is leaving")
					con.Exit(Limited)
				}
			}
		}
	}()
}

// interrupt cancels the context, and returns how long ago that was first done.
func (in *interruption) interrupt() time.Duration {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.cancelled.IsZero() {
		in.cancelled = time.Now()
	}
	in.cancel()
	return time.Since(in.cancelled)
}

func (in *interruption) renew() {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.ctx, in.cancel = context.WithCancel(context.Background())
	in.cancelled = time.Time{}
}

// rearm lets a person carry on after Ctrl-C. With piped input there is nobody to, so it ends the run.
func (s *shell) rearm() {
	if s.interactive && s.ctx.Err() != nil {
		s.renew()
	}
}
