package fault

import (
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// CatchPanic runs work, and turns a panic into an error and logs its stack. It is for work whose failure must not end a
// process that has other work to do.
func CatchPanic(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("a fault in lanes-index", "cause", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("a fault in lanes-index, which its log describes: %.200v", cause)
		}
	}()
	return work()
}

// Group is like sync.WaitGroup, but passes a goroutine's panic on to the caller of Wait, where CatchPanic can catch it.
type Group struct {
	running  sync.WaitGroup
	panicked atomic.Pointer[string]
}

// Go runs work in a new goroutine.
func (g *Group) Go(work func()) {
	g.running.Go(func() {
		defer func() {
			if cause := recover(); cause != nil {
				g.panicked.Store(new(fmt.Sprintf("%v\n%s", cause, debug.Stack())))
			}
		}()
		work()
	})
}

// Wait returns when all the goroutines have ended, and panics if any of them panicked.
func (g *Group) Wait() {
	g.running.Wait()
	if cause := g.panicked.Swap(nil); cause != nil {
		panic(*cause)
	}
}
