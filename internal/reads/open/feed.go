package open

import (
	"context"
	"errors"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/git"
	"lanes-index/internal/reads"
	"lanes-index/internal/record"
	"lanes-index/internal/source"
	"lanes-index/internal/source/direct"
)

// Feed asks for the events whose lines have landed since a commit, whatever their stamps.
type Feed struct {
	reads.Timeline
	// After names the commit after which the feed starts. If it is empty, the feed starts at the tip of the landed
	// branch.
	After  string
	Follow bool
}

// feedPollInterval is how often a following feed checks whether the branch has moved. The check is cheap, since it asks
// a git process that is already running.
const feedPollInterval = 400 * time.Millisecond

var errFollowingThePast = fault.BadInput.Errorf("--follow goes on from the present, so it cannot go with --at")

// Run calls emit with one batch of events. With Follow, it calls emit again each time the branch moves, until ctx ends
// or Until has passed. To continue after a batch, a later feed sets After to the Commit of that batch's Origin.
func (f Feed) Run(ctx context.Context, s Session, emit func(reads.Answer[reads.TimelineItem], Origin) error) error {
	switch {
	case s.Index:
		return fault.BadInput.Errorf("--after and --follow cannot go with --index: the index has only the present, and git is the history")
	case f.Follow && s.At != "":
		return errFollowingThePast
	}
	resolved, err := s.resolve(ctx)
	if err != nil {
		return err
	}
	window, err := reads.Settings{}.Window(time.Now(), f.Since, f.Until)
	if err != nil {
		return err
	}
	reader := feedReader{Feed: f, session: resolved, untilEpoch: window.Until}
	for {
		next, err := reader.nextBatch(ctx)
		if f.Follow && ctx.Err() != nil {
			return nil //nolint:nilerr // A signal is the normal way to stop following.
		}
		if err != nil {
			return err
		}
		if err := emit(next.Answer, next.origin); err != nil || !f.Follow || reader.finished {
			return err
		}
	}
}

// feedReader reads the batches of a Feed, and remembers where the last batch ended.
type feedReader struct {
	Feed
	session *resolvedSession
	// cursor is the commit at which the last batch ended, and cursorRows loads the rows of that commit.
	cursor     string
	cursorRows *direct.Rows
	untilEpoch int64
	// finished means that a batch has reached the tip after the feed's Until time, so no more batches follow.
	finished bool
}

// nextBatch waits for the next batch, returns it and advances the cursor. It starts a new git process for each batch,
// so that memory does not grow while the feed is followed.
func (r *feedReader) nextBatch(ctx context.Context) (feedBatch, error) {
	objects, err := r.session.openObjects(ctx)
	if err != nil {
		return feedBatch{}, err
	}
	defer objects.Close()
	isFirstBatch := r.cursorRows == nil
	at, err := r.waitForNewCommit(ctx, objects)
	if err == nil && isFirstBatch {
		err = r.setFirstCursor(ctx, objects, at.commit)
	}
	if err == nil {
		err = r.checkDescendsFromCursor(ctx, at.commit)
	}
	if err != nil {
		return feedBatch{}, err
	}
	found, err := r.batchUpTo(ctx, objects, at, isFirstBatch)
	if limit := record.Value(r.Limit); err == nil && limit > 0 && len(found.Items) > limit {
		found, err = r.shortenToLimit(ctx, objects, at, found)
	}
	if isFirstBatch && r.session.At == "" {
		found.Notes = append(found.Notes, reads.StaleCheckoutNotes(ctx, r.session.index.Checkout)...)
	}
	r.cursor, r.cursorRows = found.origin.Commit, found.rows
	r.finished = r.cursor == at.commit.ID && at.now.Unix() >= r.untilEpoch
	return found, err
}

// feedBatch holds the events that landed between the end of the previous batch and a later commit. Its origin and rows
// describe that later commit.
type feedBatch struct {
	reads.Answer[reads.TimelineItem]
	origin Origin
	rows   *direct.Rows
}

// batchUpTo returns the events that pass the feed's filters and landed after the cursor, up to the given commit.
func (r *feedReader) batchUpTo(ctx context.Context, objects *git.Objects, at commitAndTime, checkNames bool) (feedBatch, error) {
	view, sources, err := r.session.viewAt(ctx, objects, at)
	if err != nil {
		return feedBatch{}, err
	}
	events, err := sources.EventsSince(r.cursorRows)
	if err != nil {
		return feedBatch{}, err
	}
	answer, err := r.FilterFeed(ctx, view, events, checkNames)
	answer.Now = at.now
	for i := range answer.Items {
		answer.Items[i].Commit = at.commit.ID
	}
	return feedBatch{answer, r.session.originAt(at), sources}, err
}

// shortenToLimit ends a batch at the last commit that keeps it within --limit. One commit's events are never split
// between batches, so if the first commit with any events already has too many, the batch holds them all.
func (r *feedReader) shortenToLimit(ctx context.Context, objects *git.Objects, at commitAndTime, whole feedBatch) (feedBatch, error) {
	commits, err := r.session.index.Checkout.Repo().CommitsBetween(ctx, r.cursor, at.commit.ID)
	if err != nil {
		return whole, err
	}
	var withinLimit feedBatch
	overLimit := whole
	for low, high := 0, len(commits)-1; low < high; {
		middle := (low + high) / 2
		commit, err := objects.Commit(commits[middle])
		if err != nil {
			return whole, err
		}
		tried, err := r.batchUpTo(ctx, objects, commitAndTime{commit: commit, now: at.now}, false)
		switch {
		case errors.Is(err, source.ErrNoRegister) || reads.IsQuestionError(err):
			// The register, or the lane that was asked for, did not exist yet at this commit.
			low = middle + 1
		case err != nil:
			return whole, err
		case len(tried.Items) <= *r.Limit:
			withinLimit, low = tried, middle+1
		default:
			overLimit, high = tried, middle
		}
	}
	if len(withinLimit.Items) == 0 {
		withinLimit = overLimit
		withinLimit.Notes = append(withinLimit.Notes, reads.Note{Kind: reads.CommitOverLimit, Count: len(overLimit.Items)})
	}
	if withinLimit.origin.Commit != at.commit.ID && !r.Follow {
		withinLimit.Notes = append(withinLimit.Notes, reads.Note{Kind: reads.FeedHasMoreEvents})
	}
	return withinLimit, nil
}

// waitForNewCommit waits until the commit to read is no longer the one at which the last batch ended, or until the
// feed's Until time has passed. It returns that commit, and the time that counts as now.
func (r *feedReader) waitForNewCommit(ctx context.Context, objects *git.Objects) (commitAndTime, error) {
	for {
		if objects.WasReplaced() {
			return commitAndTime{}, fault.Unread.Errorf("the checkout %s was moved or replaced; start again with --after and the last cursor", r.session.index.Checkout.Root)
		}
		at, err := r.session.chooseCommitAndTime(ctx, objects)
		if err != nil || at.commit.ID != r.cursor || at.now.Unix() >= r.untilEpoch {
			return at, err
		}
		select {
		case <-time.After(feedPollInterval):
		case <-ctx.Done():
			return at, ctx.Err()
		}
	}
}

// setFirstCursor puts the cursor at the commit that --after names, or else at the tip.
func (r *feedReader) setFirstCursor(ctx context.Context, objects *git.Objects, tip git.Commit) (err error) {
	after := tip
	if r.After != "" {
		id, err := resolveCommit(ctx, r.session.index.Checkout.Repo(), r.After)
		if err != nil {
			return err
		}
		if id == "" {
			return fault.BadInput.Errorf("--after %s is not a commit that this clone has; give a commit's id, such as the cursor of an earlier feed", r.After)
		}
		after, err = objects.Commit(id)
		if err != nil {
			return err
		}
	}
	r.cursor = after.ID
	r.cursorRows, err = direct.OpenEarlierView(objects, after)
	return err
}

// checkDescendsFromCursor returns an error unless tip is the cursor's commit or a descendant of that commit.
func (r *feedReader) checkDescendsFromCursor(ctx context.Context, tip git.Commit) error {
	checkout := r.session.index.Checkout
	if tip.ID == r.cursor {
		return nil
	}
	ancestry, err := checkout.Repo().AncestryOf(ctx, tip.ID, r.cursor)
	if err != nil || ancestry == git.Descends {
		return err
	}
	if ancestry == git.Unprovable {
		return errIfShallow(ctx, checkout.Repo(), record.ShortSHA(r.cursor))
	}
	return fault.Unread.Errorf("origin/%s (%s) does not descend from %s: its history was rewritten, or this clone is behind; "+
		"run `git fetch`, or start again from `--after %s`", checkout.Branch, record.ShortSHA(tip.ID), record.ShortSHA(r.cursor), tip.ID)
}
