package store

import (
	"context"

	"lanes-index/db"
	"lanes-index/internal/lists"
	"lanes-index/internal/loader"
	"lanes-index/internal/record"
	"lanes-index/internal/rules"
)

// Unsettled loads the landings that are open or unpaired, the open freezes and the queue.
func (r Records) Unsettled(ctx context.Context) (record.Set, error) {
	rows, err := r.Tables(ctx, record.QueuedFreezes)
	if err == nil {
		rows.Landings, err = r.conn.UnsettledLandings(ctx, r.source)
	}
	if err == nil {
		rows.Freezes, err = r.conn.OpenFreezes(ctx, r.source)
	}
	return rows, r.explain(err)
}

// Landed loads the landings and the stray LANDED lines that may lie in a window.
func (r Records) Landed(ctx context.Context, window rules.Window) (rows record.Set, err error) {
	rows.Landings, err = r.conn.LandedBetween(ctx, r.source, window.Since, window.Until)
	if err == nil {
		rows.StrayLandings, err = r.conn.StrayLandingsBetween(ctx, r.source, window.Since, window.Until)
	}
	return rows, r.explain(err)
}

// LandingsNumbered loads the landings of the pull requests with some numbers.
func (r Records) LandingsNumbered(ctx context.Context, numbers []string) ([]record.Landing, error) {
	landings, err := r.conn.LandingsNumbered(ctx, r.source, db.List(numbers))
	return landings, r.explain(err)
}

// Freezes loads those that may have lasted until a time.
func (r Records) Freezes(ctx context.Context, since int64) ([]record.Freeze, error) {
	freezes, err := r.conn.FreezesSince(ctx, r.source, since)
	return freezes, r.explain(err)
}

// FrozenTimes loads when some repositories were frozen, around a window.
func (r Records) FrozenTimes(ctx context.Context, repos []string, window rules.Window) ([]loader.FrozenTime, error) {
	rows, err := r.conn.FrozenTimes(ctx, r.source, window.Since, window.Until, db.List(repos))
	return lists.Map(rows, func(row db.FrozenTimesRow) loader.FrozenTime {
		return loader.FrozenTime{Source: r.source, Lane: row.Lane, Repo: *row.Repo, OpenedEpoch: *row.OpenedEpoch, ClosedEpoch: row.ClosedEpoch}
	}), r.explain(err)
}

// Breaches loads the LANDED lines inside another lane's freeze, from a time on.
func (r Records) Breaches(ctx context.Context, since int64) ([]record.FreezeBreach, error) {
	breaches, err := r.conn.BreachesSince(ctx, r.source, since)
	return breaches, r.explain(err)
}
