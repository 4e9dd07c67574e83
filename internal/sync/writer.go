package sync

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"lanes-index/internal/config"
	"lanes-index/internal/deadline"
	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/statedir"
	"lanes-index/internal/term"
)

// Writer runs syncs one at a time on this workstation, and records how they went.
type Writer struct {
	Progress *term.Progress
	// Report is told of every sync that this process runs, its own and the marks'.
	Report func(Outcome)
	// Warn is told what went wrong besides the caller's own work.
	Warn func(string)
}

func stateDir() statedir.Dir { return statedir.Dir(config.StateDir()) }

// Sync indexes a source. If another process holds the lock, it leaves that
// process a mark and returns at once, with the lock's path.
func (w Writer) Sync(ctx context.Context, req Request) (heldLock string, err error) {
	lock, err := statedir.NewLock[Request](stateDir())
	if err != nil {
		return "", err
	}
	if taken, err := lock.TryOrMark(req); err != nil {
		return "", err
	} else if !taken {
		return lock.Path(), nil
	}
	defer w.release(ctx, lock)
	return "", w.sync(ctx, req)
}

// lockWait is how long Exclusive waits for a running sync.
const lockWait = 60 * time.Second

// Exclusive waits for the lock, runs work, and serves the marks made meanwhile.
func (w Writer) Exclusive(ctx context.Context, work func() (Outcome, error)) error {
	lock, err := statedir.NewLock[Request](stateDir())
	if err != nil {
		return err
	}
	taken, err := lock.Try()
	if limit := deadline.Or(lockWait); !taken && err == nil {
		w.Warn(fmt.Sprintf("another sync holds %s; waiting up to %.0f s for it", lock.Path(), limit.Seconds()))
		waiting, cancel := context.WithTimeout(ctx, limit)
		taken, err = lock.Wait(waiting)
		cancel()
	}
	if !taken {
		return cmp.Or(err, fmt.Errorf("another sync still holds %s; nothing written, so try again when it has ended", lock.Path()))
	}
	defer w.release(ctx, lock)
	outcome, err := work()
	w.record(outcome, err)
	return err
}

func (w Writer) sync(ctx context.Context, req Request) error {
	outcome, err := Run(ctx, req, Options{Progress: w.Progress})
	if w.record(outcome, err); err == nil {
		w.Report(outcome)
	}
	return err
}

func (w Writer) release(ctx context.Context, lock *statedir.Lock[Request]) {
	err := lock.Release(ctx, func(mark Request) {
		if err := w.sync(ctx, mark); err != nil {
			w.Warn(fmt.Sprintf("the sync of %s that was left for this one failed: %v", mark.Source, err))
		}
	})
	if err != nil {
		w.Warn(err.Error())
	}
}

func (w Writer) record(outcome Outcome, failure error) {
	journal, source := stateDir().Journal(), outcome.Source
	// A failure to name the workstation belongs to the inventory that it last had.
	for known := range journal {
		if source == ThisInventory && strings.HasPrefix(known, record.InventorySource) {
			source = known
		}
	}
	if strings.HasPrefix(source, record.InventorySource) {
		delete(journal, ThisInventory)
	}
	entry, now := journal[source], register.Stamp(time.Now())
	switch {
	case failure != nil:
		entry.LastAttempt, entry.LastError = now, failure.Error()
	case outcome.Declined != "":
		entry = statedir.Entry{LastAttempt: now, LastSuccess: now, Outcome: "behind the index", Warning: entry.Warning}
	default:
		entry = statedir.Entry{LastAttempt: now, LastSuccess: now, Outcome: "current", Warning: outcome.OwnerTrouble}
	}
	journal[source] = entry
	if err := stateDir().Save(journal); err != nil {
		w.Warn(err.Error())
	}
}
