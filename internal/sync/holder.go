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

// markPoll is how often a holder that is waiting on the toolkit looks for new marks.
const markPoll = 50 * time.Millisecond

// lockHolder does the work of this process while it has the workstation's lock. Each request runs on a goroutine of its own, so that one which
// waits for the toolkit holds up no other, and a nudge for a request that is running joins that run.
type lockHolder struct {
	Writer
	lock    *lock
	journal statedir.Journal
	running map[Request]*worker
	ended   chan *worker
	// broken is a failure of the state folder, after which no more marks are taken up.
	broken error

	storeTurn, inventoryTurn sync.Mutex
}

type worker struct {
	Task
	own    bool
	nudged chan struct{}
	marks  map[string]bool // by name
	// entry is the journal's key for the attempt, until the run has named its source.
	entry string

	outcome Outcome
	err     error
}

func newLockHolder(w Writer, l *lock) *lockHolder {
	return &lockHolder{Writer: w, lock: l, running: map[Request]*worker{}, ended: make(chan *worker)}
}

// work returns once nothing is running and no mark is waiting, with the error of the caller's own task.
func (h *lockHolder) work(ctx context.Context, own *Task) (ownErr error) {
	h.journal, h.broken = h.lock.Begin()
	if own != nil {
		h.start(ctx, &worker{Task: *own, own: true, marks: map[string]bool{}})
	}
	poll := time.NewTicker(markPoll)
	defer poll.Stop()
	for leftovers := true; ; leftovers = false {
		h.takeUpMarks(ctx, leftovers)
		if len(h.running) == 0 {
			return ownErr
		}
		select {
		case <-poll.C:
		case w := <-h.ended:
			h.finish(ctx, w)
			if w.own {
				ownErr = w.err
			}
		}
	}
}

func (h *lockHolder) takeUpMarks(ctx context.Context, leftovers bool) {
	if ctx.Err() != nil || h.broken != nil {
		return
	}
	var claims []statedir.Claim[Request]
	claims, h.broken = h.lock.Claim(leftovers)
	for _, claim := range claims {
		w := h.running[claim.Mark]
		if w == nil {
			h.start(ctx, &worker{Task: h.syncTask(claim.Mark), marks: map[string]bool{claim.Name: true}})
			continue
		}
		w.marks[claim.Name] = true
		select {
		case w.nudged <- struct{}{}:
		default: // it has one waiting already
		}
	}
}

func (h *lockHolder) start(ctx context.Context, w *worker) {
	w.nudged, w.entry = make(chan struct{}, 1), h.entryFor(w.Request)
	h.running[w.Request] = w
	entry := h.journal[w.entry]
	entry.Running = &statedir.Attempt{PID: os.Getpid(), Started: register.Stamp(time.Now())}
	h.journal[w.entry] = entry
	_ = stateDir().Save(h.journal) // saving the outcome reports a failure
	options := Options{Progress: h.Progress, nudged: w.nudged, storeTurn: &h.storeTurn, OnWait: sync.OnceFunc(func() { h.Warn(store.Waiting) })}
	options.Version, options.Workstation = h.Version, entry.Workstation
	if entry.LastSuccess != "" {
		options.lastWritten = w.entry
	}
	go func() {
		if w.Request.IsInventory() {
			h.inventoryTurn.Lock() // one listing at a time
			defer h.inventoryTurn.Unlock()
		}
		w.outcome, w.err = w.Run(ctx, options)
		h.ended <- w
	}()
}

// entryFor guesses a request's source from the journal, since that has yet to be named by the toolkit and the store.
func (h *lockHolder) entryFor(req Request) string {
	if !req.IsInventory() {
		return workspace.StoredName(req.Source, h.journal.Sources())
	}
	entry := req.Source
	for known := range h.journal {
		if strings.HasPrefix(known, record.InventorySource) && h.journal[known].LastAttempt >= h.journal[entry].LastAttempt {
			entry = known
		}
	}
	return entry
}

func (h *lockHolder) finish(ctx context.Context, w *worker) {
	delete(h.running, w.Request)
	if w.err != nil && ctx.Err() != nil {
		w.err = context.Cause(ctx) // whatever failed, failed because of this
	}
	h.record(w)
	switch {
	case w.err == nil:
		w.Report(w.outcome)
	case !w.own && ctx.Err() == nil:
		h.Warn(fmt.Sprintf("the sync of %s that was left for this one failed: %v", w.Request.Source, w.err))
	}
	switch {
	case ctx.Err() != nil: // its marks stay, for the next holder
	case len(w.nudged) > 0:
		h.start(ctx, &worker{Task: h.syncTask(w.Request), marks: w.marks})
	default:
		for name := range w.marks {
			h.broken = cmp.Or(h.broken, h.lock.Served(name))
		}
	}
}

func (h *lockHolder) record(w *worker) {
	begun := h.journal[w.entry]
	begun.Running = nil
	h.journal[w.entry] = begun
	source := w.outcome.Source
	// A run that failed before its source was named belongs to the source that such a run last had.
	if source == ThisInventory || source == w.Request.Source && !w.Request.IsInventory() && w.err != nil {
		source = w.entry
	}
	if begun.LastAttempt == "" || source != w.entry && (w.entry == ThisInventory || workspace.SameRegister(source, w.entry)) {
		delete(h.journal, w.entry)
	}
	entry, now := h.journal[source], register.Stamp(time.Now())
	switch {
	case w.err != nil:
		entry.LastAttempt, entry.LastError = now, w.err.Error()
		if diverged, is := errors.AsType[divergence](w.err); is {
			entry.DivergedFrom = diverged.indexed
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
	entry.Workstation = cmp.Or(w.outcome.Workstation, begun.Workstation)
	h.journal[source] = entry
	if err := stateDir().Save(h.journal); err != nil {
		h.Warn(err.Error())
	}
}
