package reads

import (
	"context"
	"time"

	"lanes-index/internal/fault"
	"lanes-index/internal/git"
	"lanes-index/internal/record"
	sourceview "lanes-index/internal/source/view"
)

// Feed is the events whose lines have landed since a commit, whatever their stamps.
type Feed struct {
	Timeline
	After  string // empty for the tip
	Follow bool
}

// feedPoll is how often a follower looks at the ref, through a git that is running already.
const feedPoll = 400 * time.Millisecond

// Run emits one batch and, when following, one more each time that the branch moves, until ctx ends.
// The commit in a batch's origin is the cursor from which to go on.
func (f Feed) Run(ctx context.Context, s Session, emit func(Answer[TimelineItem]) error) error {
	switch {
	case s.Index:
		return fault.BadInput.Errorf("--after and --follow cannot go with --index: the index has only the present, and git is the history")
	case f.Follow && s.At != "":
		return fault.BadInput.Errorf("--follow goes on from the present, so it cannot go with --at")
	}
	p, err := s.resolve(ctx)
	if err != nil {
		return err
	}
	reader := feedReader{Feed: f, place: p}
	for {
		batch, err := reader.next(ctx)
		if f.Follow && ctx.Err() != nil {
			return nil //nolint:nilerr // a signal is how following ends
		}
		if err != nil {
			return err
		}
		if err := emit(batch); err != nil || !f.Follow {
			return err
		}
	}
}

type feedReader struct {
	Feed
	place *place
	// cursor and earlier are the commit of the last batch, and its view.
	cursor  string
	earlier *sourceview.View
}

// next uses a git of its own for each batch, so that nothing grows while it follows.
func (r *feedReader) next(ctx context.Context) (Answer[TimelineItem], error) {
	var none Answer[TimelineItem]
	objects, err := r.place.objects(ctx)
	if err != nil {
		return none, err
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
		return none, err
	}
	view, sources, err := r.place.viewAt(objects, at)
	if err != nil {
		return none, err
	}
	events, err := sources.EventsSince(r.earlier)
	if err != nil {
		return none, err
	}
	r.cursor, r.earlier = at.commit.ID, sources
	batch, err := r.among(ctx, view, events, first)
	batch.Origin, batch.Now = r.place.originAt(at), at.now
	for i := range batch.Items {
		batch.Items[i].Commit = at.commit.ID
	}
	return batch, err
}

func (r *feedReader) waitForMove(ctx context.Context, objects *git.Objects) (moment, error) {
	for {
		at, err := r.place.moment(ctx, objects)
		if err != nil || at.commit.ID != r.cursor {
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
		id, err := r.place.index.Checkout.Repo().Resolve(ctx, r.After)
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
	r.earlier, err = sourceview.Earlier(objects, after)
	return err
}

func (r *feedReader) checkForward(ctx context.Context, tip git.Commit) error {
	checkout := r.place.index.Checkout
	if tip.ID == r.cursor {
		return nil
	}
	ancestry, err := checkout.Repo().Relate(ctx, tip.ID, r.cursor)
	if err != nil || ancestry == git.Descends {
		return err
	}
	return fault.Unread.Errorf("origin/%s (%s) does not descend from %s: its history was rewritten, or this clone is behind or shallow; "+
		"run `git fetch`, or start again from `--after %s`", checkout.Branch, record.ShortSHA(tip.ID), record.ShortSHA(r.cursor), tip.ID)
}
