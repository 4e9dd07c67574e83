// Package reconcile repairs the index from its sources. It compares the rows' columns rather than their stored hashes.
// It writes through the same code as a sync, so a reconcile and a sync cannot disagree.
package reconcile

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"lanes-index/internal/store/driver"
	"lanes-index/internal/store/sqlite"

	"lanes-index/internal/record"
	"lanes-index/internal/sync"
	"lanes-index/internal/term"
)

// Options holds the flags of the reconcile command.
type Options struct {
	DryRun, Reset bool
}

// Run reconciles one source and prints the report. A dry run must create no file, so it takes no lock and is not
// recorded among the workstation's sync attempts.
func Run(ctx context.Context, writer sync.Writer, req sync.Request, options Options, out *term.Screen) error {
	task := sync.Task{
		Request: req,
		Run: func(ctx context.Context, syncOptions sync.Options) (sync.Outcome, error) {
			syncOptions.Verify, syncOptions.DryRun, syncOptions.Reset = true, options.DryRun, options.Reset
			return syncOrReplaceStore(ctx, writer, req, syncOptions)
		},
		Report: func(outcome sync.Outcome) {
			for _, warning := range outcome.Warnings {
				writer.Warn(warning)
			}
			printReport(out, outcome, options.DryRun)
		},
	}
	if !options.DryRun {
		return writer.RunWhenFree(ctx, task)
	}
	outcome, err := task.Run(ctx, sync.Options{Progress: writer.Progress})
	if err == nil {
		task.Report(outcome)
	}
	return err
}

// syncOrReplaceStore runs the sync. If the SQLite store is corrupt and this is a reset but not a dry run, it moves the
// store aside and runs the sync again.
func syncOrReplaceStore(ctx context.Context, writer sync.Writer, req sync.Request, options sync.Options) (sync.Outcome, error) {
	outcome, err := sync.Run(ctx, req, options)
	if !errors.Is(err, driver.ErrCorrupt) || !options.Reset || options.DryRun {
		return outcome, err
	}
	cfg, err := req.Config.Load()
	if err != nil {
		return outcome, err
	}
	movedTo, err := sqlite.MoveAside(cfg.SQLite)
	if err != nil {
		return outcome, err
	}
	writer.Warn("the corrupt store was moved to " + movedTo)
	return sync.Run(ctx, req, options)
}

func printReport(out *term.Screen, outcome sync.Outcome, dryRun bool) {
	if outcome.Declined != "" {
		out.Linef("lanes-index reconcile: %s - %s", outcome.Subject(), outcome.Declined)
		return
	}
	out.Linef("lanes-index reconcile: %s", outcome.Subject())
	for _, note := range outcome.Notes {
		out.Linef("  %s", note)
	}
	if len(outcome.Repairs) > 0 {
		verb := "restored"
		if dryRun {
			verb = "to restore"
		}
		out.Linef("  %s: %s", verb, strings.Join(outcome.Repairs, ", "))
	}
	total := outcome.Total()
	width := len(strconv.Itoa(max(total.Kept, total.Upserted, total.Removed)))
	for _, table := range record.TablesOf(outcome.Source) {
		counts := outcome.Counts[table]
		out.Linef("  %-20s %*d kept  %*d upserted  %*d removed", table, width, counts.Kept, width, counts.Upserted, width, counts.Removed)
	}
	switch {
	case dryRun:
		out.Linef("total: %d to upsert, %d to remove - nothing written (--dry-run)", total.Upserted, total.Removed)
	case outcome.Wrote || len(outcome.Repairs) > 0:
		out.Linef("total: %d upserted, %d removed", total.Upserted, total.Removed)
	default:
		out.Linef("total: nothing differs; nothing written")
	}
}
