package sync

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"lanes-index/internal/deadline"
	"lanes-index/internal/helper"
	"lanes-index/internal/workspace"
)

const (
	parallelCalls = 8
	// grace is how long rows wait for an owner. A helper that answers within it makes no owner flicker through unknown.
	grace = 1500 * time.Millisecond
	// After this many timeouts in a row the toolkit is taken to be hung, and the rest are left for the next sync.
	hopeless = 2 * parallelCalls
)

// question is one call to the toolkit, about a lane as its rows were when it was asked.
type question struct {
	lane, rows string
	asked      time.Time

	done  chan struct{} // closed once owner and err are set
	owner string
	err   error

	// confirmed means that the ref was read after the answer came, so that comparing rows shows whether it holds.
	confirmed bool
	settled   bool // written, or of no more use
	keptOwner bool // it timed out, and the stored owner stayed
}

func (q *question) answered() bool {
	select {
	case <-q.done:
		return true
	default:
		return false
	}
}

// ownerLookups asks the toolkit in the background, across the passes of one run. Only that run's goroutine uses it.
type ownerLookups struct {
	helper    helper.Helper
	questions map[string]*question // the latest for each lane
	// call asks one question, when a slot is free.
	call  func(*question)
	calls sync.WaitGroup
	stop  context.CancelFunc

	keptWithoutHelper int
}

func newOwnerLookups(ctx context.Context, h helper.Helper, ws workspace.Workspace) *ownerLookups {
	ctx, stop := context.WithCancel(ctx)
	slots := make(chan struct{}, parallelCalls)
	var timeouts atomic.Int32
	call := func(q *question) {
		defer close(q.done)
		slots <- struct{}{}
		defer func() { <-slots }()
		if timeouts.Load() >= hopeless {
			q.err = fmt.Errorf("the toolkit timed out %d times in a row, giving %w, so it was not asked about every lane", hopeless, deadline.ErrPassed)
			return
		}
		q.owner, q.err = h.Owner(ctx, ws.Root, ws.Branch, q.lane)
		if errors.Is(q.err, deadline.ErrPassed) {
			timeouts.Add(1)
		} else {
			timeouts.Store(0)
		}
	}
	return &ownerLookups{helper: h, questions: map[string]*question{}, call: call, stop: stop}
}

// close ends the calls that are still running, and leaves no helper behind.
func (l *ownerLookups) close() {
	l.stop()
	l.calls.Wait()
}

func (l *ownerLookups) start(due []*question) {
	// In no fixed order, or lanes that hang would starve the same others in every sync.
	rand.Shuffle(len(due), func(i, j int) { due[i], due[j] = due[j], due[i] })
	for _, q := range due {
		l.calls.Go(func() { l.call(q) })
	}
}

func (l *ownerLookups) where(test func(*question) bool) []*question {
	var found []*question
	for _, q := range l.questions {
		if test(q) {
			found = append(found, q)
		}
	}
	return found
}

func (l *ownerLookups) unanswered() []*question {
	return l.where(func(q *question) bool { return !q.answered() })
}

func (l *ownerLookups) unconfirmed() []*question {
	return l.where(func(q *question) bool { return q.answered() && !q.confirmed })
}

func (l *ownerLookups) outstanding() bool {
	return len(l.where(func(q *question) bool { return !q.settled })) > 0
}

// confirmAnswers is called just before the ref is read.
func (l *ownerLookups) confirmAnswers() { confirm(l.unconfirmed()) }

func confirm(questions []*question) {
	for _, q := range questions {
		q.confirmed = true
	}
}

func settle(questions []*question) {
	for _, q := range questions {
		q.settled = true
	}
}

// forgetFailures has the next pass ask again about the owners that are still unknown, as a new sync would.
func (l *ownerLookups) forgetFailures() {
	maps.DeleteFunc(l.questions, func(_ string, q *question) bool { return q.settled && q.err != nil && !q.keptOwner })
}

// waitBriefly waits until each question is answered or has had its grace. A dry run has no later pass, so it waits for all.
func (l *ownerLookups) waitBriefly(ctx context.Context, forAll bool) error {
	for _, q := range l.unanswered() {
		var graceOver <-chan time.Time
		if !forAll {
			graceOver = time.After(time.Until(q.asked.Add(grace)))
		}
		select {
		case <-q.done:
		case <-graceOver:
		case <-ctx.Done():
		}
	}
	return context.Cause(ctx)
}

// waitForNews returns when another pass is due: all are answered, some have been for a while, or there was a nudge.
func (l *ownerLookups) waitForNews(ctx context.Context, nudged chan struct{}) error {
	const poll, batch = 25 * time.Millisecond, 2 * time.Second
	started := time.Now()
	for ctx.Err() == nil && len(nudged) == 0 && len(l.unanswered()) > 0 {
		if time.Since(started) > batch && len(l.where(func(q *question) bool { return q.answered() && !q.settled })) > 0 {
			break
		}
		time.Sleep(poll)
	}
	return context.Cause(ctx)
}

// trouble explains the first lane that the toolkit did not answer for.
func (l *ownerLookups) trouble() string {
	failed := l.where(func(q *question) bool { return q.answered() && q.err != nil })
	if len(failed) == 0 {
		return ""
	}
	return slices.MinFunc(failed, func(a, b *question) int { return cmp.Compare(a.lane, b.lane) }).err.Error()
}

// warnings tell of the owners that a reconcile kept without being able to verify them.
func (l *ownerLookups) warnings() []string {
	const kept = "warning: %d known owner(s) were kept unverified: %v"
	if l.keptWithoutHelper > 0 {
		return []string{fmt.Sprintf(kept, l.keptWithoutHelper, l.helper.WhyMissing())}
	}
	if silent := l.where(func(q *question) bool { return q.keptOwner }); len(silent) > 0 {
		return []string{fmt.Sprintf(kept, len(silent), silent[0].err)}
	}
	return nil
}
