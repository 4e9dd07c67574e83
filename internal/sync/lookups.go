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
	// maxParallelOwnerCalls is how many calls to the toolkit may run at once.
	maxParallelOwnerCalls = 8
	// ownerGracePeriod is how long a write waits for the toolkit to name a lane's owner. If the answer takes longer, a
	// new owner is first stored as unknown, and a later write corrects it.
	ownerGracePeriod = 1500 * time.Millisecond
	// maxTimeoutsInARow is the number of timeouts after which the toolkit is taken to be hung. The remaining lanes are
	// left for the next sync.
	maxTimeoutsInARow = 2 * maxParallelOwnerCalls
)

// ownerQuestion is one call to the toolkit that asks who owns a lane.
type ownerQuestion struct {
	// rowText is the text of the lane's rows in LANES.md and the archive when the question was asked.
	lane, rowText string
	askedAt       time.Time

	done  chan struct{} // done is closed once owner and err are set.
	owner string
	err   error

	// confirmed means that the tip of the register's branch was read after the answer came. The answer can then be used
	// if the lane's rows at that tip still equal rowText.
	confirmed bool
	// settled means that the answer has been written, or is of no more use.
	settled bool
	// keptOwner means that the call timed out, and the stored owner was kept.
	keptOwner bool
}

func (q *ownerQuestion) answered() bool {
	select {
	case <-q.done:
		return true
	default:
		return false
	}
}

// ownerLookups asks the toolkit in the background who owns each lane, and keeps the answers for the whole of one sync.
// Only that sync's goroutine may call its methods.
type ownerLookups struct {
	helper helper.Helper
	// questions maps each lane to the latest question about it.
	questions map[string]*ownerQuestion
	// call puts one question to the toolkit, waiting first if too many calls are running.
	call  func(*ownerQuestion)
	calls sync.WaitGroup
	stop  context.CancelFunc

	// keptWithoutHelper counts the stored owners that a reconcile could not verify because the toolkit is missing.
	keptWithoutHelper int
}

func newOwnerLookups(ctx context.Context, h helper.Helper, ws workspace.Workspace) *ownerLookups {
	ctx, stop := context.WithCancel(ctx)
	slots := make(chan struct{}, maxParallelOwnerCalls)
	var timeouts atomic.Int32
	call := func(q *ownerQuestion) {
		defer close(q.done)
		slots <- struct{}{}
		defer func() { <-slots }()
		if timeouts.Load() >= maxTimeoutsInARow {
			q.err = fmt.Errorf("the toolkit timed out %d times in a row, giving %w, so it was not asked about every lane", maxTimeoutsInARow, deadline.ErrPassed)
			return
		}
		q.owner, q.err = h.Owner(ctx, ws.Root, ws.Branch, q.lane)
		if errors.Is(q.err, deadline.ErrPassed) {
			timeouts.Add(1)
		} else {
			timeouts.Store(0)
		}
	}
	return &ownerLookups{helper: h, questions: map[string]*ownerQuestion{}, call: call, stop: stop}
}

// close cancels the calls that are still running, and waits so that no toolkit process is left behind.
func (l *ownerLookups) close() {
	l.stop()
	l.calls.Wait()
}

func (l *ownerLookups) startCalls(due []*ownerQuestion) {
	// The order is random, or lanes whose calls hang would starve the same other lanes in every sync.
	rand.Shuffle(len(due), func(i, j int) { due[i], due[j] = due[j], due[i] })
	for _, q := range due {
		l.calls.Go(func() { l.call(q) })
	}
}

func (l *ownerLookups) questionsWhere(test func(*ownerQuestion) bool) []*ownerQuestion {
	var found []*ownerQuestion
	for _, q := range l.questions {
		if test(q) {
			found = append(found, q)
		}
	}
	return found
}

func (l *ownerLookups) unanswered() []*ownerQuestion {
	return l.questionsWhere(func(q *ownerQuestion) bool { return !q.answered() })
}

// unconfirmed returns the questions that were answered after the tip of the register's branch was last read.
func (l *ownerLookups) unconfirmed() []*ownerQuestion {
	return l.questionsWhere(func(q *ownerQuestion) bool { return q.answered() && !q.confirmed })
}

func (l *ownerLookups) hasUnfinishedQuestions() bool {
	return len(l.questionsWhere(func(q *ownerQuestion) bool { return !q.settled })) > 0
}

// confirmAnswers records that the toolkit's answers so far came before the tip of the register's branch was read. Call
// it just before reading that tip.
func (l *ownerLookups) confirmAnswers() { markAnswersConfirmed(l.unconfirmed()) }

func markAnswersConfirmed(questions []*ownerQuestion) {
	for _, q := range questions {
		q.confirmed = true
	}
}

func markQuestionsSettled(questions []*ownerQuestion) {
	for _, q := range questions {
		q.settled = true
	}
}

// forgetFailures drops the failed calls that left a lane's owner unknown, so that the toolkit is asked about those
// lanes again, as it would be in a new sync.
func (l *ownerLookups) forgetFailures() {
	maps.DeleteFunc(l.questions, func(_ string, q *ownerQuestion) bool { return q.settled && q.err != nil && !q.keptOwner })
}

// waitBriefly waits until each question is answered or is ownerGracePeriod old. With forAll it waits for every answer,
// which a dry run needs because it reads the register only once.
func (l *ownerLookups) waitBriefly(ctx context.Context, forAll bool) error {
	for _, q := range l.unanswered() {
		var graceOver <-chan time.Time
		if !forAll {
			graceOver = time.After(time.Until(q.askedAt.Add(ownerGracePeriod)))
		}
		select {
		case <-q.done:
		case <-graceOver:
		case <-ctx.Done():
		}
	}
	return context.Cause(ctx)
}

// waitForNextPass waits until the register should be read and written again. That is when the toolkit has answered
// every question, when another sync is requested, or when batchDelay has passed and there is an answer to write.
func (l *ownerLookups) waitForNextPass(ctx context.Context, nudged chan struct{}) error {
	const pollInterval, batchDelay = 25 * time.Millisecond, 2 * time.Second
	started := time.Now()
	for ctx.Err() == nil && len(nudged) == 0 && len(l.unanswered()) > 0 {
		if time.Since(started) > batchDelay && len(l.questionsWhere(func(q *ownerQuestion) bool { return q.answered() && !q.settled })) > 0 {
			break
		}
		time.Sleep(pollInterval)
	}
	return context.Cause(ctx)
}

// firstFailure returns the error of the first lane, by name, whose call failed. It returns the empty string if no call
// failed.
func (l *ownerLookups) firstFailure() string {
	failed := l.questionsWhere(func(q *ownerQuestion) bool { return q.answered() && q.err != nil })
	if len(failed) == 0 {
		return ""
	}
	return slices.MinFunc(failed, func(a, b *ownerQuestion) int { return cmp.Compare(a.lane, b.lane) }).err.Error()
}

// warnings returns a warning if any lanes kept their stored owners because the toolkit was missing or timed out.
func (l *ownerLookups) warnings() []string {
	const format = "warning: %d known owner(s) were kept unverified: %v"
	if l.keptWithoutHelper > 0 {
		return []string{fmt.Sprintf(format, l.keptWithoutHelper, l.helper.WhyMissing())}
	}
	if timedOut := l.questionsWhere(func(q *ownerQuestion) bool { return q.keptOwner }); len(timedOut) > 0 {
		return []string{fmt.Sprintf(format, len(timedOut), timedOut[0].err)}
	}
	return nil
}
