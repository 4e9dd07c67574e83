package postgres

import (
	"context"
	"iter"

	"lanes-index/db"

	"github.com/jackc/pgx/v5"
)

// turns lets tasks take turns on one connection. Each runs until it needs a result, the statements
// of all travel in one round trip, and each then reads its own result, in the order that they were sent.
type turns struct {
	// pause hands control from the running task back to Together.
	pause   func(statement) bool
	results pgx.BatchResults
}

// await returns when the statement's result is the next to read.
func (t *turns) await(s statement) pgx.BatchResults {
	pause := t.pause
	pause(s)
	t.pause = pause // other tasks have run meanwhile
	return t.results
}

// Together implements driver.Conn.
func (p *pipeline) Together(ctx context.Context, tasks []func()) {
	t := &turns{}
	p.turns = t
	defer func() { p.turns = nil }()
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
		_ = finish() // each task has had its own result, or the error
		if len(waiting) == 0 {
			return
		}
		running = waiting
		t.results, finish = p.roundTrip(ctx, statements)
	}
}

// Both implements driver.Conn. A second connection would cost the server more than it saves.
func (c *Conn) Both(_ context.Context, first, second func(db.Queries) error) error {
	if err := first(c); err != nil {
		return err
	}
	return second(c)
}
