package sync

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"lanes-index/internal/config"
	"lanes-index/internal/deadline"
	"lanes-index/internal/statedir"
	"lanes-index/internal/term"
)

// Writer runs syncs under the workstation's lock, so that only one process on the workstation writes the index at a
// time.
type Writer struct {
	// Version is this program's version.
	Version  string
	Progress *term.Progress
	// Report is called with the outcome of every successful sync that this process runs, including those that other
	// processes requested by a mark.
	Report func(Outcome)
	// Warn is called with each problem that is not returned as the caller's error. It must be safe for concurrent use.
	Warn func(string)
	// HandOver, if set, starts another process to run the syncs that marks still ask for when this process is
	// interrupted.
	HandOver func() error
}

// Task is work that runs under the writer's lock.
type Task struct {
	Request Request
	// Run does the work. It must pass on the Options that it is given, which the lock's holder fills in.
	Run func(context.Context, Options) (Outcome, error)
	// Report is called with the outcome if Run succeeds.
	Report func(Outcome)
}

type lock = statedir.Lock[Request]

func stateDir() statedir.Dir { return statedir.Dir(config.StateDir()) }

func (w Writer) syncTask(req Request) Task {
	return Task{req, func(ctx context.Context, options Options) (Outcome, error) { return Run(ctx, req, options) }, w.Report}
}

// Sync indexes a source. If another process holds the lock, Sync leaves a mark for that process and returns the lock's
// path at once. Otherwise heldLock is empty.
func (w Writer) Sync(ctx context.Context, req Request) (heldLock string, err error) {
	l, err := statedir.NewLock[Request](stateDir())
	if err != nil {
		return "", err
	}
	taken, err := l.TryOrMark(req)
	if err != nil {
		return "", err
	}
	if !taken {
		return l.Path(), nil
	}
	return "", w.runAndRelease(ctx, l, new(w.syncTask(req)))
}

// ServeMarks runs the syncs that marks still ask for after the lock's last holder was interrupted. It does nothing if
// another process has the lock, because that process will run them.
func (w Writer) ServeMarks(ctx context.Context) error {
	l, err := statedir.NewLock[Request](stateDir())
	if err != nil {
		return err
	}
	taken, err := l.Try()
	if !taken {
		return err
	}
	return w.runAndRelease(ctx, l, nil)
}

// RunWhenFree waits for the lock, and then runs a task.
func (w Writer) RunWhenFree(ctx context.Context, task Task) error {
	l, err := w.waitForLock(ctx)
	if err != nil {
		return err
	}
	return w.runAndRelease(ctx, l, &task)
}

func (w Writer) waitForLock(ctx context.Context) (*lock, error) {
	l, err := statedir.NewLock[Request](stateDir())
	if err != nil {
		return nil, err
	}
	taken, err := l.Try()
	if !taken && err == nil {
		limit := deadline.Or(time.Minute)
		w.Warn(fmt.Sprintf("another sync holds %s; waiting up to %.0f s for it", l.Path(), limit.Seconds()))
		waiting, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		taken, err = l.Wait(waiting)
	}
	if !taken {
		return nil, cmp.Or(err, fmt.Errorf("another sync still holds %s; nothing written, so try again when it has ended", l.Path()))
	}
	return l, nil
}

// runAndRelease runs the caller's task, if any, and every sync that a mark asks for, and then releases the lock. It
// takes the lock again for a mark that was made during the release. It returns the error of the caller's task.
func (w Writer) runAndRelease(ctx context.Context, l *lock, callersTask *Task) (callersErr error) {
	for {
		holder := newLockHolder(w, l)
		callersErr = cmp.Or(callersErr, holder.runUntilIdle(ctx, callersTask))
		callersTask = nil
		marksLeft, err := l.Release()
		err = cmp.Or(holder.stateDirErr, err)
		var retaken bool
		switch {
		case err != nil || !marksLeft:
		case ctx.Err() == nil:
			retaken, err = l.Try() // If another process has the lock, that process serves the marks.
		case w.HandOver != nil:
			err = w.HandOver()
		}
		if err != nil {
			w.Warn(err.Error())
		}
		if !retaken {
			return callersErr
		}
	}
}
