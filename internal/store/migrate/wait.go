package migrate

import (
	"cmp"
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"lanes-index/internal/deadline"
	"lanes-index/internal/fault"
	"lanes-index/internal/lists"
	"lanes-index/internal/store/driver"
)

// wait is what a migration has learnt from the locks that it missed.
type wait struct {
	Watcher
	limit  time.Duration
	since  time.Time
	missed []string // the latest first
	// seen has the transactions that were in the way at the last try, and told those that the watcher has heard of.
	seen, told map[string]bool
}

func newWait(watcher Watcher) *wait {
	return &wait{Watcher: watcher, limit: deadline.Or(time.Minute), since: time.Now(), told: map[string]bool{}}
}

// missedFirst has a migration wait for a busy relation while it holds no other, so that only that relation's readers wait with it.
func (w *wait) missedFirst(relations []string) []string {
	missed := lists.Where(w.missed, func(relation string) bool { return slices.Contains(relations, relation) })
	return lists.WithoutRepeats(append(missed, relations...))
}

// after lets the readers that have queued go on. It fails once it is time to give up.
func (w *wait) after(ctx context.Context, conn driver.Migrator, busy *driver.Busy) error {
	w.missed = slices.Insert(w.missed, 0, busy.Relation)
	blockers, err := conn.Blockers(ctx, busy)
	if err != nil {
		return err
	}
	// One that was not there the last time may only have been waiting for us.
	staying := lists.Where(blockers, func(b driver.Blocker) bool { return w.seen[b.Transaction] })
	w.seen = lists.Set(lists.Map(blockers, func(b driver.Blocker) string { return b.Transaction }))
	if time.Since(w.since) >= w.limit {
		if len(staying) > 0 {
			blockers = staying
		}
		return fault.Unreachable.Errorf("the store stayed locked for %s, so nothing was changed. In the way: %s. Let that end, or end it with pg_terminate_backend, and run this again",
			w.limit, cmp.Or(who(blockers), "sessions that come and go"))
	}
	if fresh := lists.Where(staying, func(b driver.Blocker) bool { return !w.told[b.Transaction] }); len(fresh) > 0 && w.Blocked != nil {
		maps.Copy(w.told, lists.Set(lists.Map(fresh, func(b driver.Blocker) string { return b.Transaction })))
		w.Blocked(who(fresh))
	}
	// It varies, so as not to keep in step with a reader that has a rhythm of its own.
	const leastPause = 200 * time.Millisecond
	select {
	case <-time.After(leastPause + rand.N(leastPause)):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func who(blockers []driver.Blocker) string {
	return strings.Join(lists.Map(blockers, func(b driver.Blocker) string { return b.Who }), ", ")
}
