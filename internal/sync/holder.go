package sync

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/statedir"
	"lanes-index/internal/store"
	"lanes-index/internal/workspace"
)

// markFilePollInterval is how often the process that holds the lock looks for new marks, which are the files in which
// other processes leave their requests to sync.
const markFilePollInterval = 50 * time.Millisecond

// lockHolder does this process's work while it has the workstation's lock. Each request runs on its own goroutine, so a
// request that waits for the toolkit delays no other. If a mark repeats a request that is already running, the running
// goroutine is told, and no second one starts.
type lockHolder struct {
	Writer
	lock    *lock
	journal statedir.Journal
	running map[Request]*worker
	ended   chan *worker
	// stateDirErr is a failure of the state folder. Once it is set, no more marks are claimed.
	stateDirErr error

	// storeMutex lets one run at a time use the store, and inventoryMutex lets one run at a time sync an inventory.
	storeMutex, inventoryMutex sync.Mutex
}

// worker is one task that is running on its own goroutine.
type worker struct {
	Task
	// isCallersTask is set for the task that this process took the lock for, and not for a task that came from a mark.
	isCallersTask bool
	nudged        chan struct{}
	// markNames is the set of marks whose work this task does.
	markNames map[string]bool
	// journalKey is the source under which the attempt is recorded in the journal. It is a guess, which stands until
	// the task has learnt the source's real name.
	journalKey string

	outcome Outcome
	err     error
}

func newLockHolder(w Writer, l *lock) *lockHolder {
	return &lockHolder{Writer: w, lock: l, running: map[Request]*worker{}, ended: make(chan *worker)}
}

// runUntilIdle runs the caller's task, if any, and the syncs that marks ask for, until nothing is running and no mark
// is waiting. It returns the error of the caller's task.
func (h *lockHolder) runUntilIdle(ctx context.Context, callersTask *Task) (callersErr error) {
	h.journal, h.stateDirErr = h.lock.Begin()
	if callersTask != nil {
		h.startWorker(ctx, &worker{Task: *callersTask, isCallersTask: true, markNames: map[string]bool{}})
	}
	poll := time.NewTicker(markFilePollInterval)
	defer poll.Stop()
	for includeAbandoned := true; ; includeAbandoned = false {
		h.claimMarks(ctx, includeAbandoned)
		if len(h.running) == 0 {
			return callersErr
		}
		select {
		case <-poll.C:
		case w := <-h.ended:
			h.finishWorker(ctx, w)
			if w.isCallersTask {
				callersErr = w.err
			}
		}
	}
}

// claimMarks starts a worker for each waiting mark. If a worker is already running the same request, it tells that
// worker to read its source again instead.
func (h *lockHolder) claimMarks(ctx context.Context, includeAbandoned bool) {
	if ctx.Err() != nil || h.stateDirErr != nil {
		return
	}
	var claims []statedir.Claim[Request]
	claims, h.stateDirErr = h.lock.Claim(includeAbandoned)
	for _, claim := range claims {
		w := h.running[claim.Mark]
		if w == nil {
			h.startWorker(ctx, &worker{Task: h.syncTask(claim.Mark), markNames: map[string]bool{claim.Name: true}})
			continue
		}
		w.markNames[claim.Name] = true
		select {
		case w.nudged <- struct{}{}:
		default: // The worker already has a nudge waiting.
		}
	}
}

// startWorker records the attempt in the journal, and runs the worker's task on a new goroutine.
func (h *lockHolder) startWorker(ctx context.Context, w *worker) {
	w.nudged, w.journalKey = make(chan struct{}, 1), h.guessJournalKey(w.Request)
	h.running[w.Request] = w
	entry := h.journal[w.journalKey]
	entry.Running = &statedir.Attempt{PID: os.Getpid(), Started: register.Stamp(time.Now())}
	h.journal[w.journalKey] = entry
	_ = stateDir().Save(h.journal) // If the journal cannot be saved, recordOutcome reports that later.
	options := Options{Progress: h.Progress, nudged: w.nudged, storeMutex: &h.storeMutex, OnWait: sync.OnceFunc(func() { h.Warn(store.Waiting) })}
	options.Version, options.Workstation = h.Version, entry.Workstation
	if entry.LastSuccess != "" {
		options.lastWrittenSource = w.journalKey
	}
	go func() {
		if w.Request.IsInventory() {
			h.inventoryMutex.Lock() // Only one run at a time lists the worktrees.
			defer h.inventoryMutex.Unlock()
		}
		w.outcome, w.err = w.Run(ctx, options)
		h.ended <- w
	}()
}

// guessJournalKey guesses the name that a request's source has in the journal of sync attempts. The real name comes
// only later, from the toolkit or the store. For an inventory, the guess is the inventory that was attempted last.
func (h *lockHolder) guessJournalKey(req Request) string {
	if !req.IsInventory() {
		return workspace.StoredName(req.Source, h.journal.Sources())
	}
	latest := req.Source
	for known := range h.journal {
		if strings.HasPrefix(known, record.InventorySource) && h.journal[known].LastAttempt >= h.journal[latest].LastAttempt {
			latest = known
		}
	}
	return latest
}

// finishWorker records and reports the result of a worker that has ended. It then removes the worker's marks, or runs
// the request again if it was repeated after the worker last read its source.
func (h *lockHolder) finishWorker(ctx context.Context, w *worker) {
	delete(h.running, w.Request)
	if w.err != nil && ctx.Err() != nil {
		w.err = context.Cause(ctx) // The interruption is the real cause of the failure.
	}
	h.recordOutcome(w)
	switch {
	case w.err == nil:
		w.Report(w.outcome)
	case !w.isCallersTask && ctx.Err() == nil:
		h.Warn(fmt.Sprintf("the sync of %s that was left for this one failed: %v", w.Request.Source, w.err))
	}
	switch {
	case ctx.Err() != nil: // The worker's marks stay for the next holder.
	case len(w.nudged) > 0:
		h.startWorker(ctx, &worker{Task: h.syncTask(w.Request), markNames: w.markNames})
	default:
		for name := range w.markNames {
			h.stateDirErr = cmp.Or(h.stateDirErr, h.lock.RemoveServedMark(name))
		}
	}
}

// recordOutcome writes a worker's success or failure to the journal.
func (h *lockHolder) recordOutcome(w *worker) {
	guessedEntry := h.journal[w.journalKey]
	guessedEntry.Running = nil
	h.journal[w.journalKey] = guessedEntry
	source := w.outcome.Source
	// If a run failed before it could name its source, the failure is recorded under the source that was guessed.
	if source == ThisInventory || source == w.Request.Source && !w.Request.IsInventory() && w.err != nil {
		source = w.journalKey
	}
	if guessedEntry.LastAttempt == "" || source != w.journalKey && (w.journalKey == ThisInventory || workspace.SameRegister(source, w.journalKey)) {
		delete(h.journal, w.journalKey)
	}
	entry, now := h.journal[source], register.Stamp(time.Now())
	switch {
	case w.err != nil:
		entry.LastAttempt, entry.LastError = now, w.err.Error()
		if diverged, ok := errors.AsType[divergenceError](w.err); ok {
			entry.DivergedFrom = diverged.indexedCommit
		}
	case w.outcome.Uncompared:
		entry.LastAttempt, entry.LastError = now, ""
		if entry.LastSuccess != "" {
			entry.Outcome = "before an attempt whose clone lacked the indexed commit"
		}
	case w.outcome.Declined != "":
		entry = statedir.Entry{LastAttempt: now, LastSuccess: now, Outcome: "behind the index", Warning: entry.Warning, Commit: entry.Commit, Checkout: entry.Checkout}
	default:
		entry = statedir.Entry{LastAttempt: now, LastSuccess: now, Outcome: "current", Warning: w.outcome.OwnerTrouble, Commit: w.outcome.Commit, Checkout: w.Request.Workspace.Root}
	}
	if w.err == nil {
		entry.AmongOthers = w.outcome.AmongOthers
	}
	entry.Workstation = cmp.Or(w.outcome.Workstation, guessedEntry.Workstation)
	h.journal[source] = entry
	if err := stateDir().Save(h.journal); err != nil {
		h.Warn(err.Error())
	}
}
