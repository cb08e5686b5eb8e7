package repl

import (
	"fmt"
	"os"
	"sync"
	"time"

	"example.com/forwhy/explain"
)

// A progress shows on a terminal, in one line that it takes back, that long work is going on.
type progress struct {
	file *os.File // nil if nobody is watching

	mu     sync.Mutex
	timer  *time.Timer // nil while there is no work
	began  time.Time
	status string
	shown  bool
}

const (
	progressAfter = 700 * time.Millisecond
	progressEvery = 200 * time.Millisecond
	progressWidth = 60
	eraseLine     = "\r\x1b[K"
)

func (p *progress) start() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.file != nil && p.timer == nil {
		p.began, p.status, p.timer = time.Now(), "working", time.AfterFunc(progressAfter, p.draw)
	}
}

func (p *progress) report(status string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.status = status
}

func (p *progress) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer != nil {
		_, _ = fmt.Fprintf(p.file, "%s%.*s, %.0f s (Ctrl-C stops it)", eraseLine, progressWidth, explain.Harmless(onOneLine.Replace(p.status)), time.Since(p.began).Seconds())
		p.shown = true
		p.timer.Reset(progressEvery)
	}
}

// stop is called before anything else is written or read.
func (p *progress) stop() {
	if p.file == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer != nil {
		p.timer.Stop()
	}
	if p.shown {
		_, _ = p.file.WriteString(eraseLine)
	}
	p.timer, p.shown = nil, false
}
