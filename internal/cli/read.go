package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"lanes-index/internal/config"
	"lanes-index/internal/deadline"
	"lanes-index/internal/fault"
	"lanes-index/internal/query"
	"lanes-index/internal/record"
	"lanes-index/internal/source"
	"lanes-index/internal/store"
	"lanes-index/internal/term"
	"lanes-index/internal/workspace"
)

// readFlags has no env tag, and must never get one: only a typed --index opens the store.
type readFlags struct {
	Index bool `help:"Answer from the index. If it cannot answer, the sources do."`
	JSON  bool `name:"json" help:"Print an array of objects."`
}

// answer is complete before any of it is printed, so a failing index leaves no partial output.
type answer[T any] struct {
	items    []T
	print    func(*term.Screen) // the items, for a person
	warnings []string
	nothing  error // the note when there are no items
}

// indexDeadline leaves the sources time to answer within five seconds.
const indexDeadline = 3500 * time.Millisecond

// respond answers from the index if that was typed and it can, and otherwise from the sources.
// fromIndex also returns the freshness for the read: line.
func respond[T any](
	ctx context.Context, a *app, flags readFlags,
	fromIndex func(context.Context, *store.Snapshot) (answer[T], string, error),
	fromSources func() (answer[T], error),
) (answer[T], error) {
	if !flags.Index {
		return fromSources()
	}
	type result struct {
		answer answer[T]
		line   string
		err    error
	}
	limit := min(deadline.Or(indexDeadline), indexDeadline)
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	// On its own goroutine, since a hung mount ignores every deadline.
	done := make(chan result, 1)
	go func() {
		var r result
		r.err = readIndex(ctx, func(storeName string, snapshot *store.Snapshot) (err error) {
			var freshness string
			r.answer, freshness, err = fromIndex(ctx, snapshot)
			r.line = fmt.Sprintf("read: index (%s) at %s", storeName, freshness)
			return err
		})
		done <- r
	}()
	var r result
	select {
	case r = <-done:
	case <-time.After(limit + 200*time.Millisecond):
		r.err = fault.Unreachable.Errorf("%w; see `lanes-index status`", deadline.Passed(limit))
	}
	if r.err != nil {
		r.line = fmt.Sprintf("read: sources (index %s: %v)", fault.KindOf(r.err), r.err)
	}
	a.notes.Linef("%s", r.line)
	_ = a.notes.Flush() // there is nowhere left to report it
	if r.err != nil {
		return fromSources()
	}
	return r.answer, nil
}

func readIndex(ctx context.Context, use func(storeName string, snapshot *store.Snapshot) error) error {
	cfg, err := config.LoadIfOn()
	if err != nil {
		return err
	}
	return store.Read(ctx, cfg, func(snapshot *store.Snapshot) error { return use(cfg.Store, snapshot) })
}

// askRegister puts one question to the workspace's register.
func askRegister[T any](
	ctx context.Context, a *app, flags readFlags, question func(context.Context, query.Register) (answer[T], error),
) (answer[T], error) {
	ws, h, err := a.workspace(ctx)
	if err != nil {
		return answer[T]{}, err
	}
	settings, err := query.NewSettings(workspace.Aliases(ws.AliasFiles(h)))
	if err != nil {
		return answer[T]{}, err
	}
	ask := func(ctx context.Context, records query.Records) (answer[T], error) {
		found, err := question(ctx, query.Register{Records: records, Settings: settings})
		if _, unknown := errors.AsType[*query.UnknownLaneError](err); unknown {
			return answer[T]{nothing: err}, nil
		}
		return found, err
	}
	fromIndex := func(ctx context.Context, snapshot *store.Snapshot) (answer[T], string, error) {
		records, err := snapshot.CurrentRecords(ws.Source)
		if err != nil {
			return answer[T]{}, "", err
		}
		lag := make(chan *int, 1)
		go func() { lag <- ws.Repo().Lag(ctx, ws.Branch, records.Source.Commit) }()
		found, err := ask(ctx, records)
		behind := "unknown"
		if count := <-lag; count != nil {
			behind = strconv.Itoa(*count)
		}
		return found, fmt.Sprintf("register@%s; %s commits behind", record.ShortSHA(records.Source.Commit), behind), err
	}
	return respond(ctx, a, flags, fromIndex, func() (answer[T], error) {
		all, err := source.Everything(ctx, ws.Repo(), ws.Branch)
		if err != nil {
			return answer[T]{}, err
		}
		return ask(ctx, query.InMemory(all))
	})
}

// read asks the register and prints the answer.
func read[T any](ctx context.Context, a *app, flags readFlags, question func(context.Context, query.Register) (answer[T], error)) error {
	found, err := askRegister(ctx, a, flags, question)
	if err != nil {
		return err
	}
	return found.show(a, flags)
}

// show prints the answer. With no items its error is exit 8, if it has a note for that.
func (found answer[T]) show(a *app, flags readFlags) error {
	for _, warning := range found.warnings {
		a.notes.Verbatim(term.Yellow.Cell(warning))
	}
	_ = a.notes.Flush() // there is nowhere left to report it
	if flags.JSON {
		if err := term.JSON(a.out, append([]T{}, found.items...)); err != nil {
			return err
		}
	} else if found.print != nil {
		found.print(a.out)
	}
	if len(found.items) == 0 && found.nothing != nil {
		return exitError{exitNothing, found.nothing}
	}
	return nil
}

// tabulate makes the answer that is a table with one row for each item.
func tabulate[T any](items []T, nothing string, header []string, row func(T) []term.Cell) answer[T] {
	return answer[T]{items: items, nothing: errors.New(nothing), print: func(out *term.Screen) {
		rows := make([][]term.Cell, len(items))
		for i, item := range items {
			rows[i] = row(item)
		}
		if len(rows) > 0 {
			out.Table(header, rows)
		}
	}}
}
