package repl

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"example.com/forwhy"
)

// limits bound one piece of work. A zero field means the default.
type limits struct {
	timeout time.Duration
	memory  uint64
}

var limitFlags = []Flag{
	{"timeout", "TIME", "give up after TIME, such as 10s or 2m", func(o *options, value string) (err error) {
		if _, notANumber := strconv.ParseFloat(value, 64); notANumber == nil {
			value += "s"
		}
		if o.timeout, err = time.ParseDuration(value); err != nil || o.timeout <= 0 {
			return errors.New("a time such as 500ms, 10s or 2m")
		}
		return nil
	}},
	{"max-memory", "SIZE", "give up on needing more than SIZE, such as 500MB (default 2GiB)", func(o *options, value string) error {
		if o.memory = parseSize(value); o.memory < 1<<20 {
			return errors.New("a size of 1MiB or more, such as 500MB or 4GiB")
		}
		return nil
	}},
}

// parseSize reads a number of bytes with a unit, or returns 0.
func parseSize(text string) uint64 {
	number := strings.TrimRight(strings.ToLower(text), "kmgtib ")
	n, err := strconv.ParseFloat(number, 64)
	unit := strings.TrimSpace(strings.ToLower(text)[len(number):])
	base := 1024.0
	if len(unit) == 2 && unit[1] == 'b' {
		base = 1000
	}
	prefix := strings.TrimSuffix(strings.TrimSuffix(unit, "b"), "i")
	for range strings.Index("kmgt", prefix) + len(prefix) {
		n *= base
	}
	if err != nil || len(prefix) > 1 || !strings.Contains("kmgt", prefix) || !(n > 0 && n < 1<<62) {
		return 0
	}
	return uint64(n)
}

// work returns the context for one call of the session. The time limit starts anew
// with each, so that the time a person takes over a question does not count.
func (s *shell) work() context.Context {
	s.screen.progress.start()
	if s.session != nil {
		s.session.SetMemoryLimit(cmp.Or(s.limits.memory, forwhy.DefaultMemoryLimit))
	}
	if s.limits.timeout == 0 {
		return s.ctx
	}
	if s.endWork != nil {
		s.endWork()
	}
	ctx, cancel := context.WithTimeout(s.ctx, s.limits.timeout)
	s.endWork = cancel
	return ctx
}
