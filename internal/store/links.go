package store

import (
	"context"

	"lanes-index/db"
	"lanes-index/internal/record"
)

// The methods of this file are described by reads.Links.

// JoiningLinks loads the links that join these objects to others.
func (r Records) JoiningLinks(ctx context.Context, keys []string) ([]record.Link, error) {
	links, err := r.conn.JoiningLinks(ctx, r.source, db.List(keys))
	return links, r.explain(err)
}

// EventsLinkingTo loads the events that have one of these objects in their payloads.
func (r Records) EventsLinkingTo(ctx context.Context, keys []string) ([]record.Event, error) {
	events, err := r.conn.EventsLinkingToObjects(ctx, r.source, db.List(keys))
	return events, r.explain(err)
}

// EventsLinkingInto loads the events elsewhere that have an object of a repository in their payloads.
func (r Records) EventsLinkingInto(ctx context.Context, repo string) ([]record.Event, error) {
	events, err := r.conn.EventsLinkingIntoRepo(ctx, r.source, repo)
	return events, r.explain(err)
}

// EventsOn loads the events on some objects.
func (r Records) EventsOn(ctx context.Context, keys []string, since int64, verbs []string) ([]record.Event, error) {
	events, err := r.conn.EventsOnObjects(ctx, r.source, db.List(keys), since, verbList(verbs))
	return events, r.explain(err)
}
