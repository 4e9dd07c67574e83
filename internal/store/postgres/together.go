package postgres

import (
	"context"
	"iter"

	"lanes-index/db"

	"github.com/jackc/pgx/v5"
)

// taskScheduler lets tasks take turns on one connection. Each task runs until it needs a result. The statements of all
// the tasks then travel in one round trip, and each task reads its own result, in the order in which the statements
// were sent.
type taskScheduler struct {
	// pause hands control from the running task back to Together.
	pause   func(statement) bool
	results pgx.BatchResults
}

// await pauses the running task until its statement has been sent, and returns when that statement's result is the next
// to read.
func (t *taskScheduler) await(s statement) pgx.BatchResults {
	pause := t.pause
	pause(s)
	t.pause = pause // Other tasks have run meanwhile, and replaced t.pause with their own.
	return t.results
}

// Together runs the tasks as coroutines, so that the statements which they are all waiting on share one round trip.
func (p *pipeline) Together(ctx context.Context, tasks []func()) {
	t := &taskScheduler{}
	p.scheduler = t
	defer func() { p.scheduler = nil }()
	var running []func() (statement, bool)
	for _, task := range tasks {
		resume, stop := iter.Pull(func(pause func(statement) bool) {
			t.pause = pause
			task()
		})
		defer stop()
		running = append(running, resume)
	}
	finish := func() error { return nil }
	for {
		var waiting []func() (statement, bool)
		var statements []statement
		for _, resume := range running {
			if next, waits := resume(); waits {
				waiting, statements = append(waiting, resume), append(statements, next)
			}
		}
		_ = finish() // Each task has already received its own result, or the error.
		if len(waiting) == 0 {
			return
		}
		running = waiting
		t.results, finish = p.roundTrip(ctx, statements)
	}
}

// ReadInParallel runs the two reads one after the other. A second connection would cost the server more than it saves.
func (c *Conn) ReadInParallel(_ context.Context, first, second func(db.Queries) error) error {
	if err := first(c); err != nil {
		return err
	}
	return second(c)
}
