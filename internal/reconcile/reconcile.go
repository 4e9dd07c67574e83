// Package reconcile repairs the index from its sources. It trusts no stored digest,
// and writes through the same path as a sync, so the two cannot disagree.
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

// Options are the command's flags.
type Options struct {
	DryRun, Reset bool
}

// Run reconciles one source and prints the report. A dry run takes no lock and records
// nothing, since it may create no file.
func Run(ctx context.Context, writer sync.Writer, req sync.Request, options Options, out *term.Screen) error {
	task := sync.Task{
		Request: req,
		Run: func(ctx context.Context, mode sync.Options) (sync.Outcome, error) {
			mode.Verify, mode.DryRun, mode.Reset = true, options.DryRun, options.Reset
			return verify(ctx, writer, req, mode)
		},
		Report: func(outcome sync.Outcome) {
			for _, warning := range outcome.Warnings {
				writer.Warn(warning)
			}
			report(out, outcome, options.DryRun)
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

func verify(ctx context.Context, writer sync.Writer, req sync.Request, mode sync.Options) (sync.Outcome, error) {
	outcome, err := sync.Run(ctx, req, mode)
	if !errors.Is(err, driver.ErrCorrupt) || !mode.Reset || mode.DryRun {
		return outcome, err
	}
	cfg, err := req.Config.Load()
	if err != nil {
		return outcome, err
	}
	aside, err := sqlite.MoveAside(cfg.SQLite)
	if err != nil {
		return outcome, err
	}
	writer.Warn("the corrupt store was moved to " + aside)
	return sync.Run(ctx, req, mode)
}

func report(out *term.Screen, outcome sync.Outcome, dryRun bool) {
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
