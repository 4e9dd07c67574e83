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

// Writer is the one process on this workstation that writes the index, for as long as it holds the lock.
type Writer struct {
	// Version is this program's.
	Version  string
	Progress *term.Progress
	// Report is told of every sync that this process runs, its own and the marks'.
	Report func(Outcome)
	// Warn is told what went wrong besides the caller's own work. It must be safe for concurrent use.
	Warn func(string)
	// HandOver, if set, starts another process to serve the marks that an interruption has left.
	HandOver func() error
}

// Task is the work for which a process took the lock.
type Task struct {
	Request Request
	// Run is given the options that connect it to the writer.
	Run func(context.Context, Options) (Outcome, error)
	// Report is told of a success.
	Report func(Outcome)
}

type lock = statedir.Lock[Request]

func stateDir() statedir.Dir { return statedir.Dir(config.StateDir()) }

func (w Writer) syncTask(req Request) Task {
	return Task{req, func(ctx context.Context, options Options) (Outcome, error) { return Run(ctx, req, options) }, w.Report}
}

// Sync indexes a source. If another process holds the lock, it leaves that
// process a mark and returns at once, with the lock's path.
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
	return "", w.hold(ctx, l, new(w.syncTask(req)))
}

// ServeMarks serves what an interrupted holder left, unless another has taken the lock and will.
func (w Writer) ServeMarks(ctx context.Context) error {
	l, err := statedir.NewLock[Request](stateDir())
	if err != nil {
		return err
	}
	taken, err := l.Try()
	if !taken {
		return err
	}
	return w.hold(ctx, l, nil)
}

// RunWhenFree waits for the lock, and then runs a task.
func (w Writer) RunWhenFree(ctx context.Context, task Task) error {
	l, err := w.waitForLock(ctx)
	if err != nil {
		return err
	}
	return w.hold(ctx, l, &task)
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

// hold runs the caller's own task, if any, and serves every mark, even one made as it lets go. It returns the task's error.
func (w Writer) hold(ctx context.Context, l *lock, own *Task) (ownErr error) {
	for {
		s := newLockHolder(w, l)
		ownErr = cmp.Or(ownErr, s.work(ctx, own))
		own = nil
		marksLeft, err := l.Release()
		err = cmp.Or(s.broken, err)
		var again bool
		switch {
		case err != nil || !marksLeft:
		case ctx.Err() == nil:
			again, err = l.Try() // if another process has it, that one serves them
		case w.HandOver != nil:
			err = w.HandOver()
		}
		if err != nil {
			w.Warn(err.Error())
		}
		if !again {
			return ownErr
		}
	}
}
