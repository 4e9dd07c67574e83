package term

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"
)

// Progress shows the current step on a terminal, once the work has lasted a second.
// A nil Progress shows nothing.
type Progress struct {
	mu      sync.Mutex
	out     io.Writer
	started time.Time
	step    string
	shown   bool
	timer   *time.Timer
}

// NewProgress returns a Progress that draws on out, or nil if out is not a terminal or TERM is dumb.
func NewProgress(out io.Writer) *Progress {
	if !IsTerminal(out) || os.Getenv("TERM") == "dumb" {
		return nil
	}
	return &Progress{out: out}
}

// Step sets the text that describes the current step.
func (p *Progress) Step(text string) {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.step = text
	if p.timer == nil {
		p.started, p.timer = time.Now(), time.AfterFunc(time.Second, p.draw)
	}
}

func (p *Progress) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer != nil {
		_, _ = fmt.Fprintf(p.out, "\r\x1b[Klanes-index: %s (%.0fs)", p.step, time.Since(p.started).Seconds())
		p.shown = true
		p.timer.Reset(200 * time.Millisecond)
	}
}

// Clear erases the progress line, so that other output can follow.
func (p *Progress) Clear() {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer != nil {
		p.timer.Stop()
	}
	if p.shown {
		_, _ = io.WriteString(p.out, "\r\x1b[K")
	}
	p.timer, p.shown = nil, false
}
