package open

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/follow"
	"lanes-index/internal/git"
	"lanes-index/internal/lists"
	"lanes-index/internal/reads"
	"lanes-index/internal/record"
	"lanes-index/internal/workspace"
)

// Watch asks for the incidents again and again, and reports how they change.
type Watch struct {
	reads.Incidents
	Worktrees bool
	// HasLeft, if it is set, reports whether a register that the index no longer has is gone for good. The watch then
	// reports that register's incidents as ended.
	HasLeft func(source string) bool
}

// WatchUpdate holds the changes that one read of a Watch found.
type WatchUpdate struct {
	Changes []follow.Change
	// Origin says where the last successful read got its answer.
	Origin Origin
	Notes  []reads.Note
	// First marks the first read that succeeded, whose Changes list every open incident. Open counts the open
	// incidents.
	First bool
	Open  int
}

// A follow.Change names in its Source field the register that cannot be read. These names go in that field instead when
// the index or the worktrees cannot be read.
const (
	indexSourceName     = "index"
	worktreesSourceName = "worktrees"
)

const (
	// watchPollInterval is how often a watcher checks whether anything has been written.
	watchPollInterval = time.Second
	// A failed read is tried again as soon as anything changes. If nothing seems to change, the wait between tries
	// doubles from shortestRetry up to longestRetry.
	shortestRetry, longestRetry = 2 * time.Second, 2 * time.Minute
	// worktreesPollInterval is how often this workstation's worktrees are read again, since nothing announces their
	// changes.
	worktreesPollInterval = time.Minute
)

// Run calls emit at the start, and again each time something has been written or the passing of time may have changed
// an incident, until ctx ends. It retries a failed read. The exception is a mistake in the question or the workspace at
// the start, which it returns as an error.
func (w Watch) Run(ctx context.Context, s Session, emit func(WatchUpdate) error) error {
	if s.At != "" {
		return errFollowingThePast
	}
	resolved, err := s.resolve(ctx)
	if err != nil {
		return err
	}
	if !resolved.Index && resolved.index.Checkout == nil {
		return resolved.errNoCheckout
	}
	watcher := watcher{Watch: w, session: resolved}
	defer watcher.detector.close()
	if err := watcher.checkSource(ctx); err != nil {
		return err
	}
	for ticks := time.Tick(watchPollInterval); ; {
		if current := watcher.detector.takeFingerprint(ctx, resolved); current != watcher.lastFingerprint || time.Now().After(watcher.nextReadAt) {
			watcher.lastFingerprint = current
			outcome, err := watcher.readChanges(ctx)
			if ctx.Err() != nil {
				return nil // A signal is the normal way to stop following.
			}
			if err == nil {
				err = emit(outcome)
			}
			if err != nil {
				return err
			}
		}
		select {
		case <-ticks:
		case <-ctx.Done():
			return nil
		}
	}
}

// watcher holds the state of a running Watch.
type watcher struct {
	Watch
	session  *resolvedSession
	detector changeDetector
	tracker  follow.Tracker
	// lastFingerprint was taken just before the last read. nextReadAt is when to read again even if the fingerprint
	// stays the same.
	lastFingerprint fingerprint
	nextReadAt      time.Time
	retryDelay      time.Duration
	// lastOrigin says where the last successful read got its answer.
	lastOrigin Origin
	// knownRegisters holds the sources of the registers that the index has had and that have not left for good.
	knownRegisters []string
}

// checkSource returns an error if --source names a register with no checkout here, and the index has other registers
// but not that one.
func (w *watcher) checkSource(ctx context.Context) error {
	index := w.session.index
	if index.Source == "" || index.Checkout != nil {
		return nil
	}
	contents, _ := w.detector.storeContents(ctx, w.session) // The first read reports any failure of the store.
	registers := lists.Where(contents.Names(), func(source string) bool { return strings.HasPrefix(source, record.RegisterSource) })
	if len(registers) == 0 || len(workspace.SourcesNamedBy(index.Source, registers)) > 0 {
		return nil
	}
	return fault.NotFound.Errorf("the index has no %s; it has %s", index.Source, reads.JoinFirstFew(registers, 10))
}

type sightingResult = askResult[reads.Answer[follow.Sighting]]

// readChanges reads the incidents once, returns how they have changed, and schedules the next read.
func (w *watcher) readChanges(ctx context.Context) (WatchUpdate, error) {
	// The git process is ended before each read, or it would hold on to every pack file that it has seen.
	w.detector.closeGit()
	// Round(0) drops the monotonic clock's reading, which stands still while a laptop sleeps and so would delay the
	// next read.
	started, unread := time.Now().Round(0), map[string]string{}
	w.nextReadAt = started.AddDate(1, 0, 0)
	readAgainBy := func(t time.Time) {
		if !t.IsZero() && t.Before(w.nextReadAt) {
			w.nextReadAt = t
		}
	}
	if w.Worktrees {
		var treesOrigin Origin
		if w.Trees, treesOrigin = w.session.AllWorktrees(ctx); w.Trees.Err != nil {
			unread[worktreesSourceName] = w.Trees.Err.Error()
		}
		if treesOrigin.Engine == "" {
			readAgainBy(started.Add(worktreesPollInterval))
		}
	}
	r := w.readSighting(ctx)
	if reads.IsQuestionError(r.err) && !w.tracker.Started {
		return WatchUpdate{}, r.err
	}
	w.recordUnread(r, unread)
	if r.err != nil || r.origin.Fallback != nil {
		w.retryDelay = min(max(2*w.retryDelay, shortestRetry), longestRetry)
		readAgainBy(started.Add(w.retryDelay))
	} else {
		w.retryDelay = 0
	}
	var sighting *follow.Sighting
	if r.err == nil {
		sighting, w.lastOrigin = &r.value.Items[0], r.origin
		readAgainBy(sighting.HoldsUntil)
		w.recordDepartedRegisters(sighting, r.origin)
	}
	first := sighting != nil && !w.tracker.Started
	changes := w.tracker.Next(sighting, unread, time.Now())
	return WatchUpdate{Changes: changes, Origin: w.lastOrigin, Notes: r.value.Notes, First: first, Open: w.tracker.Open()}, nil
}

// recordDepartedRegisters adds the registers that have left for good to sighting.Departed. A register that is absent
// but may come back stays in knownRegisters.
func (w *watcher) recordDepartedRegisters(sighting *follow.Sighting, origin Origin) {
	if w.HasLeft == nil {
		return
	}
	stillKnown := slices.Concat(sighting.Registers, lists.Map(origin.LeftOut, func(left reads.LeftOut) string { return left.Source }))
	for _, source := range lists.Where(w.knownRegisters, func(source string) bool { return !slices.Contains(stillKnown, source) }) {
		if w.HasLeft(source) {
			sighting.Departed = append(sighting.Departed, source)
		} else {
			stillKnown = append(stillKnown, source)
		}
	}
	w.knownRegisters = stillKnown
}

// readSighting reads the current incidents. When the read switches between the index and the sources, it never accepts
// an older commit than before, since that would make open incidents look resolved.
func (w *watcher) readSighting(ctx context.Context) sightingResult {
	askIncidents := func(ctx context.Context, v *reads.View) (reads.Answer[follow.Sighting], error) {
		return reads.AskWithNotes(ctx, v, w.AskForFollower)
	}
	r := askResolved(ctx, w.session, askIncidents)
	switch {
	case r.err != nil || !w.tracker.Started || (r.origin.Engine == "") == (w.lastOrigin.Engine == ""):
	case r.origin.Engine != "" && record.Value(r.origin.Lag) > 0:
		return askSources(ctx, w.session, askIncidents)
	case r.origin.Engine == "" && r.origin.Commit != w.lastOrigin.Commit:
		if ancestry, err := w.session.index.Checkout.Repo().AncestryOf(ctx, r.origin.Commit, w.lastOrigin.Commit); ancestry != git.Descends {
			r.err = cmp.Or(err, fault.Unread.Errorf("the checkout lacks register@%s, which the index had; run `git fetch` in it", record.ShortSHA(w.lastOrigin.Commit)))
		}
	}
	return r
}

// recordUnread adds to unread each register, or the index, that the read could not use, with the reason.
func (w *watcher) recordUnread(r sightingResult, unread map[string]string) {
	for _, left := range r.origin.LeftOut {
		unread[left.Source] = left.Cause
		if left.OutOfTouch {
			unread[left.Source] = "it is out of touch, since " + left.Cause
		}
	}
	if r.origin.Fallback != nil {
		unread[indexSourceName] = fault.WithKindPrefix(r.origin.Fallback).Error()
	}
	switch index := w.session.index; {
	case r.err == nil:
	case index.All:
		unread[indexSourceName] = r.err.Error()
	case index.Checkout != nil && w.session.Index:
		unread[w.session.storedNameAndSharing().source] = r.err.Error()
	case index.Checkout != nil:
		unread[index.Checkout.Source] = r.err.Error()
	case r.origin.Fallback == nil:
		unread[cmp.Or(index.Source, indexSourceName)] = r.err.Error()
	}
}
