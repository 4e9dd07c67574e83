package sync

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"lanes-index/internal/record"
	"lanes-index/internal/register"
	"lanes-index/internal/statedir"
	"lanes-index/internal/store"
)

// markPoll is how often a holder that is waiting on the helper looks for new marks.
const markPoll = 50 * time.Millisecond

// shift is one holding of the lock. Each request runs on a goroutine of its own, so that one which
// waits for the helper holds up no other, and a nudge for a request that is running joins that run.
type shift struct {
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

func newShift(w Writer, l *lock) *shift {
	return &shift{Writer: w, lock: l, running: map[Request]*worker{}, ended: make(chan *worker)}
}

// work returns once nothing is running and no mark is waiting, with the error of the caller's own task.
func (s *shift) work(ctx context.Context, own *Task) (ownErr error) {
	s.journal, s.broken = s.lock.Begin()
	if own != nil {
		s.start(ctx, &worker{Task: *own, own: true, marks: map[string]bool{}})
	}
	poll := time.NewTicker(markPoll)
	defer poll.Stop()
	for leftovers := true; ; leftovers = false {
		s.takeUpMarks(ctx, leftovers)
		if len(s.running) == 0 {
			return ownErr
		}
		select {
		case <-poll.C:
		case w := <-s.ended:
			s.finish(ctx, w)
			if w.own {
				ownErr = w.err
			}
		}
	}
}

func (s *shift) takeUpMarks(ctx context.Context, leftovers bool) {
	if ctx.Err() != nil || s.broken != nil {
		return
	}
	var claims []statedir.Claim[Request]
	claims, s.broken = s.lock.Claim(leftovers)
	for _, claim := range claims {
		w := s.running[claim.Mark]
		if w == nil {
			s.start(ctx, &worker{Task: s.syncTask(claim.Mark), marks: map[string]bool{claim.Name: true}})
			continue
		}
		w.marks[claim.Name] = true
		select {
		case w.nudged <- struct{}{}:
		default: // it has one waiting already
		}
	}
}

func (s *shift) start(ctx context.Context, w *worker) {
	w.nudged, w.entry = make(chan struct{}, 1), s.entryFor(w.Request)
	s.running[w.Request] = w
	entry := s.journal[w.entry]
	entry.Running = &statedir.Attempt{PID: os.Getpid(), Started: register.Stamp(time.Now())}
	s.journal[w.entry] = entry
	_ = stateDir().Save(s.journal) // saving the outcome reports a failure
	options := Options{Progress: s.Progress, nudged: w.nudged, storeTurn: &s.storeTurn, OnWait: sync.OnceFunc(func() { s.Warn(store.Waiting) })}
	go func() {
		if w.Request.IsInventory() {
			s.inventoryTurn.Lock() // one listing at a time
			defer s.inventoryTurn.Unlock()
		}
		w.outcome, w.err = w.Run(ctx, options)
		s.ended <- w
	}()
}

// entryFor guesses a request's source from the journal, where that has yet to be named by the helper or the store.
func (s *shift) entryFor(req Request) string {
	if req.Source != ThisInventory {
		return cmp.Or(req.Workspace.SourceIn(func(source string) bool { return s.journal[source].LastSuccess != "" }), req.Source)
	}
	entry := req.Source
	for known := range s.journal {
		if strings.HasPrefix(known, record.InventorySource) && s.journal[known].LastAttempt >= s.journal[entry].LastAttempt {
			entry = known
		}
	}
	return entry
}

func (s *shift) finish(ctx context.Context, w *worker) {
	delete(s.running, w.Request)
	if w.err != nil && ctx.Err() != nil {
		w.err = context.Cause(ctx) // whatever failed, failed because of this
	}
	s.record(w)
	switch {
	case w.err == nil:
		w.Report(w.outcome)
	case !w.own && ctx.Err() == nil:
		s.Warn(fmt.Sprintf("the sync of %s that was left for this one failed: %v", w.Request.Source, w.err))
	}
	switch {
	case ctx.Err() != nil: // its marks stay, for the next holder
	case len(w.nudged) > 0:
		s.start(ctx, &worker{Task: s.syncTask(w.Request), marks: w.marks})
	default:
		for name := range w.marks {
			s.broken = cmp.Or(s.broken, s.lock.Served(name))
		}
	}
}

func (s *shift) record(w *worker) {
	begun := s.journal[w.entry]
	begun.Running = nil
	s.journal[w.entry] = begun
	source := w.outcome.Source
	if source == ThisInventory { // a failure to name the workstation belongs to the inventory that it last had
		source = w.entry
	}
	if begun.LastAttempt == "" || w.entry == ThisInventory && source != ThisInventory {
		delete(s.journal, w.entry)
	}
	entry, now := s.journal[source], register.Stamp(time.Now())
	switch {
	case w.err != nil:
		entry.LastAttempt, entry.LastError = now, w.err.Error()
	case w.outcome.Declined != "":
		entry = statedir.Entry{LastAttempt: now, LastSuccess: now, Outcome: "behind the index", Warning: entry.Warning}
	default:
		entry = statedir.Entry{LastAttempt: now, LastSuccess: now, Outcome: "current", Warning: w.outcome.OwnerTrouble}
	}
	s.journal[source] = entry
	if err := stateDir().Save(s.journal); err != nil {
		s.Warn(err.Error())
	}
}
