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

// Feed is the events whose lines have landed since a commit, whatever their stamps.
type Feed struct {
	reads.Timeline
	After  string // empty for the tip
	Follow bool
}

// feedPoll is how often a follower looks at the ref, through a git that is running already.
const feedPoll = 400 * time.Millisecond

var errFollowingThePast = fault.BadInput.Errorf("--follow goes on from the present, so it cannot go with --at")

// Run emits one batch and, when following, one more each time that the branch moves, until ctx ends or Until has passed.
// The commit in a batch's origin is the cursor from which to go on.
func (f Feed) Run(ctx context.Context, s Session, emit func(reads.Answer[reads.TimelineItem], Origin) error) error {
	switch {
	case s.Index:
		return fault.BadInput.Errorf("--after and --follow cannot go with --index: the index has only the present, and git is the history")
	case f.Follow && s.At != "":
		return errFollowingThePast
	}
	p, err := s.resolve(ctx)
	if err != nil {
		return err
	}
	window, err := reads.Settings{}.Window(time.Now(), f.Since, f.Until)
	if err != nil {
		return err
	}
	reader := feedReader{Feed: f, place: p, until: window.Until}
	for {
		next, err := reader.next(ctx)
		if f.Follow && ctx.Err() != nil {
			return nil //nolint:nilerr // a signal is how following ends
		}
		if err != nil {
			return err
		}
		if err := emit(next.Answer, next.origin); err != nil || !f.Follow || reader.finished {
			return err
		}
	}
}

type feedReader struct {
	Feed
	place *place
	// cursor and earlier are the commit of the last batch, and its view.
	cursor  string
	earlier *direct.Rows
	until   int64
	// finished means that a batch has reached the tip after until.
	finished bool
}

// next uses a git of its own for each batch, so that nothing grows while it follows.
func (r *feedReader) next(ctx context.Context) (batch, error) {
	objects, err := r.place.objects(ctx)
	if err != nil {
		return batch{}, err
	}
	defer objects.Close()
	first := r.earlier == nil
	at, err := r.waitForMove(ctx, objects)
	if err == nil && first {
		err = r.start(ctx, objects, at.commit)
	}
	if err == nil {
		err = r.checkForward(ctx, at.commit)
	}
	if err != nil {
		return batch{}, err
	}
	found, err := r.upTo(ctx, objects, at, first)
	if limit := record.Value(r.Limit); err == nil && limit > 0 && len(found.Items) > limit {
		found, err = r.shorten(ctx, objects, at, found)
	}
	if first && r.place.At == "" {
		found.Notes = append(found.Notes, reads.DoubtCheckout(ctx, r.place.index.Checkout)...)
	}
	r.cursor, r.earlier = found.origin.Commit, found.sources
	r.finished = r.cursor == at.commit.ID && at.now.Unix() >= r.until
	return found, err
}

// batch is the events between the cursor and a later commit, and that commit's view.
type batch struct {
	reads.Answer[reads.TimelineItem]
	origin  Origin
	sources *direct.Rows
}

func (r *feedReader) upTo(ctx context.Context, objects *git.Objects, at moment, checkNames bool) (batch, error) {
	view, sources, err := r.place.viewAt(ctx, objects, at)
	if err != nil {
		return batch{}, err
	}
	events, err := sources.EventsSince(r.earlier)
	if err != nil {
		return batch{}, err
	}
	answer, err := r.FilterFeed(ctx, view, events, checkNames)
	answer.Now = at.now
	for i := range answer.Items {
		answer.Items[i].Commit = at.commit.ID
	}
	return batch{answer, r.place.originAt(at), sources}, err
}

// shorten stops a batch at the last commit that keeps it within the limit. A cursor is a whole commit,
// so if the first one with any events has too many, the batch is that one's.
func (r *feedReader) shorten(ctx context.Context, objects *git.Objects, at moment, whole batch) (batch, error) {
	commits, err := r.place.index.Checkout.Repo().Between(ctx, r.cursor, at.commit.ID)
	if err != nil {
		return whole, err
	}
	var within batch
	over := whole
	for low, high := 0, len(commits)-1; low < high; {
		middle := (low + high) / 2
		commit, err := objects.Commit(commits[middle])
		if err != nil {
			return whole, err
		}
		tried, err := r.upTo(ctx, objects, moment{commit: commit, now: at.now}, false)
		switch {
		case errors.Is(err, source.ErrNoRegister) || reads.IsAnswer(err): // the register, or the lane asked for, began later
			low = middle + 1
		case err != nil:
			return whole, err
		case len(tried.Items) <= *r.Limit:
			within, low = tried, middle+1
		default:
			over, high = tried, middle
		}
	}
	if len(within.Items) == 0 {
		within = over
		within.Notes = append(within.Notes, reads.Note{Kind: reads.CommitOverLimit, Count: len(over.Items)})
	}
	if within.origin.Commit != at.commit.ID && !r.Follow {
		within.Notes = append(within.Notes, reads.Note{Kind: reads.MoreHaveLanded})
	}
	return within, nil
}

func (r *feedReader) waitForMove(ctx context.Context, objects *git.Objects) (moment, error) {
	for {
		if objects.WasReplaced() {
			return moment{}, fault.Unread.Errorf("the checkout %s was moved or replaced; start again with --after and the last cursor", r.place.index.Checkout.Root)
		}
		at, err := r.place.moment(ctx, objects)
		if err != nil || at.commit.ID != r.cursor || at.now.Unix() >= r.until {
			return at, err
		}
		select {
		case <-time.After(feedPoll):
		case <-ctx.Done():
			return at, ctx.Err()
		}
	}
}

func (r *feedReader) start(ctx context.Context, objects *git.Objects, tip git.Commit) (err error) {
	after := tip
	if r.After != "" {
		id, err := resolveCommit(ctx, r.place.index.Checkout.Repo(), r.After)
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
	r.earlier, err = direct.Earlier(objects, after)
	return err
}

func (r *feedReader) checkForward(ctx context.Context, tip git.Commit) error {
	checkout := r.place.index.Checkout
	if tip.ID == r.cursor {
		return nil
	}
	ancestry, err := checkout.Repo().AncestryOf(ctx, tip.ID, r.cursor)
	if err != nil || ancestry == git.Descends {
		return err
	}
	if ancestry == git.Unprovable {
		return beyondShallow(ctx, checkout.Repo(), record.ShortSHA(r.cursor))
	}
	return fault.Unread.Errorf("origin/%s (%s) does not descend from %s: its history was rewritten, or this clone is behind; "+
		"run `git fetch`, or start again from `--after %s`", checkout.Branch, record.ShortSHA(tip.ID), record.ShortSHA(r.cursor), tip.ID)
}
