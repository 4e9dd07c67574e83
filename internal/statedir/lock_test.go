package statedir

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
)

func newLock(t *testing.T, dir Dir) *Lock[int] {
	t.Helper()
	lock, err := NewLock[int](dir)
	if err != nil {
		t.Fatal(err)
	}
	return lock
}

// simulateSync uses the lock as a sync does. If it gets the lock, it calls serve for its own mark and then for each
// mark that other syncs have left.
func simulateSync(ctx context.Context, t *testing.T, lock *Lock[int], mark int, serve func(int)) {
	t.Helper()
	taken, err := lock.TryOrMark(mark)
	if taken {
		serve(mark)
	}
	for taken && err == nil {
		claims, claimErr := lock.Claim(true)
		for _, claim := range claims {
			serve(claim.Mark)
			if ctx.Err() == nil {
				claimErr = errors.Join(claimErr, lock.RemoveServedMark(claim.Name))
			}
		}
		marksLeft, releaseErr := lock.Release()
		taken, err = false, errors.Join(claimErr, releaseErr)
		if marksLeft && err == nil && ctx.Err() == nil {
			taken, err = lock.Try()
		}
	}
	if err != nil {
		t.Error(err)
	}
}

// From the second mark on, each is made after the lock's holder has listed the waiting marks. The holder can find it
// only because Release looks for marks once more.
func TestMarkMadeAsTheHolderLetsGo(t *testing.T) {
	dir := Dir(t.TempDir())
	var served []int
	simulateSync(t.Context(), t, newLock(t, dir), 0, func(mark int) {
		if served = append(served, mark); mark < 3 {
			simulateSync(t.Context(), t, newLock(t, dir), mark+1, func(int) { t.Error("the lock was taken twice") })
		}
	})
	if !slices.Equal(served, []int{0, 1, 2, 3}) {
		t.Errorf("served %v", served)
	}
}

func TestRacingNudgesAreAllServed(t *testing.T) {
	dir := Dir(t.TempDir())
	for round := range 300 {
		var served sync.Map
		var nudges sync.WaitGroup
		for mark := range 3 {
			lock := newLock(t, dir)
			nudges.Go(func() { simulateSync(t.Context(), t, lock, mark, func(mark int) { served.Store(mark, true) }) })
		}
		nudges.Wait()
		for mark := range 3 {
			if _, ok := served.Load(mark); !ok {
				t.Fatalf("round %d lost mark %d", round, mark)
			}
		}
	}
}

func TestInterruptedHolderLeavesItsMarkToTheNext(t *testing.T) {
	dir := Dir(t.TempDir())
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	simulateSync(ctx, t, newLock(t, dir), 0, func(mark int) {
		if mark == 0 {
			simulateSync(ctx, t, newLock(t, dir), 1, nil)
		} else {
			interrupt()
		}
	})
	var served []int
	simulateSync(t.Context(), t, newLock(t, dir), 2, func(mark int) { served = append(served, mark) })
	if !slices.Equal(served, []int{2, 1}) {
		t.Errorf("served %v", served)
	}
}
