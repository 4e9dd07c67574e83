package fault

import (
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// CatchPanic turns a panic into an error, for work whose failure must not end a process that has other work. The log gets the stack.
func CatchPanic(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("a fault in lanes-index", "cause", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("a fault in lanes-index, which its log describes: %.200v", cause)
		}
	}()
	return work()
}

// Group is a sync.WaitGroup that hands a goroutine's panic to whoever waits for it, so that Contain can reach it.
type Group struct {
	running  sync.WaitGroup
	panicked atomic.Pointer[string]
}

// Go starts some work.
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

// Wait returns when all the work has ended, and panics if any of it did.
func (g *Group) Wait() {
	g.running.Wait()
	if cause := g.panicked.Swap(nil); cause != nil {
		panic(*cause)
	}
}
