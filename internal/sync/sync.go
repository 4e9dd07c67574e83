// Package sync moves a source forward in the index. There is one write path, which reconcile
// shares: each pass swaps the provenance and writes the rows that differ, in one transaction.
// None is open while git or the toolkit works, so an owner that it gives late is written by a further pass.
package sync

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"

	"lanes-index/internal/config"
	"lanes-index/internal/fault"
	"lanes-index/internal/record"
	"lanes-index/internal/steps"
	"lanes-index/internal/store"
	"lanes-index/internal/store/driver"
	"lanes-index/internal/store/migrate"
	"lanes-index/internal/term"
	"lanes-index/internal/workspace"
)

// Options turn a sync into a reconcile, and connect it to its caller.
type Options struct {
	Verify bool // trust nothing stored: read everything, ask about everything, compare every column
	DryRun bool
	Reset  bool // accept a commit that does not descend from the indexed one

	// Version is this program's, and Workstation the name that this machine last had, if any. The store records both.
	Version, Workstation string
	// lastWritten is the source that such a request last came to on this machine, or is empty.
	lastWritten string

	Progress *term.Progress
	// OnWait is called when the store keeps the run waiting.
	OnWait func()
	// nudged has a value when the source may have moved since the run last read it.
	nudged chan struct{}
	// storeTurn is held while the store is in use, by one of the runs of a process at a time.
	storeTurn *sync.Mutex
}

// job is one run on one source.
type job struct {
	Request
	Options
	cfg   config.Config
	store *store.Store
	// commits has where every source stood when the store was opened.
	commits map[string]string
	// ancestors has those of them that are in the history of the commit being indexed.
	ancestors store.Commits
	// pass is the outcome of the read and write that are under way.
	pass    Outcome
	endStep func()
}

// attempts bounds the rereads after another writer or a migration moved the index.
const attempts = 4

// Run indexes one source. Unless it is a dry run, the caller holds the lock.
// The outcome names the source even when there is an error.
func Run(ctx context.Context, req Request, options Options) (Outcome, error) {
	defer options.Progress.Clear()
	cfg, err := req.Config.Load()
	if err == nil && req.Source == ThisInventory {
		req.Source, err = inventorySource(ctx, req.Helper)
	}
	outcome := Outcome{Source: req.Source, Store: cfg.Store}
	if err != nil {
		return outcome, err
	}
	options.storeTurn = cmp.Or(options.storeTurn, &sync.Mutex{})
	j := &job{Request: req, Options: options, cfg: cfg, endStep: func() {}}
	defer func() { j.endStep() }()
	if req.IsInventory() {
		err = j.retrying(&outcome, func() error { return j.inventory(ctx, req.Source) })
	} else {
		err = j.register(ctx, &outcome)
	}
	outcome.Workstation = j.Workstation
	return outcome, err
}

// retrying runs a pass, and again if it lost the swap, or if a table was not as it had just found it, as after a migration.
func (j *job) retrying(outcome *Outcome, pass func() error) (err error) {
	for range attempts {
		j.pass = Outcome{}
		err = pass()
		j.pass.Source, outcome.Source = j.Source, j.Source
		if err == nil {
			outcome.add(j.pass)
		}
		if fault.KindOf(err) != fault.Wiped && !errors.Is(err, store.ErrMoved) {
			return err
		}
	}
	if errors.Is(err, store.ErrMoved) {
		return fmt.Errorf("%s: %w under this sync %d times; nothing written, so run it again", j.Source, err, attempts)
	}
	return err
}

// step ends the step before it.
func (j *job) step(name string) {
	j.endStep()
	j.endStep = steps.Start(name, slog.String("source", j.Source))
	j.Progress.Step(name)
}

// withStore connects, migrates if that is due, and reads where the source stands. That
// comes before the source is read, so what is read is never older than the checkpoint.
func (j *job) withStore(ctx context.Context, use func(store.Checkpoint) error) (err error) {
	j.storeTurn.Lock()
	defer j.storeTurn.Unlock()
	j.step("opening the store")
	options := store.Options{Access: driver.AsWriter, OnWait: j.OnWait}
	if j.DryRun {
		options.Access = driver.AsDryRun
	}
	j.store, err = store.Open(ctx, j.cfg, options)
	if err != nil {
		return err
	}
	defer j.store.Close() // which ends an unfinished write
	if err := j.prepareStore(ctx); err != nil {
		return err
	}
	from, commits, err := j.store.CheckpointAmong(ctx, j.Source)
	j.commits = commits
	if stored := j.storedName(j.Source); err == nil && stored != j.Source {
		j.Source = stored
		from, err = j.store.Checkpoint(ctx, stored)
	}
	if err != nil {
		return err
	}
	return use(from)
}

// storedName is the name that a register has in the store, which may be a URL of its repository.
func (j *job) storedName(source string) string {
	if !strings.HasPrefix(source, record.RegisterSource) {
		return source
	}
	return workspace.StoredName(source, slices.Collect(maps.Keys(j.commits)))
}

func (j *job) prepareStore(ctx context.Context) error {
	prepare := j.store.Prepare
	if j.DryRun {
		prepare = j.store.Plan
	}
	plan, err := prepare(ctx, migrate.Goal{Schema: record.Schema, CheckViews: j.Verify})
	if err != nil {
		return err
	}
	if len(plan.Repairs) > 0 {
		j.pass.Repairs = plan.Repaired()
	}
	j.pass.Warnings = append(j.pass.Warnings, plan.Warnings...)
	if j.Reset {
		return j.store.CheckIntegrity(ctx)
	}
	return nil
}
