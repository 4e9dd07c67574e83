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

// lockWait is the state that a migration keeps between its tries at locking a busy store.
type lockWait struct {
	Watcher
	limit   time.Duration
	started time.Time
	// missedLocks names the relations that could not be locked, the latest first.
	missedLocks []string
	// lastBlockers holds the transactions that blocked the last try. reportedBlockers holds the transactions that have
	// been passed to Watcher.Blocked.
	lastBlockers, reportedBlockers map[string]bool
}

func newLockWait(watcher Watcher) *lockWait {
	return &lockWait{Watcher: watcher, limit: deadline.Or(time.Minute), started: time.Now(), reportedBlockers: map[string]bool{}}
}

// withMissedLocksFirst reorders relations so that those which could not be locked earlier come first. The migration
// then waits for a busy relation while it holds no other, so that only that relation's readers wait with it.
func (w *lockWait) withMissedLocksFirst(relations []string) []string {
	missed := lists.Where(w.missedLocks, func(relation string) bool { return slices.Contains(relations, relation) })
	return lists.WithoutRepeats(append(missed, relations...))
}

// pauseOrGiveUp runs after a try that missed a lock. It reports new blockers and pauses, so that the readers which have
// queued can go on. It fails once the time limit has passed.
func (w *lockWait) pauseOrGiveUp(ctx context.Context, conn driver.Migrator, busy *driver.LockTimeoutError) error {
	w.missedLocks = slices.Insert(w.missedLocks, 0, busy.Relation)
	blockers, err := conn.Blockers(ctx, busy)
	if err != nil {
		return err
	}
	// Count only the sessions that also blocked the last try. A new session may only have been waiting for us.
	persistent := lists.Where(blockers, func(b driver.Blocker) bool { return w.lastBlockers[b.Transaction] })
	w.lastBlockers = lists.Set(lists.Map(blockers, func(b driver.Blocker) string { return b.Transaction }))
	if time.Since(w.started) >= w.limit {
		if len(persistent) > 0 {
			blockers = persistent
		}
		return fault.Unreachable.Errorf("the store stayed locked for %s, so nothing was changed. In the way: %s. Let that end, or end it with pg_terminate_backend, and run this again",
			w.limit, cmp.Or(describeBlockers(blockers), "sessions that come and go"))
	}
	if unreported := lists.Where(persistent, func(b driver.Blocker) bool { return !w.reportedBlockers[b.Transaction] }); len(unreported) > 0 && w.Blocked != nil {
		maps.Copy(w.reportedBlockers, lists.Set(lists.Map(unreported, func(b driver.Blocker) string { return b.Transaction })))
		w.Blocked(describeBlockers(unreported))
	}
	// The pause is random, so that the tries do not keep in step with a reader that polls at a fixed interval.
	const leastPause = 200 * time.Millisecond
	select {
	case <-time.After(leastPause + rand.N(leastPause)):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func describeBlockers(blockers []driver.Blocker) string {
	return strings.Join(lists.Map(blockers, func(b driver.Blocker) string { return b.Who }), ", ")
}
