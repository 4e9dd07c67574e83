// Package sync brings a source's rows in the index up to date, for a sync or a reconcile. It works in passes, each of
// which reads the source and then writes in one transaction. The transaction writes the rows that differ, and fails if
// another writer has changed the provenance since the read. No transaction is open while git or the toolkit works, so
// if the toolkit is slow to name a lane's owner, a further pass writes it.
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

// Options holds the flags that turn a sync into a reconcile, and the hooks that connect a run to its caller.
type Options struct {
	// Verify trusts nothing that is stored: every file is read, every owner and pull request is asked about again, and
	// every column is compared.
	Verify bool
	DryRun bool
	// Reset accepts a commit that does not descend from the indexed commit.
	Reset bool

	// Version is this program's version, and Workstation is the name that this machine last wrote under, if any. The
	// store records both.
	Version, Workstation string
	// lastWrittenSource is the name under which this machine last synced the register or inventory, or is empty.
	lastWrittenSource string

	Progress *term.Progress
	// OnWait is called when the store keeps the run waiting.
	OnWait func()
	// nudged holds a value when another sync was requested, so the source may have moved since this run read it.
	nudged chan struct{}
	// storeMutex is held while the store is open, so that the runs of one process use the store one at a time.
	storeMutex *sync.Mutex
}

// job holds the state of one call of Run or DeriveStored, which indexes one source.
type job struct {
	Request
	Options
	cfg   config.Config
	store *store.Store
	// indexedCommits maps every source to the commit that it was indexed at when the store was opened.
	indexedCommits map[string]string
	// ancestors holds the other registers' indexed commits that are in the history of the commit being indexed.
	ancestors store.CommitSet
	// passOutcome collects the outcome of the current pass, which is one read and one write.
	passOutcome Outcome
	// endStep ends the timing of the current step.
	endStep func()
}

// maxAttempts is how many times a pass is tried if another writer or a migration keeps changing the index under it.
const maxAttempts = 4

// Run indexes one source. The caller must hold the writer's lock, unless this is a dry run. The outcome names the
// source even when there is an error.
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
	options.storeMutex = cmp.Or(options.storeMutex, &sync.Mutex{})
	j := &job{Request: req, Options: options, cfg: cfg, endStep: func() {}}
	defer func() { j.endStep() }()
	if req.IsInventory() {
		err = j.runWithRetries(&outcome, func() error { return j.syncInventory(ctx, req.Source) })
	} else {
		err = j.syncRegister(ctx, &outcome)
	}
	outcome.Workstation = j.Workstation
	return outcome, err
}

// runWithRetries runs a pass, and adds its result to outcome. It tries again if another writer moved the provenance
// first, or if a table changed during the pass, as it does in a migration.
func (j *job) runWithRetries(outcome *Outcome, pass func() error) (err error) {
	for range maxAttempts {
		j.passOutcome = Outcome{}
		err = pass()
		j.passOutcome.Source, outcome.Source = j.Source, j.Source
		if err == nil {
			outcome.addPass(j.passOutcome)
		}
		if fault.KindOf(err) != fault.Wiped && !errors.Is(err, store.ErrSourceChanged) {
			return err
		}
	}
	if errors.Is(err, store.ErrSourceChanged) {
		return fmt.Errorf("%s: %w under this sync %d times; nothing written, so run it again", j.Source, err, maxAttempts)
	}
	return err
}

// startStep ends the current step, and starts timing and showing the named step.
func (j *job) startStep(name string) {
	j.endStep()
	j.endStep = steps.Start(name, slog.String("source", j.Source))
	j.Progress.Step(name)
}

// withStore opens the store, migrates it if that is due, and calls use with the source's checkpoint, which says what
// the store has indexed. Since use reads the register only afterwards, what it reads is never older than the
// checkpoint.
func (j *job) withStore(ctx context.Context, use func(store.Checkpoint) error) (err error) {
	j.storeMutex.Lock()
	defer j.storeMutex.Unlock()
	j.startStep("opening the store")
	options := store.Options{Access: driver.AsWriter, OnWait: j.OnWait}
	if j.DryRun {
		options.Access = driver.AsDryRun
	}
	j.store, err = store.Open(ctx, j.cfg, options)
	if err != nil {
		return err
	}
	defer j.store.Close() // Closing the store rolls back an unfinished write.
	if err := j.prepareStore(ctx); err != nil {
		return err
	}
	from, commits, err := j.store.CheckpointAndCommits(ctx, j.Source)
	j.indexedCommits = commits
	if stored := j.storedName(j.Source); err == nil && stored != j.Source {
		j.Source = stored
		from, err = j.store.Checkpoint(ctx, stored)
	}
	if err != nil {
		return err
	}
	return use(from)
}

// storedName returns the name that a register has in the store. That may differ from the given name, by being a URL of
// the same repository. The name of any other kind of source is returned unchanged.
func (j *job) storedName(source string) string {
	if !strings.HasPrefix(source, record.RegisterSource) {
		return source
	}
	return workspace.StoredName(source, slices.Collect(maps.Keys(j.indexedCommits)))
}

// prepareStore migrates and repairs the schema, or in a dry run only plans to. A reset also checks the store's
// integrity.
func (j *job) prepareStore(ctx context.Context) error {
	prepare := j.store.MigrateIfNeeded
	if j.DryRun {
		prepare = j.store.Plan
	}
	plan, err := prepare(ctx, migrate.Goal{Schema: record.Schema, CheckViews: j.Verify})
	if err != nil {
		return err
	}
	if len(plan.Repairs) > 0 {
		j.passOutcome.Repairs = plan.Repaired()
	}
	j.passOutcome.Warnings = append(j.passOutcome.Warnings, plan.Warnings...)
	if j.Reset {
		return j.store.CheckIntegrity(ctx)
	}
	return nil
}
