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

// Watch follows the incidents.
type Watch struct {
	reads.Incidents
	Worktrees bool
	// HasLeft, if it is set, says whether a register that the index no longer has is gone for good. Its incidents then end.
	HasLeft func(source string) bool
}

// ReadResult is what came of one read.
type ReadResult struct {
	Changes []follow.Change
	// Origin is that of the last read that gave an answer.
	Origin Origin
	Notes  []reads.Note
	// First marks the first that could be read. Its changes have all of the Open incidents.
	First bool
	Open  int
}

// What a change calls a source that is no register.
const (
	theIndex     = "index"
	theWorktrees = "worktrees"
)

const (
	watchPoll = time.Second
	// A read that failed is tried again as soon as anything changes. If nothing seems to, the wait doubles from the first of these to the second.
	shortestRetry, longestRetry = 2 * time.Second, 2 * time.Minute
	// treesPoll is for a workstation's own worktrees, whose changes nothing announces.
	treesPoll = time.Minute
)

// Run emits a look at the start, and one each time that something has been written or the clock may have changed an incident, until ctx ends.
// Only a mistake in the question or the workspace ends it with an error, and only at the start.
func (w Watch) Run(ctx context.Context, s Session, emit func(ReadResult) error) error {
	if s.At != "" {
		return errFollowingThePast
	}
	p, err := s.resolve(ctx)
	if err != nil {
		return err
	}
	if !p.Index && p.index.Checkout == nil {
		return p.noCheckout
	}
	watcher := watcher{Watch: w, place: p}
	defer watcher.pulse.close()
	if err := watcher.checkSource(ctx); err != nil {
		return err
	}
	for ticks := time.Tick(watchPoll); ; {
		if now := watcher.pulse.take(ctx, p); now != watcher.beat || time.Now().After(watcher.due) {
			watcher.beat = now
			look, err := watcher.look(ctx)
			if ctx.Err() != nil {
				return nil // a signal is how following ends
			}
			if err == nil {
				err = emit(look)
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

type watcher struct {
	Watch
	place   *place
	pulse   pulse
	tracker follow.Tracker
	// beat was taken just before the last read, and due is when to read again though it stays the same.
	beat  beat
	due   time.Time
	retry time.Duration
	// seen is where the last sighting came from.
	seen Origin
	// present has the registers that the index had then.
	present []string
}

// checkSource fails for a register that only the index could have, if that has others and not this one.
func (w *watcher) checkSource(ctx context.Context) error {
	index := w.place.index
	if index.Source == "" || index.Checkout != nil {
		return nil
	}
	contents, _ := w.pulse.contents(ctx, w.place) // the first look reports a failure
	registers := lists.Where(contents.Names(), func(source string) bool { return strings.HasPrefix(source, record.RegisterSource) })
	if len(registers) == 0 || len(workspace.NamedBy(index.Source, registers)) > 0 {
		return nil
	}
	return fault.NotFound.Errorf("the index has no %s; it has %s", index.Source, reads.FirstFew(registers, 10))
}

type sightingResult = result[reads.Answer[follow.Sighting]]

func (w *watcher) look(ctx context.Context) (ReadResult, error) {
	w.pulse.endGit() // or it would keep every pack that it has seen
	// Round drops the monotonic reading, which stands still while a laptop sleeps.
	started, unread := time.Now().Round(0), map[string]string{}
	w.due = started.AddDate(1, 0, 0)
	soon := func(t time.Time) {
		if !t.IsZero() && t.Before(w.due) {
			w.due = t
		}
	}
	if w.Worktrees {
		var from Origin
		if w.Trees, from = w.place.Trees(ctx); w.Trees.Err != nil {
			unread[theWorktrees] = w.Trees.Err.Error()
		}
		if from.Engine == "" {
			soon(started.Add(treesPoll))
		}
	}
	r := w.read(ctx)
	if reads.IsAnswer(r.err) && !w.tracker.Started {
		return ReadResult{}, r.err
	}
	w.blame(r, unread)
	if r.err != nil || r.origin.Fallback != nil {
		w.retry = min(max(2*w.retry, shortestRetry), longestRetry)
		soon(started.Add(w.retry))
	} else {
		w.retry = 0
	}
	var sighting *follow.Sighting
	if r.err == nil {
		sighting, w.seen = &r.value.Items[0], r.origin
		soon(sighting.HoldsUntil)
		w.findDeparted(sighting, r.origin)
	}
	first := sighting != nil && !w.tracker.Started
	changes := w.tracker.Next(sighting, unread, time.Now())
	return ReadResult{Changes: changes, Origin: w.seen, Notes: r.value.Notes, First: first, Open: w.tracker.Open()}, nil
}

// findDeparted tells a sighting which registers have left. One that is absent and may come back stays among those that are present.
func (w *watcher) findDeparted(sighting *follow.Sighting, origin Origin) {
	if w.HasLeft == nil {
		return
	}
	now := slices.Concat(sighting.Registers, lists.Map(origin.LeftOut, func(left reads.LeftOut) string { return left.Source }))
	for _, source := range lists.Where(w.present, func(source string) bool { return !slices.Contains(now, source) }) {
		if w.HasLeft(source) {
			sighting.Departed = append(sighting.Departed, source)
		} else {
			now = append(now, source)
		}
	}
	w.present = now
}

// read never goes back in time by turning from the index to the sources or back, which would resolve what is open.
func (w *watcher) read(ctx context.Context) sightingResult {
	sight := func(ctx context.Context, v *reads.View) (reads.Answer[follow.Sighting], error) {
		return reads.AskWithNotes(ctx, v, w.AskForFollower)
	}
	r := askAt(ctx, w.place, sight)
	switch {
	case r.err != nil || !w.tracker.Started || (r.origin.Engine == "") == (w.seen.Engine == ""):
	case r.origin.Engine != "" && record.Value(r.origin.Lag) > 0:
		return askSources(ctx, w.place, sight)
	case r.origin.Engine == "" && r.origin.Commit != w.seen.Commit:
		if ancestry, err := w.place.index.Checkout.Repo().AncestryOf(ctx, r.origin.Commit, w.seen.Commit); ancestry != git.Descends {
			r.err = cmp.Or(err, fault.Unread.Errorf("the checkout lacks register@%s, which the index had; run `git fetch` in it", record.ShortSHA(w.seen.Commit)))
		}
	}
	return r
}

// blame says what could not be read.
func (w *watcher) blame(r sightingResult, unread map[string]string) {
	for _, left := range r.origin.LeftOut {
		unread[left.Source] = left.Cause
		if left.OutOfTouch {
			unread[left.Source] = "it is out of touch, since " + left.Cause
		}
	}
	if r.origin.Fallback != nil {
		unread[theIndex] = fault.WithKindPrefix(r.origin.Fallback).Error()
	}
	switch index := w.place.index; {
	case r.err == nil:
	case index.All:
		unread[theIndex] = r.err.Error()
	case index.Checkout != nil && w.place.Index:
		unread[w.place.standingInStore().source] = r.err.Error()
	case index.Checkout != nil:
		unread[index.Checkout.Source] = r.err.Error()
	case r.origin.Fallback == nil:
		unread[cmp.Or(index.Source, theIndex)] = r.err.Error()
	}
}
