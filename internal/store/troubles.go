package store

import (
	"context"

	"lanes-index/db"
	"lanes-index/internal/lists"
	"lanes-index/internal/record"
)

// The methods of this file are described by reads.Troubles.

// Takeovers loads the TAKEOVER lines on some objects.
func (r Records) Takeovers(ctx context.Context, objects []string) ([]record.LogLine, error) {
	lines, err := r.conn.TakeoversOfObjects(ctx, r.source, db.List(objects))
	return lines, r.explain(err)
}

// HandoffRequests loads the HANDOFF-REQUESTED lines.
func (r Records) HandoffRequests(ctx context.Context) ([]record.LogLine, error) {
	lines, err := r.conn.HandoffRequests(ctx, r.source)
	return lines, r.explain(err)
}

// LostLines loads all that are still lost.
func (r Records) LostLines(ctx context.Context) ([]record.LostLine, error) {
	rows, err := r.Tables(ctx, record.LostLines)
	return rows.LostLines, err
}

// LostLinesIn loads those of some files.
func (r Records) LostLinesIn(ctx context.Context, paths []string) ([]record.LostLine, error) {
	lines, err := r.conn.LostLinesOfFiles(ctx, db.List(lists.Map(paths, record.FileKey)), r.source)
	return lines, r.explain(err)
}

// Breaches loads the LANDED lines inside another lane's freeze, from a time on.
func (r Records) Breaches(ctx context.Context, since int64) ([]record.FreezeBreach, error) {
	breaches, err := r.conn.BreachesSince(ctx, r.source, since)
	return breaches, r.explain(err)
}
